"""Search results as CSV in which no cell is taken for a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from workers.console.index.summary import Summary

COLUMNS = ("id", "key", "uploaded_at", "outcome", "label", "confidence", "pages", "decided_by", "reason")
# In some countries a spreadsheet starts a new cell at a semicolon, even within quotes.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"\x00-\x1f]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def as_text(cell: object) -> str:
    return "" if cell is None else FORMULA.sub(r"\1'", str(cell))


def csv_of(batches: Iterable[list[Summary]]) -> Iterator[str]:
    # Without the mark, Excel does not take the file for UTF-8.
    yield "\ufeff" + _lines([(*COLUMNS, "destinations")])
    for batch in batches:
        yield _lines(
            (*(getattr(row, name) for name in COLUMNS), "\n".join(row.destinations)) for row in batch
        )


def _lines(rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(map(as_text, row) for row in rows)
    return buffer.getvalue()
