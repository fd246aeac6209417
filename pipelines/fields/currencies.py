"""The currency, from the signs and codes on the page."""

import re
from collections import Counter
from collections.abc import Iterator

from pipelines.analysis.amounts import CODES, CURRENCY, SYMBOLS, as_text
from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import LayoutLine, TextSpan
from pipelines.analysis.vocabulary import phrases
from pipelines.fields.amount_labels import Amount
from pipelines.fields.candidates import Candidate
from pipelines.fields.labels import labels_of

MENTION = re.compile(rf"(?<![A-Za-z])(?:{CURRENCY})(?![A-Za-z])|[€£$]")
LABEL = phrases("references.currency")
# The others are also words, units or initials, so they count only beside an amount or a label.
UNMISTAKABLE = re.compile(r"EUR|USD|GBP|CHF|CAD|AUD|NZD|SGD|HKD|MYR|INR|JPY|PLN|SEK|NOK|DKK|CZK|RM|\w*[^\w.]")
# Several countries share these signs.
SHARED_SIGNS = {
    "$": {
        "CAD": r"Canada|\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b",
        "AUD": r"Australia|\bABN\b|\b(?:NSW|VIC|QLD) \d{4}\b",
        "NZD": r"New Zealand",
        "SGD": r"Singapore",
        "HKD": r"Hong Kong",
        "MXN": r"M[eé]xico|\bRFC\b",
    },
    "¥": {"CNY": r"China|\bRMB\b"},
    "Rs": {"PKR": r"Pakistan"},
}


def currency_candidates(
    document: DocumentLayout, amounts: list[Amount], total: str | None
) -> list[Candidate]:
    beside_total = {cell for a in amounts if as_text(a.printed.value) == total for cell in a.span.line.row}
    mentions = list(_mentions(document, {amount.span.line for amount in amounts if amount.printed.symbol}))
    spelt_out = {span.text for span, _ in mentions if span.text in CODES}
    codes = [_code(document, span.text, spelt_out) for span, _ in mentions]
    counts = Counter(code for code, _ in codes)
    candidates = []
    for (span, labelled), (code, doubtful) in zip(mentions, codes, strict=True):
        share = counts[code] / len(codes)
        score = 0.35 + 0.35 * share + 0.3 * (span.line in beside_total) + 0.4 * labelled
        score += 0.1 * (share == 1 and (len(codes) > 1 or total is not None))
        candidates.append(Candidate(code, score, span, doubtful))
    return candidates


def _mentions(document: DocumentLayout, with_symbols: set[LayoutLine]) -> Iterator[tuple[TextSpan, bool]]:
    """Each with whether a label calls it the currency."""
    for line in document.lines:
        for found in MENTION.finditer(line.text):
            span = TextSpan(line, *found.span())
            labelled = found[0] in CODES and any(LABEL.search(label.words) for label in labels_of(span))
            if (
                labelled
                or UNMISTAKABLE.fullmatch(found[0])
                or span.before.endswith("(")
                or line in with_symbols
            ):
                yield span, labelled


def _code(document: DocumentLayout, sign: str, spelt_out: set[str]) -> tuple[str, bool]:
    """The code, and whether the sign may stand for another."""
    usual = SYMBOLS.get(sign, sign)
    others = SHARED_SIGNS.get(sign.rstrip("."))
    if others is None:
        return usual, False
    if len(named := spelt_out & {usual, *others}) == 1:
        return named.pop(), False
    hinted = [code for code, hint in others.items() if re.search(hint, document.text)]
    if sign == "$" and document.has_us_address:
        return usual, bool(hinted)
    return hinted[0] if hinted else usual, True
