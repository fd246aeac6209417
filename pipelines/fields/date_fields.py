"""The document's own date, and the date by which it is to be paid."""

import re
from collections.abc import Iterator

from pipelines.analysis.dates import PrintedDate, compact_date
from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.kinds import DocumentKind, last_noun
from pipelines.analysis.layout import TextSpan
from pipelines.analysis.vocabulary import alternatives, ending, phrases
from pipelines.fields.candidates import Candidate
from pipelines.fields.labels import Label, labels_of

DATE, OTHER = phrases("dates.date"), phrases("dates.other")
PLAIN = re.compile(rf"{alternatives('dates.date')}(?: {alternatives('dates.time')})?$")
PLACE = re.compile(r"[A-ZÀ-Ý][^\d,:]{1,30}, ?(?:den|le|el|a|am|il|l[iì]|op|the)? ?|(?i:le|den|der) ")
PLACE_AND_DAY = re.compile(r"[^\d,:]{2,30}, ?(?:den|le|el|il|l[iì])")
BETWEEN_DATES = re.compile(r"\s*(?:[-\N{EN DASH}]|to|through|thru|bis(?: zum)?|au|al?|t/m|tot)\s*", re.I)
TIME = re.compile(r"\W{0,3}\d\d?:\d\d")


def date_candidates(document: DocumentLayout) -> tuple[list[Candidate], list[Candidate]]:
    """For `date` and for `due_date`."""
    own: list[Candidate] = []
    due: list[Candidate] = []
    unlabelled: list[Candidate] = []
    for span, printed, in_period in _dates(document):
        day, doubtful = document.read_date(printed)
        candidate = Candidate(day.isoformat(), 0, span, doubtful)
        later_page = 0.2 * (span.line.page is not document.pages[0])
        role, score = ("own", _in_period(document, span)) if in_period else _role(document, span)
        if role == "due":
            due.append(candidate._replace(score=score - later_page / 2))
        elif role == "own":
            # A date in the footer is often that of printing.
            own.append(candidate._replace(score=score - later_page - 0.2 * _in_footer(span)))
        elif not compact_date(span.text):
            unlabelled.append(candidate._replace(score=_by_position(document, span) - later_page))
    # Receipts and letters print their date without a label, and mention others only in passing.
    rivals = {c.value for c in (*own, *unlabelled) if c.span.line.wording.count(" ") < 4 or c.score > 0.5}
    if len(rivals) == 1:
        unlabelled = [c._replace(score=c.score + 0.25 * (c.value in rivals)) for c in unlabelled]
    return own + unlabelled, due


def _dates(document: DocumentLayout) -> Iterator[tuple[TextSpan, PrintedDate, bool]]:
    """Each with whether it starts or ends a period."""
    for line in document.lines:
        compact = compact_date(line.text)
        dates = [compact] if compact else document.dates.get(line, [])
        for printed in dates:
            gaps = (line.text[min(printed.end, o.end) : max(printed.start, o.start)] for o in dates)
            yield TextSpan(line, printed.start, printed.end), printed, any(map(BETWEEN_DATES.fullmatch, gaps))


def _in_period(document: DocumentLayout, span: TextSpan) -> float:
    """A statement without a date of its own is dated by its last day."""
    is_end = all(printed.start <= span.start for printed in document.dates[span.line])
    return 0 if not is_end else 0.65 if document.kind is DocumentKind.STATEMENT else 0.26


def _role(document: DocumentLayout, span: TextSpan) -> tuple[str | None, float]:
    for label in labels_of(span):
        role, score = _role_by(document, label)
        if not role and label.place == "left" and PLACE_AND_DAY.fullmatch(label.text):
            return "own", 0.8
        if role and label.place == "above":
            # A column of dates is a table of items.
            below = span.line.below(reach=6)
            in_column = below in document.dates and len(span.line.row) > 2
            return role, 0.3 if in_column else score - 0.03
        if role:
            return role, score
    return None, 0


def _role_by(document: DocumentLayout, label: Label) -> tuple[str | None, float]:
    words, whole = label.words, label.line.words_of(label.text)
    near = " ".join(words.split()[-4:])
    is_deadline = ending("dates.until").search(words) and phrases("dates.paying").search(label.line.wording)
    if is_deadline or phrases("dates.due").search(near):
        return "due", 0.6 if phrases("dates.early_payment").search(label.line.wording) else 0.9
    if near.endswith("expiry date") and document.kind is DocumentKind.INVOICE:
        return "due", 0.6
    relevance = document.relevance(noun[0]) if (noun := last_noun(near)) else 0
    if OTHER.search(near) and (relevance < 1 or "next" in near):
        return "own", 0.6 if document.kind is DocumentKind.DELIVERY_NOTE else 0.26
    if relevance and DATE.search(near):
        return "own", 0.98 * relevance
    if phrases("dates.issued").search(near):
        return "own", 0.95
    if ending("references.dated").search(words) and (kind := _kind_before(label)):
        return "own", (0.9 if whole.count(" ") < 7 else 0.5) * document.relevance(kind)
    if found := PLAIN.search(words):
        before = words[: found.start()].strip()
        return "own", 0.84 if not before or ending("dates.before_date").search(before) else 0.6
    return ("own", 0.55) if DATE.match(words) and words.count(" ") < 4 else (None, 0)


def _in_footer(span: TextSpan) -> bool:
    return span.line.top > 0.9 and span.line.page.aspect > 0.6


def _kind_before(label: Label) -> DocumentKind | None:
    """In "Invoice 42 of", also where the words stand in cells of their own."""
    cells = [label.text, *(cell.text for cell in label.line.to_the_left[:2])]
    return next((noun[0] for cell in cells if (noun := last_noun(label.line.words_of(cell)))), None)


def _by_position(document: DocumentLayout, span: TextSpan) -> float:
    line = span.line
    if TIME.match(span.after) or any(TIME.match(cell.text) for cell in line.row):
        return 0.62
    if not span.after.strip(" .") and PLACE.fullmatch(span.before):
        return 0.8 if line.top < 0.5 else 0.6
    if line.text.strip(" .") == span.text:
        in_column = line.above() in document.dates or line.below() in document.dates
        return 0.35 if in_column else 0.62 - 0.2 * line.top
    return 0.3 if line.wording.count(" ") > 5 else 0.45
