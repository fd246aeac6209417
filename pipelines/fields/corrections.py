"""A value that a reviewer typed, or clicked on the page."""

import re
from collections.abc import Callable, Mapping

from pipelines.analysis.amounts import CODES, CURRENCY, MINUS, SYMBOLS, as_text, find_amounts
from pipelines.analysis.dates import find_dates
from pipelines.domain.accounts import valid_iban
from pipelines.domain.errors import UsageError
from pipelines.domain.fields import FieldType, FieldValue, OwnField, field_types

LONGEST_VALUE = 200
# What may stand around an amount's digits, once a label and a currency are taken away.
SIGNS = rf"[+{MINUS}]?#|#[{MINUS}]|#CR|\(#\)"


def corrected(
    name: str,
    typed: str,
    own: Mapping[str, OwnField],
    page: int | None = None,
    box: tuple[float, float, float, float] | None = None,
) -> FieldValue:
    """Nothing typed means that the document has no such value. A UsageError says what to type instead."""
    kind = field_types(own).get(name)
    if kind is None:
        raise UsageError(f"There is no field called {name}.")
    text = " ".join(typed.split())
    if len(text) > LONGEST_VALUE or not text.isprintable():
        raise UsageError(f"A value is plain text of up to {LONGEST_VALUE} characters.")
    value = text and PARSERS.get(kind, str)(text)
    return FieldValue(value=value, sure=True, confidence=1, page=page, box=box, source="person")


def _amount(text: str) -> str:
    amounts = list(find_amounts(text))
    around = f"{text[: amounts[0].start]}#{text[amounts[0].end :]}" if len(amounts) == 1 else ""
    if not re.fullmatch(SIGNS, re.sub(rf"(?i)^[^\d#]*:|{CURRENCY}|\s", "", around)):
        raise UsageError("Type one amount in full, such as 1234.56.")
    if amounts[0].ambiguous:
        raise UsageError("This amount can be read in two ways. Type it with two decimals, such as 1234.00.")
    return as_text(amounts[0].value)


def _date(text: str) -> str:
    dates = find_dates(text)
    day = (dates[0].day_first or dates[0].month_first) if len(dates) == 1 else None
    if day is None:
        raise UsageError("Type one date, such as 2026-03-31 or 31 March 2026.")
    if dates[0].ambiguous and dates[0].mark != ".":
        raise UsageError("This date can be read in two ways. Type it as 2026-03-31 or as 31 March 2026.")
    return day.isoformat()


def _currency(text: str) -> str:
    code = SYMBOLS.get(text, text.upper())
    if code not in CODES and not re.fullmatch("[A-Z]{3}", text):
        raise UsageError("Type the currency's code, such as EUR or USD.")
    return code


def _iban(text: str) -> str:
    compact = re.sub(r"^IBAN|[\W_]", "", text.upper())
    if valid_iban(compact) != compact:
        raise UsageError("This IBAN's check digits do not fit. Compare it with the page once more.")
    return compact


def _vat_id(text: str) -> str:
    return re.sub(r"[\W_]", "", text.upper())


PARSERS: dict[FieldType, Callable[[str], str]] = {
    "amount": _amount,
    "date": _date,
    "currency": _currency,
    "iban": _iban,
    "vat_id": _vat_id,
}
