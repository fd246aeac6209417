"""The spans of a document that could hold a field's value, and the ways to read each."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from pipelines.analysis.amounts import as_text
from pipelines.analysis.dates import compact_date
from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import LayoutLine, TextSpan
from pipelines.domain.folding import plain
from pipelines.domain.names import parse_name

WORD = re.compile(r"[^\W_](?:[^\s:#|;()\[\]]*[^\W_])?")
# Between a label and its value, or between the parts of an address.
BREAK = re.compile(r"\s*[:|•·;]\s*|\s[-\N{EN DASH}]\s|,\s(?=\S{5})")
# A table may spell a number without the spaces, marks or zeros that the page prints.
SPELLINGS: dict[str, Callable[[str], str]] = {
    "": str,
    "unspaced": lambda text: text.replace(" ", ""),
    "unmarked": lambda text: "".join(filter(str.isalnum, text)),
    "unpadded": lambda text: text.lstrip("0"),
}
# Of 100: how like a sender's name in a table its print must be.
LIKE_A_NAME = 80


class Printed(NamedTuple):
    span: TextSpan
    values: dict[str, str]  # by reading; the usual one is under ""

    def value(self, reading: str) -> str:
        return self.values.get(reading) or self.values[""]


def amounts(document: DocumentLayout) -> Iterator[Printed]:
    for line in document.lines:
        for amount in document.amounts_in(line):
            values = {"": as_text(amount.value), "negated": as_text(-amount.value)}
            if re.search(r"^\d{1,3}[.,]\d{3}$", line.text[amount.start : amount.end]):
                whole = amount.value if amount.value == int(amount.value) else amount.value * 1000
                values |= {"thousands": as_text(whole), "decimals": as_text(whole / 1000)}
            yield Printed(TextSpan(line, amount.start, amount.end), values)


def dates(document: DocumentLayout) -> Iterator[Printed]:
    for line in document.lines:
        for printed in document.dates.get(line) or filter(None, [compact_date(line.text)]):
            orders = {"day_first": printed.day_first, "month_first": printed.month_first}
            values = {name: str(day) for name, day in orders.items() if day and len(set(orders.values())) > 1}
            usual = str(document.read_date(printed)[0])
            yield Printed(TextSpan(line, printed.start, printed.end), values | {"": usual})


def texts(lines: Sequence[LayoutLine], like: Sequence[str]) -> Iterator[Printed]:
    """Cells and their parts, and, where the texts that they should be `like` are numbers, such words."""
    numbers = [text for text in like if re.search(r"\d", text)]
    patterns = {_pattern(text) for text in numbers}
    counts = {1, *(len(WORD.findall(text)) for text in like)} if numbers else set[int]()
    needed = re.compile(r"\d" if len(numbers) == len(like) else r"\w")
    for line in lines:
        text = line.text
        if not needed.search(text):
            continue
        breaks = [0, *(edge for found in BREAK.finditer(text) for edge in found.span()), len(text)]
        ranges = {*zip(breaks[::2], breaks[1::2], strict=True), *((at, len(text)) for at in breaks[:3:2])}
        ranges.update(found.span() for pattern in patterns for found in pattern.finditer(text))
        words = [found.span() for found in WORD.finditer(text)] if counts else []
        ranges.update(
            (a[0], b[1]) for count in counts for a, b in zip(words, words[count - 1 :], strict=False)
        )
        for span in (TextSpan(line, *edges) for edges in sorted(ranges)):
            if needed.search(span.text):
                yield as_printed(span)


def as_printed(span: TextSpan) -> Printed:
    return Printed(span, {name: spell(span.text) for name, spell in SPELLINGS.items()})


def occurrences(lines: Sequence[LayoutLine], value: str) -> list[TextSpan]:
    """Whatever its case, accents, marks and spaces. Those that are whole words come before any other."""
    wanted, spans = _compact(value)[0], []
    for line in lines if wanted else ():
        compact, offsets = _compact(line.text)
        for found in re.finditer("0*" + re.escape(wanted), compact) if wanted in compact else ():
            start = found.end() - len(wanted)
            if found.start() < start and line.text[offsets[found.start()] : offsets[start]].isdigit():
                start = found.start()
            end = offsets[found.end() - 1] + 1
            spans.append(TextSpan(line, offsets[start], end + (line.text[end : end + 1] == value[-1] == ".")))
    whole = [span for span in spans if not span.before[-1:].isalnum() and not span.after[:1].isalnum()]
    return whole or [
        span for span in spans if not span.before[-1:].isdigit() and not span.after[:1].isdigit()
    ]


def name_occurrences(lines: Sequence[LayoutLine], name: str) -> list[TextSpan]:
    """Also of a name that a table abbreviates or turns round, or that the page prints in part."""
    if exact := occurrences(lines, name):
        return exact
    words = " ".join(parse_name(name).words)
    rated = [(_likeness(words, piece.span.text), piece.span) for piece in texts(lines, ["name"])]
    best = max((likeness for likeness, _ in rated), default=0)
    if best >= LIKE_A_NAME:
        return [span for likeness, span in rated if likeness == best]
    # Without its legal form, or its last words.
    parts = name.split()
    starts = (" ".join(parts[:count]) for count in range(len(parts) - 1, (len(parts) - 1) // 2, -1))
    return next((spans for start in starts if len(start) > 3 and (spans := occurrences(lines, start))), [])


def _likeness(words: str, text: str) -> float:
    printed = parse_name(text)
    return max(fuzz.token_sort_ratio(words, " ".join(printed.words)), fuzz.ratio(words, printed.key))


@lru_cache(maxsize=4096)
def _compact(text: str) -> tuple[str, tuple[int, ...]]:
    """Its letters and digits, each with its offset in the text."""
    if text.isascii():
        offsets = tuple(at for at, character in enumerate(text) if character.isalnum())
        return "".join(filter(str.isalnum, text.lower())), offsets
    pairs = [
        (plain_one, at) for at, one in enumerate(text) for plain_one in plain(one) if plain_one.isalnum()
    ]
    return "".join(one for one, _ in pairs), tuple(at for _, at in pairs)


def _pattern(text: str) -> re.Pattern[str]:
    """The same runs of letters, digits and marks, of any length."""
    runs = re.findall(r"\d+|[^\W\d_]+|\S", text)[:20]
    parts = (r"\d+" if run.isdigit() else r"[^\W\d_]+" if run.isalpha() else re.escape(run) for run in runs)
    return re.compile(" ?".join(parts)) if " " not in text else re.compile("".join(parts))
