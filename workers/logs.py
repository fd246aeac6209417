"""Structured logs on standard error. Neither a document's text nor a secret may reach them."""

import logging
import re
import sys
import traceback
from pathlib import Path

import structlog

from pipelines.errors import ScanrouteError

log: structlog.typing.FilteringBoundLogger = structlog.get_logger()

# Errors of these libraries speak of the world. Any other may quote what it was working on.
QUOTABLE = {"botocore", "boto3", "redis", "kombu", "urllib3", "urllib", "http"}
CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


def start_logging(role: str) -> None:
    renderer = (
        structlog.dev.ConsoleRenderer(pad_event_to=12, sort_keys=False)
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )
    common: list[structlog.typing.Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        lambda _logger, _level, event: {**event, "role": role},
    ]
    structlog.configure(
        processors=[*common, renderer],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    libraries = logging.StreamHandler()
    libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=renderer, foreign_pre_chain=[*common, _without_traceback])
    )
    logging.basicConfig(level=logging.WARNING, handlers=[libraries], force=True)


def describe(error: BaseException) -> str:
    """An error in words that are safe to log and to show."""
    kind = type(error)
    if isinstance(error, ScanrouteError):
        return str(error)
    if isinstance(error, OSError) or kind.__module__.partition(".")[0] in QUOTABLE:
        return CREDENTIALS.sub("", f"{kind.__name__}: {error}")
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    return f"{kind.__name__} at " + " < ".join(f"{Path(f.filename).name}:{f.lineno}" for f in reversed(frames))


def _without_traceback(_logger: object, _level: str, event: structlog.typing.EventDict) -> structlog.typing.EventDict:
    if raised := event.pop("exc_info", None):
        event["error"] = describe(raised[1])
    event["event"] = CREDENTIALS.sub("", str(event["event"]))
    return event
