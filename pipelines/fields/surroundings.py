"""What stands around a line, and where: the evidence that a reader takes from the layout."""

import math
import re
from functools import cache
from typing import NamedTuple

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import LayoutLine

NEIGHBOURS = 13
LINE_PLACES = 10 + 5 * NEIGHBOURS
WORD = re.compile(r"(?!EUR|USD|CHF|GBP)\b[^\W\d_]{2}|[#°]")
NUMBER = re.compile(r"\d{3}|\d[.,]\d")
# In line heights: how far up or down a neighbour may be, and how far apart the lines of a block.
REACH, BLOCK_GAP = 6, 1.1


class Surroundings(NamedTuple):
    neighbours: list[LayoutLine | None]  # the first is the line above
    block: LayoutLine  # the first line of its paragraph or address
    place: list[float]


def surroundings_of(document: DocumentLayout, lines: set[LayoutLine]) -> dict[LayoutLine, Surroundings]:
    above = cache(lambda line: line and line.above(REACH))
    below = cache(lambda line: line and line.below(REACH))
    blocks: dict[LayoutLine, LayoutLine] = {}
    headings: dict[LayoutLine, LayoutLine | None] = {}  # the nearest cell above that is no value
    for line in document.lines:
        up = above(line)
        goes_on = up in blocks and line.gap(up) < BLOCK_GAP and line.lines_up_with(up)
        blocks[line] = blocks[up] if goes_on else line
        headings[line] = (
            up if up and WORD.search(up.text) and not NUMBER.search(up.text) else headings.get(up)
        )

    @cache
    def label(line: LayoutLine | None) -> LayoutLine | None:
        """The nearest cell to the left that has a word."""
        return line and next((cell for cell in line.to_the_left if WORD.search(cell.text)), None)

    def around(line: LayoutLine) -> Surroundings:
        up, down = above(line), below(line)
        neighbours = [up, above(up), above(above(up)), down, below(down), below(below(down))]
        neighbours += [next(iter(cells), None) for cells in (line.to_the_left, line.to_the_right)]
        neighbours += [headings[line], blocks[line], label(line), label(up), label(down)]
        return Surroundings(neighbours, blocks[line], _place(line, neighbours, document))

    return {line: around(line) for line in document.lines if line in lines}


def _place(line: LayoutLine, around: list[LayoutLine | None], document: DocumentLayout) -> list[float]:
    page = line.page
    top, bottom = page.lines[0].top, page.lines[-1].bottom
    place = [
        3 * line.middle - 1.5,
        3 * (line.middle - top) / max(bottom - top, line.height) - 1.5,
        math.exp(-(line.top - top) / page.usual_height / 4),
        math.exp(-(bottom - line.bottom) / page.usual_height / 4),
        2 * math.tanh(math.log(line.height / page.usual_height)),
        page is document.pages[0],
        page is document.pages[-1],
        math.log1p(len(line.to_the_left)),
        math.log1p(len(line.to_the_right)),
        min(page.aspect, 1.5),
    ]
    for other in around:
        if other is None:
            place += [0] * 5
            continue
        unit = min(line.height, other.height)
        place += [
            1,
            math.exp(-max(line.gap(other) / 2, -line.overlap(other) / unit / 12, 0)),
            math.exp(-abs(line.left - other.left) / unit),
            math.exp(-abs(line.right - other.right) / unit),
            math.tanh(math.log(other.height / line.height)),
        ]
    return place
