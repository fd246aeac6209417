"""Fields from a payment QR code: the EPC's (GiroCode) and the Swiss QR-bill's."""

import re
from collections.abc import Iterator
from decimal import Decimal

from pipelines.analysis.amounts import as_text
from pipelines.analysis.dates import compact_date
from pipelines.domain.accounts import valid_iban

AMOUNT = r"\d{1,9}(?:\.\d{1,2})?"


def payment_values(code: str) -> dict[str, str]:
    """Nothing for any other kind of barcode, or for one whose IBAN is wrong."""
    lines = [line.strip() for line in code.splitlines()] + [""] * 32
    values = dict(_epc(lines) if lines[0] == "BCD" else _swiss(lines) if lines[0] == "SPC" else ())
    return {name: value for name, value in values.items() if value} if values.get("iban") else {}


def _epc(lines: list[str]) -> Iterator[tuple[str, str]]:
    yield "issuer", lines[5]
    yield "iban", valid_iban(lines[6]) or ""
    if found := re.fullmatch(rf"([A-Z]{{3}})({AMOUNT})", lines[7]):
        yield "currency", found[1]
        yield "total", _amount(found[2])


def _swiss(lines: list[str]) -> Iterator[tuple[str, str]]:
    yield "iban", valid_iban(lines[3]) or ""
    yield "issuer", lines[5]
    yield "total", _amount(lines[18])
    yield "currency", lines[19] if lines[19] in ("CHF", "EUR") else ""
    yield "recipient", lines[21]
    if lines[31].startswith("//S1/"):
        # Swico's billing information: /tag/value pairs, in which a slash is written \/.
        parts = [part.replace("\\/", "/") for part in re.split(r"(?<!\\)/", lines[31][5:])]
        tags = dict(zip(parts[::2], parts[1::2], strict=False))
        yield "number", tags.get("10", "")
        if (printed := compact_date("20" + tags.get("11", ""))) and printed.day_first:
            yield "date", printed.day_first.isoformat()
        if re.fullmatch(r"\d{9}", tags.get("30", "")):
            yield "vat_id", "CHE" + tags["30"]


def _amount(text: str) -> str:
    """A slip for a sum of the payer's choice has none, or zero."""
    return as_text(Decimal(text)) if re.fullmatch(AMOUNT, text) and Decimal(text) else ""
