"""The columns that a page's numbers stand in, and the words that head them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pipelines.items.rows import Number, Row, groups_in, x_of

# The most rows without a number of its own that a column runs past, as beside a long description.
LONGEST_GAP = 12


def find_columns(rows: Sequence[Row]) -> list[list[Number]]:
    """Each number joins the column whose last number it lines up with best: right, left or centred."""
    columns: list[list[Number]] = []
    open_columns: list[list[Number]] = []
    for row in rows:
        reach = 0 if row.is_head else LONGEST_GAP
        open_columns = [column for column in open_columns if row.index - column[-1].row.index <= reach]
        pairs = sorted(
            (number.is_second_reading, offset, -column[-1].row.index, at, position)
            for at, column in enumerate(open_columns)
            for position, number in enumerate(row.numbers)
            if column[-1].is_second_reading <= number.is_second_reading
            and (offset := _offset(column[-1], number)) < 2
        )
        alone = dict(enumerate(row.numbers))
        for *_, at, position in pairs:
            if position in alone and open_columns[at][-1].row is not row:
                open_columns[at].append(alone.pop(position))
        new = [[number] for number in alone.values()]
        columns += new
        open_columns += new
    return columns


def _offset(upper: Number, lower: Number) -> int:
    """In steps of half a line's height."""
    left, right = upper.left - lower.left, upper.right - lower.right
    nearest = min(abs(left), abs(right), abs(left + right) / 2)
    return int(2 * nearest / upper.row.page.usual_height)


class HeadWord(NamedTuple):
    left: float
    right: float
    groups: frozenset[str]  # its own
    cell_groups: frozenset[str]  # with those of a short cell that it is in


class Head:
    """The head of a table: one row, and those just above and below that go on with its words."""

    def __init__(self, rows: Sequence[Row], at: int) -> None:
        self.row = rows[at]
        near = 2 * self.row.page.usual_height
        self.rows = [
            row
            for row in rows[max(at - 1, 0) : at + 3]
            if row is self.row or (abs(row.middle - self.row.middle) < near and not row.numbers)
        ]
        self.groups = frozenset().union(*(row.groups for row in self.rows))
        self._words = [
            HeadWord(
                x_of(cell, word.start()),
                x_of(cell, word.end()),
                groups_in(word[0]),
                groups_in(cell.text if len(cell.text.split()) <= 4 else word[0]),
            )
            for row in self.rows
            for cell in row.cells
            for word in re.finditer(r"\S+", cell.text)
        ]

    def over(self, number: Number) -> tuple[frozenset[str], frozenset[str], float]:
        """The groups of the words over a number and of their cells, and how far they are off to the side."""
        gaps = [max(word.left - number.right, number.left - word.right, 0) for word in self._words]
        height = number.row.page.usual_height
        near = [word for word, gap in zip(self._words, gaps, strict=True) if gap <= min(gaps) + height / 2]
        own = frozenset().union(*(word.groups for word in near))
        return own, frozenset().union(*(word.cell_groups for word in near)), min(gaps) / height
