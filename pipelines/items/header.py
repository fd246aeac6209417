"""What the net, the tax and the total say of the table, and what a table that adds up says of them."""

from collections.abc import Iterable
from decimal import Decimal

from pipelines.domain.fields import Fields
from pipelines.domain.items import ItemTable, LineItem

SUMS = ("net", "tax", "total")
ROUNDING = Decimal("0.02")
# In log odds. Where the rows can make the net too, those that make the total have the tax among them.
GROSS_COST = 5
CONFIRMED = 0.99


def possible_values(fields: Fields, name: str) -> set[Decimal]:
    """Without their signs, which a credit note may print in its header or in its rows."""
    field = fields.get(name)
    return {abs(Decimal(value)) for value in (field.value, *field.alternatives) if value} if field else set()


def closing_targets(fields: Fields) -> dict[Decimal, float]:
    """What the rows may add up to, each with its cost."""
    net, tax, total = (possible_values(fields, name) for name in SUMS)
    net |= {whole - part for whole in total for part in tax if part < whole}
    costs = dict.fromkeys(total, GROSS_COST if net else 0.0) | dict.fromkeys(net, 0.0)
    return {target: cost for target, cost in costs.items() if target}


def adds_up(rows: Iterable[LineItem], fields: Fields) -> bool:
    whole = _sum_of(rows)
    return any(abs(whole - target) <= ROUNDING for target in closing_targets(fields))


def confirmed_by(table: ItemTable, fields: Fields) -> Fields:
    """The fields, with those sure that agree with a sure table and with each other.

    A value that is no likelier than not stays in doubt, since a payment code may have spoken against it.
    """
    if not table.items_sure:
        return fields
    rows = _sum_of((*table.items, *table.charges))
    found = {name: fields[name] for name in SUMS if name in fields and fields[name].value}
    values = {name: abs(Decimal(field.value)) for name, field in found.items()}
    if "total" not in values:
        return fields
    tax = values.get("tax", sum(abs(Decimal(line.amount)) for line in table.taxes))
    net = values.get("net", values["total"] - tax)
    # Rows that make the "total" prove nothing while a tax may yet come on top of it.
    gross_rows = abs(rows - values["total"]) <= ROUNDING and (not tax or "net" in values)
    if abs(net + tax - values["total"]) > ROUNDING or not (abs(rows - net) <= ROUNDING or gross_rows):
        return fields
    sure = {"sure": True, "confidence": CONFIRMED, "alternatives": ()}
    doubtful = (name for name, field in found.items() if not field.sure and field.confidence > 0.5)
    return fields | {name: fields[name].replace(**sure) for name in doubtful}


def _sum_of(rows: Iterable[LineItem]) -> Decimal:
    return abs(sum((Decimal(row.amount or 0) for row in rows), Decimal(0)))
