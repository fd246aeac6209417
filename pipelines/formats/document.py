"""The one way to read a file's pages."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from pathlib import Path

import cv2
from PIL import Image

from pipelines.domain.arrays import Pixels
from pipelines.domain.errors import Incomplete, Unreadable
from pipelines.domain.options import Limits
from pipelines.domain.text import TURNS, Box
from pipelines.formats import media_types, reasons
from pipelines.formats.barcodes import barcode_values
from pipelines.formats.blank import is_blank
from pipelines.formats.orientation import turns_to_upright
from pipelines.formats.page import Page
from pipelines.formats.perspective import is_photo, levelling
from pipelines.formats.readers import open_source
from pipelines.formats.reading_order import is_upright, turned_text
from pipelines.formats.scaling import PAGE, Budget, turn
from pipelines.formats.skew import straightening
from pipelines.formats.source import PageSource
from pipelines.formats.tone import blacken, whiten

# Pages are read side by side in processes, so threads within one would only compete.
cv2.setNumThreads(1)

_FINE = Budget(pixels=4 * PAGE.pixels, long_side=2 * PAGE.long_side)
_DECODER_ERRORS = (
    OSError,
    EOFError,
    SyntaxError,
    ValueError,
    TypeError,
    LookupError,
    ArithmeticError,
    RuntimeError,
)


class Document:
    """Any page may be read at any time, at a cost that does not grow with the file."""

    def __init__(self, path: Path, source: PageSource) -> None:
        self._path, self._source = path, source
        self.page_count = source.page_count
        self.caution = source.caution

    def glance(self, number: int, *, barcodes: bool = False) -> Page:
        """Enough to tell a blank page or a separator sheet: the page is not turned, and has no text."""
        return self._clean(number, self.draw(number, PAGE), barcodes)

    def page(self, number: int, *, barcodes: bool = False) -> Page:
        as_scanned = self.draw(number, PAGE)
        page = self._clean(number, as_scanned, barcodes)
        if page.blank:
            return page
        with self._decoding(number):
            own = self._source.own_text(number)
        if own and own.born_upright:
            unread = _without(own.covered, page.pixels) if own.has_graphics else None
            return replace(page, own_text=own.text, unread=unread)
        warp = (is_photo(as_scanned) and levelling(page.pixels)) or straightening(page.pixels)
        level = warp.apply(page.pixels) if warp else page.pixels
        turns = turns_to_upright(level)
        upright = replace(page, pixels=turn(level, turns), turned=TURNS[turns])
        if own and own.text.source == "text" and is_upright((text := turned_text(own.text, turns)).lines):
            return replace(upright, own_text=text, unread=turn(_without(own.covered, page.pixels), turns))
        # Whatever wrote the text layer of a scan that lies sideways may have read it that way.
        layer = own.text.replace(source="ocr") if own and not turns else None
        return replace(upright, warp=warp and warp.turned(turns), own_text=layer, unread=upright.pixels)

    def picture(self, number: int, long_side: int = 2000, *, level: bool = True) -> Image.Image:
        """The page for a person to look at: upright and in colour. If `level`, its text's boxes fit it."""
        page = self.page(number)
        warp = page.warp if level else None
        side = int(long_side / warp.growth) if warp else long_side
        pixels = turn(self.draw(number, Budget(side**2, side), colour=True), page.turned // 90)
        return Image.fromarray(warp.apply(pixels) if warp else pixels)

    def write_pdf(self, number: int, target: Path) -> None:
        """The page alone, on paper of its own size."""
        from pipelines.formats.searchable_page import write_plain_page

        with self._decoding(number):
            write_plain_page(self._source, number, target)

    def draw(self, number: int, budget: Budget, *, colour: bool = False) -> Pixels:
        """The page as a viewer shows it, with no correction."""
        with self._decoding(number):
            return self._source.draw(number, budget, colour=colour)

    def _clean(self, number: int, as_scanned: Pixels, barcodes: bool) -> Page:
        pixels = whiten(as_scanned)
        if is_blank(pixels):
            return Page(number, pixels, blank=True)
        pixels = blacken(pixels)
        codes = barcode_values(pixels, lambda: self.draw(number, _FINE)) if barcodes else ()
        return Page(number, pixels, barcodes=codes)

    def _decoding(self, number: int) -> AbstractContextManager[None]:
        if not 1 <= number <= self.page_count:
            raise IndexError(f"no page {number} among {self.page_count}")
        return _blaming(self._path, reasons.DAMAGED_PAGE.format(number=number))


@contextmanager
def open_document(path: Path, limits: Limits) -> Iterator[Document]:
    """Raises Unreadable, as may reading a page later. A fault of the disk stays an OSError."""
    size = path.stat().st_size
    if not size:
        raise Incomplete(reasons.EMPTY)
    if size > limits.megabytes * 1e6:
        raise Unreadable(reasons.TOO_LARGE.format(limit=limits.megabytes))
    kind = media_types.media_type(path)
    if kind == media_types.UNKNOWN:
        raise Unreadable(reasons.NOT_A_DOCUMENT)
    with _blaming(path, reasons.DAMAGED):
        source = open_source(path, kind, limits)
    with closing(source):
        if not source.page_count:
            raise Unreadable(reasons.NO_PAGES)
        if source.page_count > limits.pages:
            raise Unreadable(reasons.TOO_LONG.format(limit=limits.pages))
        yield Document(path, source)


@contextmanager
def _blaming(path: Path, reason: str) -> Iterator[None]:
    """Turns a decoder's complaint, which may quote the file, into a reason."""
    try:
        yield
    except _DECODER_ERRORS as error:
        # Decoders raise OSError too, but only the system's has a positive number.
        if isinstance(error, OSError) and (error.errno or 0) > 0:
            raise
        if media_types.looks_unfinished(path):
            raise Incomplete(reasons.CUT_SHORT) from None
        raise Unreadable(reason) from None


def _without(boxes: Iterable[Box], pixels: Pixels) -> Pixels:
    rest, (height, width) = pixels.copy(), pixels.shape
    for left, top, right, bottom in boxes:
        rows = slice(max(int(top * height) - 1, 0), int(bottom * height) + 2)
        rest[rows, max(int(left * width) - 2, 0) : int(right * width) + 3] = 255
    return rest
