"""Candidates for the IBAN and the VAT id, with whether their check digits fit."""

import re
from collections.abc import Iterator
from itertools import islice

from stdnum import vatin
from stdnum.ch import uid

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import LayoutLine, TextSpan
from pipelines.domain.accounts import IBAN_LENGTHS, MOST_CHECKED, valid_iban
from pipelines.fields.candidates import CHECK_FAILED, Candidate, cues

IBAN_START = re.compile(
    r"(?:(?<![A-Za-z0-9])|(?<=IBAN))(?=([A-Z]{2} ?[\dO]{2}(?:[ .-]{0,2}[A-Za-z0-9]){0,34}))"
)
IBAN_SHAPE = re.compile(r"[A-Z]{2}(?: ?[A-Z]{0,4}\d+[A-Z]?\b| [A-Z]{4}(?= ?\d))+")

COUNTRIES = "AT|BE|BG|CY|CZ|DE|DK|EE|EL|ES|EU|FI|FR|GB|HR|HU|IE|IT|LT|LU|LV|MT|NL|NO|PL|PT|RO|SE|SI|SK|XI|CHE"
VAT_ID = re.compile(
    rf"(?<![A-Z0-9])(?:(?P<country>{COUNTRIES})[ -]?)?(?:[A-Z]{{1,2}}[ -]?)?"
    r"\d(?:[ .-]?\d|[A-Z](?![a-z])|[ .]B(?=\d)){6,15}"
)
# These countries often print the id without their prefix.
UNPREFIXED = {9: ("ES", "GB", "PT"), 10: ("BE", "PL"), 11: ("IT", "AU", "HR"), 15: ("IN",)}  # by length


def iban_candidates(document: DocumentLayout) -> Iterator[Candidate]:
    for line, found in _matches(IBAN_START, document):
        span = TextSpan(line, *found.span(1))
        # Wide spacing parts the groups into cells, and a narrow column wraps them.
        rest = [" ".join(cell.text for cell in line.to_the_right[:8])]
        rest += [below.text for below in [line.below()] if below]
        texts = [span.text, *(span.text + more for more in rest if not span.after.strip())]
        long_enough = (text for text in texts if len(text) >= IBAN_LENGTHS.start)
        if value := next(filter(None, map(valid_iban, long_enough)), None):
            yield Candidate("iban", value, _cut_to(span, len(value)), ["checked"])
        elif shaped := IBAN_SHAPE.match(span.text):
            wrong = shaped[0].replace(" ", "")
            if len(wrong) in IBAN_LENGTHS:
                yield Candidate("iban", wrong, _cut_to(span, len(wrong)), [CHECK_FAILED])


def vat_id_candidates(document: DocumentLayout) -> Iterator[Candidate]:
    for line, found in _matches(VAT_ID, document):
        span = TextSpan(line, *found.span())
        if re.match(r"[.,]\d", span.after) or document.is_date(line, span.start, span.end):
            continue
        printed = re.sub(r"[ .-]", "", span.text)
        if found["country"]:
            is_valid = uid.is_valid if found["country"] == "CHE" else vatin.is_valid
            valid = next(filter(is_valid, (printed[:end] for end in range(len(printed), 7, -1))), None)
            facts = ["prefixed", "checked" if valid else CHECK_FAILED]
            yield Candidate("vat_id", valid or printed, span, facts)
        elif len(printed) in UNPREFIXED:
            country = next(
                (code for code in UNPREFIXED[len(printed)] if vatin.is_valid(code + printed)), None
            )
            yield Candidate("vat_id", printed, span, cues(valid_in=country or "none", length=len(printed)))


def _matches(
    pattern: re.Pattern[str], document: DocumentLayout
) -> Iterator[tuple[LayoutLine, re.Match[str]]]:
    found = ((line, match) for line in document.lines for match in pattern.finditer(line.text))
    return islice(found, MOST_CHECKED)


def _cut_to(span: TextSpan, characters: int) -> TextSpan:
    ends = [found.end() for found in re.finditer(r"\w", span.text)]
    return span._replace(end=span.start + ends[:characters][-1])
