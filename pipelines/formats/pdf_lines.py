"""The lines and words of a PDF page's own text, with their places."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from textwrap import wrap

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as api
from numpy.typing import NDArray

from pipelines.domain.text import TURNS, Box, TextLine, TextWord, Turn, enclosing, line_of

# In line heights: a wider gap between words ends a line.
_WIDE_GAP = 1.0
# A page is set loosely if this share of its words are single letters, with a narrower gap after them.
_LOOSE_LETTERS, _LETTER_GAP = 0.12, 0.27
# As shares of the page's height: the usual size of a character in a box of several lines.
_TYPED_HEIGHT, _TYPED_WIDTH = 0.016, 0.007
# Pdfium gives this for a hyphen at the end of a line, and no line break after it.
_HYPHEN = "\x02"
WORD = re.compile(rf"[^\s{_HYPHEN}]+{_HYPHEN}?")
# What a font without a Unicode map gives. Left out here, such words are read by OCR.
UNMAPPED = r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]"


class PageFrame:
    """From a PDF's coordinates to shares of the page as a viewer shows it."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._left, bottom, right, self._top = page.get_bbox()
        self._width, self._height = right - self._left or 1, self._top - bottom or 1
        self.rotation: int = page.get_rotation()
        self.aspect: float = page.get_width() / page.get_height()
        self.long_side: float = max(self._width, self._height)

    def box(self, left: float, top: float, right: float, bottom: float) -> Box:
        left, right = (left - self._left) / self._width, (right - self._left) / self._width
        top, bottom = (self._top - top) / self._height, (self._top - bottom) / self._height
        return Box(left, top, right, bottom).turned(-self.rotation // 90).rounded()

    def in_pixels(self, boxes: NDArray[np.float64], shape: tuple[int, ...]) -> NDArray[np.float64]:
        """From rows of left, bottom, right and top to those of left, top, right and bottom in a drawing."""
        left, right = ((boxes[:, side] - self._left) / self._width for side in (0, 2))
        top, bottom = ((self._top - boxes[:, side]) / self._height for side in (3, 1))
        for _ in range(-self.rotation // 90 % 4):
            left, top, right, bottom = top, 1 - right, bottom, 1 - left
        return np.column_stack([left * shape[1], top * shape[0], right * shape[1], bottom * shape[0]])


def characters_of(layer: pdfium.PdfTextPage) -> str:
    """One for each of pdfium's indexes, which its own function for text does not promise."""
    handle, code = layer.raw, api.FPDFText_GetUnicode
    return "".join([chr(min(code(handle, index), 0x10FFFF)) for index in range(layer.count_chars())])


def printed_lines(layer: pdfium.PdfTextPage, characters: str, frame: PageFrame) -> Iterator[TextLine]:
    words: list[TextWord] = []
    turned: Turn = 0
    for start, word in _without_letter_spacing(layer, list(_words(layer, characters, frame)), frame.aspect):
        if words and not _goes_on(words[-1].box, word.box, frame.aspect, upright=turned in (0, 180)):
            yield line_of(words, turned)
            words = []
        if not words:
            clockwise = math.degrees(api.FPDFText_GetCharAngle(layer, start)) + frame.rotation
            turned = TURNS[-round(clockwise / 90) % 4]
        words.append(word)
    if words:
        yield line_of(words, turned)


def _words(layer: pdfium.PdfTextPage, characters: str, frame: PageFrame) -> Iterator[tuple[int, TextWord]]:
    handle, first, last = layer.raw, api.FS_RECTF(), api.FS_RECTF()
    for found in WORD.finditer(characters):
        api.FPDFText_GetLooseCharBox(handle, found.start(), first)
        api.FPDFText_GetLooseCharBox(handle, found.end() - 1, last)
        box = frame.box(
            min(first.left, last.left),
            max(first.top, last.top),
            max(first.right, last.right),
            min(first.bottom, last.bottom),
        )
        # What lies outside the page has no area left, and nobody sees it.
        if (box.right > box.left and box.bottom > box.top) and (text := _clean(found[0])):
            yield found.start(), TextWord(text, box)


def _without_letter_spacing(
    layer: pdfium.PdfTextPage, words: list[tuple[int, TextWord]], aspect: float
) -> list[tuple[int, TextWord]]:
    """Some printer drivers set a whole page so loosely that pdfium adds spaces within its words."""

    def is_tight(at: int) -> bool:
        (_, before), (start, word) = words[at - 1], words[at]
        gap = abs(word.box.left - before.box.right) * aspect / word.box.height
        is_near = gap < _LETTER_GAP and word.box.is_level_with(before.box)
        return is_near and api.FPDFText_IsGenerated(layer, start - 1) == 1

    letters = [
        at
        for at in range(1, len(words))
        if len(words[at - 1][1].text) == 1 and words[at - 1][1].text.isalnum()
    ]
    if sum(map(is_tight, letters)) < max(_LOOSE_LETTERS * len(words), 20):
        return words
    joined = words[:1]
    for at, (start, word) in enumerate(words[1:], 1):
        if is_tight(at):
            first, before = joined[-1]
            joined[-1] = first, TextWord(before.text + word.text, enclosing([before.box, word.box]))
        else:
            joined.append((start, word))
    return joined


def _clean(word: str) -> str:
    if word.isascii() and word.isprintable():
        return word
    paired = word.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return re.sub(UNMAPPED, "", unicodedata.normalize("NFKC", paired.replace(_HYPHEN, "-"))).strip()


def _goes_on(before: Box, word: Box, aspect: float, *, upright: bool) -> bool:
    if not upright:
        before, word = (Box(box.top, box.left, box.bottom, box.right) for box in (before, word))
        aspect = 1 / aspect
    gap = max(word.left - before.right, before.left - word.right) * aspect
    return word.is_level_with(before) and gap < _WIDE_GAP * min(word.height, before.height)


def typed_texts(page: pdfium.PdfPage, frame: PageFrame) -> Iterator[tuple[str, Box]]:
    """What was typed into a form's fields or onto the page, which is not part of the page's text."""
    for index in range(api.FPDFPage_GetAnnotCount(page)):
        annotation, area = api.FPDFPage_GetAnnot(page, index), api.FS_RECTF()
        text = _typed_text(page, annotation)
        api.FPDFAnnot_GetRect(annotation, area)
        api.FPDFPage_CloseAnnot(annotation)
        if text.strip():
            yield (
                text,
                frame.box(area.left, max(area.top, area.bottom), area.right, min(area.top, area.bottom)),
            )


def typed_lines(text: str, box: Box, aspect: float) -> Iterator[TextLine]:
    """In a tall box they keep a usual size, or they would pass for the page's title."""
    is_tall = box.height > 2 * _TYPED_HEIGHT
    width = max(int(box.width * aspect / _TYPED_WIDTH), 20) if is_tall else len(text)
    rows = [
        row
        for part in text.splitlines()
        for row in wrap(part, width, break_long_words=False, break_on_hyphens=False)
    ]
    step = min(box.height / max(len(rows), 1), _TYPED_HEIGHT if is_tall else 1)
    for number, row in enumerate(rows):
        place = Box(box.left, box.top + number * step, box.right, box.top + (number + 1) * step)
        if words := [word for word in _spread(row.split(), place) if word.text]:
            yield line_of(words)


def _spread(words: list[str], box: Box) -> Iterator[TextWord]:
    """Pdfium does not say where each word of an annotation stands, so they share its width."""
    left, step = box.left, box.width / max(len(" ".join(words)), 1)
    for word in words:
        yield TextWord(_clean(word), Box(left, box.top, left + step * len(word), box.bottom).rounded())
        left += step * (len(word) + 1)


def _typed_text(page: pdfium.PdfPage, annotation: object) -> str:
    if api.FPDFAnnot_GetFlags(annotation) & (api.FPDF_ANNOT_FLAG_HIDDEN | api.FPDF_ANNOT_FLAG_NOVIEW):
        return ""
    source: tuple[object, object]
    if api.FPDFAnnot_GetSubtype(annotation) == api.FPDF_ANNOT_FREETEXT:
        read, source = api.FPDFAnnot_GetStringValue, (annotation, b"Contents")
    elif page.formenv and api.FPDFAnnot_GetFormFieldType(page.formenv, annotation) in (
        api.FPDF_FORMFIELD_TEXTFIELD,
        api.FPDF_FORMFIELD_COMBOBOX,
    ):
        read, source = api.FPDFAnnot_GetFormFieldValue, (page.formenv, annotation)
    else:
        return ""
    size = read(*source, None, 0)
    value = (ctypes.c_ushort * (size // 2))()
    read(*source, value, size)
    return bytes(value).decode("utf-16-le", "ignore").rstrip("\0")
