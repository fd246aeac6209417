"""The requests that every document needs, for half of the processor time that boto3 takes for them.

boto3 makes the first request to a bucket, and so finds its address and region. Later ones are signed here and
sent over boto3's connections. Whatever does not get a plain answer is sent again by boto3, so retries,
redirects and errors remain its job.
"""

import hashlib
import hmac
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from io import BytesIO
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from botocore.awsrequest import AWSPreparedRequest
from botocore.exceptions import BotoCoreError, ClientError
from botocore.response import StreamingBody
from urllib3.exceptions import HTTPError

from workers.storage.aws import content_md5, credentials, last_request, s3_client

METHODS = {"get_object": "GET", "head_object": "HEAD", "put_object": "PUT", "delete_object": "DELETE"}
HEADERS = {
    "ContentType": "content-type",
    "IfMatch": "if-match",
    "IfNoneMatch": "if-none-match",
    "ServerSideEncryption": "x-amz-server-side-encryption",
    "SSEKMSKeyId": "x-amz-server-side-encryption-aws-kms-key-id",
}
RESULTS = {
    "ArchiveStatus": "x-amz-archive-status",
    "ETag": "etag",
    "Restore": "x-amz-restore",
    "StorageClass": "x-amz-storage-class",
    "VersionId": "x-amz-version-id",
}
# Directory buckets, Outposts and access points in several regions are signed otherwise, and stay with boto3.
SIGNED_FOR_REGION = re.compile(rb"AWS4-HMAC-SHA256 Credential=\S+/\d{8}/([^/]+)/s3/aws4_request")
# The body is covered by its Content-MD5, which is signed.
UNSIGNED = "UNSIGNED-PAYLOAD"


class Endpoint(NamedTuple):
    url: str  # up to the key
    region: str


class ObjectRequests:
    """For one bucket."""

    def __init__(self, bucket: str, role_arn: str | None) -> None:
        self._bucket, self._role_arn = bucket, role_arn
        self._client: Any = s3_client(role_arn)
        self._endpoint: Endpoint | None = None

    def call(self, operation: str, key: str, **parameters: Any) -> dict[str, Any]:
        """As boto3's method of that name, with the parameters and results that this module names."""
        endpoint = self._endpoint if isinstance(parameters.get("Body", b""), bytes) else None
        if endpoint:
            with suppress(BotoCoreError, HTTPError, KeyError, ValueError):
                response = self._send(endpoint, METHODS[operation], key, parameters)
                if (answer := _plain_answer(operation, response)) is not None:
                    return answer
            self._endpoint = None
        try:
            answer = dict(getattr(self._client, operation)(Bucket=self._bucket, Key=key, **parameters))
        except ClientError as error:
            metadata = error.response["ResponseMetadata"]
            metadata["RetryAttempts"] = metadata.get("RetryAttempts", 0) + bool(endpoint)
            raise
        self._endpoint = _last_endpoint(key)
        return answer

    def _send(self, endpoint: Endpoint, method: str, key: str, parameters: dict[str, Any]) -> Any:
        body, version = parameters.get("Body"), parameters.get("VersionId")
        url = endpoint.url + quote(key) + ("" if version is None else f"?versionId={quote(version, safe='')}")
        headers = {header: parameters[name] for name, header in HEADERS.items() if name in parameters}
        if body is not None:
            headers |= {"content-md5": content_md5(BytesIO(body)), "content-length": str(len(body))}
        sent: Any = signed(method, url, headers, endpoint.region, credentials(self._role_arn), time.time())
        # botocore has no public way to its connections, which have the user's proxies and certificates.
        connections = self._client._endpoint.http_session
        return connections.send(AWSPreparedRequest(method, url, sent, body, method == "GET"))


def signed(
    method: str, url: str, headers: dict[str, str], region: str, login: Any, now: float
) -> dict[str, str]:
    """The headers with AWS's Signature Version 4. Their names are in lower case."""
    address, moment = urlsplit(url), time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(now))
    headers = headers | {"host": address.netloc, "x-amz-date": moment, "x-amz-content-sha256": UNSIGNED}
    if login.token:
        headers["x-amz-security-token"] = login.token
    names, scope = ";".join(sorted(headers)), f"{moment[:8]}/{region}/s3/aws4_request"
    lines = "".join(f"{name}:{headers[name]}\n" for name in sorted(headers))
    request = "\n".join((method, address.path, address.query, lines, names, UNSIGNED))
    text = "\n".join(("AWS4-HMAC-SHA256", moment, scope, hashlib.sha256(request.encode()).hexdigest()))
    signature = f"AWS4{login.secret_key}".encode()
    for part in (*scope.split("/"), text):
        signature = hmac.digest(signature, part.encode(), "sha256")
    fields = f"Credential={login.access_key}/{scope}, SignedHeaders={names}, Signature={signature.hex()}"
    return headers | {"authorization": f"AWS4-HMAC-SHA256 {fields}"}


def _plain_answer(operation: str, response: Any) -> dict[str, Any] | None:
    """Raises ClientError for a missing object or a failed condition. None for all else but success."""
    method, status, headers = METHODS[operation], response.status_code, response.headers
    if status == 200 and method in ("GET", "HEAD"):
        return {name: headers[header] for name, header in RESULTS.items() if header in headers} | {
            "Body": StreamingBody(response.raw, headers["content-length"]),
            "ContentLength": int(headers["content-length"]),
            "LastModified": parsedate_to_datetime(headers["last-modified"]),
        }
    content = response.content
    if status in (200, 204) and method in ("PUT", "DELETE") and not content:
        return {}
    # A bucket that is gone gives 404 as well.
    if status == 412 or (status == 404 and (method == "HEAD" or b"<Code>NoSuchKey<" in content)):
        refusal: Any = {"Error": {"Code": str(status)}, "ResponseMetadata": {}}
        raise ClientError(refusal, operation)
    return None


def _last_endpoint(key: str) -> Endpoint | None:
    """That of the request for this key which boto3 has just made."""
    url, region = last_request.url.partition("?")[0], SIGNED_FOR_REGION.match(last_request.authorization)
    if region and url.endswith(f"/{quote(key)}"):
        return Endpoint(url.removesuffix(quote(key)), region[1].decode())
    return None
