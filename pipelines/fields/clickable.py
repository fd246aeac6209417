"""What a click on each word of a page takes, for each type of field: the whole value that it is part of."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipelines.analysis.amounts import SYMBOLS, as_text, decimal_mark_of, find_amounts
from pipelines.analysis.dates import find_dates
from pipelines.analysis.layout import LayoutLine, PageLayout, TextSpan
from pipelines.domain.fields import FieldType
from pipelines.domain.text import Box, PageText

_GROUP = r"[^\s:#]*\d[^\s:#]*"
# The first that holds the word counts.
PATTERNS: tuple[tuple[FieldType, str], ...] = (
    ("iban", r"([A-Z]{2} ?\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3}\b)?)"),
    (
        "vat_id",
        r"((?:\b(?!VAT|TVA|BTW|IVA|UID|NIF|CIF|ID)[A-Z]{2,3}[ -]?)?[A-Z]?\d(?:[ .-]?[A-Z]?\d)+[A-Z]*)",
    ),
    ("text", r": *((?:[A-Z]{1,4} )?" + rf"{_GROUP}(?:(?: [-/] | ){_GROUP})*)"),
    ("text", rf"({_GROUP}(?:(?: [-/] | ){_GROUP})*)"),
    ("name", r"^(?:[^:]*: +)?(.+)"),
)


class PrintedValue(NamedTuple):
    text: str
    box: Box


class ClickableWord(NamedTuple):
    text: str
    box: Box
    takes: dict[FieldType, PrintedValue]  # for any other type of field, a click takes the word itself


def clickable_words(page: PageText) -> list[ClickableWord]:
    decimal_mark, found = decimal_mark_of(line.text for line in page.lines), []
    for line in PageLayout(1, page).lines:
        values = [
            (kind, span, PrintedValue(text, span.box)) for kind, span, text in _values(line, decimal_mark)
        ]
        for start, word in line.words:
            end = start + len(word.text)
            takes = {
                kind: value for kind, span, value in values[::-1] if span.start < end and start < span.end
            }
            found.append(ClickableWord(word.text, word.box.rounded(), takes))
    return found


def _values(line: LayoutLine, decimal_mark: str | None) -> Iterator[tuple[FieldType, TextSpan, str]]:
    """What can be read in two ways stays as it is printed, so that the person is asked."""
    for amount in find_amounts(line.text, decimal_mark):
        span = TextSpan(line, amount.start, amount.end)
        yield "amount", span, span.text if amount.ambiguous else as_text(amount.value)
        if amount.symbol:
            yield "currency", span, SYMBOLS.get(amount.symbol, amount.symbol)
    for date in find_dates(line.text):
        span, day = TextSpan(line, date.start, date.end), date.day_first or date.month_first
        yield "date", span, span.text if date.ambiguous or day is None else day.isoformat()
    for kind, pattern in PATTERNS:
        for match in re.finditer(pattern, line.text):
            span = TextSpan(line, *match.span(1))
            yield kind, span, span.text.rstrip(",;") if kind == "name" else span.text.strip(".,;()")
