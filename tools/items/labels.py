"""Finds the printed numbers that a document's true rows stand for."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio

from pipelines.domain.folding import plain
from pipelines.items.rows import Number, Row

# As in the corpus's fields.jsonl: empty where it is not printed, and None where it is unknown.
TrueItem = dict[str, str | None]


class Placing(NamedTuple):
    score: float
    roles: dict[Number, str]


def label_numbers(rows: Sequence[Row], items: Sequence[TrueItem]) -> dict[Number, str]:
    """The best placing of the items on rows that keeps their order. An item may stay without a place."""
    best = [Placing(0, {})] * (len(rows) + 1)  # of the items so far, on the first n rows
    for item in items:
        before, best = best, best.copy()
        for row in rows:
            options = [best[row.index], before[row.index + 1]]
            for placing in _placings(rows, row, item):
                earlier = before[row.index]
                options.append(Placing(earlier.score + placing.score, earlier.roles | placing.roles))
            best[row.index + 1] = max(options, key=lambda option: option.score)
    return best[-1].roles


def _placings(rows: Sequence[Row], row: Row, item: TrueItem) -> Iterator[Placing]:
    anchor = "amount" if item["amount"] else "quantity"
    if not (anchors := _equal(row, item[anchor])):
        return
    near = [row, *rows[max(row.index - 1, 0) : row.index], *rows[row.index + 1 : row.index + 3]]
    description = plain(item["description"] or "")[:30]
    score = 1 + max(partial_ratio(description, plain(one.text)) / (50 if one is row else 70) for one in near)
    # Net and gross are equal where there is no tax. The last of equal numbers is the amount.
    roles = {max(anchors, key=lambda number: (number.printed.has_cents, number.left)): anchor}
    for role in ("unit_price", "quantity") if anchor == "amount" else ("unit_price",):
        for other in near:
            if equal := [
                number for number in _equal(other, item[role]) if not any(map(number.overlaps, roles))
            ]:
                if other is not row and _equal(other, item["amount"]) and len(other.numbers) > 2:
                    continue  # a neighbour with the same values
                roles[max(equal, key=_stands_alone)] = role
                score += 0.5 if other is row else 0.3
                break
    yield Placing(score, roles)


def _equal(row: Row, value: str | None) -> list[Number]:
    numbers = row.numbers if value else ()
    return [one for one in numbers if abs(one.value) == abs(Decimal(value or 0)) and not one.is_percent]


def _stands_alone(number: Number) -> tuple[bool, bool, float]:
    """A quantity of 1 is rather in a cell of its own than in the description, and right of a position."""
    return not number.is_second_reading, not number.before.strip(), number.left
