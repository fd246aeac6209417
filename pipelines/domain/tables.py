"""CSV files as spreadsheets and accounting systems save them. A ValueError says what is wrong with one."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from pipelines.domain.folding import plain

Row = dict[str, str]

DELIMITERS = ",;\t|"
# What spreadsheets write in Western Europe and the Americas.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
HEADER_WITHIN_ROWS = 20
MOST_MEGABYTES = 100


def read_table(path: Path, required: str, other_headers: Mapping[str, str]) -> Iterator[tuple[int, Row]]:
    """Each row with its line number. The header is the first row that has the `required` column.

    `other_headers` gives, for a column, the other names that it may have, with commas between them.
    """
    text = read_text(path)
    for delimiter in DELIMITERS:
        rows = _cells(path.name, text, delimiter)
        for line, cells in islice(rows, HEADER_WITHIN_ROWS):
            header = column_names(cells, other_headers)
            if required not in header:
                continue
            if twice := [name for name in other_headers if header.count(name) > 1]:
                raise ValueError(f"{path.name}, line {line}: two columns are called `{twice[0]}`")
            if len(header) == 1:
                # A spreadsheet quotes only its own delimiter, so in a single column any other is text.
                rows = (row for row in _cells(path.name, text, "\x1f") if row[0] > line)
            return _rows(path.name, header, rows, repeated=cells)
    raise ValueError(f"{path.name} has no column called `{required}`")


def column_names(cells: list[str], other_headers: Mapping[str, str]) -> list[str]:
    """In lower case, with `_` for spaces. A column's own name comes before its other names."""
    header = ["_".join(cell.casefold().split()) for cell in cells]
    letters = [_letters(cell) for cell in cells]
    for name, others in other_headers.items():
        spellings = (_letters(spelling) for spelling in (name, *others.split(",")))
        fitting = (
            at for spelling in spellings for at, found in enumerate(letters) if found == spelling != ""
        )
        at = next((at for at in fitting if header[at] not in other_headers), None)
        if name not in header and at is not None:
            header[at] = name
    return header


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    try:
        if path.stat().st_size > MOST_MEGABYTES * 1e6:
            raise ValueError(f"{path.name} is larger than {MOST_MEGABYTES} MB")
        content = path.read_bytes()
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}") from None
    decoded = from_bytes(content, cp_isolation=ENCODINGS, threshold=1).best()
    if decoded is None or "\0" in str(decoded):
        raise ValueError(f"{path.name} is not a CSV file; save it as CSV UTF-8")
    return unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", str(decoded)))


def _letters(header: str) -> str:
    return re.sub(r"[\W_]", "", plain(header).replace("#", "no").replace("°", "o"))


def _rows(
    file: str, header: list[str], rows: Iterator[tuple[int, list[str]]], repeated: list[str]
) -> Iterator[tuple[int, Row]]:
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise ValueError(
                f"{file}, line {line}: there are more cells than columns; quote a value with a comma"
            )
        if any(cells) and cells != repeated:
            row = dict(zip(header, cells + [""] * len(header), strict=False))
            row.pop("", None)
            yield line, row


def _cells(file: str, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    has_lone_quote = text.count('"') % 2
    try:
        for cells in reader:
            if has_lone_quote and any("\n" in cell for cell in cells):
                raise csv.Error("a quotation mark is not closed")
            yield reader.line_num, [_tidy(cell) for cell in cells]
    except csv.Error as error:
        raise ValueError(f"{file}, line {reader.line_num}: {error}") from None


def _tidy(cell: str) -> str:
    # Exports write ="0042" so that a spreadsheet keeps the zeros.
    cell = cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell
    if cell.isprintable():
        return " ".join(cell.split())
    return "\n".join(filter(None, (" ".join(line.split()) for line in cell.splitlines())))
