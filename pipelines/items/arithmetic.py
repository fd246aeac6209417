"""The products and sums that hold among a table's numbers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pipelines.items.rows import Number, Row

CENT = 0.0101


class Product(NamedTuple):
    """Quantity times unit price, in either order."""

    first: Number
    second: Number
    amount: Number
    exact: bool  # or it holds only with a discount or a tax


def products_for(amount: Number, factors: Sequence[Number], rates: Sequence[float] = ()) -> Iterator[Product]:
    """`rates` are those of the whole document, in per cent. The row's own numbers may be rates too."""
    if not amount.size or amount.is_percent:
        return
    factors = [number for number in factors if number.size and not number.overlaps(amount)]
    for first, second in combinations((number for number in factors if not number.is_percent), 2):
        if first.overlaps(second):
            continue
        product = first.size * second.size
        # A unit price may be printed with fewer decimals than were used.
        slack = CENT + min(0.005 * min(first.size, second.size), 0.002 * product)
        slack = slack if amount.printed.has_cents or amount.size < 1000 else 1
        if abs(product - amount.size) <= slack:
            yield Product(first, second, amount, exact=True)
        elif 0.3 < amount.size / product < 1.3:
            others = [number.size for number in factors if number is not first and number is not second]
            gap = abs(product - amount.size)
            changes = (*others, *(product * rate / 100 for rate in (*others, *rates)))
            if any(abs(gap - change) <= slack for change in changes):
                yield Product(first, second, amount, exact=False)
        elif abs(product / 100 - amount.size) <= CENT and 100 in (number.size for number in factors):
            yield Product(first, second, amount, exact=False)


def row_products(rows: Sequence[Row], rates: Sequence[float]) -> Iterator[Product]:
    """Within a row, or else with factors from the row above or below, as till receipts print them."""
    for at, row in enumerate(rows):
        for position, amount in enumerate(row.numbers):
            if within := list(products_for(amount, row.numbers[:position], rates)):
                yield from within
            elif amount is row.numbers[-1]:
                for other in (*rows[max(at - 1, 0) : at], *rows[at + 1 : at + 2]):
                    yield from products_for(amount, (*other.numbers[-3:], *row.numbers[:position][-2:]))


def row_sums(row: Row) -> Iterator[tuple[Number, Number, Number]]:
    """Such as net, tax and gross."""
    money = [number for number in row.numbers if number.size and not number.is_percent]
    for first, second in combinations(money, 2):
        yield from (
            (first, second, total) for total in money if abs(first.size + second.size - total.size) <= CENT
        )


class Runs(NamedTuple):
    """Of the numbers that follow each other in a column and add up to a number further down."""

    longest_through: dict[Number, int]
    longest_summed_by: dict[Number, int]


def column_runs(columns: Sequence[Sequence[Number]], numbers: Sequence[Number]) -> Runs:
    by_cents: defaultdict[int, list[Number]] = defaultdict(list)
    for number in numbers:
        if number.size and not number.is_percent:
            by_cents[round(100 * number.size)].append(number)
    runs, printed = Runs(defaultdict(int), defaultdict(int)), np.array([*sorted(by_cents), np.inf])
    for column in (column for column in columns if len(column) > 1):
        running = np.cumsum([0.0, *(round(100 * float(number.value)) for number in column if number.size)])
        members = [number for number in column if number.size]
        sums = np.triu(np.abs(running[None, :] - running[:, None]), 2)
        starts, ends = np.nonzero((printed[np.searchsorted(printed, sums)] == sums) & (sums > 0))
        # The longest say the most, and a column of small numbers has very many.
        for start, end in sorted(
            zip(starts.tolist(), ends.tolist(), strict=True), key=lambda run: run[0] - run[1]
        )[:20]:
            last = members[end - 1]
            for total in by_cents[int(sums[start, end])]:
                if total.row.index > last.row.index and total.printed.has_cents >= last.printed.has_cents:
                    runs.longest_summed_by[total] = max(runs.longest_summed_by[total], end - start)
                    for number in members[start:end]:
                        runs.longest_through[number] = max(runs.longest_through[number], end - start)
                    break
    return runs
