"""Search results as CSV in which no cell is taken for a formula."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator

from pipelines.domain.fields import field_types
from pipelines.domain.record import Record
from workers.config.settings import Settings
from workers.console.index.summary import DocumentSummary

COLUMNS = ("id", "key", "uploaded_at", "outcome", "label", "confidence", "pages", "decided_by", "reason")
HEADER_FIELDS = ("issuer", "number", "date", "currency")
ITEM_COLUMNS = ("description", "quantity", "unit_price", "rate", "base", "amount", "page")
# In some countries a spreadsheet starts a new cell at a semicolon, even within quotes.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"\x00-\x1f]*[=+\-@\uff1d\uff0b\uff0d\uff20])")
NEGATIVE_AMOUNT = re.compile(r"-\d+(\.\d+)?")


def as_text(cell: object) -> str:
    text = "" if cell is None else str(cell)
    return text if NEGATIVE_AMOUNT.fullmatch(text) else FORMULA.sub(r"\1'", text)


def csv_of(
    batches: Iterable[list[DocumentSummary]], settings: Settings, changes_to: Callable[[str], Iterable[str]]
) -> Iterator[str]:
    """`changes_to` says who changed which value of a document, from what and when."""
    fields = list(field_types(settings.fields))

    def cells(document: DocumentSummary) -> Iterator[object]:
        local = document.replace(uploaded_at=document.uploaded_at.astimezone(settings.time_zone))
        yield from (getattr(local, name) for name in COLUMNS)
        yield "\n".join(document.destinations)
        yield from map((document.fields | document.unsure_fields).get, fields)
        yield " ".join(document.unsure_fields)
        yield "\n".join(changes_to(document.id)) if document.given_fields else ""

    # Without the mark, Excel does not take the file for UTF-8.
    yield "\ufeff" + _lines([(*COLUMNS, "destinations", *fields, "unsure_fields", "changes")])
    for batch in batches:
        yield _lines(map(cells, batch))


def items_csv_of(documents: Iterable[tuple[DocumentSummary, Record]]) -> Iterator[str]:
    """One line for each item, charge and tax rate, with the header values that it is posted under."""
    yield "\ufeff" + _lines([("id", "key", "label", *HEADER_FIELDS, "items_sure", "kind", *ITEM_COLUMNS)])
    for document, record in documents:
        values = map((document.fields | document.unsure_fields).get, HEADER_FIELDS)
        header = (document.id, document.key, document.label, *values, record.items_sure)
        tables = {"item": record.items, "charge": record.charges, "tax": record.taxes}
        yield _lines(
            (*header, kind, *map(row.model_dump().get, ITEM_COLUMNS))
            for kind, rows in tables.items()
            for row in rows or ()
        )


def _lines(rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(map(as_text, row) for row in rows)
    return buffer.getvalue()
