"""The functions that touch a user's file or its pixels, which run in the sandbox.

Each imports its own libraries, so that no process pays memory for work that it only hands out.
"""

import io
import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from pipelines.domain.arrays import Pixels
from pipelines.domain.options import Limits, MarkZone, Options
from pipelines.domain.prediction import Region
from pipelines.domain.record import Find
from pipelines.domain.text import PageText
from pipelines.formats.media_types import is_born_digital, media_type
from pipelines.formats.page import Page
from pipelines.ocr import regions
from pipelines.ocr.regions import Reading
from pipelines.splitting.summary import PageSummary
from pipelines.vision.spec import VisionSpec
from pipelines.vision.views import page_for, reduce_page

# No new page is begun after this long, so that a long file cannot keep a worker from other uploads.
SLICE_SECONDS = 1.5


class DecodeRequest(NamedTuple):
    options: Options
    spec: VisionSpec
    barcodes: bool = False
    summaries: bool = False  # of each page with content, if the file has several pages
    room: int = 0  # the inputs of this many pages with content are wanted
    finds: Sequence[Find] = ()


class FileFacts(NamedTuple):
    einvoice: dict[str, Any] | None
    signed: bool
    born_digital: bool


class PageInputs(NamedTuple):
    """What is needed to classify and read a page."""

    reduced: bytes
    pixels: bytes | None  # what OCR has to read; None if all its text is known
    own_text: PageText | None
    full_text: PageText | None = None  # of a scan that was read to find seams
    regions: tuple[Reading, ...] = ()  # of that scan


class DecodedPage(NamedTuple):
    number: int
    blank: bool
    barcodes: tuple[str, ...]
    inputs: PageInputs | None
    marks: dict[str, str | None]
    summary: PageSummary | None


class DecodedSlice(NamedTuple):
    page_count: int
    caution: str | None
    pages: list[DecodedPage]


def pack(array: NDArray[Any]) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return zstandard.compress(buffer.getbuffer(), 1)


def unpack(packed: bytes) -> NDArray[Any]:
    array: NDArray[Any] = np.load(io.BytesIO(zstandard.decompress(packed)), allow_pickle=False)
    return array


def examine(path: Path, limits: Limits) -> FileFacts:
    """What is true of the file as a whole."""
    from pipelines.formats.cutting import is_signed
    from pipelines.formats.einvoice import read_einvoice

    # Decoding refuses such a file, and says why.
    if not 0 < path.stat().st_size <= limits.megabytes * 1e6:
        return FileFacts(None, False, False)
    einvoice = asdict(found) if (found := read_einvoice(path)) else None
    return FileFacts(einvoice, is_signed(path), is_born_digital(media_type(path)))


def decode(path: Path, numbers: Sequence[int], request: DecodeRequest) -> DecodedSlice:
    """As many of these pages as exist and fit in one time slice."""
    from pipelines.photos.cutouts import open_finds

    limits, spec, room, zones = request.options.limits, request.spec, request.room, request.options.marks
    pages: list[DecodedPage] = []
    started = time.monotonic()
    with open_finds(path, limits, request.finds) as document:
        # Opening a huge file takes long, and is done again for each slice.
        opening = time.monotonic() - started
        deadline = started + min(SLICE_SECONDS + 5 * opening, limits.page_seconds / 4)
        summaries = request.summaries and document.page_count > 1
        for number in numbers:
            if number > document.page_count or (pages and time.monotonic() > deadline):
                break
            page = page_for(
                spec, document, number, barcodes=request.barcodes, glance=not (room or zones or summaries)
            )
            summary, read = (
                _summarise(page, request.options) if summaries and not page.blank else (None, None)
            )
            inputs = None
            if room and not page.blank:
                room -= 1
                pixels = None if read or (page.unread is None and page.own_text) else pack(_for_ocr(page))
                found = _regions(page, request.options) if read else ()
                inputs = PageInputs(pack(reduce_page(page.pixels, spec)), pixels, page.own_text, read, found)
            marks = _read_marks(page.pixels, zones) if zones else {}
            pages.append(DecodedPage(number, page.blank, page.barcodes, inputs, marks, summary))
        return DecodedSlice(document.page_count, document.caution, pages)


def _summarise(page: Page, options: Options) -> tuple[PageSummary, PageText | None]:
    from pipelines.flow.summarising import cheapest_text, summarise_text

    text = cheapest_text(page, options)
    return summarise_text(text, page.pixels, options), None if page.own_text else text


def _regions(page: Page, options: Options) -> tuple[Reading, ...]:
    """As the text stage would give them. The engine still has the page's lines, so none is read again."""
    from pipelines.ocr.engines import engine_for

    return regions.read_regions(engine_for(options).find(_for_ocr(page)))


def _for_ocr(page: Page) -> Pixels:
    return page.pixels if page.unread is None else page.unread


def _read_marks(pixels: Pixels, zones: dict[str, MarkZone]) -> dict[str, str | None]:
    from pipelines.marks.zones import read_zone

    return {name: read_zone(pixels, zone) for name, zone in zones.items()}


def read_region(pixels: bytes, region: Region, options: Options) -> Reading:
    from pipelines.ocr.engines import engine_for

    return regions.read_region(engine_for(options).find(unpack(pixels)), region)


def read_in_full(own_text: PageText | None, unread: bytes, options: Options) -> PageText:
    from pipelines.ocr.full_text import full_text

    return full_text(own_text, unpack(unread), options)


def load_decoders() -> None:
    import pipelines.formats.document  # noqa: F401


def load_ocr(options: Options) -> None:
    from pipelines.ocr.engines import engine_for

    engine_for(options)
