"""What follows a user's label or fits their pattern. No model has learnt these, so scores rank them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pipelines.analysis.amounts import as_text
from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import LayoutLine, TextSpan
from pipelines.domain.fields import FieldType, FieldValue, OwnField
from pipelines.domain.folding import plain
from pipelines.domain.strict import compiled
from pipelines.fields.ranking import Ranking

WORD = re.compile(r"[^\W\d_]+°?|[#№]")
PUNCTUATION = " \t:.=#-\N{EN DASH}"
NUMBER_SIGN = re.compile(r"\bn ?°|#")
# A sure value has this score, and this lead over any other value.
SURE_SCORE, SURE_LEAD = 0.8, 0.15
# The least confidence of OCR in a value that is printed only once.
SURE_READING = 0.9


class OwnFieldMatch(NamedTuple):
    value: str
    score: float
    span: TextSpan
    doubtful: bool = False  # the print can be read in two ways


def own_field(document: DocumentLayout, field: OwnField) -> FieldValue | None:
    return _chosen(_found(document, field))


def after_own_label(
    document: DocumentLayout, field: OwnField, kind: FieldType, ranking: Ranking | None
) -> FieldValue | None:
    """A built-in field. The user's label says where its value starts, and the model where it ends."""
    if kind in ("amount", "date"):
        return own_field(document, field.model_copy(update={"type": kind}))
    if field.pattern and kind == "text":
        return own_field(document, field)
    prints = [(ranked.value, span) for ranked in ranking.values for span in ranked.spans] if ranking else []
    matches = []
    for match in _found(document, field):
        here = (
            OwnFieldMatch(value, match.score, span)
            for value, span in prints
            if span.line is match.span.line
            and 0 <= span.start - match.span.start <= match.span.text.index(match.value)
        )
        if found := next(here, match if kind in ("text", "name") else None):
            matches.append(found)
    return _chosen(matches)


def _chosen(found: Iterable[OwnFieldMatch]) -> FieldValue | None:
    matches = sorted(found, key=lambda match: -match.score)
    if not matches:
        return None
    best = matches[0]
    rivals = [match for match in matches if match.value.replace(" ", "") != best.value.replace(" ", "")]
    lead = round(best.score - (rivals[0].score if rivals else 0), 3)
    is_legible = best.span.confidence >= SURE_READING or len(matches) - len(rivals) > 1
    sure = best.score >= SURE_SCORE and lead >= SURE_LEAD and is_legible and not best.doubtful
    page = best.span.line.page
    return FieldValue(
        value=best.value,
        sure=sure,
        confidence=round(best.score if sure else best.score / 2, 2),
        page=page.number,
        box=best.span.box,
        source=page.source,
        alternatives=() if sure else tuple(dict.fromkeys(match.value for match in rivals[:3])),
    )


def _found(document: DocumentLayout, field: OwnField) -> Iterator[OwnFieldMatch]:
    labels = {_letters(label) for label in field.after}
    for line in document.lines:
        if not labels:
            yield from _values(document, field, line.whole, 0.9)
        for label in _labels_in(line, labels):
            # "Previous policy number" is another label.
            qualified = re.search(r"[^\W\d_] $", label.before) and not field.pattern
            for span, score in _places(label):
                if found := next(_values(document, field, span, score - 0.2 * bool(qualified)), None):
                    yield found
                    break


def _letters(text: str) -> str:
    """Of any script. An umlaut may be spelt out."""
    return re.sub(r"(?<=[aou])e|[\W\d_]", "", NUMBER_SIGN.sub("no", plain(text)))


def _labels_in(line: LayoutLine, labels: set[str]) -> Iterator[TextSpan]:
    """Whole words, whatever their case, accents, punctuation and spacing."""
    if not any(label in _letters(line.text) for label in labels):
        return
    words = list(WORD.finditer(line.text))
    for at, first in enumerate(words):
        spans = (TextSpan(line, first.start(), last.end()) for last in reversed(words[at : at + 12]))
        if found := next((span for span in spans if _letters(span.text) in labels), None):
            yield found


def _places(label: TextSpan) -> Iterator[tuple[TextSpan, float]]:
    line = label.line
    if rest := label.after.lstrip(PUNCTUATION):
        yield TextSpan(line, len(line.text) - len(rest), len(line.text)), 0.95
    cells = [cell for cell in line.to_the_right if cell.text.strip(PUNCTUATION)]
    below = line.below(reach=1.8)
    # In the head of a table, the next cell is another label.
    in_head = bool(cells and below and not re.search(r"\d", cells[0].text) and cells[0].below(reach=1.8))
    in_head = in_head and not line.text.rstrip().endswith(":")
    beside = [(cells[0].whole, 0.7 if in_head else 0.92)] if cells and not rest else []
    under = [(below.whole, 0.88)] if below and not rest and ":" not in below.text else []
    has_digits = below is not None and re.search(r"\d", below.text)
    yield from under + beside if in_head and has_digits else beside + under


def _values(
    document: DocumentLayout, field: OwnField, place: TextSpan, score: float
) -> Iterator[OwnFieldMatch]:
    for span in _matches(field, place):
        line = span.line
        if field.type == "date":
            for printed in document.dates.get(line, ()):
                if span.start <= printed.start < span.end:
                    day, doubtful = document.read_date(printed)
                    yield OwnFieldMatch(
                        day.isoformat(), score, TextSpan(line, printed.start, printed.end), doubtful
                    )
        elif field.type == "amount":
            for amount in document.amounts_in(line):
                if span.start <= amount.start < span.end:
                    found = TextSpan(line, amount.start, amount.end)
                    yield OwnFieldMatch(as_text(amount.value), score, found, amount.ambiguous)
        elif field.pattern:
            yield OwnFieldMatch(span.text, score, span)
        elif value := span.text.strip(PUNCTUATION):
            # Without a pattern, nothing says where a value in a sentence ends.
            yield OwnFieldMatch(
                value, score, span, doubtful=value.count(" ") > 4 or ":" in span.text.lstrip(" :")
            )


def _matches(field: OwnField, place: TextSpan) -> Iterator[TextSpan]:
    """A pattern's first group, if it has one, is the value."""
    if not field.pattern:
        yield place
        return
    pattern = compiled(field.pattern)
    for found in pattern.finditer(place.text):
        start, end = found.span(1 if pattern.groups and found.group(1) else 0)
        # A part of a longer number is not the value.
        edges = (place.text[max(at - 1, 0) : at + 1] for at in found.span())
        if end > start and not any(len(edge) == 2 and edge.isalnum() for edge in edges):
            yield TextSpan(place.line, place.start + start, place.start + end)
