"""The other ways in which people type what is printed: amounts, reference numbers, IBANs and umlauts.

The index holds a text as it is printed, and beside it these spellings. A query asks for what was typed or
for its plain spelling, so the two meet whichever of them has the separators.
"""

import re
import unicodedata
from collections.abc import Iterator

from pipelines.domain.folding import plain, spelt_out

_MARK = "[.,'\u2019 ]"
# 6,476.40 and 6.476,40 and 6'476.40 and 6 476,40
_GROUPED = re.compile(rf"(?<![\d.,])\d{{1,3}}({_MARK})\d{{3}}(?:\1\d{{3}})*(?!\d)(?:[.,]\d\d?(?!\d))?")
# An IBAN, a VAT id or a telephone number, printed in groups
_SPACED = re.compile(
    r"\b(?:[a-z]{2}\d\d(?: [a-z\d]{4}){2,7}(?: [a-z\d]{1,3})?"
    r"|(?:[a-z]{2,3} ?)?\d{1,5}(?: \d{2,9}){1,6}"
    r"|[a-z]{2,3} [a-z]?\d[\d.]{6,11}(?: ?b\d\d|[a-z]{1,2})?)\b"
)
_CURRENCY_SIGNS = {"€": "eur", "£": "gbp", "$": "usd", "¥": "jpy", "₹": "inr"}
# RE-2026-004711, INV004711 and 004711
_REFERENCE = re.compile(r"\b[^\W_]*\d[^\W_]*(?:[-/._][^\W_]+)*|\b[^\W\d_]{1,5}(?:[-/._][^\W_]*\d[^\W_]*)+")
_BROKEN = re.compile(r"([^\W\d_]{2,40})-[ \t]*\n\s*([^\W\d_]{2,40})")
_DIGIT = re.compile(r"\d")
_DIGITS = re.compile(r"\d{3,}")
_CENTS = re.compile(r"(\d+)[.,](\d|00)")


def other_spellings(text: str) -> str:
    """For the index: one on each line."""
    folded = plain(text)
    # Whole lines, so that a phrase is found too. The index itself takes accents off Latin letters.
    special = (line for line in unicodedata.normalize("NFC", text).splitlines() if not line.isascii())
    lines = (form for line in special for form in (spelt_out(line), plain(line)) if form != _as_indexed(line))
    with_digits = "\n".join(filter(_DIGIT.search, folded.splitlines()))
    rejoined = (start + end for start, end in _BROKEN.findall(folded)) if "-\n" in folded else ()
    codes = (code for sign, code in _CURRENCY_SIGNS.items() if sign in text)
    return "\n".join(dict.fromkeys([*lines, *rejoined, *_numbers(with_digits), *codes]))


def with_currency_codes(typed: str) -> str:
    """The index holds no signs, so € is asked for as EUR. Beside a number, which says more, it is dropped."""
    signs = f"[{''.join(_CURRENCY_SIGNS)}]"
    alone = re.sub(rf"(?<=\d) ?{signs}|{signs} ?(?=-?\d)", " ", typed)
    return re.sub(signs, lambda sign: f" {_CURRENCY_SIGNS[sign[0]]} ", alone)


def typed_spellings(typed: str) -> list[str]:
    """For a query: the word or phrase as it was typed, and then its plain forms."""
    folded = plain(typed)
    ungrouped = _GROUPED.sub(_ungrouped, folded)
    spellings = [typed.lower(), folded, spelt_out(typed), ungrouped]
    if cents := _CENTS.fullmatch(ungrouped):
        spellings.append(cents[1] if cents[2] == "00" else f"{cents[0]}0")
    if _DIGITS.fullmatch(folded):
        spellings.append(_unpadded(folded))
    elif _is_identifier(folded):
        spellings.append(_joined(folded))
    return list(dict.fromkeys(spellings))


def typed_groups(typed: str) -> list[str]:
    """Cuts a query at its spaces, but for those inside an IBAN or a number."""
    marked = re.sub(
        f"{_SPACED.pattern}(?:[.,]\\d\\d?)?", lambda found: found[0].replace(" ", "\0"), typed.lower()
    )
    return [group.replace("\0", " ") for group in marked.split()]


def _numbers(folded: str) -> Iterator[str]:
    yield from map(_ungrouped, _GROUPED.finditer(folded))
    for spaced in _SPACED.findall(folded):
        groups = spaced.split()
        # The first or the last group may be a word that only stands next to the number.
        yield from (_joined("".join(some)) for some in (groups, groups[1:], groups[:-1]) if len(some) > 1)
    for reference in _REFERENCE.findall(folded):
        if not reference.isalnum() and _is_identifier(reference):
            yield _joined(reference)
        printed = re.split(r"[\W_]", reference)
        for digits in _DIGITS.findall(reference):
            yield from (form for form in (digits, _unpadded(digits)) if form not in printed)


def _as_indexed(line: str) -> str:
    return re.sub("(?<=[a-z])[\u0300-\u036f]", "", unicodedata.normalize("NFD", line.lower()))


def _ungrouped(amount: re.Match[str]) -> str:
    return re.sub(rf"{_MARK}(?=\d{{3}})", "", amount[0])


def _is_identifier(text: str) -> bool:
    """An amount is none: 64.76 without its point is another number."""
    return any(map(str.isdigit, text)) and not re.fullmatch(r"\W*[\d.,'\u2019 ]*[.,]\d\d?\W*", text)


def _joined(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def _unpadded(digits: str) -> str:
    return digits.lstrip("0") or digits
