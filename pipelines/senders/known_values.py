"""A table of documents whose values are known, such as an export of booked invoices."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from pipelines.analysis.amounts import APOSTROPHES, as_text, find_amounts
from pipelines.analysis.dates import compact_date, find_dates
from pipelines.domain.errors import UsageError
from pipelines.domain.fields import FieldType, OwnField, field_types
from pipelines.domain.tables import column_names, read_table, read_text
from pipelines.fields.corrections import PARSERS

OTHER_HEADERS = {
    "file": "file name, path, file path, attachment, pdf, datei, dateiname, fichier, archivo, bestand",
    "label": "class, kind",
    "number": "invoice number, invoice no, invoice nr, rechnungsnummer, rechnungs-nr, numero de facture, "
    "no facture, numero de factura, numero fattura, factuurnummer",
    "date": "invoice date, document date, rechnungsdatum, belegdatum, date de facture, fecha de factura, "
    "data fattura, factuurdatum, datum, fecha",
    "due_date": "due, falligkeit, fallig am, echeance, vencimiento, scadenza, vervaldatum",
    "total": "total amount, gross amount, gross, amount, bruttobetrag, brutto, gesamtbetrag, betrag, "
    "montant ttc, total ttc, importe, totale, totaal, bedrag",
    "net": "net amount, nettobetrag, netto, montant ht, total ht, base imponible, imponibile",
    "tax": "tax amount, vat amount, steuerbetrag",
    "currency": "wahrung, waehrung, devise, moneda, valuta",
    "vat_id": "vat number, vat no, ust-idnr, ust-id, partita iva, btw-nummer",
    "order_number": "order no, po number, purchase order, bestellnummer",
    "issuer": "supplier name, vendor name, supplier, vendor, lieferant, fournisseur, proveedor, fornitore, "
    "leverancier",
}
# What exports write in a cell that has no value.
NO_VALUE = re.compile(r"(?i)|[-\N{EN DASH}\N{EM DASH}?]+|#?n/?a|null|none|nan|\\N")

# A cell's texts: none where the value is not printed, and several where any of them is right.
Cells = dict[str, tuple[str, ...]]


class KnownDocument(NamedTuple):
    file: Path  # it may not exist
    label: str | None
    # Spelt as in a record. A field that is not printed has no values, and an unknown one is left out.
    values: dict[str, tuple[str, ...]]


class KnownValues(NamedTuple):
    documents: list[KnownDocument]
    unused_columns: list[str]


def read_known_values(table: Path, own: Mapping[str, OwnField] | None = None) -> KnownValues:
    """From CSV or JSON Lines. A UsageError names the line and the value that cannot be read."""
    types = field_types(own or {})
    headers = dict.fromkeys(types, "") | OTHER_HEADERS
    try:
        is_json = read_text(table).lstrip().startswith(("{", "["))
        rows = dict(_json_rows(table, headers) if is_json else _csv_rows(table, headers))
    except ValueError as error:
        raise UsageError(f"{error}.") from None
    rows = {line: row for line, row in rows.items() if row.get("file")}
    columns = list(dict.fromkeys(name for row in rows.values() for name in row))
    if not rows:
        raise UsageError(f"{table.name} names no documents in a column called `file`.")
    if not types.keys() & columns and "label" not in columns:
        raise UsageError(f"{table.name} has no values. Call its columns label, {', '.join(types)}.")
    parsers = {kind: _parser(kind, rows, types) for kind in set(types.values())}
    documents = []
    for line, row in rows.items():
        values = {}
        for name in (name for name in types if name in row):
            try:
                values[name] = tuple(map(parsers[types[name]], row[name]))
            except UsageError as error:
                cell = "; ".join(row[name])
                raise UsageError(f"{table.name}, line {line}, {name} '{cell}': {error}") from None
        documents.append(
            KnownDocument(_path(table, row["file"][0]), (*row.get("label", ()), None)[0], values)
        )
    if not any(document.file.is_file() for document in documents):
        raise UsageError(f"No file of {table.name} exists. The first would be {documents[0].file}.")
    return KnownValues(documents, [name for name in columns if name not in headers])


def _csv_rows(table: Path, headers: Mapping[str, str]) -> Iterator[tuple[int, Cells]]:
    for line, row in read_table(table, "file", headers):
        known = {name: cell for name, cell in row.items() if not NO_VALUE.fullmatch(cell)}
        yield line, {name: _parted(cell) if name == "iban" else (cell,) for name, cell in known.items()}


def _json_rows(table: Path, headers: Mapping[str, str]) -> Iterator[tuple[int, Cells]]:
    for line, text in enumerate(re.split(r"\r\n?|\n", read_text(table)), 1):
        if not text.strip():
            continue
        try:
            row = json.loads(text, parse_float=_with_cents, parse_int=str)
        except ValueError:
            row = None
        if not isinstance(row, dict):
            raise ValueError(f"{table.name}, line {line}: in JSON Lines, each line is one whole JSON object")
        known = zip(column_names(list(row), headers), row.values(), strict=True)
        yield line, {name: _texts(value) for name, value in known if value is not None}


def _with_cents(number: str) -> str:
    return as_text(Decimal(number).normalize())


def _texts(value: object) -> tuple[str, ...]:
    return tuple(filter(None, (str(one).strip() for one in (value if isinstance(value, list) else [value]))))


def _parted(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(r"[;,|\n]", cell))))


def _path(table: Path, cell: str) -> Path:
    as_written = table.parent / Path(cell).expanduser()
    return as_written if as_written.exists() else table.parent / cell.replace("\\", "/")


def _parser(
    kind: FieldType, rows: Mapping[int, Cells], types: Mapping[str, FieldType]
) -> Callable[[str], str]:
    """All of a table's amounts have one decimal mark, and all of its dates one order."""
    cells = [text for row in rows.values() for name in row if types.get(name) == kind for text in row[name]]
    if kind == "amount":
        marks = {found[1] for cell in cells if (found := re.search(r"([.,])(\d\d?|\d{4,})\D*$", cell))}
        mark = marks.pop() if len(marks) == 1 else None
        return lambda cell: _amount(cell, mark)
    if kind == "date":
        dates = (printed for cell in cells for printed in find_dates(cell) if printed.mark)
        orders = {bool(found.day_first) for found in dates if not (found.day_first and found.month_first)}
        day_first = orders.pop() if len(orders) == 1 else None
        return lambda cell: _date(cell, day_first)
    if kind == "iban":
        return lambda cell: re.sub(r"^IBAN|[\W_]", "", cell.upper())
    return PARSERS.get(kind, _text)


def _amount(cell: str, decimal_mark: str | None) -> str:
    if re.fullmatch(r"-?\d[.,]\d+[Ee][-+]?0\d", cell) or (
        decimal_mark and re.fullmatch(rf"-?\d+[{decimal_mark}]\d+", cell)
    ):
        return as_text(Decimal(f"{Decimal(cell.replace(',', '.')):.3f}").normalize())
    amounts = list(find_amounts(re.sub(rf"^[{APOSTROPHES}+]", "", cell), decimal_mark))
    if len(amounts) != 1 or re.search(r"\d\s?(%|[eE][-+]?\d|[kKM]\b)", cell):
        raise UsageError("Write one amount, such as 1234.56.")
    if amounts[0].ambiguous:
        raise UsageError("It can be read in two ways. Write it with two decimals, such as 1234.00.")
    return as_text(amounts[0].value)


def _date(cell: str, day_first: bool | None) -> str:
    if re.fullmatch(r"[3-5]\d{4}", cell):  # as a spreadsheet counts days
        return str(date(1899, 12, 30) + timedelta(int(cell)))
    printed = compact_date(cell) or next(iter(find_dates(cell)), None)
    if printed is None:
        raise UsageError("Write a date, such as 2026-03-31.")
    if printed.ambiguous and day_first is None and printed.mark != ".":
        raise UsageError("No date in the table shows whether the day comes first. Write dates as 2026-03-31.")
    return str(
        (None if day_first is False else printed.day_first) or printed.month_first or printed.day_first
    )


def _text(cell: str) -> str:
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell):
        raise UsageError("A spreadsheet has rounded it. Export the column as text.")
    # An apostrophe tells a spreadsheet that digits are text.
    return re.sub(r"^'(?=\d)", "", " ".join(cell.split()))
