"""The IBAN to pay to and the issuer's VAT id, both proved by their check digits."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import islice

from stdnum import iban, vatin
from stdnum.ch import uid

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.kinds import DocumentKind
from pipelines.analysis.layout import LayoutLine, TextSpan
from pipelines.analysis.vocabulary import phrases
from pipelines.fields.candidates import Candidate
from pipelines.fields.labels import labels_of

MOST_CHECKED = 1000
IBAN_START = re.compile(
    r"(?:(?<![A-Za-z0-9])|(?<=IBAN))(?=([A-Z]{2} ?[\dO]{2}(?:[ .-]{0,2}[A-Za-z0-9]){0,34}))"
)
IBAN_LENGTHS = range(15, 35)
MISREAD_DIGITS = str.maketrans("OoIlSB", "001158")
DIRECT_DEBIT = phrases("references.direct_debit")

COUNTRIES = "AT|BE|BG|CY|CZ|DE|DK|EE|EL|ES|FI|FR|GB|HR|HU|IE|IT|LT|LU|LV|MT|NL|NO|PL|PT|RO|SE|SI|SK|XI|CHE"
VAT_ID = re.compile(
    rf"(?<![A-Z0-9])(?:(?P<country>{COUNTRIES})[ -]?)?[A-Z]{{0,2}}[ -]?"
    r"\d(?:[ .-]?\d|[A-Z](?![a-z])| B(?=\d)){6,15}"
)
VAT_LABEL = phrases("references.vat_id")
# Where a label is printed without the country's prefix.
COUNTRY_OF_LABEL = {
    r"iva|\bpi$": "IT",
    r"[nc]if": "ES",
    r"vat": "GB",
    r"btw|tva": "BE",
    r"abn": "AU",
    r"gstin": "IN",
}


def iban_candidates(document: DocumentLayout) -> Iterator[Candidate]:
    for line, found in _matches(IBAN_START, document):
        span = TextSpan(line, *found.span(1))
        # Wide spacing parts the groups into cells, and a narrow column wraps them.
        rest = [" ".join(cell.text for cell in line.to_the_right[:8])]
        rest += [below.text for below in [line.below()] if below]
        texts = [span.text, *(span.text + more for more in rest if not span.after.strip())]
        if value := next(filter(None, map(valid_iban, texts)), None):
            near = " ".join(other.wording for other in (line, line.above(), *line.to_the_left[:1]) if other)
            score = 0.55 if DIRECT_DEBIT.search(near) else 0.95
            yield Candidate(value, score, _cut_to(span, len(value)), checked=True)
        elif any(label.words.endswith("iban") for label in labels_of(span)):
            printed = re.match(r"[A-Z]{2}(?: ?[A-Z]{0,4}\d+[A-Z]?\b| [A-Z]{4}(?= ?\d))+", span.text)
            if printed and len(wrong := printed[0].replace(" ", "")) in IBAN_LENGTHS:
                yield Candidate(wrong, 0.5, _cut_to(span, len(wrong)), doubtful=True)


def valid_iban(text: str) -> str | None:
    """The IBAN that the text starts with."""
    compact = re.sub(r"[ .-]", "", text)
    # Some countries' bank codes are four letters.
    readings = [compact, *(compact[:keep] + compact[keep:].translate(MISREAD_DIGITS) for keep in (2, 8))]
    return _valid_start(readings, IBAN_LENGTHS, lambda number: iban.is_valid(number, check_country=False))


def vat_id_candidates(document: DocumentLayout, recipients: Collection[LayoutLine]) -> Iterator[Candidate]:
    """`recipients` are the lines of the recipient's address and those right below it."""
    others = phrases("parties.seller" if document.kind is DocumentKind.ORDER else "references.customers")
    for line, found in _matches(VAT_ID, document):
        span = TextSpan(line, found.end() - len(found[0].lstrip(" -")), found.end())
        label = next((label for label in labels_of(span) if VAT_LABEL.search(label.words)), None)
        if not label and not found["country"]:
            continue
        printed = re.sub(r"[ .-]", "", span.text)
        value = _valid_vat_id(printed, "" if found["country"] or not label else label.words)
        if not label and value != printed:
            continue
        if not value and (re.match(r"[.,]\d", span.after) or document.is_date(line, span.start, span.end)):
            continue
        theirs = line in recipients or (label and (label.line in recipients or others.search(label.words)))
        score = 0.2 if theirs else (0.95 if label else 0.85) if value else 0.6
        # The small print at the foot is always the issuer's.
        score += 0.2 * (line.top > 0.85 and not theirs)
        yield Candidate(value or printed, score, span, doubtful=not value, checked=bool(value))


def _valid_vat_id(printed: str, label: str) -> str | None:
    prefixes = [country for words, country in COUNTRY_OF_LABEL.items() if re.search(words, label)] or [""]
    lengths = range(len(printed), 7, -1)
    if printed.startswith("CHE"):
        return _valid_start([printed], lengths, uid.is_valid)
    return _valid_start([printed], lengths, lambda number: any(vatin.is_valid(p + number) for p in prefixes))


def _matches(
    pattern: re.Pattern[str], document: DocumentLayout
) -> Iterator[tuple[LayoutLine, re.Match[str]]]:
    found = ((line, match) for line in document.lines for match in pattern.finditer(line.text))
    return islice(found, MOST_CHECKED)


def _valid_start(readings: list[str], lengths: range, is_valid: Callable[[str], bool]) -> str | None:
    starts = (
        reading[:length].upper() for reading in readings for length in lengths if length <= len(reading)
    )
    return next(filter(is_valid, dict.fromkeys(starts)), None)


def _cut_to(span: TextSpan, characters: int) -> TextSpan:
    ends = [found.end() for found in re.finditer(r"\w", span.text)]
    return span._replace(end=span.start + ends[:characters][-1])
