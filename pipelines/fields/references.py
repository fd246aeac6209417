"""The document's own number, and the number of the order that it is for."""

import re
from collections.abc import Iterator

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.kinds import DocumentKind, last_noun
from pipelines.analysis.layout import LayoutLine, TextSpan
from pipelines.analysis.vocabulary import alternatives, ending, phrases
from pipelines.fields.candidates import Candidate
from pipelines.fields.labels import Label, labels_of

TOKEN = re.compile(r"[^\W_]+(?:(?:[./_\N{EN DASH}-]|\s[/-]\s(?=[A-Z]*\d)|/\s(?=\d))[^\W_]+)*")
# A label that is printed, or read, with no space after it.
JOINED_LABEL = re.compile(
    r"(?i)[a-z.-]*(?:(?:nr|no|num|\bn)\.|nummer|number|invoiceno|[a-z]{4}nr)(?=\w)|n[oº](?=\d)"
)
# "RE 2026-17": letters that belong to the number, though a space follows them.
SERIES = re.compile(r"(?<![\w.])(?!(?:N[ORº]?|ID|PO|NUM|BON|DDT|BOX)\b)[A-Z]{1,3}(?: | - )$")
MORE_GROUPS = re.compile(r"(?: [A-Z]?\d{2,6}){1,4}(?=\s*$)")
MONEY = re.compile(r"\d{1,3}(?:[.,]\d{3})*[.,]\d\d")
HOUSE_NUMBER = re.compile(r"(?i)^\W*no\b.*\d.*[a-z]{3}|\d,|#\d\d-\d")

_NUMBER, _CODE, _OF, _DOCUMENT = (
    alternatives(f"references.{name}") for name in ("number", "code", "of", "document")
)
NUMBER = re.compile(rf"(?:{_CODE} )?{_NUMBER}(?: {_NUMBER})?")
NUMBER_FIRST = re.compile(rf"{_NUMBER} (?:{_OF} )?$")
DOCUMENT = re.compile(rf"(?:{_DOCUMENT} (?:{_NUMBER}|{_CODE})|{_NUMBER} (?:{_OF} )?{_DOCUMENT})$")
OF_SOMETHING_ELSE = re.compile("|".join(map(alternatives, ("dates.date", "amounts.total", "amounts.amount"))))


def reference_candidates(document: DocumentLayout) -> tuple[list[Candidate], list[Candidate]]:
    """For `number` and for `order_number`."""
    own: list[Candidate] = []
    orders: list[Candidate] = []
    for span in (span for page in document.pages[:2] for line in page.lines for span in _identifiers(line)):
        dates = document.dates.get(span.line, ())
        if any(date.start < span.end and span.start < date.end >= span.end - 1 for date in dates):
            continue
        for label in labels_of(span):
            number, order = _scores(document, label)
            if number or order:
                factor = _plausibility(span, label) * (1 if span.line.page is document.pages[0] else 0.85)
                value = re.sub(r" ?([/-]) ?", r"\1", span.text)
                own.append(Candidate(value, number * factor, span))
                orders.append(Candidate(value, order * factor, span))
                break
    return own, orders


def _identifiers(line: LayoutLine) -> Iterator[TextSpan]:
    """Each run of letters and digits that holds a digit."""
    done = 0
    for token in TOKEN.finditer(line.text) if re.search(r"\d", line.text) else ():
        start, end = token.span()
        if start < done or token[0].isalpha():
            continue
        if label := JOINED_LABEL.match(token[0]):
            start += label.end()
        if not re.search(r"\d", line.text[start:end]):
            continue
        if (series := SERIES.search(line.text, done, start)) and line.text[start].isdigit():
            start = series.start()
        if more := MORE_GROUPS.match(line.text, end):
            end = more.end()
        done = end
        yield TextSpan(line, start, end)


def _scores(document: DocumentLayout, label: Label) -> tuple[float, float]:
    """How strongly a label speaks for the document's own number, and for an order's."""
    if (noun := last_noun(label.words)) and (scores := _by_noun(document, label, *noun)):
        return scores
    if DOCUMENT.search(label.words):
        score = 0.85
    elif NUMBER.fullmatch(label.words):
        score = _bare_score(document, label)
    elif ending("references.their_reference").search(label.words):
        return 0, 0.4
    else:
        return 0.4 if phrases("references.weak").fullmatch(label.words) else 0, 0
    return score, score if document.kind is DocumentKind.ORDER else 0


def _by_noun(
    document: DocumentLayout, label: Label, kind: DocumentKind, noun: re.Match[str]
) -> tuple[float, float] | None:
    before, after = label.words[: noun.start()], label.words[noun.end() :].strip()
    is_customers = kind is DocumentKind.ORDER and phrases("references.customers").search(before)
    if not after and (first := NUMBER_FIRST.search(before)):
        before, score = before[: first.start()], 1.0
    elif NUMBER.fullmatch(after):
        score = 1.0
    elif phrases("references.code").fullmatch(after):
        score = 0.84
    elif not after and not OF_SOMETHING_ELSE.search(before):
        # A bare noun beside a number may be a title, or a cell of a table. "Your order" is a label.
        is_bare = label.place == "left" and ":" not in label.text and not is_customers
        score = 0.6 if is_bare else 0.86
    else:
        return None
    score *= 0.7 if before.count(" ") > 3 else 1  # a sentence
    refers = is_customers or phrases("references.another").search(before)
    own = score * document.relevance(kind) * (0.6 if refers else 1)
    if kind is not DocumentKind.ORDER:
        return own, 0
    # "Auftrag" and "our order" are the seller's own number for the sale.
    is_sellers = document.kind is DocumentKind.CONFIRMATION or (
        phrases("references.sellers").search(label.words) and document.kind is not DocumentKind.ORDER
    )
    return own, 0.7 * score if is_sellers and not is_customers else score


def _bare_score(document: DocumentLayout, label: Label) -> float:
    """A mere "No." is the document's number when it stands by the title."""
    line, title = label.line, document.title
    if label.place == "above" and len(line.row) > 2 and "#" in label.text:
        return 0  # the first column of a table
    if title and title.page is line.page:
        is_under = line.gap(title) < 3 and line.top > title.top and line.overlap(title) > -0.05
        if is_under or title in line.row:
            return 0.86
    if HOUSE_NUMBER.search(line.text) or re.search(r"\d", label.text):
        return 0
    if re.fullmatch(r"# ?\S{5,}", line.text) and line.top < 0.4 and document.kind is not DocumentKind.RECEIPT:
        return 0.8
    return 0.7 - 0.2 * line.top


def _plausibility(span: TextSpan, label: Label) -> float:
    after = span.after
    if re.match(r",\d|\s?[%€]", after) or MONEY.fullmatch(span.text) or re.search("[$€£] ?$", span.before):
        return 0
    factor = 0.3 if span.before.endswith("(") and after.startswith(")") else 1.0
    word_follows = re.match(r"\s+[A-Za-z]{3}[^:]*$", after)
    if label.place != "before" and word_follows and not phrases("references.dated").match(after.lstrip()):
        factor *= 0.3  # an address
    if label.place == "above":
        factor *= 0.97 if span.line.lines_up_with(label.line) else 0.8
    if len(span.text) < 3:
        factor *= 0.9 if label.place == "before" else 0.6
    return factor
