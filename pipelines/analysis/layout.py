"""Lines of print and their neighbours. Distances are in page heights, across as well as down."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from pipelines.analysis.dewarping import flat_boxes
from pipelines.domain.text import Box, PageText, TextLine, TextWord, enclosing

# No header field stands further along a line, and the cap bounds the time of every search.
LONGEST_LINE = 400
MOST_LINES = 2000
# How far a row may rise or fall along its length, on a crooked scan or a photo.
SLOPE = 0.015
_START = itemgetter(0)


class LayoutLine:
    def __init__(self, line: TextLine, place: Box, page: "PageLayout") -> None:
        self.text, self.page = line.text[:LONGEST_LINE], page
        self._words = line.words or (TextWord(line.text, line.box, line.confidence),)
        self.left, self.top, self.right, self.bottom = place
        self.middle, self.height = place.middle, max(place.height, 1e-4)

    @property
    def whole(self) -> "TextSpan":
        return TextSpan(self, 0, len(self.text))

    @cached_property
    def words(self) -> list[tuple[int, TextWord]]:
        """Each with where it starts in the text."""
        starts = accumulate((len(word.text) + 1 for word in self._words), initial=0)
        return list(zip(starts, self._words, strict=False))

    def x_at(self, offset: int) -> float:
        """Where a character starts, as a share of the page's width."""
        start, (text, box, _) = self.words[bisect_right(self.words, offset, key=_START) - 1]
        return box.left + (box.right - box.left) * min((offset - start) / len(text), 1)

    @cached_property
    def row(self) -> list["LayoutLine"]:
        """The lines that stand level with this one, and itself, from left to right."""
        level = [
            other
            for other in self.page.between(self.middle - 2 * self.height, self.middle + 2 * self.height)
            if other is not self and self._is_level_with(other)
        ]
        row = [self]
        for other in sorted(level, key=lambda other: abs(other.middle - self.middle)):
            if all(other.overlap(taken) < min(other.height, taken.height) for taken in row):
                row.append(other)
        return sorted(row, key=lambda line: line.left)

    @property
    def to_the_left(self) -> list["LayoutLine"]:
        """Nearest first."""
        return self.row[: self.row.index(self)][::-1]

    @property
    def to_the_right(self) -> list["LayoutLine"]:
        return self.row[self.row.index(self) + 1 :]

    def above(self, reach: float = 1.5) -> "LayoutLine | None":
        """The next line up in the same column, across a gap of at most `reach` line heights."""
        near = self.page.between(self.top - (reach + 2) * self.height, self.top + 0.1 * self.height)
        return self._nearest(near[::-1], reach)

    def below(self, reach: float = 1.5) -> "LayoutLine | None":
        near = self.page.between(self.bottom - 0.1 * self.height, self.bottom + (reach + 2) * self.height)
        return self._nearest(near, reach)

    def downwards(self, reach: float = 1.5) -> Iterator["LayoutLine"]:
        line = self.below(reach)
        while line:
            yield line
            line = line.below(reach)

    def overlap(self, other: "LayoutLine") -> float:
        """Across the page. It is negative where there is a gap."""
        return min(self.right, other.right) - max(self.left, other.left)

    def gap(self, other: "LayoutLine") -> float:
        """Down the page, in line heights."""
        return (max(self.top, other.top) - min(self.bottom, other.bottom)) / min(self.height, other.height)

    def lines_up_with(self, other: "LayoutLine") -> bool:
        left, right = self.left - other.left, self.right - other.right
        return min(abs(left), abs(right), abs(left + right) / 2) < 1.2 * min(self.height, other.height)

    def _nearest(self, lines: list["LayoutLine"], reach: float) -> "LayoutLine | None":
        found = next((other for other in lines if other is not self and self.overlap(other) > 0), None)
        return found if found and self.gap(found) <= reach else None

    def _is_level_with(self, other: "LayoutLine") -> bool:
        drift = SLOPE * max(-self.overlap(other), 0) if self.page.source == "ocr" else 0
        return abs(self.middle - other.middle) < 0.3 * (self.height + other.height) + drift


class TextSpan(NamedTuple):
    """Some characters of a line."""

    line: LayoutLine
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.line.text[self.start : self.end]

    @property
    def before(self) -> str:
        return self.line.text[: self.start]

    @property
    def after(self) -> str:
        return self.line.text[self.end :]

    @property
    def box(self) -> Box:
        """On the page as it is shown."""
        box = enclosing(word.box for word in self._words)
        return box._replace(left=self.line.x_at(self.start), right=self.line.x_at(self.end)).rounded()

    @property
    def confidence(self) -> float:
        return min(word.confidence for word in self._words)

    @property
    def _words(self) -> list[TextWord]:
        words = self.line.words
        return [word for at, word in words if at < self.end and self.start <= at + len(word.text)]


class PageLayout:
    def __init__(self, number: int, text: PageText) -> None:
        self.number, self.aspect, self.source = number, text.aspect, text.source
        upright = [line for line in text.lines[:MOST_LINES] if line.text.strip() and not line.turned]
        lines = (
            LayoutLine(*found, self) for found in zip(upright, flat_boxes(upright, text.aspect), strict=True)
        )
        self.lines = sorted(lines, key=lambda line: (line.middle, line.left))
        self._middles = [line.middle for line in self.lines]

    def between(self, top: float, bottom: float) -> list[LayoutLine]:
        return self.lines[bisect_left(self._middles, top) : bisect_right(self._middles, bottom)]

    @cached_property
    def usual_height(self) -> float:
        return sorted(line.height for line in self.lines)[len(self.lines) // 2]
