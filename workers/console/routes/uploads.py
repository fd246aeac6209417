import base64
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Body, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, TypeAdapter
from redis import RedisError

from pipelines.domain.errors import UsageError
from pipelines.domain.stage import Stage
from pipelines.formats import reasons
from pipelines.system.files import is_clutter
from workers.console.access import Forbidden
from workers.console.index.summary import DocumentSummary
from workers.console.index.view import IndexView
from workers.console.rendering import render
from workers.console.requester import Anyone, Requester
from workers.domain.decision import Decision
from workers.domain.upload import name_prefix
from workers.intake.submission import Submission, submit_file
from workers.queue.monitor import QueuedJob, QueueMonitor
from workers.review.upload_folders import upload_folder
from workers.storage.stores import open_store

TICKET = TypeAdapter(tuple[str, str, set[str]])
FILE_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}
ABOUT_QUEUE = (
    "A closed queue of yours. If left out, it is the first that you are a member of; if empty, none."
)
router = APIRouter(tags=["Upload"])


class UploadProgress(BaseModel):
    ticket: str
    key: str
    stage: Stage | Literal["inbox", "done"] = "inbox"
    held_up_by: str | None = None
    documents: list[DocumentSummary] = []
    note: str | None = Field(None, description="Why `documents` is not all that there is to say")


@router.get("/upload", include_in_schema=False)
def upload_page(request: Request, requester: Anyone) -> Response:
    return render(request, "upload", queues=_closed_queues(requester), usual=_usual_queue(requester))


@router.post("/api/uploads", status_code=HTTPStatus.CREATED, openapi_extra=FILE_BODY)
async def upload(
    request: Request,
    requester: Anyone,
    name: Annotated[str, Query(min_length=1)],
    queue: Annotated[str | None, Query(description=ABOUT_QUEUE)] = None,
) -> UploadProgress:
    """Puts the request's body into the inbox under this name."""
    name = name.replace("\\", "/").rpartition("/")[2]
    if is_clutter(name, requester.settings.intake.ignore):
        raise UsageError("A file of this name is taken for a system file or an unfinished copy. Rename it.")
    key = _folder(requester, _usual_queue(requester) if queue is None else queue) + name
    with requester.services.spool.scratch() as path:
        await receive_body(request, path, requester.settings.limits.megabytes)
        if not path.stat().st_size:
            raise UsageError(reasons.EMPTY)
        inbox = open_store(requester.settings.inbox, requester.settings)
        submission = await run_in_threadpool(submit_file, inbox, path, key, requester.services.state)
    await run_in_threadpool(_announce, requester)
    requester.note("uploaded", sha256=submission.sha256)
    return UploadProgress(ticket=_ticket_for(submission), key=submission.key)


@router.post("/api/uploads/progress")
def progress(
    requester: Anyone, tickets: Annotated[list[str], Body(embed=True, max_length=200)]
) -> list[UploadProgress]:
    """How far each upload has come. A ticket that is not one of yours is left out."""
    folders = tuple(_folder(requester, queue) for queue in ("", *_closed_queues(requester)))
    found = ((ticket, _submission_of(ticket)) for ticket in tickets)
    return [
        _progress(requester, ticket, sent) for ticket, sent in found if sent and sent.key.startswith(folders)
    ]


def _ticket_for(submission: Submission) -> str:
    """It holds all that finds the upload again, so that any console can answer for it at any time."""
    content = TICKET.dump_json((submission.key, submission.sha256, submission.others))
    return base64.urlsafe_b64encode(content).decode()


def _submission_of(ticket: str) -> Submission | None:
    with suppress(ValueError):
        return Submission(*TICKET.validate_json(base64.urlsafe_b64decode(ticket)))
    return None


def _closed_queues(requester: Requester) -> list[str]:
    return [n for n, q in requester.settings.console.closed_queues.items() if requester.person.may_work_on(q)]


def _usual_queue(requester: Requester) -> str:
    """What a member uploads is closed unless they say otherwise."""
    closed = requester.settings.console.closed_queues
    return next((name for name, queue in closed.items() if requester.person.is_member_of(queue)), "")


def _folder(requester: Requester, queue: str) -> str:
    if queue and queue not in _closed_queues(requester):
        raise Forbidden("You are a member of no closed queue of this name.")
    own = requester.person.folder
    return upload_folder(requester.settings, queue, own) if queue else own


async def receive_body(request: Request, path: Path, megabytes: float) -> None:
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise UsageError("Send the file itself as the body, as `curl --data-binary @scan.pdf` does.")
    too_large = HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, reasons.TOO_LARGE.format(limit=megabytes))
    if int(request.headers.get("content-length", 0)) > megabytes * 1e6:
        raise too_large
    with path.open("wb") as file:
        async for chunk in request.stream():
            file.write(chunk)
            if file.tell() > megabytes * 1e6:
                raise too_large


def _progress(requester: Requester, ticket: str, submission: Submission) -> UploadProgress:
    key, index = submission.key, requester.services.index
    prefix, everything = name_prefix(key), IndexView(index)
    for entry in _in_flight(requester, prefix):
        if entry.job.upload.key == key and entry.job.upload.id not in submission.others:
            return UploadProgress(ticket=ticket, key=key, stage=entry.stage, held_up_by=entry.held_up_by)
    is_erased = False
    for upload_id in index.versions(prefix).keys() - submission.others:
        documents = everything.of_upload(upload_id)
        if documents and (documents[0].key, documents[0].sha256) != (key, submission.sha256):
            continue
        latest = requester.services.state.latest(upload_id)
        # An erased upload has lost its name, and is known only by the start of its id.
        is_erased |= bool(latest and latest.erased and latest.upload.key in ("", key))
        if latest and latest.upload.key == key and not latest.erased:
            return _outcome(requester, ticket, latest)
    if is_erased:
        return UploadProgress(ticket=ticket, key=key, stage="done", note="It has been erased.")
    return UploadProgress(ticket=ticket, key=key)


def _outcome(requester: Requester, ticket: str, decision: Decision) -> UploadProgress:
    """Of a decided upload. A container's documents are uploads of their own, and may still be under way."""
    index, progress = requester.services.index, UploadProgress(ticket=ticket, key=decision.upload.key)
    uploads = [decision.travels_with or decision.upload.id, *decision.members]
    progress.documents = [one for upload_id in uploads for one in requester.view.of_upload(upload_id)]
    progress.stage = "done" if all(map(index.versions, uploads)) else Stage.PREPARE
    in_all = sum(len(IndexView(index).rows_of_upload(upload_id)) for upload_id in uploads)
    if in_all > len(progress.documents):
        progress.note = "Received, and in a queue that is closed to you."
    elif decision.travels_with:
        progress.note = "This sidecar is delivered beside its scan."
    return progress


def _announce(requester: Requester) -> None:
    """Spares the upload the wait for an idle intake's next listing."""
    with suppress(RedisError):
        if job_queue := requester.services.job_queue():
            QueueMonitor(job_queue).expect_upload()


def _in_flight(requester: Requester, prefix: str) -> list[QueuedJob]:
    with suppress(RedisError):
        if job_queue := requester.services.job_queue():
            return QueueMonitor(job_queue).entries(prefix)
    return []
