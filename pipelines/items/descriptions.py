"""Puts together each row's description, which may be wrapped above and below its numbers."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from pipelines.items.rows import Number, Row, groups_in, words_of, x_of

# In line heights, from middle to middle. Lines that are further apart are no longer one text.
LINE_SPACING = 2.1
EVEN = 0.25  # gaps that differ by less
MOST_LINES = 8
NO_DESCRIPTION = frozenset(("total", "subtotal", "carried"))
_ONLY_A_SIGN = re.compile(
    r"^(?:[xX\N{MULTIPLICATION SIGN}@*à]\s+)+|(?:\s+[xX\N{MULTIPLICATION SIGN}@*àá€$£])+$"
)


class Piece(NamedTuple):
    """Words of one cell, between the numbers that were taken out of it."""

    text: str
    left: float
    right: float

    @property
    def letters(self) -> int:
        words = words_of(self.text)
        return 0 if len(words) == 1 and "unit" in groups_in(self.text) else sum(map(len, words))


def describe_rows(rows: Sequence[Row], anchors: Sequence[Row], taken: Collection[Number]) -> dict[Row, str]:
    """`anchors` are the rows that have an item's amount, and `taken` the numbers that have a role."""
    descriptions: dict[Row, str] = {}
    for _, on_page in groupby(anchors, lambda row: row.page):
        descriptions |= _describe_page(rows, list(on_page), taken)
    return descriptions


def label_of(amount: Number) -> str:
    """The nearest words to its left."""
    pieces = [piece for piece in _pieces(amount.row, [amount]) if piece.letters > 3]
    left = [piece for piece in pieces if piece.left < amount.left]
    return (left[-1] if left else pieces[0]).text.rstrip(" :€$£") if pieces else ""


def _describe_page(rows: Sequence[Row], anchors: list[Row], taken: Collection[Number]) -> dict[Row, str]:
    first, last = anchors[0].index, anchors[-1].index
    above = list(_adjoining(anchors[0], rows[max(first - MOST_LINES, 0) : first][::-1]))[::-1]
    below = list(_adjoining(anchors[-1], rows[last + 1 : last + 1 + MOST_LINES]))
    head = next((row for row in reversed(rows[:first]) if row.is_head), None)
    texts = _column_texts([*above, *rows[first : last + 1], *below], anchors, head, taken)
    lines = {anchor: [anchor] for anchor in anchors}
    for upper, lower in pairwise(anchors):
        between = [row for row in rows[upper.index + 1 : lower.index] if texts[row]]
        # Two descriptions part at the widest gap. With even spacing, one starts level with its numbers.
        gaps = [_gap(*pair) for pair in pairwise([upper, *between, lower])]
        widest = [at for at, gap in enumerate(gaps) if gap > max(gaps) - EVEN]
        cut = widest[-1] if texts[lower] else max(widest[-1] - (widest[-1] == len(between)), widest[0])
        lines[upper] += _adjoining(upper, between[:cut][:MOST_LINES])
        lines[lower][:0] = list(_adjoining(lower, between[cut:][::-1][:MOST_LINES]))[::-1]
    if not texts[anchors[0]] or any(lines[anchor][0] is not anchor for anchor in anchors):
        lines[anchors[0]][:0] = above
    lines[anchors[-1]] += below
    return {anchor: " ".join(filter(None, map(texts.get, lines[anchor]))) for anchor in anchors}


def _column_texts(
    table: Sequence[Row], anchors: Sequence[Row], head: Row | None, taken: Collection[Number]
) -> dict[Row, str]:
    """What each row has in the column of descriptions: the one headed so, or else the one with most words."""
    headed = [cell for cell in head.cells if "description" in groups_in(cell.text)] if head else []

    def fitness(piece: Piece) -> tuple[bool, int]:
        return any(piece.left < cell.right and cell.left < piece.right for cell in headed), piece.letters

    pieces = {row: list(_pieces(row, taken)) for row in table}
    wordy = {row: [piece for piece in found if piece.letters > 2] for row, found in pieces.items()}
    best = {row: max(found, key=fitness) for row, found in wordy.items() if found}
    if not (sample := [best[row] for row in anchors if row in best] or list(best.values())):
        return dict.fromkeys(table, "")
    left, right = median(piece.left for piece in sample), median(piece.right for piece in sample)
    texts = {
        row: " ".join(one.text for one in pieces[row] if one.left < right and one.right > left)
        for row in table
    }
    return texts | {row: best[row].text for row in anchors if row in best and not texts[row]}


def _adjoining(row: Row, others: Sequence[Row]) -> Iterator[Row]:
    """Those that go on from a row, up or down, until a gap, a head or a sum."""
    for before, other in pairwise([row, *others]):
        is_sum = other.has_money and (
            other.groups & NO_DESCRIPTION or other.numbers[-1].right >= row.cells[-1].left
        )
        is_sum = is_sum or (bool(other.groups & NO_DESCRIPTION) and len(other.text.split()) < 4)
        if other.page is not row.page or _gap(before, other) > LINE_SPACING or other.is_head or is_sum:
            return
        yield other


def _gap(one: Row, other: Row) -> float:
    return abs(one.middle - other.middle) / one.page.usual_height


def _pieces(row: Row, taken: Collection[Number]) -> Iterator[Piece]:
    for cell in row.cells:
        cuts = [number.printed for number in row.numbers if number.line is cell and number in taken]
        edges = [0, *(edge for cut in cuts for edge in (cut.start, cut.end)), len(cell.text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            text = cell.text[start:end].strip()
            if re.search(r"\w\w", text := _ONLY_A_SIGN.sub("", text) if cuts else text):
                yield Piece(text, x_of(cell, start), x_of(cell, end))
