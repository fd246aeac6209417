"""Each error as a status and a sentence."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from pipelines.domain.errors import ScanrouteError, Unreadable, UsageError
from workers.console.access import Forbidden, NotSignedIn
from workers.delivery.revise import Superseded
from workers.describe import describe, is_outage
from workers.erasure.service import StillMoving
from workers.logs import log
from workers.review.acts import WouldOpen
from workers.review.rerouting import NeedsValues
from workers.review.service import Changed, NotFound
from workers.state.originals import OriginalGone
from workers.storage.places import PlaceMissing


class NeedsConfirmation(ScanrouteError):
    """Its message asks whether to make a new class."""


STATUSES: dict[type[ScanrouteError], HTTPStatus] = {
    UsageError: HTTPStatus.BAD_REQUEST,
    NotSignedIn: HTTPStatus.UNAUTHORIZED,
    Forbidden: HTTPStatus.FORBIDDEN,
    NotFound: HTTPStatus.NOT_FOUND,
    NeedsConfirmation: HTTPStatus.PRECONDITION_REQUIRED,
    WouldOpen: HTTPStatus.PRECONDITION_REQUIRED,
    Changed: HTTPStatus.CONFLICT,
    Superseded: HTTPStatus.CONFLICT,
    StillMoving: HTTPStatus.CONFLICT,
    OriginalGone: HTTPStatus.GONE,
    Unreadable: HTTPStatus.UNPROCESSABLE_ENTITY,
    ScanrouteError: HTTPStatus.SERVICE_UNAVAILABLE,
}
TITLES = {
    HTTPStatus.BAD_REQUEST: "That cannot be done",
    HTTPStatus.FORBIDDEN: "This is not open to you",
    HTTPStatus.NOT_FOUND: "Not found",
    HTTPStatus.GONE: "The original has expired",
    HTTPStatus.UNPROCESSABLE_ENTITY: "Something in this address is wrong",
    HTTPStatus.SERVICE_UNAVAILABLE: "Not available just now",
}


def is_temporary(error: Exception) -> bool:
    """Whether the same request may succeed in a moment."""
    return isinstance(error, PlaceMissing) if isinstance(error, ScanrouteError) else is_outage(error)


def details_of(error: Exception) -> dict[str, object]:
    """What a page needs besides the sentence, to show it in the right place."""
    if isinstance(error, NeedsValues):
        return {"fields": error.fields}
    asks = {NeedsConfirmation: "class", WouldOpen: "open"}.get(type(error))
    return {"asks": asks} if asks else {}


def explain(error: Exception) -> tuple[HTTPStatus, str]:
    if isinstance(error, ScanrouteError):
        return next(status for kind, status in STATUSES.items() if isinstance(error, kind)), str(error)
    if isinstance(error, HTTPException):
        return HTTPStatus(error.status_code), error.detail
    if isinstance(error, ClientDisconnect):
        return HTTPStatus.BAD_REQUEST, "The connection ended before the file had arrived."
    if isinstance(error, RequestValidationError):
        return HTTPStatus.UNPROCESSABLE_ENTITY, " ".join(map(about_parameter, error.errors()))
    log.error("request failed", error=describe(error))
    if is_temporary(error):
        return HTTPStatus.SERVICE_UNAVAILABLE, "The storage or Redis does not answer. Try again in a moment."
    return HTTPStatus.INTERNAL_SERVER_ERROR, "Something went wrong in the console. Its log says where."


def about_parameter(problem: Mapping[str, Any]) -> str:
    name = next(step for step in reversed(problem["loc"]) if isinstance(step, str))
    if problem["type"].startswith("date_"):
        return f"`{name}` must be a day such as 2026-03-31."
    if problem["type"] == "string_pattern_mismatch":
        return f"`{name}` does not have the right form."
    return f"`{name}` cannot be used. {problem['msg'].replace('Input should', 'It should')}."
