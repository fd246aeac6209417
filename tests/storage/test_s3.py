"""The same behaviour on every S3 server at hand."""

import time
from contextlib import suppress

import pytest
from botocore.exceptions import ClientError

from tests.storage.contract import StoreContract
from workers.domain.upload import SkippedUpload, SkipReason
from workers.storage.inbox import open_inbox
from workers.storage.s3_inbox import MalformedEvent
from workers.storage.stores import open_store

KEY = "März scan+1 (2) %41.pdf"


class TestS3Store(StoreContract):
    @pytest.fixture(scope="class")
    @staticmethod
    def bucket(server):
        return server.bucket()

    @pytest.fixture
    def store(self, bucket, settings, request):
        return open_store(f"s3://{bucket}/{request.node.originalname}/", settings)


def test_a_missing_bucket_is_a_fault_and_not_a_missing_key(server, settings):
    store = open_store(f"s3://no-such-bucket-{server.kind}/", settings)
    with pytest.raises(ClientError, match="NoSuchBucket"):
        store.read("key")
    store.make()
    assert store.read("key") is None


def test_erasing_leaves_no_old_version(server, settings):
    bucket = server.bucket(versioned=True)
    store = open_store(f"s3://{bucket}/", settings)
    for key, body in (("a", b"1"), ("a", b"2"), ("ab", b"3"), ("c", b"4"), ("c", b"5")):
        store.put(key, body)
    store.erase("a")
    store.erase("c", keep_current=True)
    assert sorted(v["Key"] for v in server.s3.list_object_versions(Bucket=bucket)["Versions"]) == ["ab", "c"]
    assert store.read("c") == b"5"


class Bucket:
    def __init__(self, server, settings, tmp_path, versioned):
        self.server, self.name, self.target = server, server.bucket(versioned=versioned), tmp_path / "fetched"
        self.inbox = open_inbox(f"s3://{self.name}/in/", settings)

    def put(self, body, key=KEY):
        return self.server.s3.put_object(Bucket=self.name, Key=f"in/{key}", Body=body).get("VersionId")

    def fetch(self, upload):
        return self.target.read_bytes() if self.inbox.fetch(upload, self.target) else None

    def bodies(self):
        return sorted(self.fetch(upload) for upload in self.inbox.uploads())


@pytest.fixture
def plain(server, settings, tmp_path):
    return Bucket(server, settings, tmp_path, versioned=False)


@pytest.fixture
def versioned(server, settings, tmp_path):
    return Bucket(server, settings, tmp_path, versioned=True)


@pytest.mark.parametrize("kind", ["plain", "versioned"])
def test_an_event_and_a_listing_find_the_same_upload(kind, request, server):
    bucket = request.getfixturevalue(kind)
    version = bucket.put(b"scan")
    (listed,) = bucket.inbox.uploads()
    assert listed.key == KEY
    assert listed == bucket.inbox.look_up(KEY, version) == bucket.inbox.look_up(KEY, None)
    assert bucket.inbox.look_up("other.pdf", None) is None


def test_an_event_with_a_version_that_cannot_exist_is_malformed_or_finds_nothing(versioned):
    versioned.put(b"scan")
    with suppress(MalformedEvent):
        assert versioned.inbox.look_up(KEY, "nonsense") is None


def test_every_version_is_an_upload_and_a_delete_marker_cancels_none(versioned):
    versioned.put(b"first")
    versioned.put(b"second")
    versioned.server.s3.delete_object(Bucket=versioned.name, Key=f"in/{KEY}")
    assert versioned.bodies() == [b"first", b"second"]
    versioned.inbox.remove(next(u for u in versioned.inbox.uploads() if versioned.fetch(u) == b"first"))
    assert versioned.bodies() == [b"second"]


def test_an_upload_from_before_versioning_keeps_its_id_and_can_be_removed(plain, settings):
    plain.put(b"before")
    (before,) = plain.inbox.uploads()
    plain.server.s3.put_bucket_versioning(Bucket=plain.name, VersioningConfiguration={"Status": "Enabled"})
    plain.put(b"after")
    plain.inbox = open_inbox(f"s3://{plain.name}/in/", settings)
    (same,) = (upload for upload in plain.inbox.uploads() if upload.id == before.id)
    assert plain.fetch(same) == b"before"
    plain.inbox.remove(same)
    assert plain.bodies() == [b"after"]


def test_an_upload_made_just_as_versioning_is_switched_on_is_read_under_one_id(plain, settings):
    assert plain.inbox.overwrites
    plain.server.s3.put_bucket_versioning(Bucket=plain.name, VersioningConfiguration={"Status": "Enabled"})
    plain.put(b"scan")
    seen = {*plain.inbox.uploads(), *open_inbox(f"s3://{plain.name}/in/", settings).uploads()}
    assert [body for body in map(plain.fetch, seen) if body] == [b"scan"]


@pytest.mark.parametrize("newer", [b"other bytes", b"first"])
def test_a_newer_upload_under_the_same_key_is_never_read_or_removed_for_the_older(plain, newer):
    plain.put(b"first")
    (first,) = plain.inbox.uploads()
    time.sleep(1.1)  # S3 keeps times to the second
    plain.put(newer)
    assert plain.fetch(first) is None
    plain.inbox.remove(first)
    assert plain.bodies() == [newer]
    assert next(plain.inbox.uploads()).id != first.id


def test_an_upload_is_removed_only_where_conditional_deletes_are_enforced(plain):
    plain.put(b"scan")
    plain.inbox.remove(next(plain.inbox.uploads()))
    assert plain.bodies() == ([] if plain.inbox.can_remove else [b"scan"])
    if plain.server.kind != "minio":  # whose answer depends on its release
        assert plain.inbox.can_remove


def test_clutter_is_passed_over(plain):
    plain.put(b"x", "._scan.pdf")
    assert list(plain.inbox.uploads()) == [SkippedUpload("._scan.pdf", SkipReason.CLUTTER)]
