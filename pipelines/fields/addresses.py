"""Postal addresses, and the names that stand over them."""

import re
from itertools import islice, takewhile
from typing import NamedTuple

from pipelines.analysis.document import US_ADDRESS
from pipelines.analysis.kinds import NOUN
from pipelines.analysis.layout import LayoutLine, PageLayout, TextSpan
from pipelines.analysis.vocabulary import alternatives, phrases
from pipelines.domain.names import TITLES, parse_name

POSTCODE = re.compile(
    r"(?:^|[,\N{EN DASH}-] ?)(?:[A-Z]{1,2} ?-? ?)?(?:\d{4,5}|\d{4} ?[A-Z]{2}|\d\d-\d{3}|\d{4}-\d{3})"
    r",? ?(?:- )?[A-ZÀ-Ý'][^\W\d_][^\d:]{1,40}\d{0,2}$"  # before the town, as in most of Europe
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b"  # Britain, Canada
    r"|\b(?:NSW|VIC|QLD|WA|SA|TAS|ACT) \d{4}\b|^[A-Z][A-Za-z. ]+, ?[A-Z][A-Za-z ]+[, -]+\d{5,6}$"
    f"|{US_ADDRESS.pattern}"
)
STREET_WORD = phrases("parties.street")
HOUSE = re.compile(r"^\d{1,5}[A-Za-z]?,? [A-Z][^\W\d_]+|^[^\d:]{3,40} \d{1,4} ?[a-zA-Z]?(?:[-/]\d+)?,?$")
CONTACT = re.compile(
    r"(?i)\S@\S|www\.|https?:|\b(?:tel|tél|telefon|telefoon|tel[eé]fono|phone|fax|fon|mobile?|e-?mail|web)\b"
    r"|\+\d\d|\(\d{3}\) ?\d{3}|\d{3}[-.]\d{3}[-.]\d{4}"
)
NO_NAME = re.compile(
    f"^{alternatives('parties.starts_no_name')}|{alternatives('parties.no_name')}"
    f"|^(?:{alternatives('parties.country')} ?)+$"
)
ATTENTION = re.compile(
    r"(?i)^(?:z\.? ?h(?:d|dn|änden)?\b\.?(?: von)?|zu h[aä]nden(?: von)?|attn?\b\.?|attention(?: of)?"
    r"|f\.?a\.?o\b\.?|for the attention of|c/o|[àa] l['\u2019]attention de|a la atenci[oó]n de|a/a"
    r"|alla (?:c\.? ?a\.?|cortese attenzione)(?: di)?|c\.a\.|t\.? ?a\.? ?v\b\.?|ter attentie van)[:\s]+"
)
SEPARATOR = re.compile(r"\s*[|•·●∙▪■♦]\s*|\s[-\N{EN DASH}\N{EM DASH}/*]\s|,\s*")
# A company's number may stand between its name and its street.
REGISTRATION = re.compile(r"\(?[A-Za-z. ]{0,14}:? ?[A-Z]?\d{5,12} ?-? ?[A-Z]?\)?")
PRICE = re.compile(r"\W{0,2}\d[\d.,' ]*[.,]\d\d\W{0,2}")
MOST_NAMES = 5


class Address(NamedTuple):
    names: list[TextSpan]
    lines: list[LayoutLine]  # the names' and the rest, from the top


def is_postcode(line: LayoutLine) -> bool:
    return bool(POSTCODE.search(line.text.strip())) and not CONTACT.search(line.text)


def is_item(line: LayoutLine) -> bool:
    """Whether it stands in a table's row, beside a price."""
    return any(PRICE.fullmatch(cell.text) for cell in line.to_the_right)


def is_street(text: str, words: str) -> bool:
    if parse_name(text).legal_form or ":" in text or NOUN.match(words) or NO_NAME.search(words):
        return False
    return bool(HOUSE.search(text) or (re.search(r"\d", text) and STREET_WORD.search(words)))


def name_in(span: TextSpan) -> TextSpan | None:
    """The name that some text starts with, without a registration number or an address after it."""
    text = span.text
    start = attention.end() if (attention := ATTENTION.match(text)) else len(text) - len(text.lstrip(" :-*"))
    end = _name_end(text, start)
    name = text[start:end].rstrip(" ,;:-*")
    words = span.line.words_of(name)
    letters = len(words.replace(" ", ""))
    if (
        letters < max(2, sum(map(str.isalpha, name)) / 2)
        or letters < 2 * sum(map(str.isdigit, name))
        or words.count(" ") > 8
        or name[0] == "("
    ):
        return None
    if not parse_name(name).legal_form and (
        re.search(r"[:@!?%=€$£]|\d{3}|^www\.", name)
        or NO_NAME.search(words)
        or set(words.split()) <= TITLES | {"an", "und", "and", "et", "m"}
        or is_street(name, words)
        or _is_title(words)
        or sum(word.islower() and len(word) > 3 for word in name.split()) > 2
    ):
        return None
    return None if ":" in name else TextSpan(span.line, span.start + start, span.start + start + len(name))


def full_name(name: TextSpan) -> str:
    """With its other line, where a long name is broken before its legal form."""
    line, text = name.line, " ".join(name.text.split())
    above, below = line.above(reach=1), line.below(reach=1)
    if above and _is_ending(text) and name_in(above.whole):
        text = f"{above.text} {text}"
    elif below and not name.after and _is_ending(below.text):
        text = f"{text} {below.text}"
    return re.sub(r"^(?:Herrn?|Frau|Firma|An) (?=\S+ )", "", text)


def _is_ending(text: str) -> bool:
    name = parse_name("x " + re.sub(r"(?i)^(?:& )?co\b\.?(?=.)|\(\w+\)", "", text))
    return name.key == "x" and name.legal_form is not None


def _is_title(words: str) -> bool:
    """Bill is a first name too."""
    return bool(NOUN.search(words)) and len(NOUN.sub("", words).split()) < 3 and not words.startswith("bill ")


def _name_end(text: str, start: int) -> int:
    end = len(re.sub(r"\s*\([^()]*\d[^()]*\)?\W*$", "", text))
    for separator in SEPARATOR.finditer(text, start + 1, end):
        following = SEPARATOR.split(text[separator.end() : end], maxsplit=1)[0]
        so_far = text[start : separator.start()]
        if parse_name(f"x {following}").key == "x":
            continue  # "Acme, Inc."
        if separator[0].strip() not in ",-/" or re.search(r"\d", following) or parse_name(so_far).legal_form:
            return separator.start()
    return end


def one_line_address(line: LayoutLine) -> TextSpan | None:
    """The name in "Acme GmbH · Hauptstraße 1 · 12345 Berlin", as over a window or in a footer."""
    name = name_in(line.whole)
    if not name or name.start > 2:
        return None
    rest = " ".join([name.after, *(cell.text for cell in _run_on(line))])
    has_postcode = re.search(r"\b\d{4,5} ?(?:[A-Z]{2} )?[A-ZÀ-Ý][^\W\d_]{2}", rest) or POSTCODE.search(rest)
    if not has_postcode or not SEPARATOR.search(rest):
        return None
    has_street = re.search(r"[^\W\d_]{3}", rest[: has_postcode.start()])
    return name if parse_name(name.text).legal_form or has_street else None


def _run_on(line: LayoutLine) -> list[LayoutLine]:
    cells = [line]
    for cell in line.to_the_right:
        if -cell.overlap(cells[-1]) > 2 * line.height:
            break
        cells.append(cell)
    return cells[1:]


def find_addresses(page: PageLayout, stops: set[LayoutLine]) -> list[Address]:
    """Found from the street or the postcode upwards. No address reaches above one of the `stops`."""
    addresses: list[Address] = []
    taken: set[LayoutLine] = set()
    for line in page.lines:
        if line in taken or line in stops or not (is_postcode(line) or is_street(line.text, line.wording)):
            continue
        rest = [line, *_rest_of_address(line)]
        if not any(map(is_postcode, rest)) and (is_item(line) or not STREET_WORD.search(line.wording)):
            continue
        names, above = _names_above(line, stops | taken)
        taken.update(rest, above)
        addresses.append(Address(names, [*above, *rest]))
    return addresses


def address_under(sender: LayoutLine) -> Address | None:
    """Under a return address stands the recipient's, in whatever form its country writes one."""
    first = sender.below(reach=9)
    name = name_in(first.whole) if first and abs(first.left - sender.left) < 2 * first.height else None
    if not first or not name:
        return None
    lines = [first, *takewhile(first.lines_up_with, islice(first.downwards(), 5))]
    is_address = len(lines) > 2 and all(len(line.text) < 50 and ":" not in line.text for line in lines)
    return (
        Address([name], lines) if is_address and any(re.search(r"\d", line.text) for line in lines) else None
    )


def _rest_of_address(first: LayoutLine) -> list[LayoutLine]:
    rest: list[LayoutLine] = []
    for line in first.downwards(reach=3.5) if not is_postcode(first) else ():
        if len(rest) == 3 or not line.lines_up_with(first) or parse_name(line.text).legal_form:
            break
        if is_postcode(line):
            # A gap, a name and another street are the next address.
            anew = len(rest) > 1 and is_street(rest[-1].text, rest[-1].wording) and name_in(rest[0].whole)
            return [] if anew or (rest and rest[0].gap(first) > 1.5) else [*rest, line]
        rest.append(line)
    return []


def _names_above(street: LayoutLine, stops: set[LayoutLine]) -> tuple[list[TextSpan], list[LayoutLine]]:
    names: list[TextSpan] = []
    lines = [street]
    reach = 2.2
    while len(lines) <= MOST_NAMES and (line := lines[0].above(reach)):
        if line in stops or not line.lines_up_with(lines[0]):
            break
        name = name_in(line.whole)
        if not name and not names and REGISTRATION.fullmatch(line.text):
            lines.insert(0, line)
            continue
        if not name and not set(line.wording.split()) <= TITLES:
            break
        if names and line.height > 1.5 * lines[0].height:
            break
        # The lines of one address are evenly spaced.
        reach = max(line.gap(lines[0]), 0) + 0.8
        lines.insert(0, line)
        names[:0] = [name] if name else []
    return names, lines[:-1]
