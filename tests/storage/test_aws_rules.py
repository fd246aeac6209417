"""Rules of the real S3 and SQS that the local servers do not enforce by themselves."""

import base64
import hashlib
from contextlib import contextmanager

import pytest
from botocore.awsrequest import AWSResponse
from botocore.exceptions import ClientError, ReadTimeoutError
from botocore.httpsession import URLLib3Session

from tests.support.servers import s3_server
from workers.config.load import load_settings
from workers.domain.location import Location
from workers.intake.submission import submit_file
from workers.state.state import open_state
from workers.storage import aws, s3


def forget_clients():
    for cached in (aws._s3_client, aws._session, aws.sqs_client_in):
        cached.cache_clear()


@pytest.fixture
def use(monkeypatch):
    def point_at(server):
        monkeypatch.setenv("AWS_ENDPOINT_URL", server.endpoint)
        forget_clients()
        return server

    yield point_at
    forget_clients()


@pytest.fixture
def store(use, moto):
    return s3.S3Store(Location(use(moto).bucket(), ""))


@contextmanager
def intercepting(store, handler, operation="PutObject"):
    store.client.meta.events.register(f"before-send.s3.{operation}", handler)
    yield
    store.client.meta.events.unregister(f"before-send.s3.{operation}", handler)


def losing_the_first_answer():
    sent = []

    def handler(request, **_):
        if not sent:
            sent.append(URLLib3Session().send(request))
            raise ReadTimeoutError(endpoint_url=request.url)

    return handler


def test_every_write_to_a_bucket_with_object_lock_carries_its_checksum(use, tmp_path):
    with s3_server("minio", tmp_path) as server:
        server.s3.create_bucket(Bucket="locked", ObjectLockEnabledForBucket=True)
        retention = {
            "ObjectLockEnabled": "Enabled",
            "Rule": {"DefaultRetention": {"Mode": "COMPLIANCE", "Days": 1}},
        }
        server.s3.put_object_lock_configuration(Bucket="locked", ObjectLockConfiguration=retention)
        use(server)
        store, checked = s3.S3Store(Location("locked", "")), []

        def check(request, **_):
            digest = hashlib.md5(request.body.read()).digest()
            request.body.seek(0)
            checked.append(request.headers.get("Content-MD5") == base64.b64encode(digest))

        with intercepting(store, check), intercepting(store, check, "UploadPart"):
            assert store.create("record", b"{}")
            for size in (0, 100, s3.STREAMED_BYTES + 1, s3.MULTIPART_BYTES + 1):
                (tmp_path / "scan").write_bytes(b"x" * size)
                store.put("scan", tmp_path / "scan")
                assert store.read("scan") == b"x" * size
        assert len(checked) > 5 and all(checked)
        assert server.s3.head_object(Bucket="locked", Key="scan")["ObjectLockMode"] == "COMPLIANCE"


def test_a_lost_answer_does_not_make_submit_upload_a_second_copy(store, moto, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scan.pdf").write_bytes(b"scan")
    with intercepting(store, losing_the_first_answer()):
        submit_file(store, tmp_path / "scan.pdf", "scan.pdf", open_state(load_settings()), follow=False)
    assert moto.contents(store.bucket) == {"scan.pdf": b"scan"}


def test_a_lost_refusal_is_still_a_refusal(store):
    store.put("key", b"theirs")
    with intercepting(store, losing_the_first_answer()):
        assert not store.create("key", b"ours")
    assert not store.create("key", b"theirs")


class Conflict:
    def stream(self):
        yield b"<Error><Code>ConditionalRequestConflict</Code></Error>"


@pytest.mark.parametrize("conflicts", [2, s3.CONFLICT_ATTEMPTS])
def test_a_conflict_is_tried_again_a_few_times(store, conflicts):
    answers = [AWSResponse("", 409, {}, Conflict()) for _ in range(conflicts)]
    with intercepting(store, lambda **_: answers.pop() if answers else None):
        if conflicts < s3.CONFLICT_ATTEMPTS:
            assert store.create("key", b"ours")
        else:
            with pytest.raises(ClientError, match=s3.CONFLICT):
                store.create("key", b"ours")
    assert not answers


@pytest.mark.parametrize(
    ("host", "region"),
    [
        ("sqs.eu-west-1.amazonaws.com", "eu-west-1"),
        ("eu-central-1.queue.amazonaws.com", "eu-central-1"),
        ("sqs-fips.us-gov-west-1.amazonaws.com", "us-gov-west-1"),
        ("sqs.cn-north-1.amazonaws.com.cn", "cn-north-1"),
        ("vpce-0a1b-2c.sqs.ap-southeast-2.vpce.amazonaws.com", "ap-southeast-2"),
        ("sqs.eu-west-2.api.aws", "eu-west-2"),
    ],
)
def test_a_queue_is_asked_in_the_region_of_its_url(use, moto, monkeypatch, host, region):
    monkeypatch.delenv("AWS_DEFAULT_REGION")
    use(moto)
    assert aws.sqs_client(f"https://{host}/123456789012/events").meta.region_name == region


def test_a_bucket_names_its_region_with_none_configured(use, moto, monkeypatch):
    monkeypatch.delenv("AWS_DEFAULT_REGION")
    use(moto).s3.create_bucket(
        Bucket="in-paris", CreateBucketConfiguration={"LocationConstraint": "eu-west-3"}
    )
    assert s3.S3Store(Location("in-paris", "")).region() == "eu-west-3"
    assert s3.S3Store(Location("not-made-yet", "")).region() == "us-east-1"


def test_a_fifo_queue_gets_each_message_once(use, moto):
    sqs = use(moto).client("sqs")
    url = sqs.create_queue(QueueName="outcomes.fifo", Attributes={"FifoQueue": "true"})["QueueUrl"]
    for body in ("first", "first", "second"):
        aws.send_message(url, body, group="upload")
    received = sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10)["Messages"]
    assert [message["Body"] for message in received] == ["first", "second"]
