"""The part of examining a document that touches its file, and so runs in the sandbox."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pipelines.domain.arrays import Pixels
from pipelines.domain.errors import Unreadable
from pipelines.domain.options import Options
from pipelines.domain.text import PageText
from pipelines.formats.page import Page
from pipelines.ocr.regions import Reading, read_regions
from pipelines.vision.spec import VisionSpec
from pipelines.vision.views import page_for, reduce_page

PAGES_LEARNT = 3
PAGES_SEARCHED = 20


class Look(NamedTuple):
    reduced: Pixels
    text: tuple[Reading, ...] | PageText
    page_count: int | None


def look(
    path: Path, first: int, last: int | None, vision: VisionSpec, reads_text: bool, options: Options
) -> list[Look]:
    """The first few pages with content: each reduced, and with all that the cascade could read."""
    from pipelines.formats.document import open_document

    with open_document(path, options.limits) as document:
        numbers = range(first, min(last or document.page_count, document.page_count) + 1)
        page_count = document.page_count if len(numbers) == document.page_count else None
        searched = (
            page_for(vision, document, n, barcodes=len(numbers) > 1) for n in numbers[:PAGES_SEARCHED]
        )
        content = (page for page in searched if not (page.blank or options.marks_a_separator(page.barcodes)))
        pages = list(islice(content, PAGES_LEARNT))
    if not pages:
        raise Unreadable("Its pages are blank.")
    return [
        Look(reduce_page(page.pixels, vision), _text(page, options) if reads_text else (), page_count)
        for page in pages
    ]


def _text(page: Page, options: Options) -> tuple[Reading, ...] | PageText:
    if own := page.own_text:
        return own.replace(lines=tuple(line._replace(words=()) for line in own.lines))
    from pipelines.ocr.engines import engine_for

    return read_regions(engine_for(options).find(page.pixels))
