"""Bank accounts in a text: IBANs, and British sort codes with their account numbers."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from stdnum import iban, numdb

MOST_CHECKED = 1000
IBAN_LENGTHS = range(15, 35)
IBAN_START = re.compile(
    r"(?:(?<![A-Za-z0-9])|(?<=IBAN))(?=((?:[A-Z]{2}|[a-z]{2}) ?[\dO]{2}(?:[\s.-]{0,2}[A-Za-z0-9]){11,34}))"
)
LABELLED_IBAN = re.compile(
    r"IBAN\W{0,4}([A-Z]{2} ?\d\d(?: ?[A-Z]{4})?(?: ?[A-Z]?\d){9,30})(?![ \d]*[*Xx•]{2})"
)
MISREAD_DIGITS = str.maketrans("OoIlSB", "001158")
SORT_CODE = re.compile(
    r"(?i)\b(?:sort[ -]?code|s/c)\b\D{0,60}?(?<!\d)(\d\d)[ -]{0,3}(\d\d)[ -]{0,3}(\d\d)(?!\d)"
)
ACCOUNT_NUMBER = re.compile(r"(?i)\b(?:acc(?:oun)?t|acc|a/c)\b\D{0,30}?(\d{4} ?\d{3,4})(?!\d)")
EIGHT_DIGITS = re.compile(r"\W{1,5}(\d{8})(?!\d)")
# How far from its sort code an account number may stand, in characters.
REACH = 200
# A direct debit names the payer's account.
FROM_YOUR_ACCOUNT = re.compile(
    r"(?i)(von ihrem konto|from your (bank )?account|sur votre compte|van uw rekening|en su cuenta"
    r"|dal (vostro|suo) conto)\W+(\w+\W+){0,3}$"
)


def accounts_in(text: str) -> tuple[str, ...]:
    """The accounts that it may ask payment to. A sort code and account number read "40-11-62 71554820"."""
    found = sorted([*_ibans(text), *_sort_codes(text)])
    asked = (account for at, account in found if not FROM_YOUR_ACCOUNT.search(text[max(at - 80, 0) : at]))
    return distinct_accounts(*asked)


def distinct_accounts(*accounts: str) -> tuple[str, ...]:
    """Where one account is given in both ways, its IBAN stays."""
    by_key: dict[str, str] = {}
    for account in accounts:
        by_key[account_key(account)] = max(by_key.get(account_key(account), ""), account, key=len)
    return tuple(by_key.values())


def account_key(account: str) -> str:
    """The same for every spelling of an account. A British or Irish IBAN ends in sort code and number."""
    compact = re.sub(r"^IBAN|[\W_]", "", account.upper().strip())
    return compact[-14:] if compact.startswith(("GB", "IE")) else compact


def valid_iban(text: str) -> str | None:
    """The IBAN that the text starts with."""
    compact = re.sub(r"[\s.-]", "", text)
    # Some countries' bank codes are four letters.
    readings = [compact, *(compact[:keep] + compact[keep:].translate(MISREAD_DIGITS) for keep in (2, 8))]
    starts = dict.fromkeys(reading[: _iban_length(compact[:2].upper())].upper() for reading in readings)
    return next((start for start in starts if iban.is_valid(start, check_country=False)), None)


@lru_cache(maxsize=1024)
def _iban_length(country: str) -> int:
    """The registry gives the rest of an IBAN in a form such as "8!n10!n"."""
    forms = "".join(facts.get("bban", "") for _, facts in numdb.get("iban").info(country))
    return 4 + sum(map(int, re.findall(r"\d+", forms)))


def _ibans(text: str) -> Iterator[tuple[int, str]]:
    starts = islice(IBAN_START.finditer(text), MOST_CHECKED)
    valid = {found.start(): account for found in starts if (account := valid_iban(found[1]))}
    yield from valid.items()
    # One whose check digits fail may be misread, and still be what the payer copies from the page.
    for found in islice(LABELLED_IBAN.finditer(text), MOST_CHECKED):
        if found.start(1) not in valid:
            yield found.start(1), found[1].replace(" ", "")


def _sort_codes(text: str) -> Iterator[tuple[int, str]]:
    for code in islice(SORT_CODE.finditer(text), MOST_CHECKED):
        near = ACCOUNT_NUMBER.finditer(text, max(code.start() - REACH, 0), code.end() + REACH)
        nearest = min(near, key=lambda found: abs(found.start(1) - code.start(1)), default=None)
        number = EIGHT_DIGITS.match(text, code.end()) or nearest
        yield (
            code.start(),
            f"{'-'.join(code.groups())} {number[1].replace(' ', '').zfill(8) if number else ''}".strip(),
        )
