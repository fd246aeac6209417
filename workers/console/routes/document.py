from collections.abc import Sequence
from datetime import datetime
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from pipelines.domain.record import Mail, Record
from workers.console.choices import (
    accounts_in_doubt,
    awaiting_confirmation,
    check_can_be_cut,
    field_rows,
    first_pages,
    proposed_cuts,
    route_options,
)
from workers.console.index.summary import DocumentSummary
from workers.console.index.terms import tagged
from workers.console.rendering import render
from workers.console.requester import Admin, Anyone, DocumentId, Requester, Reviewer
from workers.domain.decision import Decision, upload_id_of
from workers.domain.job import JobKind
from workers.review.audit import TimelineEntry, timeline
from workers.review.history import last_undoable
from workers.review.service import NotFound
from workers.state.configs import VERSION, KeptConfig, kept_config

MOST_NEIGHBOURS = 100
router = APIRouter(tags=["Documents"])
MOST_LISTED = 200


class DocumentDetails(BaseModel):
    record: Record
    key: str
    decision: int = Field(description="To be given as `seen` with a decision on this document")
    undoable: int | None = Field(
        description="To be given as `seen` to undo the last decision that is in force"
    )
    delivered: bool
    running_again: bool
    text: str
    fully_read: bool
    timeline: list[TimelineEntry]
    parts: list[DocumentSummary] = Field(description="Of the same upload, this one included")
    came_with: list[DocumentSummary] = Field(description="Out of the same e-mail, ZIP file or portfolio")

    @property
    def name(self) -> str:
        return PurePosixPath(self.key).name


@router.get("/api/documents/{id}")
def document(requester: Anyone, id: DocumentId) -> DocumentDetails:
    return _details(requester, *requester.document(id))


@router.get("/api/documents/{id}/similar")
def similar(requester: Anyone, id: DocumentId) -> list[DocumentSummary]:
    """Documents that look like this one, the closest first."""
    decision, _ = requester.document(id)
    return requester.view.similar(id, decision.simhashes.get(id, ""), most=6)


@router.get("/documents/{id}", include_in_schema=False)
def document_page(request: Request, requester: Anyone, id: DocumentId) -> Response:
    try:
        decision, record = requester.document(id)
    except NotFound:
        latest = requester.services.state.latest(upload_id_of(id))
        if latest and latest.erased and requester.person.is_at_least("admin"):
            return RedirectResponse(f"/documents/{latest.upload.id}/erased", 303)
        if requester.view.rows(tagged("container", id), most=1):
            return RedirectResponse(f"/documents/{id}/contents", 303)
        if parts := requester.view.of_upload(upload_id_of(id)):  # it was cut anew
            return RedirectResponse(f"/documents/{parts[0].id}", 303)
        raise
    return render(
        request,
        "document",
        document=_details(requester, decision, record),
        similar=similar(requester, id),
        fields=field_rows(requester, decision, record),
        routes=route_options(requester),
        can_be_cut=bool(first_pages(requester, decision)),
        sees_all=requester.sees_all_of(decision),
        accounts=accounts_in_doubt(requester, record),
        can_run_again=requester.sees_all_of(decision) and not record.is_reviewed,
        to_confirm=awaiting_confirmation(record),
        members=len(decision.members),
    )


@router.get("/documents/{id}/split", include_in_schema=False)
def split_page(
    request: Request,
    requester: Reviewer,
    id: DocumentId,
    back: Annotated[str, Query(pattern=r"^(review(\?[!-~]*)?)?$", max_length=1000)] = "",
) -> Response:
    decision = requester.whole_upload(id)
    check_can_be_cut(requester, decision.upload)
    return render(
        request,
        "split",
        document=_details(requester, decision, decision.record(id)),
        proposed=[page for record in decision.records for page in proposed_cuts(record)],
        doubtful=[seam.page for record in decision.records for seam in record.doubtful_seams],
        back=back,
    )


def _details(requester: Requester, decision: Decision, record: Record) -> DocumentDetails:
    state, upload_id = requester.services.state, decision.upload.id
    decisions = [*state.decisions_before(decision), decision]
    undoable = last_undoable(decisions, record)
    neighbours = []
    if record.container:
        same_container = tagged("container", record.container.id)
        neighbours = requester.view.listing(same_container, most=MOST_NEIGHBOURS, oldest_first=True)
    requester.note("viewed", id=record.id)
    return DocumentDetails(
        record=requester.visibility.redacted(record),
        key=decision.upload.key,
        decision=decision.number,
        undoable=undoable.number if undoable else None,
        delivered=state.is_delivered(decision),
        running_again=any(job_id.endswith(JobKind.REPLAY) for job_id in state.pending_ids(upload_id)),
        text=decision.texts.get(record.id, ""),
        fully_read=record.id in decision.fully_read,
        timeline=timeline_of(requester, decisions, record),
        parts=requester.view.of_upload(upload_id),
        came_with=[other for other in neighbours if upload_id_of(other.id) != upload_id],
    )


def timeline_of(requester: Requester, decisions: Sequence[Decision], record: Record) -> list[TimelineEntry]:
    """Without the steps in which it had a class that is closed to the person, or pages that are."""
    visibility, sees_all = requester.visibility, requester.sees_all_of(decisions[-1])

    def is_shown(then: Record) -> bool:
        has_own_pages = sees_all or then.page_numbers == record.page_numbers
        return has_own_pages and (then.label == record.label or not visibility.is_secret(then.label))

    entries = timeline(decisions, record, is_shown)
    return [entry.replace(record=visibility.redacted(entry.record)) for entry in entries]


class ContainerContents(BaseModel):
    id: str
    key: str
    uploaded_at: datetime
    mails: list[Mail] = Field(description="The e-mail itself, and any that it holds")
    count: int = Field(description="Of the documents that you may see")
    documents: list[DocumentSummary] = Field(description=f"The first {MOST_LISTED} of them")

    @property
    def name(self) -> str:
        return PurePosixPath(self.key).name


@router.get("/api/documents/{id}/contents")
def contents(requester: Anyone, id: DocumentId) -> ContainerContents:
    """The documents that came in an e-mail, a ZIP file or a portfolio. `id` is their `container.id`."""
    inside, decision = tagged("container", id), requester.services.updater.take_in(id)
    documents = requester.view.listing(inside, most=MOST_LISTED, oldest_first=True)
    if not (decision and documents):
        raise NotFound
    if decision.erased:
        raise NotFound("This document has been erased.")
    requester.note("viewed", id=id)
    return ContainerContents(
        id=id,
        key=decision.upload.key,
        uploaded_at=decision.upload.uploaded_at,
        mails=_mails(requester, documents),
        count=requester.view.count(inside),
        documents=documents,
    )


@router.get("/documents/{id}/contents", include_in_schema=False)
def contents_page(request: Request, requester: Anyone, id: DocumentId) -> Response:
    return render(request, "container", container=contents(requester, id))


def _mails(requester: Requester, documents: list[DocumentSummary]) -> list[Mail]:
    """Only the records have them, so a person learns of no mail whose documents are closed to them."""
    by_folder = {PurePosixPath(document.key).parent: document for document in documents}
    records = (requester.document(document.id)[1] for document in by_folder.values())
    return list(dict.fromkeys(record.mail for record in records if record.mail))


@router.get("/api/configs/{version}")
def config(requester: Admin, version: Annotated[str, Path(pattern=VERSION)]) -> KeptConfig:
    """The routes, lists and settings behind a record's `config`."""
    if (kept := kept_config(requester.services.state, version)) is None:
        raise NotFound("No config of this version is kept. Those from before scanroute 0.3.0 were not.")
    return kept
