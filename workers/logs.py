"""Structured logs on standard error. Neither a document's text nor a secret may reach them."""

import contextlib
import logging
import sys

import structlog

from workers.describe import describe, without_credentials

log: structlog.typing.FilteringBoundLogger = structlog.get_logger()


class _Output(structlog.WriteLogger):
    def msg(self, message: str) -> None:
        with contextlib.suppress(OSError):  # a full disk costs lines of the log, and stops no work
            super().msg(message)

    info = warning = error = critical = msg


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
        logger_factory=lambda *_: _Output(sys.stderr),
        cache_logger_on_first_use=True,
    )
    libraries = logging.StreamHandler()
    libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=renderer, foreign_pre_chain=[*common, _without_traceback]
        )
    )
    logging.basicConfig(level=logging.WARNING, handlers=[libraries], force=True)


def _without_traceback(
    _logger: object, _level: str, event: structlog.typing.EventDict
) -> structlog.typing.EventDict:
    if raised := event.pop("exc_info", None):
        event["error"] = describe(raised[1])
    event["event"] = without_credentials(str(event["event"]))
    return event
