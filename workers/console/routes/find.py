from collections.abc import Iterable, Iterator
from contextlib import suppress
from http import HTTPStatus
from itertools import chain
from typing import Annotated, Any

import fastapi
from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ValidationError

from pipelines.domain.errors import UsageError
from pipelines.domain.fields import field_types
from pipelines.domain.record import Record
from workers.config.settings import Settings
from workers.console.failures import about_parameter
from workers.console.index.field_terms import field_condition
from workers.console.index.summary import DocumentSummary
from workers.console.index.terms import Status, search_terms, tagged
from workers.console.index.view import ALWAYS
from workers.console.rendering import render
from workers.console.requester import Admin, Anyone, Requester
from workers.console.routes.document import timeline_of
from workers.console.search import SearchQuery, SearchResults, search
from workers.console.spreadsheet import csv_of, items_csv_of
from workers.domain.decision import upload_id_of
from workers.queue.reading_list import ReadingList
from workers.review.audit import change_lines
from workers.review.service import NotFound

Asked = Annotated[SearchQuery, fastapi.Query()]
router = APIRouter(tags=["Find"])


class ReadingOrdered(BaseModel):
    uploads: int


@router.get("/api/documents")
def find(requester: Anyone, query: Asked) -> SearchResults:
    """Newest first."""
    found = search(requester.view, query, requester.settings)
    if query.q:
        requester.note("searched", ids=" ".join(hit.document.id for hit in found.hits))
    return found


@router.get("/documents", include_in_schema=False)
def find_page(request: Request, requester: Anyone) -> Response:
    """What cannot be understood is shown beside its box, and nothing is listed until it is put right."""
    asked = {**request.query_params, "field": request.query_params.getlist("field")}
    query, problems, bad_filters = _understood(asked, requester.settings)
    is_refused = bool(problems or bad_filters)
    return render(
        request,
        "find",
        HTTPStatus.BAD_REQUEST if is_refused else HTTPStatus.OK,
        query=query,
        problems=problems,
        bad_filters=bad_filters,
        found=None if is_refused else find(requester, query),
        harvested=bool(requester.view.rows(tagged("is", Status.HARVESTED), most=1)),
        only_signs=bool(query.q.strip()) and not search_terms(query.q),
        field_types=field_types(requester.settings.fields),
    )


@router.get("/api/documents.csv", response_class=StreamingResponse)
def export(requester: Anyone, query: Asked) -> Response:
    """Every match, whatever the limit."""
    batches, settings = _exported(requester, query), requester.settings

    def changes_to(record_id: str) -> Iterable[str]:
        with suppress(NotFound):  # it was erased or cut during the export
            decision, record = requester.document(record_id)
            decisions = [*requester.services.state.decisions_before(decision), decision]
            return change_lines(timeline_of(requester, decisions, record), settings.time_zone)
        return ()

    return _download(csv_of(batches, settings, changes_to), "documents.csv")


@router.get("/api/items.csv", response_class=StreamingResponse)
def export_items(requester: Anyone, query: Asked) -> Response:
    """The line items, charges and tax rates of every match."""
    batches = _exported(requester, query)

    def with_records() -> Iterator[tuple[DocumentSummary, Record]]:
        # The index has no items. They are read together with the fields, so others need no look-up.
        for document in (one for one in chain.from_iterable(batches) if one.fields or one.unsure_fields):
            with suppress(NotFound):  # it was erased or cut during the export
                yield document, requester.document(document.id)[1]

    return _download(items_csv_of(with_records()), "items.csv")


@router.post("/api/read")
def read_in_full(requester: Admin) -> ReadingOrdered:
    """Has idle workers read all that is not read in full, also what is too old to be read unasked."""
    to_read = ReadingList(requester.services.running_fleet())
    for batch in requester.view.everything(tagged("is", Status.UNREAD), ALWAYS):
        to_read.add({upload_id_of(summary.id): summary.uploaded_at for summary in batch})
    return ReadingOrdered(uploads=len(to_read))


def _exported(requester: Requester, query: SearchQuery) -> Iterator[list[DocumentSummary]]:
    requester.note("exported")
    view, settings = requester.view, requester.settings
    condition = query.condition(settings, as_beginnings=query.takes_beginnings(view))
    return view.everything(condition, query.rows(settings.time_zone))


def _download(lines: Iterable[str], name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(lines, media_type="text/csv", headers=headers)


def _understood(
    asked: dict[str, Any], settings: Settings
) -> tuple[SearchQuery, dict[str, str], dict[str, str]]:
    """The query without its faults, a message for each faulty parameter, and one for each faulty filter."""
    problems, bad_filters = {}, {}
    try:
        query = SearchQuery.model_validate(asked)
    except ValidationError as error:
        problems = {str(problem["loc"][0]): about_parameter(problem) for problem in error.errors()}
        query = SearchQuery.model_validate({name: asked[name] for name in asked.keys() - problems.keys()})
    for typed in filter(None, query.field):
        try:
            field_condition(settings, typed)
        except UsageError as error:
            bad_filters[typed] = str(error)
    query.field = [typed for typed in query.field if typed and typed not in bad_filters]
    return query, problems, bad_filters
