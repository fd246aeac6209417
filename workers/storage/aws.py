"""boto3 clients. Credentials, region and endpoint come from boto3's own chain."""

import base64
import hashlib
import re
import threading
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import boto3
import botocore.session
from botocore.config import Config
from botocore.credentials import AssumeRoleCredentialFetcher, DeferredRefreshableCredentials
from botocore.exceptions import ClientError

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client
    from mypy_boto3_sqs import SQSClient

CONFIG = Config(
    # The newer checksums break some compatible stores. Every store takes Content-MD5, which is sent instead.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
    # The job queue retries patiently, and without holding a thread.
    retries={"mode": "standard", "total_max_attempts": 3},
    connect_timeout=5,
    read_timeout=25,
    max_pool_connections=64,
)

# As in sqs.eu-west-1.amazonaws.com, and in the older eu-west-1.queue.amazonaws.com.
REGION_IN_HOST = re.compile(r"(?:^|\.)([a-z]{2,4}(?:-[a-z]+)+-\d+)\.(?:\w+\.)?(?:amazonaws\.|api\.aws)")

_sessions_are_not_thread_safe = threading.Lock()


def s3_client(role_arn: str | None = None) -> "S3Client":
    with _sessions_are_not_thread_safe:
        return _s3_client(role_arn)


@cache
def _s3_client(role_arn: str | None) -> "S3Client":
    client = _session(role_arn).client("s3", config=CONFIG)
    client.meta.events.register("before-sign.s3.PutObject", _send_at_once)
    for operation in ("PutObject", "UploadPart"):
        client.meta.events.register(f"before-call.s3.{operation}", _add_content_md5)
    return client


def _add_content_md5(params: dict[str, Any], **_: Any) -> None:
    """A bucket with Object Lock retention refuses a write that has no checksum."""
    body, digest = params["body"], hashlib.md5(usedforsecurity=False)
    start = body.tell()  # botocore has made a file of the body by now
    while block := body.read(2**20):
        digest.update(block)
    body.seek(start)
    params["headers"]["Content-MD5"] = base64.b64encode(digest.digest()).decode()


def _send_at_once(request: Any, **_: Any) -> None:
    # Waiting for "100 Continue" costs a round trip on every write.
    del request.headers["Expect"]


def sqs_client(queue_url: str) -> "SQSClient":
    """In the queue's own region, which boto3 does not take from the URL."""
    named = REGION_IN_HOST.search(urlsplit(queue_url).hostname or "")
    return sqs_client_in(named[1] if named else None)


@cache
def sqs_client_in(region: str | None) -> "SQSClient":
    with _sessions_are_not_thread_safe:
        return _session(None).client("sqs", region_name=region, config=CONFIG)


def send_message(queue_url: str, body: str, group: str) -> None:
    """A FIFO queue keeps the messages of one `group` in order, and drops a repeated one."""
    ordering: dict[str, Any] = {}
    if queue_url.rstrip("/").endswith(".fifo"):
        digest = hashlib.sha256(body.encode()).hexdigest()
        ordering = {"MessageGroupId": group, "MessageDeduplicationId": digest}
    sqs_client(queue_url).send_message(QueueUrl=queue_url, MessageBody=body, **ordering)


@cache
def _session(role_arn: str | None) -> boto3.Session:
    if role_arn is None:
        return boto3.Session()
    own: Any = botocore.session.get_session()
    fetcher = AssumeRoleCredentialFetcher(
        own.create_client, own.get_credentials(), role_arn, extra_args={"RoleSessionName": "scanroute"}
    )
    assumed: Any = botocore.session.get_session()
    # botocore has no public way to give a session credentials that refresh themselves.
    assumed._credentials = DeferredRefreshableCredentials(fetcher.fetch_credentials, "assume-role")
    return boto3.Session(botocore_session=assumed)


def error_code(error: ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "")
