"""All the text that a person can see on a page."""

from collections.abc import Iterator

import cv2
import numpy as np

from pipelines.domain.arrays import Pixels
from pipelines.domain.options import Options
from pipelines.domain.text import Box, PageText, TextLine, line_of
from pipelines.formats.reading_order import in_reading_order
from pipelines.ocr.engines import engine_for, is_latin

# In pixels of a page at about 150 dpi: a longer straight stroke is a rule, and ink this close is one picture.
_RULE, _NEAR = 101, 41
_LOWEST_PRINT, _MARGIN = 7, 12
# Each call of the engine has a cost of its own, so more pictures than this are read in one.
_MOST_PICTURES = 12
# A logo or a photo often looks a little like a letter or two.
_SURE_IN_A_PICTURE = 0.8


def full_text(own: PageText | None, unread: Pixels | None, options: Options) -> PageText:
    """From a page's `own_text` and `unread`. A blank page has neither."""
    if unread is None:
        return own or PageText(lines=(), aspect=1, source="ocr")
    if own and own.source == "text":
        further = [line for line in _in_pictures(unread, options) if _is_new(line, own)]
        return own.model_copy(update={"lines": in_reading_order([*own.lines, *further])}) if further else own
    # A scanner's own reading is seldom as good as ours, but it may know a script that we were not told of.
    if own and sum(map(is_latin, own.text)) < 0.8 * len(own.text):
        return own
    height, width = unread.shape
    lines = engine_for(options).read(unread)
    return PageText(lines=tuple(lines), aspect=width / height, source="ocr")


def _in_pictures(pixels: Pixels, options: Options) -> Iterator[TextLine]:
    height, width = pixels.shape
    for left, top, right, bottom in _pictures(pixels):
        place = Box(left / width, top / height, right / width, bottom / height)
        for line in engine_for(options).read(pixels[top:bottom, left:right]):
            yield line_of((word._replace(box=_within(word.box, place)) for word in line.words), line.turned)


def _pictures(pixels: Pixels) -> list[tuple[int, int, int, int]]:
    """The areas that hold more than rules and plain fills. Light print on a dark fill has edges too."""
    edges = (cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 40).view(np.uint8)
    upright = cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones((_LOWEST_PRINT, 1), np.uint8))
    strokes = cv2.morphologyEx(upright, cv2.MORPH_TOPHAT, np.ones((_RULE, 1), np.uint8))
    joined = cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, np.ones((_NEAR, _NEAR), np.uint8))
    covered = np.zeros_like(joined)
    for left, top, width, height in _outer_bounds(joined):
        if min(width, height) >= _LOWEST_PRINT and max(width, height) >= 3 * _LOWEST_PRINT:
            covered[
                max(top - _MARGIN, 0) : top + height + _MARGIN,
                max(left - _MARGIN, 0) : left + width + _MARGIN,
            ] = 1
    areas = _outer_bounds(covered)
    if len(areas) > _MOST_PICTURES:
        areas = [cv2.boundingRect(covered)]
    return [(left, top, left + width, top + height) for left, top, width, height in areas]


def _outer_bounds(mask: cv2.typing.MatLike) -> list[cv2.typing.Rect]:
    return list(map(cv2.boundingRect, cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]))


def _within(box: Box, place: Box) -> Box:
    left, right = (place.left + edge * place.width for edge in (box.left, box.right))
    top, bottom = (place.top + edge * place.height for edge in (box.top, box.bottom))
    return Box(left, top, right, bottom).rounded()


def _is_new(line: TextLine, own: PageText) -> bool:
    """Not a scrap of a logo, nor what shows of the page's own text beside its boxes."""
    if sum(map(str.isalnum, line.text)) < (2 if line.confidence >= _SURE_IN_A_PICTURE else 6):
        return False
    return not any(line.text in other.text and other.box.is_level_with(line.box) for other in own.lines)
