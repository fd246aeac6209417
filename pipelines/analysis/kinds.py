"""What a document calls itself. That says which of several numbers, dates and parties are its own."""

import re
from enum import StrEnum, auto

from pipelines.analysis.layout import LayoutLine, PageLayout
from pipelines.analysis.vocabulary import alternatives, phrases
from pipelines.domain.record import Record


class DocumentKind(StrEnum):
    """A kind whose name holds another's, as "order confirmation" does, comes before that."""

    CREDIT_NOTE = auto()
    CONFIRMATION = auto()
    DELIVERY_NOTE = auto()
    REMINDER = auto()
    RECEIPT = auto()
    INVOICE = auto()
    ORDER = auto()
    QUOTE = auto()
    STATEMENT = auto()
    OTHER = auto()  # it has no number or date of any of these kinds, though it may mention some


NOUN = re.compile("|".join(f"(?P<{kind}>{alternatives(f'kinds.{kind}')})" for kind in DocumentKind))
# The classifier weighs far more evidence than `find_title` does, so its word stands for these classes.
KINDS_OF_CLASSES = {
    "invoice": DocumentKind.INVOICE,
    "pro_forma_invoice": DocumentKind.INVOICE,
    "credit_note": DocumentKind.CREDIT_NOTE,
    "reminder": DocumentKind.REMINDER,
    "quote": DocumentKind.QUOTE,
    "purchase_order": DocumentKind.ORDER,
    "order_confirmation": DocumentKind.CONFIRMATION,
    "delivery_note": DocumentKind.DELIVERY_NOTE,
    "bank_statement": DocumentKind.STATEMENT,
    "letter": DocumentKind.OTHER,
    "remittance_advice": DocumentKind.OTHER,
}
LEAST_CLASS_CONFIDENCE = 0.8
LONGEST_TITLE = 8  # words


def last_noun(words: str) -> tuple[DocumentKind, re.Match[str]] | None:
    found = list(NOUN.finditer(words))
    return (DocumentKind(found[-1].lastgroup or ""), found[-1]) if found else None


def kind_of_record(record: Record) -> DocumentKind | None:
    is_likely = (record.confidence or 0) >= LEAST_CLASS_CONFIDENCE
    return KINDS_OF_CLASSES.get(record.label or "") if is_likely else None


def find_title(page: PageLayout, known: DocumentKind | None) -> tuple[DocumentKind | None, LayoutLine | None]:
    """If the kind is `known`, only a line that names it can be the title."""
    best: tuple[float, DocumentKind | None, LayoutLine | None] = (0, known, None)
    for line in page.lines:
        words = line.wording
        found = NOUN.search(words) if words.count(" ") < LONGEST_TITLE else None
        if not found or words[: found.start()].count(" ") > 2:
            continue
        kind, size = DocumentKind(found.lastgroup or ""), line.height / page.usual_height
        if known not in (None, kind):
            continue
        if not is_label(line):
            size += 0.6
        elif kind in (DocumentKind.INVOICE, DocumentKind.CREDIT_NOTE):
            size += 0.4 * (found.start() == 0)
        elif size < 1.25:
            size *= 0.5  # invoices quote orders and delivery notes far more often than the other way round
        score = min(size, 3) + 0.3 * len(found[0]) / len(words) - line.top
        if score > best[0]:
            best = (score, kind, line)
    return best[1:]


def is_label(line: LayoutLine) -> bool:
    value = next((cell for cell in line.to_the_right if cell.height > 0.8 * line.height), None)
    has_value = value is not None and re.match(r":|\S*\d\S*$", value.text)
    return bool(has_value or ":" in line.text or phrases("kinds.of_a_label").search(line.wording))
