"""A document's pages and its file."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from pipelines.domain.record import Record
from pipelines.domain.text import PageText
from pipelines.fields.clickable import ClickableWord, clickable_words
from pipelines.flow.finds import own_file
from pipelines.flow.single_page import draw, read_page
from pipelines.formats.cutting import cut_pages
from workers.console.requester import Anyone, DocumentId, Requester, Reviewer
from workers.domain.upload import Upload
from workers.review.service import NotFound

# At `zoom`, an A4 page has 275 dots an inch.
LONG_SIDES = {"small": 520, "large": 1800, "zoom": 3200}
router = APIRouter(tags=["Documents"])


@router.get("/api/documents/{id}/pages/{number}", response_class=Response)
def page(
    requester: Anyone, id: DocumentId, number: int, size: Literal["small", "large", "zoom"] = "large"
) -> Response:
    """One page as a JPEG, upright. Pages are numbered through the whole upload."""
    with _opened(requester, *_with_page(requester, id, number)) as path:
        picture = requester.services.sandbox.run(
            draw, path, number, LONG_SIDES[size], requester.settings.limits
        )
    return Response(picture, media_type="image/jpeg")


@router.get("/api/documents/{id}/pages/{number}/text")
def page_text(requester: Reviewer, id: DocumentId, number: int) -> PageText:
    """Reads one page now, and gives each line and word with its place."""
    with _opened(requester, *_with_page(requester, id, number)) as path:
        return read_page(requester.services.sandbox, requester.settings, path, number)


@router.get("/api/documents/{id}/pages/{number}/words", include_in_schema=False)
def page_words(requester: Reviewer, id: DocumentId, number: int) -> list[ClickableWord]:
    return clickable_words(page_text(requester, id, number))


@router.get("/api/documents/{id}/original", response_class=StreamingResponse)
def original(requester: Anyone, id: DocumentId) -> Response:
    """The whole upload, as a download that no browser opens by itself."""
    upload = requester.whole_upload(id).upload
    requester.note("downloaded", id=id)
    with requester.services.local_copy(upload) as path:
        return _download(path, PurePosixPath(upload.key).name)


@router.get("/api/documents/{id}/file", response_class=StreamingResponse)
def own_pages(requester: Anyone, id: DocumentId) -> Response:
    """This document alone, as it is delivered: for a part of an upload, only its pages."""
    decision, record = requester.document(id)
    if record.part is None:
        return original(requester, id)
    requester.note("downloaded", id=id)
    name, first, last = PurePosixPath(decision.upload.key), record.part.first_page, record.part.last_page
    with (
        _opened(requester, decision.upload, record) as path,
        requester.services.spool.scratch() as part,
    ):
        seconds = requester.settings.limits.page_seconds + last - first
        requester.services.sandbox.run(cut_pages, path, first, last, part, seconds=seconds)
        files = (file for one in decision.deliveries if one.record_id == record.id for file in one.files)
        delivered = next(PurePosixPath(file.key) for file in files if file.content == "document")
        return _download(part, f"{name.stem}-{record.part.number}{delivered.suffix}")


def _with_page(requester: Requester, id: str, number: int) -> tuple[Upload, Record]:
    decision, record = requester.document(id)
    if number not in record.page_numbers:
        raise NotFound("This document has no such page.")
    requester.note("viewed", id=id, page=number)
    return decision.upload, record


@contextmanager
def _opened(requester: Requester, upload: Upload, record: Record) -> Iterator[Path]:
    with (
        requester.services.local_copy(upload) as whole,
        own_file(whole, record, requester.services.sandbox, requester.settings.limits) as path,
    ):
        yield path


def _download(path: Path, name: str) -> Response:
    """The file is opened at once, so it may be deleted while it is sent."""
    file = path.open("rb")

    def chunks() -> Iterator[bytes]:
        with file:
            yield from iter(partial(file.read, 2**20), b"")

    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
    return StreamingResponse(chunks(), media_type="application/octet-stream", headers=headers)
