"""Errors in words that are safe to log and to show: they hold neither a document's text nor a secret."""

import re
import traceback
from pathlib import Path

from pipelines.domain.errors import ScanrouteError

NETWORK_LIBRARIES = {"botocore", "boto3", "redis", "kombu", "urllib3", "http"}
CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


def is_outage(error: BaseException) -> bool:
    """Whether a store, the broker or the machine failed, and not our code."""
    return isinstance(error, OSError) or type(error).__module__.partition(".")[0] in NETWORK_LIBRARIES


def describe(error: BaseException) -> str:
    name = type(error).__name__
    if isinstance(error, ScanrouteError):
        return str(error)
    if is_outage(error):
        return without_credentials(f"{name}: {error}")
    # Any other message may quote what was being worked on, so only its place is given.
    frames = reversed(traceback.extract_tb(error.__traceback__)[-4:])
    return f"{name} at " + " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)


def without_credentials(text: str) -> str:
    return CREDENTIALS.sub("", text)
