"""Names that a label gives a part: "Bill to", "Supplier", "Ship to"."""

import re
from collections.abc import Iterator
from enum import StrEnum, auto
from itertools import islice
from typing import NamedTuple

from pipelines.analysis.layout import LayoutLine, PageLayout, TextSpan
from pipelines.analysis.vocabulary import alternatives, phrases
from pipelines.domain.names import TITLES
from pipelines.fields.addresses import ATTENTION, MOST_NAMES, is_postcode, is_street, name_in


class PartyRole(StrEnum):
    BILLED = auto()
    BUYER = auto()
    SELLER = auto()
    ADDRESSEE = auto()
    SENDER = auto()
    DELIVERY = auto()
    PAYEE = auto()


_PARTS = "|".join(f"(?P<{part}>{alternatives(f'parties.{part}')})" for part in PartyRole)
LABEL = re.compile(
    f"(?:{alternatives('parties.before_label')} )?(?:{_PARTS})(?: {alternatives('parties.after_label')})*"
)
# These are ordinary words too, so they need a colon or a capital.
SHORT = {"de", "da", "an", "van", "von", "para"}
NAME_LABEL = phrases("parties.name")
WITHOUT_COLON = re.compile(
    r"(?i)(?:(?:bill(?:ed)?|sold|ship|invoice|deliver(?:ed)?) to"
    r"|spett\.? ?le|spettabile|t\.n\.v\.|.*\bpayable to) "
)
MOST_LINES = 10


class Party(NamedTuple):
    part: PartyRole
    label: LayoutLine
    names: list[TextSpan]
    lines: list[LayoutLine]
    has_address: bool
    may_be_misread: bool


def labelled_parties(page: PageLayout) -> Iterator[Party]:
    for line in page.lines:
        if found := _label_in(line):
            part, rest = found
            parties = (_party(part, line, spans) for spans in _places(line, rest))
            yield max(parties, key=lambda party: (bool(party.names), party.has_address))


def _label_in(line: LayoutLine) -> tuple[PartyRole, TextSpan] | None:
    head, colon, _ = line.text.partition(":")
    if not colon and (start := WITHOUT_COLON.match(line.text)):
        head = start[0]
    words = line.words_of(head)
    found = LABEL.fullmatch(words) or LABEL.fullmatch(line.words_of(head.partition("/")[0]))
    if not found or re.search(r"[\d#]", head) or (words in SHORT and not colon and not head.istitle()):
        return None
    return next(part for part in PartyRole if found[part]), TextSpan(line, len(head + colon), len(line.text))


def _places(label: LayoutLine, rest: TextSpan) -> Iterator[list[TextSpan]]:
    """Where the label's text may stand: after it, below it, or to its right."""
    if rest.text.strip():
        yield [rest, *_column(label)]
        return
    right = next(iter(label.to_the_right), None)
    beside = (
        [right.whole, *_column(right)] if right and not _label_in(right) and ":" not in right.text else []
    )
    is_near = right is not None and -right.overlap(label) < 0.2 * label.page.aspect
    below = _column(label)
    if not (beside and is_near and below and _named(below[0])):
        yield below
    if beside and is_near:
        yield beside
    yield _column(label, first_reach=3)
    if beside and not is_near and label.text.rstrip().endswith(":") and not label.below():
        yield beside


def _column(top: LayoutLine, first_reach: float = 1.3) -> list[TextSpan]:
    first = top.below(first_reach)
    spans = []
    for line in islice([first, *islice(first.downwards(2.2), MOST_LINES)], MOST_LINES) if first else ():
        if _label_in(line) and not _named(line.whole):
            break
        spans.append(line.whole)
    return spans


def _named(span: TextSpan) -> TextSpan | None:
    """What follows "Name:" in a form."""
    head, colon, rest = span.text.partition(":")
    if not NAME_LABEL.fullmatch(span.line.words_of(head)):
        return None
    if colon and rest.strip():
        return span._replace(start=span.start + len(head) + 1)
    return next((cell.whole for cell in span.line.to_the_right[:1]), None)


def _party(part: PartyRole, label: LayoutLine, spans: list[TextSpan]) -> Party:
    names: list[TextSpan] = []
    lines = [label]
    has_address = names_ended = may_be_misread = False
    for span in spans:
        value = _named(span) or span
        lines += [span.line, value.line]
        words = value.line.words_of(value.text)
        name = None if is_postcode(span.line) else name_in(value)
        if name and len(names) < MOST_NAMES and (not names_ended or ATTENTION.match(value.text)):
            names.append(name)
            in_address = bool(re.search(r"\d", name.after))
            if value is not span:
                spans += [more for more in _column(value.line) if more not in spans][:3]
        else:
            in_address = is_street(value.text.strip(), words) or is_postcode(span.line)
            # A name that is also a common word, or a form's own label, was passed over.
            is_bare = bool(words) and not re.search(r"[\d:]", value.text) and not set(words.split()) <= TITLES
            may_be_misread |= is_bare and not names and not phrases("references.number").search(words)
        has_address |= in_address
        names_ended |= in_address or bool(names and not name)
    may_be_misread |= bool(names) and _is_first_of_several_words(names[0])
    return Party(part, label, names, lines, has_address, may_be_misread)


def _is_first_of_several_words(name: TextSpan) -> bool:
    """A form with a box for each word parts a name into cells."""
    cells = name.line.to_the_right[:1] + name.line.to_the_left[:1]
    near = (cell for cell in cells if -cell.overlap(name.line) < 6 * cell.height and not _label_in(cell))
    return name.text.isalpha() and any(
        cell.text.isalpha() and not NAME_LABEL.match(cell.wording) for cell in near
    )
