"""The tax at each rate: a rate and an amount that stand together, borne out by arithmetic or a label."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from pipelines.analysis.amounts import as_text
from pipelines.domain.items import TaxLine
from pipelines.items.header import ROUNDING
from pipelines.items.rows import Number, Row

HIGHEST_RATE = 30
MOST_CANDIDATES = 10


class TaxCandidate(NamedTuple):
    rate: Number
    amount: Number
    base: Decimal | None
    # 3: base, rate and amount are in one row. 2: the base is elsewhere. 1: there is only the label.
    # 0: it counts only if it adds up to the whole tax.
    proof: int


def read_taxes(
    rows: Sequence[Row], item_rows: Collection[Row], sums: Collection[Decimal]
) -> tuple[TaxLine, ...]:
    """`sums` are what the header says that the whole tax may be, without a sign."""
    others = [row for row in rows if row not in item_rows]
    printed = {
        number.value for row in rows for number in row.numbers if number.size and not number.is_percent
    }
    readings = [reading for row in others for reading in _readings(rows, row, printed)]
    readings.sort(key=lambda one: (-one.proof, not one.rate.is_percent, not one.rate.size.is_integer()))
    # A tax that is printed again is the same tax, unless the sum shows two, as with India's CGST and SGST.
    by_row = {(one.rate.row, one.rate.size, one.amount.size): one for one in reversed(readings)}
    candidates = list(by_row.values())[::-1][:MOST_CANDIDATES]
    subsets = (subset for size in range(1, 5) for subset in combinations(candidates, size))
    adding_up = [
        subset
        for subset in subsets
        if len({one.amount for one in subset if one.amount.size}) == len(subset)
        and any(abs(abs(_sum_of(subset)) - whole) <= ROUNDING for whole in sums)
    ]
    by_rate = {one.rate.size: one for one in reversed(candidates) if one.proof}
    chosen = max(adding_up, key=lambda subset: min(one.proof for one in subset), default=by_rate.values())
    return tuple(
        TaxLine(
            rate=f"{abs(one.rate.value).normalize():f}",
            base=None if one.base is None else as_text(one.base),
            amount=as_text(one.amount.value),
        )
        for one in sorted(chosen, key=lambda one: one.rate.row.index)
    )


def _readings(rows: Sequence[Row], row: Row, printed: Collection[Decimal]) -> Iterator[TaxCandidate]:
    if "discount" in row.groups or not any(
        "tax" in one.groups for one in rows[max(row.index - 4, 0) : row.index + 1]
    ):
        return
    for rate in (
        number for number in row.numbers if number.size <= HIGHEST_RATE and not number.is_second_reading
    ):
        # A rate in the head of a column has its amounts in the next row.
        beside = (
            row.numbers if row.has_money or not rate.is_percent else [*row.numbers, *_next_numbers(rows, row)]
        )
        amounts = [number for number in beside if not number.is_percent and not number.overlaps(rate)]
        found = [one for amount in amounts if (one := _proved(rate, amount, amounts, printed))]
        following = [number for number in amounts if number.row is row and number.left > rate.left]
        if found:
            yield from found
        elif rate.is_percent and following:
            is_labelled = "tax" in row.groups and len(following) == 1 and not row.groups & {"net", "gross"}
            yield from (TaxCandidate(rate, amount, None, int(is_labelled)) for amount in following)


def _proved(
    rate: Number, amount: Number, beside: Sequence[Number], printed: Collection[Decimal]
) -> TaxCandidate | None:
    share, slack = abs(rate.value) / 100, ROUNDING if amount.printed.has_cents or amount.size < 100 else 1
    if not amount.size or not share:
        base = max((number.value for number in beside), key=abs)
        return (
            TaxCandidate(rate, amount, base or None, 3)
            if rate.is_percent and not amount.size and not share
            else None
        )
    for number in beside:
        if number is not amount and abs(abs(number.value) * share - abs(amount.value)) <= slack:
            return TaxCandidate(rate, amount, number.value, 3)
    if not rate.is_percent:
        return None
    for bases in (printed, [gross - amount.value for gross in printed]):
        errors = {base: abs(abs(base) * share - abs(amount.value)) for base in bases}
        if errors and errors[base := min(errors, key=errors.__getitem__)] <= slack / 2:
            return TaxCandidate(rate, amount, base, 2)
    return None


def _sum_of(readings: Sequence[TaxCandidate]) -> Decimal:
    return sum((one.amount.value for one in readings), Decimal(0))


def _next_numbers(rows: Sequence[Row], row: Row) -> list[Number]:
    return [number for below in rows[row.index + 1 : row.index + 2] for number in below.numbers]
