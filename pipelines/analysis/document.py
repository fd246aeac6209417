"""A document's pages, with what all of its fields are read against."""

import re
from collections.abc import Mapping
from datetime import date
from functools import cached_property

from pipelines.analysis.amounts import PrintedAmount, decimal_mark_of, find_amounts
from pipelines.analysis.dates import PrintedDate, find_dates
from pipelines.analysis.layout import LayoutLine, PageLayout
from pipelines.analysis.titles import Title, find_title
from pipelines.domain.folding import plain
from pipelines.domain.text import PageText

STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]"
    "|W[AIVY]"
)
US_ADDRESS = re.compile(rf"[A-Za-z],? ?\b(?:{STATES}),? ?\d{{5}}(?:-\d{{4}})?(?! ?[A-Z][a-z]+$|\d)", re.M)

ENGLISH = re.compile(
    r"\b(?:the|and|of|to|for|your?|invoice|receipt|amount|due|please|thank|bill|price|qty|number|payment|tax"
    r"|order|from|cash|dear)\b"
)
NOT_ENGLISH = re.compile(
    r"\b(?:und|der|die|fur|ihre|sie|rechnung|datum|betrag|menge|mwst|ust|summe|bitte|geehrte"
    r"|et|les?|du|pour|votre|vous|facture|montant|tva|ttc|prix|merci|quantite|commande|madame"
    r"|el|los|las|por|factura|fecha|importe|iva|precio|cantidad|gracias|pedido"
    r"|il|di|della|fattura|data|importo|totale|prezzo|quantita|grazie|ordine"
    r"|het|een|van|voor|uw|factuur|bedrag|btw|totaal|prijs|aantal|geachte)\b"
)


class DocumentLayout:
    def __init__(self, pages: Mapping[int, PageText]) -> None:
        layouts = (PageLayout(number, pages[number]) for number in sorted(pages))
        self.pages = [page for page in layouts if page.lines]
        self.lines = [line for page in self.pages for line in page.lines]

    @cached_property
    def title(self) -> Title:
        return find_title(self.pages[0]) if self.pages else Title()

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def has_us_address(self) -> bool:
        return bool(US_ADDRESS.search(self.text))

    @cached_property
    def dates(self) -> dict[LayoutLine, list[PrintedDate]]:
        return {line: found for line in self.lines if (found := find_dates(line.text))}

    @cached_property
    def decimal_mark(self) -> str | None:
        return decimal_mark_of(line.text for line in self.lines)

    def amounts_in(self, line: LayoutLine) -> list[PrintedAmount]:
        return [
            amount
            for amount in find_amounts(line.text, self.decimal_mark)
            if not self.is_date(line, amount.start, amount.end)
        ]

    def is_date(self, line: LayoutLine, start: int, end: int) -> bool:
        return any(printed.start < end and start < printed.end for printed in self.dates.get(line, ()))

    def read_date(self, printed: PrintedDate) -> tuple[date, bool]:
        """The likelier reading, and whether the other is still possible."""
        day_first, settled = self._date_order(printed.mark) if printed.ambiguous else (True, True)
        day = (printed.day_first if day_first else None) or printed.month_first or printed.day_first
        assert day
        return day, not settled

    def _date_order(self, mark: str) -> tuple[bool, bool]:
        """Whether the day comes first, and whether the document leaves no doubt of that."""
        if len(shown := self.date_orders.get(mark, set())) == 1:
            return True in shown, True
        if not self.is_english:
            return True, not shown and not self.has_us_address
        american = self.has_us_address or ("$" in self.text and not re.search(r"\bGST\b|\bABN\b", self.text))
        return not american, mark == "." and not american and not shown

    @cached_property
    def date_orders(self) -> dict[str, set[bool]]:
        """For each mark between a date's numbers: whether the day is first, in the dates that show it."""
        orders: dict[str, set[bool]] = {}
        for printed in (printed for found in self.dates.values() for printed in found):
            if not (printed.day_first and printed.month_first):
                orders.setdefault(printed.mark, set()).add(printed.day_first is not None)
        return orders

    @cached_property
    def is_english(self) -> bool:
        """Also when too few words tell."""
        words = plain(self.text)
        return len(set(NOT_ENGLISH.findall(words))) < 2 + len(set(ENGLISH.findall(words)))
