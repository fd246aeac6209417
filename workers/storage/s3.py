import filecmp
import itertools
import random
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from botocore.exceptions import ClientError

from workers.domain.location import Location
from workers.storage.aws import error_code, s3_client
from workers.storage.store import StoredObject

MISSING = {"404", "NoSuchKey", "NoSuchVersion"}
CONDITION_FAILED = {"412", "PreconditionFailed"}
# Another write to the key was under way. S3 asks for the request to be sent again.
CONFLICT, CONFLICT_ATTEMPTS = "ConditionalRequestConflict", 5
# A smaller file is sent faster from memory.
STREAMED_BYTES = 4 * 2**20
FIRST_REGION = "us-east-1"
MULTIPART_BYTES = 32 * 2**20


class S3Store:
    def __init__(self, location: Location, role_arn: str | None = None, kms_key: str | None = None) -> None:
        assert location.bucket
        self.location = location
        self.bucket = location.bucket
        self.client = s3_client(role_arn)
        self._encryption = {"ServerSideEncryption": "aws:kms", "SSEKMSKeyId": kms_key} if kms_key else {}

    def address(self, key: str) -> dict[str, Any]:
        return {"Bucket": self.bucket, "Key": self.location.prefix + key}

    def put(self, key: str, body: bytes | Path, media_type: str | None = None) -> None:
        extra: dict[str, Any] = self._encryption | ({"ContentType": media_type} if media_type else {})
        if isinstance(body, Path) and body.stat().st_size > MULTIPART_BYTES:
            self.client.upload_file(str(body), **self.address(key), ExtraArgs=extra)
        else:
            self._put_in_one(key, body, **extra)

    def create(self, key: str, body: bytes | Path) -> bool:
        for attempt in itertools.count(1):
            try:
                self._put_in_one(key, body, **self._encryption, IfNoneMatch="*")
                break
            except ClientError as error:
                if error_code(error) in CONDITION_FAILED:
                    # If botocore sent it again, the first try may have succeeded and lost its answer.
                    repeated = error.response["ResponseMetadata"].get("RetryAttempts", 0) > 0
                    return repeated and self._holds(key, body)
                if error_code(error) != CONFLICT or attempt == CONFLICT_ATTEMPTS:
                    raise
                time.sleep(random.uniform(0, 0.1 * attempt))
        return True

    def _holds(self, key: str, body: bytes | Path) -> bool:
        if isinstance(body, bytes):
            return self.read(key) == body
        with NamedTemporaryFile() as copy:
            return self.download(key, Path(copy.name)) and filecmp.cmp(copy.name, body, shallow=False)

    def _put_in_one(self, key: str, body: bytes | Path, **extra: Any) -> None:
        if isinstance(body, Path) and body.stat().st_size > STREAMED_BYTES:
            with body.open("rb") as file:
                self.client.put_object(**self.address(key), Body=file, **extra)
        else:
            content = body if isinstance(body, bytes) else body.read_bytes()
            self.client.put_object(**self.address(key), Body=content, **extra)

    def read(self, key: str) -> bytes | None:
        response = self.ask(self.client.get_object, key)
        return bytes(response["Body"].read()) if response else None

    def download(self, key: str, target: Path) -> bool:
        response = self.ask(self.client.get_object, key)
        if response:
            save_body(response, target)
        return response is not None

    def exists(self, key: str) -> bool:
        return self.ask(self.client.head_object, key) is not None

    def delete(self, key: str) -> None:
        try:
            self.client.delete_object(**self.address(key))
        except ClientError as error:
            if error_code(error) != "NoSuchBucket":
                raise

    def erase(self, key: str, *, keep_current: bool = False) -> None:
        address = self.address(key)
        pages = self.client.get_paginator("list_object_versions").paginate(
            Bucket=self.bucket, Prefix=address["Key"]
        )
        versions: list[Any] = [
            version
            for page in pages
            for version in (*page.get("Versions", ()), *page.get("DeleteMarkers", ()))
        ]
        for version in versions:
            if version["Key"] == address["Key"] and not (keep_current and version["IsLatest"]):
                self.client.delete_object(**address, VersionId=version["VersionId"])

    def erase_under(self, prefix: str) -> None:
        for key in {item["Key"] for item in self.listing("list_object_versions", "Versions", prefix)}:
            self.erase(key)

    def entries(self, prefix: str = "") -> Iterator[StoredObject]:
        for item in self.listing("list_objects_v2", "Contents", prefix):
            yield StoredObject(item["Key"], item["Size"], item["LastModified"])

    def check(self) -> None:
        self.client.list_objects_v2(Bucket=self.bucket, Prefix=self.location.prefix, MaxKeys=1)

    def region(self) -> str:
        """The bucket's, or the one that `make` would create it in."""
        try:
            named = self.client.head_bucket(Bucket=self.bucket).get("BucketRegion")
        except ClientError as error:
            named = error.response["ResponseMetadata"]["HTTPHeaders"].get("x-amz-bucket-region", "")
        return named or self._default_region

    @property
    def _default_region(self) -> str:
        return FIRST_REGION if self.client.meta.region_name == "aws-global" else self.client.meta.region_name

    def make(self) -> None:
        try:
            self.check()
        except ClientError as error:
            if error_code(error) != "NoSuchBucket":
                raise
            # S3 refuses to be told of its first region.
            where: Any = {"CreateBucketConfiguration": {"LocationConstraint": self._default_region}}
            self.client.create_bucket(
                Bucket=self.bucket, **({} if self._default_region == FIRST_REGION else where)
            )

    def ask(self, call: Any, key: str, version: str | None = None) -> dict[str, Any] | None:
        """The response, or None if there is no such object."""
        try:
            return dict(call(**self.address(key), **({"VersionId": version} if version else {})))
        except ClientError as error:
            if error_code(error) in MISSING:
                return None
            raise

    def listing(self, operation: Any, field: str, prefix: str = "") -> Iterator[dict[str, Any]]:
        """The items of a paged listing, with keys relative to this location."""
        paginator = self.client.get_paginator(operation)
        for page in paginator.paginate(Bucket=self.bucket, Prefix=self.location.prefix + prefix):
            for item in page.get(field, ()):
                yield item | {"Key": item["Key"].removeprefix(self.location.prefix)}


def save_body(response: dict[str, Any], target: Path) -> None:
    with target.open("wb") as file:
        shutil.copyfileobj(response["Body"], file, 2**20)
