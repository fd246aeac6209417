"""Amounts of money as they are printed: 1.234,56, 1,234.56, 1'234.56, 1 234,56 and 12,-."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

CODES = (
    *("EUR", "USD", "GBP", "CHF", "CAD", "AUD", "NZD", "JPY", "CNY", "HKD", "SGD", "MYR", "INR", "SEK"),
    *("NOK", "DKK", "ISK", "PLN", "CZK", "HUF", "RON", "BGN", "TRY", "UAH", "RUB", "BRL", "MXN", "ARS"),
    *("CLP", "COP", "PEN", "ZAR", "AED", "SAR", "QAR", "KWD", "BHD", "OMR", "JOD", "ILS", "EGP", "MAD"),
    *("TND", "NGN", "KES", "PKR", "THB", "IDR", "PHP", "KRW", "TWD", "VND", "XOF", "XAF", "MUR"),
    *("HRK", "RSD", "DZD", "TZS", "UGX", "GHS", "LKR", "BDT", "NPR", "DOP", "CRC", "UYU", "BOB", "GTQ"),
)
SYMBOLS = {
    **dict.fromkeys(("€", "Euro", "EURO", "euro", "Euros", "EUROS", "euros", "Eur", "eur"), "EUR"),
    **{"US$": "USD", "CA$": "CAD", "C$": "CAD", "AU$": "AUD", "A$": "AUD", "NZ$": "NZD", "HK$": "HKD"},
    **{"S$": "SGD", "R$": "BRL", "MX$": "MXN", "£": "GBP", "SFr.": "CHF", "Fr.": "CHF", "RM": "MYR"},
    **{"₹": "INR", "Rs.": "INR", "Rs": "INR", "zł": "PLN", "Kč": "CZK", "₺": "TRY", "₩": "KRW", "₪": "ILS"},
    **{"KD": "KWD", "FCFA": "XOF", "CFA": "XOF", "S/": "PEN", "Ft": "HUF", "DH": "MAD"},
    **{"$": "USD", "¥": "JPY", "￥": "JPY", "円": "JPY"},
}
THREE_DECIMALS = ("KWD", "KD", "BHD", "OMR", "JOD", "TND")
CURRENCY = "|".join(map(re.escape, sorted([*CODES, *SYMBOLS], key=len, reverse=True)))
MINUS = "\\-\N{MINUS SIGN}\N{EN DASH}"
APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}`\N{ACUTE ACCENT}"
AMOUNT = re.compile(
    rf"""
    (?P<open>\()?(?P<minus>(?<![\w{MINUS}])[{MINUS}]|^[{MINUS}]\s)?
    (?:(?<![A-Za-z])(?P<before>{CURRENCY})\s?(?P<inner_minus>[{MINUS}]\s?)?
        |\bS(?=[\d,]+\.\d\d\b)  # OCR may read $ as S
        |(?<![\w/])(?<!\d[.,:{MINUS}]))
    (?P<number>
        (?:[1-9]\d{{0,2}}(?P<group>[.,\s{APOSTROPHES}])(?:\d{{2}},)*\d{{3}}(?:(?P=group)\d{{3}}){{0,3}}|\d{{1,12}})
        (?:[.,]\d{{1,6}}|,\s\d\d(?!\S)|\s?\.\s?\d\d(?!\S)|[.,][{MINUS}\N{{EM DASH}}]{{1,2}})?
        |(?<![^\s{MINUS}$€£])[.,]\d\d
    )
    (?!\d|[.,/:{MINUS}]\d|\s?%)
    (?P<late_minus>[{MINUS}](?!\w))?
    (?:\s?(?P<after>{CURRENCY})(?![A-Za-z]|\s?\d))?(?P<close>\))?(?P<credit>\s?CR\b)?
    """,
    re.VERBOSE,
)
_DIGIT = re.compile(r"\d")  # far quicker to rule out


class PrintedAmount(NamedTuple):
    value: Decimal
    start: int
    end: int
    has_cents: bool
    symbol: str | None
    # "1.234" in a document that shows no decimal mark.
    ambiguous: bool


def find_amounts(text: str, decimal_mark: str | None = None) -> Iterator[PrintedAmount]:
    for found in AMOUNT.finditer(text) if _DIGIT.search(text) else ():
        number = found["number"]
        whole, mark, fraction = _parts(number)
        ambiguous = False
        if len(fraction) == 3:
            # A mark that also parts the thousands, or that is not the document's decimal mark, is a grouping.
            is_decimal = mark not in whole and (mark == decimal_mark or not whole.isdigit() or whole == "0")
            ambiguous = whole.isdigit() and whole != "0" and decimal_mark in (None, mark)
            if (found["before"] or found["after"]) in THREE_DECIMALS and mark == ".":
                is_decimal, ambiguous = True, False
            if not is_decimal:
                whole, fraction = whole + fraction, ""
        value = Decimal(f"{re.sub(r'[^0-9]', '', whole) or 0}.{fraction if fraction.isdigit() else 0}")
        signs = found["minus"], found["inner_minus"], found["late_minus"], found["credit"]
        negative = any(signs) or bool(found["open"] and found["close"])
        yield PrintedAmount(
            -value if negative and value else value,
            found.start("number"),
            found.end("number"),
            bool(fraction),
            found["before"] or found["after"],
            ambiguous,
        )


def decimal_mark_of(texts: Iterable[str]) -> str | None:
    """The mark that a document prints before its cents, if it shows one."""
    marks = re.findall(r"(?<![\d.,])\d+(?:[.,']\d{3})*([.,])\d\d(?![.,/]?\d)", "\n".join(texts))
    return max(".,", key=marks.count) if marks else None


def as_text(amount: Decimal) -> str:
    """With a point and at least two decimals."""
    return f"{amount:.2f}" if amount == round(amount, 2) else str(amount)


def _parts(number: str) -> tuple[str, str, str]:
    found = re.fullmatch(r"(.*?) ?([.,])\s?([^.,]*)", number)
    return (found[1], found[2], found[3]) if found else (number, "", "")
