"""Chooses the rows of the table: those that the tagger favours, changed a little if they then add up."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from heapq import nsmallest
from itertools import pairwise
from typing import NamedTuple

from pipelines.items.header import ROUNDING
from pipelines.items.rows import Number, Row
from pipelines.items.tagger import Odds

# In log odds: how much likelier a table is for adding up. Like the costs, chosen by cross-validation.
CLOSING_GAIN = 10
CHARGE_COST = 0.5
# One amount that equals the total proves little, since it may be the total.
LONE_ROW_COST = 3
SECTION_COST = 1
BEAM = 300


class Addend(NamedTuple):
    number: Number
    value: Decimal  # a discount may be printed without its sign
    is_item: bool  # or it is a charge or a discount on the whole table


class RowChoice(NamedTuple):
    """For one row."""

    cost: float
    addend: Addend | None


class RowSelection(NamedTuple):
    addends: list[Addend]
    closes: bool
    cost: float = 0  # how much less the tagger likes them than its own choice


def select_rows(
    rows: Sequence[Row], odds: Mapping[Number, Odds], targets: Mapping[Decimal, float]
) -> RowSelection:
    """`targets` are what the rows may add up to, without a sign, and what each costs."""
    choices = [_ranked(list(_choices(row, odds))) for row in rows]
    closed = list(_closings(choices, targets))
    for start, end in _sections(rows, choices):
        closed += [(cost + SECTION_COST, found) for cost, found in _closings(choices[start:end], targets)]
    cost, best = min(closed, key=lambda option: option[0], default=(CLOSING_GAIN, None))
    if best and cost < CLOSING_GAIN:
        return best
    return RowSelection([ranked[0].addend for ranked in choices if ranked[0].addend], closes=False)


def _sections(rows: Sequence[Row], choices: Sequence[Sequence[RowChoice]]) -> list[tuple[int, int]]:
    """A document may have a summary and the details, or a copy of itself. Each adds up on its own."""
    starts, has_rows, is_over = [0], False, False
    for before, row in pairwise(rows):
        has_rows = has_rows or choices[before.index][0].addend is not None
        is_over = is_over or (has_rows and before.has_money and "total" in before.groups)
        if has_rows and (row.is_head or row.page is not before.page) and is_over:
            starts, has_rows, is_over = [*starts, row.index], False, False
    return list(pairwise([*starts, len(rows)])) if len(starts) > 1 else []


def _closings(
    choices: Sequence[Sequence[RowChoice]], targets: Mapping[Decimal, float]
) -> Iterator[tuple[float, RowSelection]]:
    favoured = {at: ranked[0].addend for at, ranked in enumerate(choices)}
    start = sum(map(_value, favoured.values()), Decimal(0))
    # The cheapest changes that give each sum.
    beam: dict[Decimal, tuple[float, dict[int, Addend | None]]] = {start: (0, {})}
    for at, (best, *others) in enumerate(choices):
        for reached, (spent, changes) in list(beam.items()) if others else ():
            for cost, addend in others:
                changed = reached + _value(addend) - _value(best.addend)
                if spent + cost < beam.get(changed, (CLOSING_GAIN,))[0]:
                    beam[changed] = spent + cost, changes | {at: addend}
        if len(beam) > 2 * BEAM:
            beam = dict(nsmallest(BEAM, beam.items(), key=lambda entry: entry[1][0]))
    for reached, (spent, changes) in beam.items():
        tolerance = 1 if reached == round(reached) and abs(reached) > 1000 else ROUNDING
        if costs := [targets[target] for target in targets if abs(abs(reached) - target) <= tolerance]:
            addends = [addend for addend in (favoured | changes).values() if addend]
            is_lone = sum(bool(addend.value) for addend in addends) < 2
            if any(addend.is_item for addend in addends):
                yield spent + min(costs) + LONE_ROW_COST * is_lone, RowSelection(addends, True, spent)


def _choices(row: Row, odds: Mapping[Number, Odds]) -> Iterator[RowChoice]:
    yield RowChoice(0, None)
    is_discount = "discount" in row.groups
    for number in row.numbers:
        yield RowChoice(-odds[number].amount, Addend(number, number.value, is_item=True))
        if is_discount and number.value > 0:
            yield RowChoice(CHARGE_COST - odds[number].amount, Addend(number, -number.value, is_item=True))
    amounts = [number for number in row.numbers if number.size and not number.is_percent]
    for number in amounts[-2:] if is_discount or "charge" in row.groups else ():
        value = -abs(number.value) if is_discount else number.value
        yield RowChoice(CHARGE_COST, Addend(number, value, is_item=False))


def _ranked(choices: list[RowChoice]) -> list[RowChoice]:
    """The best first and at no cost, without those that adding up could not make up for."""
    choices.sort(key=lambda choice: choice.cost)
    rebased = (RowChoice(choice.cost - choices[0].cost, choice.addend) for choice in choices)
    return [choice for choice in rebased if choice.cost < CLOSING_GAIN]


def _value(addend: Addend | None) -> Decimal:
    return addend.value if addend else Decimal(0)
