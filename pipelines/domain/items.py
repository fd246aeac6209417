"""The rows of a trade document's table, and its tax at each rate."""

from typing import NamedTuple

from pydantic import Field

from pipelines.domain.frozen import Frozen


class LineItem(Frozen):
    """Numbers are text with a decimal point, so that no reader rounds them."""

    description: str
    quantity: str | None = Field(None, description="Null when it is not printed")
    unit_price: str | None = Field(None, description="Null when it is not printed")
    amount: str | None = Field(None, description="Null in a table without prices, as on a delivery note")
    page: int | None = Field(None, description="Null for a row of an e-invoice's XML")


class TaxLine(Frozen):
    rate: str = Field(description="In per cent")
    base: str | None = Field(None, description="What the rate applies to; null when it is not printed")
    amount: str


class ItemTable(NamedTuple):
    """Its names are those of the record's keys."""

    items: tuple[LineItem, ...] = ()
    items_sure: bool = False
    taxes: tuple[TaxLine, ...] = ()
    charges: tuple[LineItem, ...] = ()
