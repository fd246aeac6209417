from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from workers.console.rendering import render
from workers.console.requester import Admin, DocumentId
from workers.domain.decision import upload_id_of
from workers.erasure import service
from workers.erasure.remains import ErasureReport, erased_with, report_on
from workers.review.service import NotFound

router = APIRouter(tags=["Erase"])


class Erased(BaseModel):
    left: list[str] = Field(description="Delivered files that were not erased")


@router.delete("/api/documents/{id}")
def erase(requester: Admin, id: DocumentId, delivered: bool = False) -> Erased:
    """Erases every copy that scanroute keeps of the whole upload; if asked, the delivered files too.

    The id of an e-mail or a ZIP file erases all that came in it. Where a copy cannot be reached the answer
    is 503, with the cause. It can then be asked for again.
    """
    state, upload_id = requester.services.state, upload_id_of(id)
    if state.latest(upload_id) is None:
        raise NotFound
    try:
        left = service.erase(requester.settings, state, upload_id, requester.person.name, delivered=delivered)
    finally:
        if latest := state.latest(upload_id):
            requester.services.index.put(erased_with(state, latest))
    requester.note("erased", id=upload_id)
    return Erased(left=left)


@router.get("/api/documents/{id}/erased")
def erasure_report(requester: Admin, id: DocumentId) -> ErasureReport:
    """What is left of an erased upload now."""
    latest = requester.services.state.latest(upload_id_of(id))
    if not (latest and latest.erased):
        raise NotFound("No upload with this id has been erased.")
    return report_on(requester.settings, requester.services.state, latest)


@router.get("/documents/{id}/erased", include_in_schema=False)
def erased_page(request: Request, requester: Admin, id: DocumentId) -> Response:
    return render(request, "erased", id=upload_id_of(id), report=erasure_report(requester, id))
