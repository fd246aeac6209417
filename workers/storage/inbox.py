from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from workers.config.settings import Settings
from workers.domain.upload import SkippedUpload, Upload
from workers.storage.folder import FolderStore
from workers.storage.folder_inbox import FolderInbox
from workers.storage.stores import open_store


class Inbox(Protocol):
    name: str  # its location

    # Whether a later upload to the same key destroys an earlier one.
    @property
    def overwrites(self) -> bool: ...

    # Whether delivered uploads can be taken out with no risk to a newer one.
    @property
    def can_remove(self) -> bool: ...

    def uploads(self) -> Iterator[Upload | SkippedUpload]:
        """Takes in what has arrived, and lists all that is there."""

    def peek(self, *, old_versions: bool = True) -> Iterator[Upload | SkippedUpload]:
        """Lists what is there, and changes nothing."""

    def fetch(self, upload: Upload, target: Path) -> bool:
        """Copies exactly that upload. False if it is gone or has changed."""

    def remove(self, upload: Upload) -> None:
        """Takes a delivered upload out. A folder may watch it for a while, in case its writer goes on."""

    def erase(self, upload: Upload) -> None:
        """Takes it out at once."""


def open_inbox(location: str, settings: Settings) -> Inbox:
    store = open_store(location, settings)
    if store.location.bucket is None:
        assert isinstance(store, FolderStore)
        return FolderInbox(store, settings.intake, settings.limits.megabytes * 1e6)
    from workers.storage.s3 import S3Store
    from workers.storage.s3_inbox import S3Inbox

    assert isinstance(store, S3Store)
    return S3Inbox(store, settings.intake)
