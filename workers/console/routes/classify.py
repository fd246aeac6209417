from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

import anyio
from fastapi import APIRouter, HTTPException, Query, Request

from pipelines.domain.record import Record
from workers.console.requester import Anyone, Requester
from workers.console.routes.uploads import FILE_BODY, receive_body
from workers.runtime.classifier import checked_extras

# Or a sender that has vanished would keep its place for ever.
BODY_SECONDS = 300
router = APIRouter(tags=["Classify"])


@router.post("/api/classify", openapi_extra=FILE_BODY)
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
    with _admitted(services.classify_requests), services.spool.scratch() as path:
        with anyio.move_on_after(BODY_SECONDS) as receiving:
            await receive_body(request, path, requester.settings.limits.megabytes)
        if receiving.cancelled_caught:
            raise HTTPException(HTTPStatus.REQUEST_TIMEOUT, "The file took too long to arrive.")
        return await anyio.to_thread.run_sync(
            _records, requester, path, name, extras, limiter=services.classify_threads
        )


@contextmanager
def _admitted(limiter: anyio.CapacityLimiter) -> Iterator[None]:
    """A flood is refused before its bodies are read, and never takes the threads that serve pages."""
    try:
        limiter.acquire_nowait()
    except anyio.WouldBlock:
        why = "Too many files are being classified. Try again in a moment, or upload them to the fleet."
        raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS, why) from None
    try:
        yield
    finally:
        limiter.release()


def _records(requester: Requester, path: Path, name: str, extras: frozenset[str]) -> list[Record]:
    from workers.runtime.dry_run import DryRun

    run = DryRun(requester.services.pipelines.current(), requester.settings, extras)
    return list(map(requester.visibility.redacted, run.of_upload(path, name)))
