"""What an amount is, by its label."""

import re
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

from pipelines.analysis.amounts import CODES, PrintedAmount
from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import LayoutLine, TextSpan
from pipelines.analysis.vocabulary import alternatives, phrases
from pipelines.fields.labels import heading_of


class Role(Enum):
    GROSS = auto()
    DUE = auto()
    TOTAL = auto()  # with no word on whether tax is in it
    NET = auto()
    TAX = auto()
    DISCOUNT = auto()
    ROUNDING = auto()
    PAID = auto()
    CHANGE = auto()
    OTHER = auto()


TOTAL, AMOUNT, TAX = (phrases(f"amounts.{name}") for name in ("total", "amount", "tax"))
_CURRENCY = rf"\b(?:{'|'.join(CODES).lower()}|rm|rs|euros?|fr|us|[a-z])\b"
CURRENCY_ONLY = re.compile(rf"^(?:{_CURRENCY})?$")
FILLER = re.compile("|".join((TOTAL.pattern, AMOUNT.pattern, alternatives("amounts.filler"), _CURRENCY)))


MOST_RATES = 4


class Amount(NamedTuple):
    span: TextSpan
    printed: PrintedAmount
    role: Role | None
    # How plainly the label says so, up to 1.
    strength: float
    label: str

    @property
    def size(self) -> Decimal:
        return abs(self.printed.value)


def labelled_amounts(document: DocumentLayout) -> list[Amount]:
    amounts = []
    for line in document.lines:
        found = document.amounts_in(line) if re.search(r"\d", line.text) else []
        for at, printed in enumerate(found):
            span = TextSpan(line, printed.start, printed.end)
            is_money = printed.has_cents or printed.symbol
            if not is_money and (span.after.strip() or len(span.text) > 9 or span.text.startswith("0")):
                continue
            earlier = [other for other in found[:at] if other.has_cents]
            role, strength, label = _role_of(span, printed, earlier[-1].end if earlier else 0)
            if is_money:
                amounts.append(Amount(span, printed, role, strength, label))
            elif role and not any(re.search(r"\d", cell.text) for cell in line.to_the_right):
                # Where other amounts show cents, a whole number is more likely a count.
                strength *= 0.45 if document.decimal_mark else 0.9
                amounts.append(Amount(span, printed, role, strength, label))
    return amounts


def _role_of(span: TextSpan, printed: PrintedAmount, start: int) -> tuple[Role | None, float, str]:
    label, strength = _row_label(span, start)
    role, plainness = _role_by_label(label, abs(printed.value))
    if role:
        return role, strength * plainness, label
    for heading in heading_of(span) if not span.line.words_of(span.before)[3:] else ():
        role, plainness = _role_by_label(heading.words, abs(printed.value))
        if role:
            below = span.line.below(reach=2.5)
            in_column = below is not None and re.search(r"\d[.,]\d\d\b(?![./])", below.text)
            # A bare "Total" over a row that starts with words is the head of the items.
            of_items = in_column or (label and role is Role.TOTAL)
            return role, plainness * (0.35 if of_items else 0.9), heading.words
    return (role, 0.6, label) if (role := _role_at_foot(span.line)) else (None, 0, label)


def _role_at_foot(line: LayoutLine) -> Role | None:
    """The last amount of a short column, such as the sum over the tax rates, has the column's heading."""
    if not _is_amount(line) or ((below := line.below()) and _is_amount(below)):
        return None
    cell: LayoutLine | None = line
    for _ in range(MOST_RATES + 1):
        cell = cell.above(reach=2) if cell else None
        if cell and not _is_amount(cell):
            role = _role(cell.wording, Decimal(1))
            return role if role in (Role.GROSS, Role.DUE, Role.TAX) else None
    return None


def _row_label(span: TextSpan, start: int) -> tuple[str, float]:
    """The nearest words to the left. They say less of an amount that has others to its right."""
    line = span.line
    texts = [span.before[start:], span.before[:start], *map(_unwrapped, line.to_the_left[:5])]
    for at, text in enumerate(texts):
        words = line.words_of(text)
        if not CURRENCY_ONLY.search(words):
            more = _has_amount(span.after) or any(_is_amount(cell) for cell in line.to_the_right[:1])
            crossed = sum(map(_has_amount, texts[1 : at + 1]))
            return words, 0.6 if more else 0.9 if crossed else 1
    return "", 0


def _unwrapped(cell: LayoutLine) -> str:
    """A narrow column breaks "Sub Total" and "Total GBP" over two lines."""
    above = cell.above(reach=0.7)
    if above and (above.wording == "sub" or (cell.text in CODES and not re.search(r"\d", above.text))):
        return f"{above.text} {cell.text}"
    return cell.text


def _has_amount(text: str) -> bool:
    return bool(re.search(r"\d[.,]\d\d(?![\d./]| ?%)", text))


def _is_amount(line: LayoutLine) -> bool:
    return _has_amount(line.text) and bool(CURRENCY_ONLY.search(line.wording))


def _role_by_label(label: str, size: Decimal) -> tuple[Role | None, float]:
    if not label:
        return None, 0
    role = _role(label, size)
    if label.count(" ") > 7:
        return role, 0.65  # a sentence
    return role, 0.7 if role is Role.TOTAL and FILLER.sub("", label).strip() else 1


def _role(label: str, size: Decimal) -> Role | None:
    def says(meaning: str) -> bool:
        return bool(phrases(f"amounts.{meaning}").search(label))

    tax = TAX.search(label)
    if says("rounding"):
        return Role.ROUNDING if size < 1 else Role.NET if "before" in label else Role.GROSS
    if says("other"):
        return Role.OTHER
    if says("discount") and not says("after"):
        return Role.DISCOUNT
    if says("change"):
        return Role.CHANGE
    if tax and says("contained"):
        return Role.TAX
    if says("due") and (not tax or says("including")):
        return Role.DUE
    if says("including") and (says("total") or says("amount")) and not (tax and tax.start() == 0):
        return Role.GROSS
    if says("paid") and not says("gross"):
        return Role.PAID
    if says("net"):
        return Role.NET
    if tax and "invoice" not in label:
        return Role.TAX
    if says("gross"):
        return Role.GROSS
    return Role.TOTAL if says("total") or (says("amount") and not FILLER.sub("", label).strip()) else None
