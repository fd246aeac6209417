"""What stands around a line, and where: the evidence that a reader takes from the layout."""

import math
import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import LayoutLine
from pipelines.domain.arrays import Floats

NEIGHBOURS = 13
LINE_PLACES = 10 + 5 * NEIGHBOURS
WORD = re.compile(r"(?!EUR|USD|CHF|GBP)\b[^\W\d_]{2}|[#°]")
NUMBER = re.compile(r"\d{3}|\d[.,]\d")
# In line heights: how far up or down a neighbour may be, and how far apart the lines of a block.
REACH, BLOCK_GAP = 6, 1.1


class Surroundings(NamedTuple):
    neighbours: list[LayoutLine | None]  # the first is the line above
    block: LayoutLine  # the first line of its paragraph or address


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
        return Surroundings(neighbours, blocks[line])

    return {line: around(line) for line in document.lines if line in lines}


def line_places(document: DocumentLayout, around: Mapping[LayoutLine, Surroundings]) -> Floats:
    """For each line: where it stands on its page, and how each of its neighbours lies to it."""
    numbers = {line: number for number, line in enumerate(document.lines)}
    edges = np.array([(line.left, line.top, line.right, line.bottom, line.height) for line in document.lines])
    # A missing neighbour is taken for the line itself, and then left out.
    others = np.array([[numbers[other or line] for other in around[line].neighbours] for line in around])
    exists = np.array([[other is not None for other in around[line].neighbours] for line in around])
    left, top, right, bottom, height = edges[[numbers[line] for line in around]].T[:, :, None]
    lefts, tops, rights, bottoms, heights = edges[others].transpose(2, 0, 1)
    unit = np.minimum(height, heights)
    down = (np.maximum(top, tops) - np.minimum(bottom, bottoms)) / unit
    across = (np.maximum(left, lefts) - np.minimum(right, rights)) / unit
    apart = np.maximum(down / 2, across / 12).clip(0), abs(left - lefts) / unit, abs(right - rights) / unit
    beside = np.dstack([exists, *(np.exp(-one) for one in apart), np.tanh(np.log(heights / height))])
    on_page = [_on_page(line, document) for line in around]
    return np.hstack([on_page, (beside * exists[..., None]).reshape(len(around), -1)], dtype=np.float32)


def _on_page(line: LayoutLine, document: DocumentLayout) -> list[float]:
    page = line.page
    top, bottom = page.lines[0].top, page.lines[-1].bottom
    return [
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
