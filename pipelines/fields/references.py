"""Candidates for the document's own number and for an order's."""

import re
from collections.abc import Iterator

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import TextSpan
from pipelines.fields.candidates import Candidate, bucket, cues

SLASHES = "\N{DIVISION SLASH}\N{FRACTION SLASH}"
_PART = r"[^\W_]+"
TOKEN = re.compile(rf"{_PART}(?:[./_\N{{EN DASH}}{SLASHES}-]+{_PART})*")
# A label that is printed, or read, with no space after it.
JOINED_LABEL = re.compile(
    r"(?i)[^\W\d]*(?:[.-][^\W\d]+)*?(?:(?:nr|no|num|n)\.|nummer|number|nr|n[oº]|[a-z]{5}[.-]?(?=\d))"
)
# "RE 2026-17": capitals that may belong to the number, though a space follows them.
SERIES = re.compile(r"(?<![\w.])[A-Z]{1,4}(?: ?[/-] ?| )$")
NEXT_GROUP = re.compile(r"(?: ?[/-] ?| )(?:[A-Z]*\d[\w/-]*|[A-Z]{1,3}\b)(?![.,:]\d)")
MONEY = re.compile(r"\d{1,3}(?:[.,]?\d{3})*[.,]\d\d")
BOOKING_CODE = re.compile(r"[A-Z]{6}")
SEARCHED_PAGES, MOST_GROUPS = 2, 4


def reference_candidates(document: DocumentLayout) -> Iterator[Candidate]:
    years = {str(day.year) for found in document.dates.values() for at in found if (day := at.day_first)}
    for line in (line for page in document.pages[:SEARCHED_PAGES] for line in page.lines):
        dates = document.dates.get(line, ())
        for token in TOKEN.finditer(line.text):
            word = TextSpan(line, *token.span())
            is_code = BOOKING_CODE.fullmatch(token[0]) and (
                word.before.endswith(": ")
                or (len(line.text) == len(token[0]) and sum(map("AEIOU".count, token[0])) < 2)
            )
            if (token[0].isalpha() and not is_code) or MONEY.fullmatch(token[0]):
                continue
            if any(day.start <= word.start and word.end <= day.end + len("/23") for day in dates):
                continue
            for span, extent in _extents(word):
                value = re.sub(r" ?([/-]) ?", r"\1", re.sub(f"[{SLASHES}]", "/", span.text))
                digits = sum(map(str.isdigit, value))
                if digits or is_code:
                    facts = cues(
                        extent=extent,
                        digits=bucket(digits, (1, 2, 3, 4, 5, 7, 9, 12, 16)),
                        letters=bucket(sum(map(str.isalpha, value))),
                        has_year=any(year in value for year in years),
                        leading_zero=bool(re.search(r"(?<!\d)00", value)),
                    )
                    yield Candidate("text", value, span, facts)


def _extents(word: TextSpan) -> Iterator[tuple[TextSpan, str]]:
    """Where a number that holds this word may start and end."""
    text = word.line.text
    starts = {word.start: "word"}
    if (label := JOINED_LABEL.match(text, word.start, word.end)) and text[label.end() : word.end][
        :1
    ].isalnum():
        starts = {word.start: "with label", label.end(): "after label"}
    if series := SERIES.search(text, max(word.start - 8, 0), word.start):
        starts[series.start()] = "series"
    ends = [word.end]
    while len(ends) <= MOST_GROUPS and (group := NEXT_GROUP.match(text, ends[-1])):
        ends.append(group.end())
    for start, how in starts.items():
        for groups, end in enumerate(ends):
            yield TextSpan(word.line, start, end), f"{how} {min(groups, 2)} {end == ends[-1]}"
