"""Puts together each row's description, which may be wrapped above and below its numbers."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from pipelines.items.rows import Number, Row, x_of
from pipelines.items.words import groups_in, words_of

# In line heights, from middle to middle. Lines that are further apart are no longer one text.
LINE_SPACING = 2.1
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
    above = list(_adjoining(anchors[0], rows[: anchors[0].index][: -MOST_LINES - 1 : -1]))[::-1]
    below = list(_adjoining(anchors[-1], rows[anchors[-1].index + 1 :][:MOST_LINES]))
    table = [*above, *rows[anchors[0].index : anchors[-1].index + 1], *below]
    pieces = {row: list(_pieces(row, taken)) for row in table}
    longest = {row: max(found, key=lambda piece: piece.letters) for row, found in pieces.items() if found}
    wordy = [row for row in longest if longest[row].letters > 2]
    if not (sample := [longest[row] for row in wordy if row in anchors] or [longest[row] for row in wordy]):
        return dict.fromkeys(anchors, "")
    left, right = median(piece.left for piece in sample), median(piece.right for piece in sample)
    texts = {
        row: " ".join(piece.text for piece in found if piece.left < right and piece.right > left)
        or (longest[row].text if row in anchors and row in wordy else "")
        for row, found in pieces.items()
    }
    # Text above the first row's numbers shows that descriptions do not start level with them.
    starts_above = any(texts[row] for row in above) and (
        not texts[anchors[0]] or _gap(above[-1], anchors[0]) < 1.5
    )
    lines = {anchor: [anchor] for anchor in anchors}
    lines[anchors[0]][:0] = above if starts_above else []
    for upper, lower in pairwise(anchors):
        between = [row for row in rows[upper.index + 1 : lower.index] if texts[row]]
        if starts_above or not texts[lower]:
            gaps = [round(_gap(*pair), 1) for pair in pairwise([upper, *between, lower])]
            cut = gaps.index(max(gaps))
            between, lines[lower][:0] = between[:cut], list(_adjoining(lower, between[cut:][::-1]))[::-1]
        lines[upper] += _adjoining(upper, between[:MOST_LINES])
    lines[anchors[-1]] += below
    return {anchor: " ".join(filter(None, map(texts.get, lines[anchor]))) for anchor in anchors}


def _adjoining(row: Row, others: Sequence[Row]) -> Iterator[Row]:
    """Those that go on from a row, up or down, until a gap, a head or a sum."""
    for before, other in pairwise([row, *others]):
        is_sum = other.has_money and (
            other.groups & NO_DESCRIPTION or other.numbers[-1].right >= row.cells[-1].left
        )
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
