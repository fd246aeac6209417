import hashlib
import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from operator import not_
from pathlib import PurePosixPath

from pydantic import Field

from pipelines.domain.frozen import Frozen
from pipelines.domain.record import Container, Mail

NAME_PREFIX_LENGTH = 6
CLAIMED = ".scanroute-claimed"  # in a folder inbox, where the uploads lie that were taken
# A scanner's description of a scan, which travels with it.
SIDECAR_EXTENSIONS = (".xml", ".csv", ".txt")


class Upload(Frozen):
    """One upload, exactly: the same key uploaded again is another."""

    id: str
    inbox: str
    key: str  # relative to the inbox
    size: int
    uploaded_at: datetime
    version: str | None = None  # S3's version id, or where a folder's file lies now
    etag: str | None = None
    # A member of a container is not in the inbox itself. Its key continues its container's.
    container: Container | None = None
    mail: Mail | None = None
    shares_note: bool = Field(False, exclude_if=not_)  # its mail's cover note also came with other documents

    @property
    def source(self) -> str:
        return self.inbox + self.key

    @property
    def extension(self) -> str:
        return PurePosixPath(self.key).suffix.lower()

    @property
    def is_claimed(self) -> bool:
        """Whether it was taken from a folder inbox. It then moves with that folder."""
        return (self.version or "").startswith(f"{CLAIMED}/")

    @property
    def stem_hash(self) -> str:
        """Stands for the full path without its extension, which a scan shares with its sidecars."""
        path = self.key if self.is_claimed else self.source
        return _digest(path.removesuffix(PurePosixPath(self.key).suffix))[:16]


def name_prefix(key: str) -> str:
    """Ids start with a hash of the file's stem, so a listing finds a scan by name with no index."""
    return _digest(PurePosixPath(key).stem)[:NAME_PREFIX_LENGTH]


def upload_id(inbox: str, key: str, *identity: object) -> str:
    return name_prefix(key) + _digest(repr((inbox, key, *identity)))[:18]


def is_whole_message(key: str, size: int) -> bool:
    """Whether this is a mailbox's message, under the name that says its hash and size."""
    return bool(re.fullmatch(rf"mailboxes/[^/]+/[0-9a-f]{{32}}-{size}\.eml", key))


def message_id(key: str) -> str:
    """A mailbox's message has the same id however often it is fetched."""
    return upload_id("", key)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class SkipReason(StrEnum):
    """Why something in an inbox is not an upload to work on."""

    CLUTTER = "clutter"
    UNSETTLED = "unsettled"
    DENIED = "denied"
    COLD = "cold"
    LINK = "link"

    @property
    def explanation(self) -> str:
        return {
            SkipReason.CLUTTER: "it is clutter",
            SkipReason.UNSETTLED: "it may still be being written",
            SkipReason.DENIED: "it cannot be read or moved",
            SkipReason.COLD: "it is in cold storage",
            SkipReason.LINK: "it is a symbolic link",
        }[self]


@dataclass(frozen=True)
class SkippedUpload:
    key: str
    why: SkipReason
