"""Which lines of a page are worth reading first, and what the fast reader has read of them."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pipelines.domain.frozen import Frozen
from pipelines.domain.prediction import Region
from pipelines.domain.text import Box
from pipelines.formats.direction import runs_backwards

# OCR takes time by a line's length in its own heights, which is about half its letters, and a little more.
EFFORT_TO_START = 1.4
# The tallest lines come first wherever they stand, if they are this much taller than the usual line.
TITLES, TITLE_HEIGHT = 3, 1.4
# Where each region starts and ends in the queue of lines, by the effort spent.
SPANS: dict[Region, tuple[int, int]] = {"headings": (0, 150), "body": (150, 600)}


class Line(NamedTuple):
    row: int  # lines that stand side by side share one
    order: int  # in the order of reading
    text: str
    box: Box | None = None  # of its ink; examples of version 1 have none


class Reading(Frozen):
    region: Region
    lines: tuple[Line, ...]
    last: bool = False  # no later region holds any line


def text_of(readings: Iterable[Reading]) -> str:
    return join_lines(line for reading in readings for line in reading.lines)


def join_lines(lines: Iterable[Line]) -> str:
    rows = groupby(sorted(line for line in lines if line.text), key=lambda line: line.row)
    return "\n".join(_join_row([line.text for line in row]) for _, row in rows)


def _join_row(left_to_right: list[str]) -> str:
    text = " ".join(left_to_right)
    return " ".join(reversed(left_to_right)) if runs_backwards(text) else text


def into_regions(lengths: Sequence[float], heights: Sequence[int]) -> dict[Region, list[int]]:
    """Lines that come early, are short or are set large say most about the kind of document."""
    if not lengths:
        return {region: [] for region in SPANS}
    efforts = np.add(lengths, EFFORT_TO_START)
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
    regions = into_regions([len(line) / 2 for line in lines], [1] * len(lines))
    return "\n".join(
        lines[order] for order in sorted(order for region in regions.values() for order in region)
    )
