"""An e-mail, a ZIP file or a portfolio, with the documents that came in it."""

from datetime import datetime
from pathlib import PurePosixPath

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from pipelines.domain.record import Mail
from workers.console.index.summary import DocumentSummary
from workers.console.index.terms import tagged
from workers.console.rendering import render
from workers.console.requester import Anyone, DocumentId, Requester
from workers.review.service import NotFound

MOST_LISTED = 200
router = APIRouter(tags=["Documents"])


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
    """`id` is a record's `container.id`."""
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
