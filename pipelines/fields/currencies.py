"""Candidates for the currency, from the signs and codes on the page."""

import re
from collections import Counter
from collections.abc import Iterator

from pipelines.analysis.amounts import CURRENCY, SYMBOLS
from pipelines.analysis.document import US_ADDRESS, DocumentLayout
from pipelines.analysis.layout import TextSpan
from pipelines.fields.candidates import Candidate, bucket, cues

MENTION = re.compile(rf"(?<![A-Za-z])(?:{CURRENCY})(?![A-Za-z])|[€£$]")
# Several countries share these signs. Each code has what shows its country.
SHARED_SIGNS = {
    "$": {
        "USD": rf"\bUSA\b|United States|{US_ADDRESS.pattern}",
        "CAD": r"Canada|\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b",
        "AUD": r"Australia|\bABN\b|\b(?:NSW|VIC|QLD) \d{4}\b",
        "NZD": r"New Zealand",
        "SGD": r"Singapore",
        "HKD": r"Hong Kong",
        "MXN": r"M[eé]xico|\bRFC\b",
        "CLP": r"(?i)Chile|\bR\.?U\.?T\b",
        "COP": r"(?i)Colombia|Bogot|\bNIT\b",
        "ARS": r"(?i)Argentina|\bCUIT\b",
    },
    "¥": {"JPY": r"Japan", "CNY": r"China|\bRMB\b"},
    "Rs": {"INR": r"India|\bGSTIN\b", "PKR": r"Pakistan"},
}


def currency_candidates(document: DocumentLayout) -> Iterator[Candidate]:
    spans = [
        TextSpan(line, *found.span()) for line in document.lines for found in MENTION.finditer(line.text)
    ]
    signs = Counter(span.text for span in spans)
    readings = {sign: _readings(sign, signs, document.text) for sign in signs}
    counts = Counter(SYMBOLS.get(span.text, span.text) for span in spans)
    for span in spans:
        share = bucket(counts[SYMBOLS.get(span.text, span.text)] / len(spans), (0.2, 0.5, 0.8, 1))
        by_number = bool(re.search(r"\d ?$", span.before) or re.match(r" ?-?\d", span.after))
        for code, facts in readings[span.text].items():
            yield Candidate("currency", code, span, facts + cues(share=share, by_number=by_number))


def _readings(sign: str, printed: Counter[str], text: str) -> dict[str, list[str]]:
    usual, countries = SYMBOLS.get(sign, sign), SHARED_SIGNS.get(sign.rstrip("."))
    if not countries:
        return {usual: []}
    shown = [code for code, hint in countries.items() if code in printed or re.search(hint, text)]
    return {
        code: cues(shared_sign=f"{code == usual} {code in shown} {min(len(shown), 2)}", spelt=code in printed)
        for code in (usual, *shown)
    }
