from http import HTTPStatus
from pathlib import Path
from typing import Annotated

import anyio
from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from pipelines.domain.record import Record
from pipelines.system.cores import usable_cores
from workers.console.classify_process import records_of
from workers.console.requester import Anyone, Requester
from workers.console.routes.uploads import FILE_BODY, receive_body
from workers.runtime.classifier import checked_extras

# Or a sender that has vanished would keep its place for ever.
BODY_SECONDS = 300
REQUESTS_A_CORE = 8
TOO_MANY = "Too many files are being classified. Try again in a moment, or upload them to the fleet."
PATH = "/api/classify"
router = APIRouter(tags=["Classify"])


class ClassifyLimit:
    """Refuses a flood before it costs a thread, a look at its sign-in or room for its bodies."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._room = app, REQUESTS_A_CORE * usable_cores()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") != PATH:
            await self._app(scope, receive, send)
        elif not self._room:
            refusal = JSONResponse({"detail": TOO_MANY}, HTTPStatus.TOO_MANY_REQUESTS, {"Retry-After": "1"})
            await refusal(scope, receive, send)
        else:
            self._room -= 1
            try:
                await self._app(scope, receive, send)
            finally:
                self._room += 1


@router.post(PATH, openapi_extra=FILE_BODY)
async def classify(
    request: Request,
    requester: Anyone,
    name: Annotated[
        str, Query(min_length=1, description="Routes see it as the path below the inbox")
    ] = "document",
    include: Annotated[list[str], Query(description="`text`, `fields` or `items`; repeat it for more")] = [],  # noqa: B006
) -> list[Record]:
    """What the fleet would make of the request's body: a record for each document. Nothing is stored."""
    services = requester.services
    extras = checked_extras(extra for listed in include for extra in listed.split(",") if extra)
    with services.spool.scratch() as path:
        with anyio.move_on_after(BODY_SECONDS) as receiving:
            await receive_body(request, path, requester.settings.limits.megabytes)
        if receiving.cancelled_caught:
            raise HTTPException(HTTPStatus.REQUEST_TIMEOUT, "The file took too long to arrive.")
        return await anyio.to_thread.run_sync(
            _records, requester, path, name, extras, limiter=services.classify_threads
        )


def _records(requester: Requester, path: Path, name: str, extras: frozenset[str]) -> list[Record]:
    services = requester.services
    records = services.classifiers.run(records_of, services.config, path, name, extras)
    return list(map(requester.visibility.redacted, records))
