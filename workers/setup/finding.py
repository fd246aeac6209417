from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from workers.describe import describe
from workers.storage.places import PlaceMissing

# A part of an error's text, and what mends that error.
REMEDIES = {
    "NoCredentialsError": "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.",
    "NoRegionError": "Set AWS_DEFAULT_REGION.",
    "InvalidAccessKeyId": "Check AWS_ACCESS_KEY_ID, and that AWS_ENDPOINT_URL names the store that gave it.",
    "SignatureDoesNotMatch": "Check AWS_SECRET_ACCESS_KEY.",
    "EndpointConnectionError": "Check that the store is running, and AWS_ENDPOINT_URL.",
    "NoSuchBucket": "`scanroute init` creates it.",
    "AssumeRole": "Let these credentials assume the role that `access` names, in its trust policy.",
    "KMS": "Check the kms_key in `access`, and allow kms:GenerateDataKey and kms:Decrypt on it.",
    "AuthenticationError": "Check the password in `broker`.",
    "CERTIFICATE_VERIFY_FAILED": "Use the host name on the certificate. For a private CA, add "
    "?ssl_ca_certs=/path/to/ca.pem to `broker`.",
    "MasterNotFoundError": "Check the sentinels' addresses, the master's name and sentinel_password.",
}


@dataclass(frozen=True)
class Finding:
    """What one check found. With a warning the fleet works, but less well than it could."""

    check: str
    status: Literal["ok", "warning", "failed"]
    detail: str
    mend: str | None = None


def failure(check: str, error: Exception, mend: str | None = None) -> Finding:
    if isinstance(error, PlaceMissing):
        return Finding(check, "failed", error.problem.cause, error.problem.next_step)
    detail = describe(error)
    return Finding(
        check, "failed", detail, next((REMEDIES[part] for part in REMEDIES if part in detail), mend)
    )


def examine(check: str, findings: Iterator[Finding], mend: str | None = None) -> Iterator[Finding]:
    """Runs a check's generator. An error is one more finding, so that the other checks still run."""
    try:
        yield from findings
    except Exception as error:
        yield failure(check, error, mend)
