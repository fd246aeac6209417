"""A document's pages, with what all of its fields are read against."""

import re
from collections.abc import Mapping
from datetime import date
from functools import cached_property

from pipelines.analysis.amounts import PrintedAmount, decimal_mark_of, find_amounts
from pipelines.analysis.dates import PrintedDate, find_dates
from pipelines.analysis.kinds import DocumentKind, find_title
from pipelines.analysis.layout import LayoutLine, PageLayout
from pipelines.analysis.vocabulary import phrases
from pipelines.domain.text import PageText

STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]"
    "|W[AIVY]"
)
US_ADDRESS = re.compile(rf"[A-Za-z],? ?\b(?:{STATES}),? ?\d{{5}}(?:-\d{{4}})?(?! ?[A-Z][a-z]+$|\d)", re.M)


class DocumentLayout:
    def __init__(self, pages: Mapping[int, PageText], kind: DocumentKind | None = None) -> None:
        layouts = (PageLayout(number, pages[number]) for number in sorted(pages))
        self.pages = [page for page in layouts if page.lines]
        self.lines = [line for page in self.pages for line in page.lines]
        self.kind, self.title = find_title(self.pages[0], kind) if self.pages else (None, None)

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

    def relevance(self, kind: DocumentKind) -> float:
        """How likely a label that names this kind, such as "order date", speaks of this very document."""
        bills = (DocumentKind.INVOICE, DocumentKind.RECEIPT)
        if kind is self.kind or (
            kind is DocumentKind.INVOICE and self.kind in (None, DocumentKind.STATEMENT)
        ):
            return 1
        if (kind in bills and self.kind in (None, *bills)) or (kind, self.kind) in (
            (DocumentKind.INVOICE, DocumentKind.CREDIT_NOTE),
            (DocumentKind.ORDER, DocumentKind.CONFIRMATION),
            (DocumentKind.STATEMENT, DocumentKind.INVOICE),
            (DocumentKind.STATEMENT, None),
        ):
            return 0.84
        return 0.7 if self.kind in (None, DocumentKind.REMINDER, DocumentKind.RECEIPT) else 0.45

    def read_date(self, printed: PrintedDate) -> tuple[date, bool]:
        """The likelier reading, and whether the other is still possible."""
        day_first, settled = self._date_order(printed.mark) if printed.ambiguous else (True, True)
        day = (printed.day_first if day_first else None) or printed.month_first or printed.day_first
        assert day
        return day, not settled

    def _date_order(self, mark: str) -> tuple[bool, bool]:
        """Whether the day comes first, and whether the document leaves no doubt of that."""
        if len(shown := self._orders_shown.get(mark, set())) == 1:
            return True in shown, True
        if not self._is_english:
            return True, not shown and not self.has_us_address
        american = self.has_us_address or ("$" in self.text and not re.search(r"\bGST\b|\bABN\b", self.text))
        return not american, mark == "." and not american and not shown

    @cached_property
    def _orders_shown(self) -> dict[str, set[bool]]:
        orders: dict[str, set[bool]] = {}
        for printed in (printed for found in self.dates.values() for printed in found):
            if not (printed.day_first and printed.month_first):
                orders.setdefault(printed.mark, set()).add(printed.day_first is not None)
        return orders

    @cached_property
    def _is_english(self) -> bool:
        """Also when too few words tell."""
        words = " ".join(line.wording for line in self.lines)
        english, other = (set(phrases(f"kinds.{name}").findall(words)) for name in ("english", "not_english"))
        return len(other) < 2 + len(english)
