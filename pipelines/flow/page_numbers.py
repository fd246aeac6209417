"""Reads page numbers that stand alone, which are too short for OCR to take as lines."""

from collections.abc import Sequence

from pipelines.pages.page import Pixels
from pipelines.text.lines import find_lines, find_short_marks
from pipelines.text.recogniser import read_line

MARGIN = 0.13  # of the page's height
MOST = 2  # more marks than this are specks


def read_margin_marks(pixels: Pixels, languages: Sequence[str]) -> list[str]:
    """Short marks of the print's height at the middle of the head or foot, or at the head's right."""
    marks = [
        mark
        for mark in find_short_marks(pixels, find_lines(pixels))
        if _is_usual_place((mark.left + mark.width / 2) / pixels.shape[1], mark.top / len(pixels))
    ]
    return [read_line(pixels, mark, languages) for mark in marks] if len(marks) <= MOST else []


def _is_usual_place(across: float, down: float) -> bool:
    central = 0.4 < across < 0.6
    return (down < MARGIN and (central or across > 0.75)) or (down > 1 - MARGIN and central)
