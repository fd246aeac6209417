import time
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

from botocore.exceptions import ClientError

from pipelines.system.files import is_clutter
from workers.config.settings import Intake
from workers.domain.upload import SkippedUpload, SkipReason, Upload, is_whole_message, message_id, upload_id
from workers.storage.aws import error_code
from workers.storage.s3 import CONDITION_FAILED, MISSING, S3Store, save_body

PROBE = ".scanroute-probe-"
COLD_CLASSES = {"GLACIER", "DEEP_ARCHIVE"}
# A listing does not say whether such an object is in an archive tier, but none gets there sooner.
TIERED, ARCHIVED_AFTER = "INTELLIGENT_TIERING", timedelta(days=90)
UNSUPPORTED = {"NotImplemented", "501"}
NO_SUCH_ADDRESS = {"400", "405"}  # not a version id, or that of a delete marker
VERSIONING_TRUSTED_SECONDS = 10


class MalformedEvent(Exception):
    """An event that can name no object, however often it is read."""


class S3Inbox:
    def __init__(self, store: S3Store, settings: Intake) -> None:
        self.name = str(store.location)
        self._store = store
        self._client = store.client
        self._settings = settings
        self._versioning: tuple[float, str | None] = (float("-inf"), None)

    @property
    def overwrites(self) -> bool:
        return self._versioning_status() != "Enabled"

    @property
    def can_remove(self) -> bool:
        return not self.overwrites or self._enforces_conditional_deletes

    def uploads(self) -> Iterator[Upload | SkippedUpload]:
        return self.peek()

    def peek(self, *, old_versions: bool = True) -> Iterator[Upload | SkippedUpload]:
        # Every version is an upload, and a delete marker cancels none of them.
        versioned = self._versioning_status() is not None
        listing = ("list_object_versions", "Versions") if versioned else ("list_objects_v2", "Contents")
        items = self._store.listing(*listing)
        return (self._describe(item) for item in items if old_versions or item.get("IsLatest", True))

    def look_up(self, key: str, version: str | None) -> Upload | SkippedUpload | None:
        """What lies at a key now. An event is a hint, and only the store's own answer counts."""
        try:
            head = self._store.ask(self._client.head_object, key, version)
        except ClientError as error:
            if error_code(error) in NO_SUCH_ADDRESS:
                raise MalformedEvent from error
            raise
        return self._describe(head | {"Key": key, "Size": head["ContentLength"]}) if head else None

    def fetch(self, upload: Upload, target: Path) -> bool:
        response = self._ask_for(upload, self._client.get_object)
        if response:
            save_body(response, target)
        return response is not None

    def remove(self, upload: Upload) -> None:
        address = self._store.address(upload.key)
        try:
            if _has_version(upload) or (upload.version and not self.overwrites):
                self._client.delete_object(**address, VersionId=upload.version or "")
            # The ETag alone would also match the same bytes uploaded again, so the time is checked first.
            elif self._enforces_conditional_deletes and self._ask_for(upload, self._client.head_object):
                self._client.delete_object(**address, IfMatch=f'"{upload.etag}"')
        except ClientError as error:
            if error_code(error) not in MISSING | CONDITION_FAILED:
                raise

    def erase(self, upload: Upload) -> None:
        self.remove(upload)

    def _ask_for(self, upload: Upload, call: Any) -> dict[str, Any] | None:
        # The answer is compared here, since some stores test If-Match against the newest version only.
        response = self._store.ask(call, upload.key, upload.version)
        if response is None or _has_version(upload):
            return response
        found = (response["ETag"].strip('"'), _to_the_second(response["LastModified"]))
        # One listed just as versioning was switched on has a version, and is listed again by that.
        if found == (upload.etag, upload.uploaded_at) and response.get("VersionId") in (None, "null"):
            return response
        if "Body" in response:
            response["Body"].close()
        return None

    def _describe(self, item: dict[str, Any]) -> Upload | SkippedUpload:
        key, version, etag = item["Key"], item.get("VersionId"), item["ETag"].strip('"')
        if not key or key.endswith("/") or key.startswith(PROBE) or is_clutter(key, self._settings.ignore):
            return SkippedUpload(key, SkipReason.CLUTTER)
        if self._is_cold(item):
            return SkippedUpload(key, SkipReason.COLD)
        modified = _to_the_second(item["LastModified"])
        identity = (version,) if version not in (None, "null") else (etag, int(modified.timestamp()))
        return Upload(
            id=message_id(key)
            if is_whole_message(key, item["Size"])
            else upload_id(self.name, key, *identity),
            inbox=self.name,
            key=key,
            size=item["Size"],
            uploaded_at=modified,
            # What was there before versioning began is addressed as version "null".
            version=version or ("null" if self._versioning_status() else None),
            etag=etag,
        )

    def _is_cold(self, item: dict[str, Any]) -> bool:
        storage_class, age = item.get("StorageClass"), datetime.now(UTC) - item["LastModified"]
        if storage_class not in COLD_CLASSES and (storage_class != TIERED or age < ARCHIVED_AFTER):
            return False
        head = self._store.ask(self._client.head_object, item["Key"], item.get("VersionId")) or {}
        if storage_class == TIERED:
            return "ArchiveStatus" in head
        return 'ongoing-request="false"' not in head.get("Restore", "")

    def _versioning_status(self) -> str | None:
        asked_at, status = self._versioning
        if time.monotonic() - asked_at > VERSIONING_TRUSTED_SECONDS:
            try:
                status = self._client.get_bucket_versioning(Bucket=self._store.bucket).get("Status")
            except ClientError as error:
                if error_code(error) not in UNSUPPORTED:
                    raise
            self._versioning = (time.monotonic(), status)
        return status

    @cached_property
    def _enforces_conditional_deletes(self) -> bool:
        """Some stores accept the condition and delete all the same, so it is tried on an object of ours."""
        key = PROBE + uuid.uuid4().hex
        self._store.put(key, b"probe")
        try:
            self._client.delete_object(**self._store.address(key), IfMatch=f'"{"0" * 32}"')
        except ClientError as error:
            if error_code(error) not in CONDITION_FAILED | UNSUPPORTED:
                raise
            return error_code(error) in CONDITION_FAILED
        finally:
            self._store.delete(key)
        return False


def _has_version(upload: Upload) -> bool:
    return upload.version not in (None, "null")


def _to_the_second(moment: datetime) -> datetime:
    # Listings give milliseconds on some stores, and headers never do.
    return moment.replace(microsecond=0)
