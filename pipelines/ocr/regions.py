"""Which lines of a page are worth reading first, and what has been read of them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pipelines.domain.frozen import Frozen
from pipelines.domain.prediction import REGIONS, Region
from pipelines.domain.text import Box, TextLine, enclosing
from pipelines.formats.direction import runs_backwards

# OCR takes time by a line's letters, and a little more. The unit of this effort is two letters.
EFFORT_TO_START = 1.4
# The tallest lines come first wherever they stand, if they are this much taller than the usual line.
TITLES, TITLE_HEIGHT = 3, 1.4
# Where each region starts and ends in the queue of lines, by the effort spent.
SPANS: dict[Region, tuple[int, int]] = {"headings": (0, 150), "body": (150, 600)}


class Line(NamedTuple):
    row: int  # lines that stand side by side share one
    order: int  # in the order of reading
    text: str
    box: Box | None = None  # examples of version 1 have none


class Reading(Frozen):
    region: Region
    lines: tuple[Line, ...]
    last: bool = False  # no later region holds any line


class FoundLine(NamedTuple):
    """A line whose place is known, and that may not be read yet."""

    box: Box
    letters: float  # about how many it has
    height: float  # of its print, in any unit
    read: Callable[[], list[TextLine]]  # a wide gap may part it


def already_read(lines: Iterable[TextLine]) -> list[FoundLine]:
    upright = (line for line in lines if not line.turned)
    return [FoundLine(line.box, len(line.text), line.box.height, partial(list, [line])) for line in upright]


def read_region(found: Iterable[FoundLine], region: Region) -> Reading:
    rows = _in_rows(found)
    regions = into_regions([line.letters for _, line in rows], [line.height for _, line in rows])
    lines = tuple(
        Line(rows[n][0], n, _join_row([part.text for part in parts]), enclosing(part.box for part in parts))
        for n in regions[region]
        if (parts := rows[n][1].read())
    )
    later = REGIONS[REGIONS.index(region) + 1 :]
    return Reading(region=region, lines=lines, last=not any(regions[other] for other in later))


def read_regions(found: Sequence[FoundLine]) -> tuple[Reading, ...]:
    return tuple(read_region(found, region) for region in REGIONS)


def _in_rows(found: Iterable[FoundLine]) -> list[tuple[int, FoundLine]]:
    """Each line with the number of its row, from the top left."""
    numbered, row, bottom = [], -1, -1.0
    for line in sorted(found, key=lambda line: line.box.middle):
        if line.box.middle > bottom:
            row, bottom = row + 1, line.box.bottom
        numbered.append((row, line))
    return sorted(numbered, key=lambda pair: (pair[0], pair[1].box.left))


def text_of(readings: Iterable[Reading]) -> str:
    return join_lines(line for reading in readings for line in reading.lines)


def join_lines(lines: Iterable[Line]) -> str:
    rows = groupby(sorted(line for line in lines if line.text), key=lambda line: line.row)
    return "\n".join(_join_row([line.text for line in row]) for _, row in rows)


def _join_row(left_to_right: list[str]) -> str:
    text = " ".join(left_to_right)
    return " ".join(reversed(left_to_right)) if runs_backwards(text) else text


def into_regions(letters: Sequence[float], heights: Sequence[float]) -> dict[Region, list[int]]:
    """Lines that come early, are short or are set large say most about the kind of document."""
    if not letters:
        return {region: [] for region in SPANS}
    efforts = np.divide(letters, 2) + EFFORT_TO_START
    late = np.arange(len(efforts)) / len(efforts)
    large = np.log(np.minimum(np.divide(heights, np.median(heights)), 2))
    ranks = late + efforts / 80 - 0.4 * large
    tallest = np.argsort(np.negative(heights), kind="stable")[:TITLES]
    ranks[tallest] -= large[tallest] > np.log(TITLE_HEIGHT)
    queue = np.argsort(ranks, kind="stable")
    spent_before = np.cumsum(efforts[queue]) - efforts[queue]
    return {
        region: queue[slice(*np.searchsorted(spent_before, span))].tolist() for region, span in SPANS.items()
    }


def excerpt(text: str) -> str:
    """What OCR would have read of a page's own text, so that one model serves both."""
    lines = [line for line in text.splitlines() if line.strip()]
    regions = into_regions([len(line) for line in lines], [1] * len(lines))
    return "\n".join(
        lines[order] for order in sorted(order for region in regions.values() for order in region)
    )
