"""From a document's pages and header values to its line items and taxes.

rows          the rows of print, and every number in them
cues          what each number's print, column, head and arithmetic say of it
tagger        learnt odds that it is an amount, a quantity or a unit price
closing       the amounts that the tagger favours, or nearly, and that add up to the net or the total
factors       their quantities and unit prices
descriptions  their text
taxes         the tax at each rate
"""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from pipelines.analysis.amounts import as_text
from pipelines.analysis.document import DocumentLayout
from pipelines.domain.fields import Fields
from pipelines.domain.items import ItemTable, LineItem
from pipelines.items.closing import RowSelection, select_rows
from pipelines.items.cues import describe_numbers
from pipelines.items.descriptions import describe_rows, label_of
from pipelines.items.factors import Factors, link_factors, quantities_alone
from pipelines.items.header import closing_targets, possible_values
from pipelines.items.rows import Number, Row, read_rows
from pipelines.items.tagger import Odds, shipped_tagger
from pipelines.items.taxes import read_taxes

# A table that adds up is sure if each quantity is this likely, and closing it cost the tagger less than this.
SURE_QUANTITY, SURE_COST = 0.8, 1.5


def read_items(document: DocumentLayout, fields: Fields) -> ItemTable:
    """The `document` must have all of its pages."""
    rows = read_rows(document)
    return table_from(rows, shipped_tagger().tag(describe_numbers(rows)), fields)


def table_from(rows: Sequence[Row], odds: Mapping[Number, Odds], fields: Fields) -> ItemTable:
    selection = select_rows(rows, odds, closing_targets(fields))
    addends = {addend.number.row: addend for addend in selection.addends if addend.is_item}
    amounts = [addend.number for addend in addends.values()]
    factors = link_factors(rows, amounts, odds) if amounts else quantities_alone(rows, odds)
    taken = {*amounts, *(number for found in factors.values() for number in found[:2] if number)}
    texts = describe_rows(rows, list(factors), taken)
    items = (_item(row, texts[row], factors[row], addends[row].value if amounts else None) for row in factors)
    charges = (
        _item(number.row, label_of(number), Factors(None, None), value)
        for number, value, is_item in selection.addends
        if not is_item
    )
    return ItemTable(
        items=tuple(items),
        items_sure=_is_sure(selection, factors),
        taxes=read_taxes(rows, addends, possible_values(fields, "tax")),
        charges=tuple(charges),
    )


def _is_sure(selection: RowSelection, factors: Mapping[Row, Factors]) -> bool:
    bare = [row for row, found in factors.items() if not found.quantity]
    is_lone = sum(bool(addend.value) and addend.is_item for addend in selection.addends) < 2
    # A bare amount also closes a table if it is the total itself, or the tax.
    closes_anyhow = any(is_lone or "tax" in row.groups for row in bare)
    # The sum vouches for amounts alone. A gap in a column of quantities may be a digit that was not read.
    has_gap = 0 < len(bare) < len(factors) / 2
    quantities_are_sure = not has_gap and all(found.confidence >= SURE_QUANTITY for found in factors.values())
    return selection.closes and selection.cost < SURE_COST and quantities_are_sure and not closes_anyhow


def _item(row: Row, description: str, factors: Factors, amount: Decimal | None) -> LineItem:
    quantity, unit_price, _ = factors
    return LineItem(
        description=description,
        quantity=f"{quantity.value.normalize():f}" if quantity else None,
        unit_price=as_text(unit_price.value) if unit_price else None,
        amount=None if amount is None else as_text(amount),
        page=row.page.number,
    )
