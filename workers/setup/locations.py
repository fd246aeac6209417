"""The folders and buckets that a config names, and the steps that create the missing ones."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from botocore.exceptions import BotoCoreError, ClientError

from pipelines.domain.errors import ScanrouteError
from workers.config.settings import Settings
from workers.feedback.versions import Versions
from workers.storage.aws import error_code
from workers.storage.folder import FolderStore
from workers.storage.places import PlaceMissing
from workers.storage.s3 import S3Store
from workers.storage.stores import open_store, unguarded_store

if TYPE_CHECKING:
    from pipelines.classifier.model import Model

DENIED = {"AccessDenied", "AllAccessDisabled", "403"}


@dataclass(frozen=True)
class SetupStep:
    what: str
    carry_out: Callable[[], object]


def known_labels(settings: Settings) -> list[str]:
    """The model's, and those learnt since. `state` holds the latter, and may not be there yet."""
    versions = Versions(settings, open_store(settings.state, settings))
    try:
        return versions.labels()
    except (BotoCoreError, ClientError, OSError, PlaceMissing):
        return list(versions.base.labels)


def model_in_use(settings: Settings) -> "Model":
    """The one that the fleet runs, which may be a learnt version."""
    versions = Versions(settings, open_store(settings.state, settings))
    try:
        return versions.load(versions.in_use())
    except (BotoCoreError, ClientError, OSError, PlaceMissing):
        return versions.base


def verify_folder(place: str, settings: Settings) -> None:
    """Raises PlaceMissing. The note of the folder is in `state`, whose bucket may not be there yet."""
    store = open_store(place, settings)
    if isinstance(store, FolderStore):
        with contextlib.suppress(BotoCoreError, ClientError):
            store.verify()


def places(settings: Settings, labels: Sequence[str]) -> list[str]:
    return list(dict.fromkeys((settings.inbox, settings.state, *settings.destination_roots(labels))))


def missing_places(settings: Settings, labels: Sequence[str], *, must_be_ours: bool) -> Iterator[SetupStep]:
    seen: set[str] = set()
    for place in places(settings, labels):
        store = open_store(place, settings)
        if not isinstance(store, S3Store):
            verify_folder(place, settings)  # a folder that was there before is not made again
            if not Path(place).is_dir():
                yield SetupStep(f"folder {place}", unguarded_store(place, settings).make)
        elif store.bucket not in seen:
            seen.add(store.bucket)
            # A destination may well be another team's, and allow us nothing but writing.
            if _is_missing(store, must_be_ours or place in (settings.inbox, settings.state)):
                versioned = place == settings.inbox
                what = f"bucket {store.bucket} (private{', versioned' if versioned else ''})"
                yield SetupStep(what, partial(_make_bucket, store, versioned))


def _is_missing(store: S3Store, must_be_ours: bool) -> bool:
    try:
        store.check()
    except ClientError as error:
        if error_code(error) == "NoSuchBucket":
            return True
        if error_code(error) not in DENIED:
            raise
        if must_be_ours:
            raise ScanrouteError(
                f"The bucket {store.bucket} may not be listed with these credentials. It may be somebody "
                "else's: all accounts on AWS share one set of names."
            ) from None
    return False


def _make_bucket(store: S3Store, versioned: bool) -> None:
    store.make()
    if versioned:
        with contextlib.suppress(ClientError):  # not every store can; `doctor` says what follows
            store.client.put_bucket_versioning(
                Bucket=store.bucket, VersioningConfiguration={"Status": "Enabled"}
            )
    # New buckets are private on every store. Only AWS has this switch, which keeps them so.
    with contextlib.suppress(ClientError):
        store.client.put_public_access_block(
            Bucket=store.bucket,
            PublicAccessBlockConfiguration={
                "BlockPublicAcls": True,
                "IgnorePublicAcls": True,
                "BlockPublicPolicy": True,
                "RestrictPublicBuckets": True,
            },
        )
