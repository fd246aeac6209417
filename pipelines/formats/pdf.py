"""PDF pages, as a viewer shows them."""

import io
import logging
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as api
from PIL import Image

from pipelines.domain.arrays import Pixels
from pipelines.domain.errors import Incomplete, Unreadable
from pipelines.domain.options import Limits
from pipelines.formats import pdf_text, reasons
from pipelines.formats.cutting import cut_pages
from pipelines.formats.images import plain_pixels
from pipelines.formats.media_types import looks_unfinished
from pipelines.formats.scaling import PAGE, Budget, fitted_size, resize, turn
from pipelines.formats.source import OwnText
from pipelines.system.locks import PDFIUM

# It advises a build with XFA; we send such forms to a person.
logging.getLogger("pypdfium2").setLevel(logging.ERROR)

# Pdfium keeps every image that it has read until the file is closed.
_PAGES_BETWEEN_REOPENINGS = 32
_REFUSALS = {api.FPDF_ERR_PASSWORD: reasons.PASSWORD, api.FPDF_ERR_SECURITY: reasons.LOCKED}
_IMAGE_EFFECTS = re.compile(rb"/(S?Mask|ImageMask|Decode|ColorTransform)\b")
_DRAWN_BY_THE_VIEWER = re.compile(rb"/NeedsRendering\s+true")
_PLAIN_COLOURS = (api.FPDF_COLORSPACE_DEVICEGRAY, api.FPDF_COLORSPACE_DEVICERGB, api.FPDF_COLORSPACE_ICCBASED)


class PdfFile:
    def __init__(self, path: Path, limits: Limits) -> None:
        self._path, self._limits = path, limits
        self._current: tuple[int, pdfium.PdfPage] | None = None
        self._pages_read = 0
        self._drawn: dict[int, Pixels] = {}  # the last page, for the check of its text
        with PDFIUM:
            self._pdf = _open(path)
            self.page_count = len(self._pdf)
            xfa = self._pdf.get_formtype() in (api.FORMTYPE_XFA_FULL, api.FORMTYPE_XFA_FOREGROUND)
        # A dynamic form stands behind one page that says "please wait", and may not declare itself further.
        xfa = xfa or (self.page_count == 1 and _holds(path, _DRAWN_BY_THE_VIEWER))
        self.caution = reasons.XFA if xfa else None

    def draw(self, number: int, budget: Budget, *, colour: bool = False) -> Pixels:
        with self._page(number) as page:
            scan = _sole_image(page)
            if (
                scan
                and np.prod(scan.get_px_size()) < self._limits.megapixels * 1e6
                and not self._has_image_effects
            ):
                # The renderer forgives more, so it gets whatever fails here.
                with suppress(OSError, pdfium.PdfiumError):
                    return _decode_scan(page, scan, budget, colour=colour)
            pixels = _render(page, budget, colour=colour)
            if budget == PAGE and not colour:
                self._drawn = {number: pixels}
            return pixels

    def own_text(self, number: int) -> OwnText | None:
        with self._page(number) as page:
            return pdf_text.own_text(page, partial(_render, page, PAGE), self._drawn.pop(number, None))

    def write_page(self, number: int, target: Path) -> None:
        cut_pages(self._path, number, number, target)

    def close(self) -> None:
        with PDFIUM:
            self._pdf.close()

    @contextmanager
    def _page(self, number: int) -> Iterator[pdfium.PdfPage]:
        with PDFIUM:
            if self._current and self._current[0] != number:
                self._current[1].close()
                self._current = None
            if not self._current:
                self._pages_read += 1
                if self._pages_read % _PAGES_BETWEEN_REOPENINGS == 0:
                    self._pdf.close()
                    self._pdf = _open(self._path)
                self._current = number, self._pdf[number - 1]
            yield self._current[1]

    @cached_property
    def _has_image_effects(self) -> bool:
        """Whether any image may look other than its data does.

        Pdfium does not tell, but an image's dictionary is never compressed or encrypted, so the bytes do.
        """
        return _holds(self._path, _IMAGE_EFFECTS)


def _render(page: pdfium.PdfPage, budget: Budget, *, colour: bool = False) -> Pixels:
    scale = budget.scale(*page.get_size())
    with closing(page.render(scale, grayscale=not colour, rev_byteorder=True)) as drawn:
        return np.array(drawn.to_numpy())


def _holds(path: Path, pattern: re.Pattern[bytes]) -> bool:
    with path.open("rb") as file:
        block = b""
        while more := file.read(1 << 20):
            block = block[-32:] + more
            if pattern.search(block):
                return True
    return False


def _open(path: Path) -> pdfium.PdfDocument:
    try:
        pdf = pdfium.PdfDocument(path.open("rb"), autoclose=True)
    except pdfium.PdfiumError as error:
        if error.err_code in _REFUSALS:
            raise Unreadable(_REFUSALS[error.err_code]) from error
        raise
    # Pdfium makes what it can of half a file, and shows the missing pages as blank.
    if not api.FPDF_DocumentHasValidCrossReferenceTable(pdf) and looks_unfinished(path):
        pdf.close()
        raise Incomplete(reasons.CUT_SHORT)
    pdf.init_forms()
    return pdf


def _sole_image(page: pdfium.PdfPage) -> pdfium.PdfImage | None:
    """The image that fills the page, if nothing else shows: what a scanner writes."""
    shown = (part for part in page.get_objects(max_depth=1) if not pdf_text.is_hidden_text(part))
    image = next(shown, None)
    if not isinstance(image, pdfium.PdfImage) or next(shown, None) or api.FPDFPage_GetAnnotCount(page):
        return None
    left, bottom, right, top = page.get_bbox()
    filling = (right - left, 0, 0, top - bottom, left, bottom)
    fills = np.allclose(image.get_matrix().get(), filling, rtol=0, atol=(right - left) / 200)
    return image if fills and not api.FPDFPageObj_HasTransparency(image) else None


def _decode_scan(page: pdfium.PdfPage, scan: pdfium.PdfImage, budget: Budget, *, colour: bool) -> Pixels:
    """Four times quicker than rendering, and gives the very pixels that the scan gives as an image file."""
    width, height = scan.get_px_size()
    matrix = scan.get_matrix()
    stretch = matrix.d / height * width / matrix.a
    size = fitted_size(width, height, budget, 1 if abs(stretch - 1) < 0.01 else stretch)
    details = scan.get_metadata()
    if (
        scan.get_filters(skip_simple=True) == ["DCTDecode"]
        and details.colorspace in _PLAIN_COLOURS
        and details.bits_per_pixel <= 24
    ):
        with Image.open(io.BytesIO(scan.get_data(decode_simple=True)), formats=["JPEG"]) as image:
            image.draft("RGB" if colour else "L", size)
            pixels = plain_pixels(image, colour=colour)
    else:
        with closing(scan.get_bitmap()) as bitmap:
            pixels = plain_pixels(bitmap.to_pil(), colour=colour)
    return turn(resize(pixels, *size), -page.get_rotation() // 90)
