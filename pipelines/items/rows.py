"""A document as rows of print, each with its numbers. Distances are in page heights."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, lru_cache
from pathlib import Path

import yaml

from pipelines.analysis.amounts import PrintedAmount, find_amounts
from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import LayoutLine, PageLayout
from pipelines.domain.folding import plain

_LISTED: dict[str, str] = yaml.safe_load(Path(__file__).with_name("words.yaml").read_text())
_PATTERNS = {
    group: re.compile("|".join(word[:-1] if word[-1] == "*" else f"^{word}$" for word in words.split()))
    for group, words in _LISTED.items()
}
# P.U. and T.V.A. are words.
_ABBREVIATION_DOT = re.compile(r"(?<=\b[a-z])\.(?=[a-z]\b)")
# OCR reads Totaal as Totaa1.
_DIGIT_FOR_LETTER = re.compile(r"(?<=[a-z]{2})1(?!\d)")
# Hidden from the amount parser, which would pass over the numbers in "19%" and "x2".
_PERCENT_OR_TIMES = re.compile(r"%|(?<![^\W\d_])[xX](?=\d)")
HEADS = frozenset(("description", "quantity", "price", "amount", "position", "code", "date"))
# No table has more, and the cap bounds the time spent on a page of figures.
MOST_NUMBERS_IN_A_ROW = 16


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+", _DIGIT_FOR_LETTER.sub("l", _ABBREVIATION_DOT.sub("", plain(text)))))


@lru_cache(maxsize=4096)
def groups_in(text: str) -> frozenset[str]:
    """The groups of `words.yaml` that the text has a word of."""
    return frozenset().union(*map(_groups_of, words_of(text)))


@lru_cache(maxsize=16384)
def _groups_of(word: str) -> frozenset[str]:
    return frozenset(group for group, pattern in _PATTERNS.items() if pattern.search(word))


@dataclass(eq=False)
class Number:
    printed: PrintedAmount
    line: LayoutLine
    row: "Row"
    # The same print is a number already, read in its likelier way.
    is_second_reading: bool = False

    def overlaps(self, other: "Number") -> bool:
        start, end = other.printed.start, other.printed.end
        return self.line is other.line and start < self.printed.end and self.printed.start < end

    def __post_init__(self) -> None:
        self.value: Decimal = self.printed.value
        self.size = abs(float(self.value))
        self.text = self.line.text[self.printed.start : self.printed.end]
        self.before, self.after = self.line.text[: self.printed.start], self.line.text[self.printed.end :]
        self.left, self.right = x_of(self.line, self.printed.start), x_of(self.line, self.printed.end)
        self.is_percent = self.after.lstrip().startswith("%")


@dataclass(eq=False)
class Row:
    cells: list[LayoutLine]
    index: int  # in the document
    numbers: list[Number] = field(default_factory=list)
    has_date: bool = False
    is_head: bool = False  # of a table

    def __post_init__(self) -> None:
        self.page: PageLayout = self.cells[0].page
        self.text = " ".join(cell.text for cell in self.cells)
        self.middle = sum(cell.middle for cell in self.cells) / len(self.cells)
        self.groups = frozenset().union(*(groups_in(cell.text) for cell in self.cells))

    @cached_property
    def has_money(self) -> bool:
        return any(number.printed.has_cents and not number.is_percent for number in self.numbers)

    @property
    def head_words(self) -> int:
        """How many kinds of column it names, if it looks like the head of a table."""
        heads = self.groups & HEADS
        words = [word for word in self.text.split() if groups_in(word) & HEADS]
        is_prose = len(self.text.split()) > 5 * len(self.cells) + 2 * len(heads)
        has_values = self.has_date or sum(not number.is_percent for number in self.numbers) > len(heads) - 2
        return 0 if is_prose or has_values else min(len(heads), len(words))


def read_rows(document: DocumentLayout) -> list[Row]:
    rows = [Row(cells, index) for index, cells in enumerate(_level_cells(document))]
    for row in rows:
        row.has_date = any(cell in document.dates for cell in row.cells)
        numbers = [
            Number(printed, cell, row, is_second)
            for cell in row.cells
            for printed, is_second in _readings(_PERCENT_OR_TIMES.sub(" ", cell.text), document.decimal_mark)
            if not document.is_date(cell, printed.start, printed.end)
        ]
        half = MOST_NUMBERS_IN_A_ROW // 2
        row.numbers = numbers[:half] + numbers[half:][-half:]
    _mark_heads(rows)
    return rows


def _mark_heads(rows: Sequence[Row]) -> None:
    """Within a table, a row with fewer such words than its head is part of a description."""
    to_match = 2
    for row in rows:
        if row.head_words >= to_match:
            row.is_head, to_match = True, min(row.head_words, 3)
        elif row.numbers and "total" in row.groups:
            to_match = 2


def x_of(line: LayoutLine, offset: int) -> float:
    """Where a character starts on the flattened page."""
    return line.left + (line.x_at(offset) - line.x_at(0)) * line.page.aspect


def _readings(text: str, decimal_mark: str | None) -> Iterator[tuple[PrintedAmount, bool]]:
    """1.250 may be a fraction or a thousand, and "2 150,00" may be a quantity and a price."""
    for printed in find_amounts(text, decimal_mark):
        yield printed, False
        number = text[printed.start : printed.end]
        if printed.ambiguous:
            value = printed.value * 1000 if printed.has_cents else printed.value / 1000
            yield printed._replace(value=value, has_cents=not printed.has_cents), True
        elif (spaced := re.match(r"\d+(?= \d)", number)) and len(text) > len(number) + len(" EUR"):
            cut = printed.start + spaced.end()
            apart = " " * printed.start + spaced[0] + "|" + text[cut + 1 : printed.end]
            yield from ((part, True) for part in find_amounts(apart, decimal_mark))


def _level_cells(document: DocumentLayout) -> Iterator[list[LayoutLine]]:
    taken: set[LayoutLine] = set()
    for line in document.lines:
        if line not in taken:
            cells = [cell for cell in line.row if cell not in taken]
            taken.update(cells)
            yield cells
