"""The printed words that may be a value's label: before it, to its left or above it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pipelines.analysis.layout import LayoutLine, TextSpan

# A label starts after the previous value. A rate is no value: "VAT 19% 3.80".
EARLIER_VALUE = re.compile(r"^.*\d(?![\d.,]* ?%)(?![A-Za-z]{2})")
ASIDE = re.compile(r"(?<=\w) ?(?:\([^()]*\) ?)+")
LONGEST_LABEL = 9  # words


class Label(NamedTuple):
    words: str
    place: Literal["before", "left", "above"]
    line: LayoutLine
    text: str  # as printed, with any earlier value


def labels_of(span: TextSpan) -> Iterator[Label]:
    """The likeliest first."""
    line = span.line
    words = _last_words(line, span.before)
    own = [Label(words, "before", line, span.before)] if words else []
    # In "#17", the sign is more a part of the value than its label.
    if own and span.before.strip() != "#":
        yield from own
        return
    if not re.search(r"\d", span.before):
        left = next((cell for cell in line.to_the_left if re.search(r"[\w#]", cell.text)), None)
        if left and (words := _last_words(left, left.text)):
            yield Label(words, "left", left, left.text)
    yield from heading_of(span)
    yield from own


def heading_of(span: TextSpan) -> Iterator[Label]:
    """The label above a value, if there is one."""
    above = span.line.above(reach=3)
    if above and not above.wording and above.text[0].isalpha():
        above = above.above()  # the same label in another script
    if not above or EARLIER_VALUE.search(above.text):
        return
    words = above.words_of(_over(span, above))
    if words and len(words.split()) <= LONGEST_LABEL:
        yield Label(words, "above", above, above.text)


def _over(span: TextSpan, heading: LayoutLine) -> str:
    """Where narrow gaps have joined the cells of a table's head, the words that stand over the value."""
    line = span.line
    shared = re.search(r"\d", span.before + span.after) or any(
        cell.overlap(heading) > 0 for cell in line.row if cell is not line
    )
    if not shared:
        return heading.text
    box, margin = span.box, line.height / line.page.aspect
    return " ".join(
        word[0]
        for word in re.finditer(r"\S+", heading.text)
        if heading.x_at(word.end()) > box.left - margin and heading.x_at(word.start()) < box.right + margin
    )


def _last_words(line: LayoutLine, text: str) -> str:
    text = ASIDE.sub(" ", text)
    return " ".join(line.words_of(EARLIER_VALUE.sub("", text)).split()[-LONGEST_LABEL:])
