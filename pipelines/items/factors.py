"""Gives each row's amount its quantity and unit price, from its own row of print or one nearby."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from pipelines.items.arithmetic import products_for
from pipelines.items.rows import Number, Row
from pipelines.items.tagger import Odds

# In log odds, chosen by cross-validation.
PRODUCT_GAIN = 5
COST_OF_A_LINE_AWAY = 0.3
LEAST_ODDS = -6
ROWS_AWAY = 3


class Factors(NamedTuple):
    quantity: Number | None
    unit_price: Number | None
    confidence: float = 0  # in the quantity's value, or in there being none


def link_factors(
    rows: Sequence[Row], amounts: Sequence[Number], odds: Mapping[Number, Odds]
) -> dict[Row, Factors]:
    """The best pairs are served first, so a number between two rows goes to the one that it fits."""
    item_rows = {amount.row for amount in amounts}
    options = {amount: list(_options(amount, _nearby(rows, amount, item_rows), odds)) for amount in amounts}
    owners: dict[Number | None, Number] = {}
    chosen: dict[Number, Factors] = {}
    ranked = sorted(
        ((*option, amount) for amount in amounts for option in options[amount]), key=lambda one: -one[0]
    )
    for _, factors, amount in ranked:
        if amount not in chosen and factors.quantity not in owners and factors.unit_price not in owners:
            chosen[amount] = factors
            owners |= dict.fromkeys(filter(None, factors[:2]), amount)
    for amount, factors in chosen.items():
        free = [
            (math.exp(min(score, 80)), one)
            for score, one in options[amount]
            if owners.get(one.quantity, amount) is amount
        ]
        agreeing = sum(weight for weight, one in free if _size(one.quantity) == _size(factors.quantity))
        chosen[amount] = factors._replace(confidence=agreeing / sum(weight for weight, _ in free))
    return {amount.row: chosen[amount] for amount in amounts}


def quantities_alone(rows: Sequence[Row], odds: Mapping[Number, Odds]) -> dict[Row, Factors]:
    """In a table without amounts, as on a delivery note, a quantity makes a row."""

    def likeliest(row: Row, role: str) -> Number | None:
        scores = {number: getattr(odds[number], role) for number in row.numbers}
        return max((number for number in scores if scores[number] > 0), key=scores.__getitem__, default=None)

    found = {row: Factors(likeliest(row, "quantity"), likeliest(row, "unit_price")) for row in rows}
    return {row: factors for row, factors in found.items() if factors.quantity}


def _nearby(rows: Sequence[Row], amount: Number, item_rows: Collection[Row]) -> list[Number]:
    numbers = [number for number in amount.row.numbers if not number.overlaps(amount)]
    at = amount.row.index
    for side in (rows[max(at - ROWS_AWAY, 0) : at][::-1], rows[at + 1 : at + 1 + ROWS_AWAY]):
        for row in side:
            if row in item_rows or row.page is not amount.row.page:
                break
            numbers += row.numbers
    return numbers


def _options(
    amount: Number, numbers: Sequence[Number], odds: Mapping[Number, Odds]
) -> Iterator[tuple[float, Factors]]:
    def scores(role: str) -> dict[Number | None, float]:
        scored = ((number, getattr(odds[number], role) - _distance(number, amount)) for number in numbers)
        return {None: 0, **{number: score for number, score in scored if score > LEAST_ODDS}}

    quantities, prices = scores("quantity"), scores("unit_price")
    candidates = [number for number in numbers if number in quantities or number in prices]
    products = {frozenset(product[:2]) for product in products_for(amount, candidates) if product.exact}
    for quantity in quantities:
        for price in (price for price in prices if not (price and quantity and price.overlaps(quantity))):
            gain = PRODUCT_GAIN * (frozenset((quantity, price)) in products)
            yield quantities[quantity] + prices[price] + gain, Factors(quantity, price)


def _distance(number: Number, amount: Number) -> float:
    lines = abs(number.line.middle - amount.line.middle) / amount.row.page.usual_height
    return COST_OF_A_LINE_AWAY * lines * (number.row is not amount.row)


def _size(number: Number | None) -> float | None:
    return number.size if number else None
