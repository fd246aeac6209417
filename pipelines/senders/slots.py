"""Where a value stands on a page: the words around it, its place and its shape."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import LayoutLine, TextSpan
from pipelines.domain.folding import plain

NOT_LETTERS = re.compile(r"[\W\d_]+")
CURRENCY_WORD = re.compile(r"\b(?:EURO?|USD|GBP|CHF|RM)\b", re.IGNORECASE)
NUMBER = re.compile(r"\d+(?:[.,/-]\d+)*")
# What OCR mistakes for each other.
DIGIT_IN_WORD = re.compile(r"(?<=[a-z])[01](?=[a-z]{2})|(?<=[a-z]{4})1\b")
LOOK_ALIKES = str.maketrans("l", "i")
LONGEST_CONTEXT = 32
# How far a heading may stand above its value, in line heights and in lines.
REACH, LINES_TO_HEADING = 4, 3
NEAR = 0.04  # of a page's height


class Slot(NamedTuple):
    """The first six are letters only, so that they stay the same when the numbers around them change."""

    label: str  # the nearest words to its left
    row: str  # all the words to its left
    after: str
    above: str
    below: str
    row_above: str
    text: str  # as printed
    edges: str  # the kinds of character on its two sides
    skipped: int  # the numbers between its label and it
    left: float
    right: float
    middle: float
    size: float  # against the page's usual type
    page: int  # from 0
    on_last_page: bool
    first: bool = True  # of those with its label
    last: bool = True
    # Where the page's print starts, across and down. A scan may lie anywhere on the glass.
    margin: float = 0
    head: float = 0
    reading: str = ""  # how its text becomes the value; see `readings.py`


@lru_cache(maxsize=8192)
def letters(text: str) -> str:
    mended = DIGIT_IN_WORD.sub(lambda digit: "oi"[int(digit[0])], plain(CURRENCY_WORD.sub("", text)))
    words = NOT_LETTERS.sub("", mended).translate(LOOK_ALIKES)
    return words if len(words) > 1 else ""


class SlotFinder:
    """Describes spans of one document. What their lines have in common is worked out once."""

    def __init__(self, document: DocumentLayout) -> None:
        self.document = document
        self._pages = {page: number for number, page in enumerate(document.pages)}
        lefts = (sorted(line.left / page.aspect for line in page.lines) for page in document.pages)
        self._margins = [round(edges[len(edges) // 10], 3) for edges in lefts]
        self._letters = [letters(line.text) for line in document.lines]
        self._around: dict[LayoutLine, tuple[str, str, int, str, str, str, str]] = {}

    def slots(self, spans: Iterable[TextSpan]) -> list[Slot]:
        """For all the spans of one kind, in reading order."""
        spans = list(spans)
        slots = [self._slot(span) for span in spans]
        firsts: dict[str, LayoutLine] = {}
        lasts: dict[str, LayoutLine] = {}
        for span, slot in zip(spans, slots, strict=True):
            firsts.setdefault(slot.label or slot.above, span.line)
            lasts[slot.label or slot.above] = span.line
        return [
            slot._replace(
                first=span.line in firsts[slot.label or slot.above].row,
                last=span.line in lasts[slot.label or slot.above].row,
            )
            for span, slot in zip(spans, slots, strict=True)
        ]

    def lines_near(self, known: Sequence[Slot]) -> set[LayoutLine]:
        """Those in about the place of one of the slots, beside its label, or under its heading."""
        pages, near = self.document.pages, set[LayoutLine]()
        for slot in known:
            for page in pages[slot.page : slot.page + 1] + pages[-1:] * slot.on_last_page:
                near.update(page.between(slot.middle - NEAR, slot.middle + NEAR))
        for line in self.lines_with({slot.label[-LONGEST_CONTEXT // 2 :] for slot in known}):
            near.update(line.row)
        for line in self.lines_with({slot.above for slot in known}):
            near.update(islice(line.downwards(REACH), LINES_TO_HEADING))
        return near

    def lines_with(self, texts: Iterable[str]) -> list[LayoutLine]:
        """Those that have about the letters of one of the texts, in reading order."""
        lines, wanted = self.document.lines, [letters(text) for text in texts if letters(text)]
        alike = process.cdist(wanted, self._letters, scorer=fuzz.partial_ratio, score_cutoff=80)
        is_long = 2 * np.array([*map(len, self._letters)]) >= np.array([*map(len, wanted)])[:, None]
        return [lines[at] for at in np.flatnonzero((alike * is_long).any(axis=0))]

    def _slot(self, span: TextSpan) -> Slot:
        line, before, after = span.line, span.before, span.after
        if line not in self._around:
            self._around[line] = _around(line)
        label, row, skipped, right, above, below, row_above = self._around[line]
        own_label, page = letters(before), self._pages[line.page]
        # The lines' own places are free of a scan's slant, which the words' boxes are not.
        step = (line.right - line.left) / len(line.text) / line.page.aspect
        left = line.left / line.page.aspect
        return Slot(
            (own_label or label)[-LONGEST_CONTEXT:],
            (row + own_label)[-LONGEST_CONTEXT:],
            (letters(after) or right)[: LONGEST_CONTEXT // 2],
            above,
            below,
            row_above,
            span.text,
            _kind(before[-2:][::-1]) + _kind(after[:2]),
            _numbers_after_words(before) + skipped * (not own_label),
            round(left + step * span.start, 3),
            round(left + step * span.end, 3),
            round(line.middle, 3),
            round(line.height / line.page.usual_height, 2),
            page,
            page == len(self._pages) - 1,
            margin=self._margins[page],
            head=round(line.page.lines[0].middle, 3),
        )


def _around(line: LayoutLine) -> tuple[str, str, int, str, str, str, str]:
    left, skipped = line.to_the_left, 0
    for cell in left:
        skipped += _numbers_after_words(cell.text)
        if letters(cell.text):
            break
    above, below = line.above(REACH), line.below(REACH)
    return (
        _first_words(left),
        "".join(letters(cell.text) for cell in reversed(left)),
        skipped,
        _first_words(line.to_the_right),
        _first_words(_upwards(above))[:LONGEST_CONTEXT],
        letters(below.text)[:LONGEST_CONTEXT] if below else "",
        _first_words(above.to_the_left)[-LONGEST_CONTEXT:] if above else "",
    )


def _upwards(line: LayoutLine | None) -> Iterator[LayoutLine]:
    for _ in range(LINES_TO_HEADING):
        if line:
            yield line
            line = line.above(REACH)


def _first_words(lines: Iterable[LayoutLine]) -> str:
    return next(filter(None, (letters(line.text) for line in lines)), "")


@lru_cache(maxsize=4096)
def _numbers_after_words(text: str) -> int:
    return len(NUMBER.findall(re.split(r"[^\W\d_]{2}", CURRENCY_WORD.sub("", text))[-1])) if text else 0


@lru_cache(maxsize=4096)
def _kind(outwards: str) -> str:
    """Of the character beside a span: joined to it, a further number or word, or none."""
    if re.match(r"[^\W_]|[-/.,][^\W_]", outwards):
        return "j"
    return "n" if re.match(r" \d", outwards) else "w" if re.match(r" [\w&]", outwards) else " "
