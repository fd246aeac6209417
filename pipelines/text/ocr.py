"""Reads a page line by line, the most telling lines first."""

from collections.abc import Iterable, Sequence

import numpy as np

from pipelines.pages.page import Pixels
from pipelines.text.lines import Box, find_lines, in_rows
from pipelines.text.reading import Line, Reading, Region, join_lines
from pipelines.text.tesseract import check_languages, read_line

__all__ = ["check_languages", "read_region", "transcribe"]

# Where each region starts and ends in the queue of lines, in `_effort`s. One is about half a letter.
SPANS: dict[Region, tuple[int, int]] = {"headings": (0, 100), "body": (100, 300)}


def read_region(pixels: Pixels, region: Region, languages: Sequence[str]) -> Reading:
    lines = in_rows(find_lines(pixels))
    queue = _most_telling_first([box for _, box in lines])
    spent = np.cumsum([_effort(lines[order][1]) for order in queue])
    start, end = np.searchsorted(spent, SPANS[region])
    read = _read(pixels, lines, queue[start:end], languages)
    return Reading(region=region, lines=tuple(read), last=bool(end == len(lines)))


def transcribe(pixels: Pixels, languages: Sequence[str], readings: Iterable[Reading] = ()) -> str:
    """The whole page. Lines that are among the `readings` are not read again."""
    lines = in_rows(find_lines(pixels))
    known = {line.order: line for reading in readings for line in reading.lines}
    rest = [order for order in range(len(lines)) if order not in known]
    return join_lines([*known.values(), *_read(pixels, lines, rest, languages)])


def _read(
    pixels: Pixels, lines: Sequence[tuple[int, Box]], chosen: Iterable[int], languages: Sequence[str]
) -> list[Line]:
    return [Line(lines[order][0], order, read_line(pixels, lines[order][1], languages)) for order in chosen]


def _effort(box: Box) -> float:
    return box.width / box.height + 1.4


def _most_telling_first(boxes: Sequence[Box]) -> list[int]:
    """Lines that come early, are short or are set large say most about the kind of document."""
    if not boxes:
        return []
    heights = np.array([box.height for box in boxes])
    late = np.arange(len(boxes)) / len(boxes)
    long = np.array([_effort(box) for box in boxes]) / 60
    large = 0.7 * np.log(np.minimum(heights / np.median(heights), 2))
    return list(np.argsort(late + long - large, kind="stable").tolist())
