"""Candidates for the dates. Where day and month can be swapped, each order is one."""

from collections.abc import Iterator
from datetime import date

from pipelines.analysis.dates import PrintedDate, compact_date
from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import TextSpan
from pipelines.fields.candidates import Candidate, bucket, cues

PAYMENT_TERMS = (7, 8, 10, 14, 15, 20, 21, 28, 30, 31, 45, 60, 90)  # in days
MOST_COMPARED = 60


def date_candidates(document: DocumentLayout) -> Iterator[Candidate]:
    found = [
        (TextSpan(line, printed.start, printed.end), printed)
        for line in document.lines
        for printed in document.dates.get(line) or filter(None, [compact_date(line.text.rpartition(":")[2])])
    ]
    likelier = [document.read_date(printed) for _, printed in found]
    days = list(dict.fromkeys(day for day, _ in likelier))[:MOST_COMPARED]
    for (span, printed), (usual, in_doubt) in zip(found, likelier, strict=True):
        if span.line not in document.dates:
            shift = span.line.text.rfind(":") + 1
            span = TextSpan(span.line, span.start + shift, span.end + shift)
        for day in sorted(filter(None, {printed.day_first, printed.month_first})):
            facts = _among([(other - day).days for other in days if other != usual])
            facts += cues(old=bucket(day.year, (1985, 2000, 2008, 2035)))
            if printed.ambiguous:
                facts += _order(document, printed, day) + cues(likelier=f"{day == usual} {in_doubt}")
            yield Candidate("date", day.isoformat(), span, facts)


def _among(gaps: list[int]) -> list[str]:
    """`gaps` are the days from this date to each other one."""
    return cues(
        later=bucket(sum(gap > 0 for gap in gaps)),
        earlier=bucket(sum(gap < 0 for gap in gaps)),
        starts_term=any(gap in PAYMENT_TERMS for gap in gaps),
        ends_term=any(-gap in PAYMENT_TERMS for gap in gaps),
        nearest=bucket(min(map(abs, gaps)), (3, 10, 35, 100, 400)) if gaps else None,
    )


def _order(document: DocumentLayout, printed: PrintedDate, day: date) -> list[str]:
    signs = cues(
        mark=printed.mark,
        shown=sorted(document.date_orders.get(printed.mark, ())),
        us_address=document.has_us_address,
        english=document.is_english,
        currency=next((sign for sign in ("£", "€", "EUR", "GBP", "GST", "$") if sign in document.text), ""),
    )
    return [f"{'day' if day == printed.day_first else 'month'} first, {sign}" for sign in signs]
