"""Conditions on documents, as FTS5 expressions. What a person typed only ever appears in quotes."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Literal

from workers.console.index.spellings import typed_groups, typed_spellings, with_currency_codes

TagKind = Literal[
    "is", "outcome", "label", "folder", "root", "rule", "created", "queue", "field", "container", "asker"
]
MOST_WORDS = 12
QUOTATION_MARKS = "[\u201c-\u201f\u00ab\u00bb]"  # as word processors and phones type them
DIGITS = 15  # of a number in a tag
LARGEST = 10**DIGITS // 2 - 1


class Status(StrEnum):
    ANY = "any"
    WAITING = "waiting"  # for a reviewer
    UNROUTED = "unrouted"  # a reviewer has named its class, and no route takes it
    UNREADABLE = "unreadable"  # rejected, and not by a person
    AUTOMATIC = "automatic"  # the model routed it, and no person has changed that
    TRADE = "trade"  # counts towards the touchless share
    TOUCHLESS = "touchless"
    UNREAD = "unread"  # its text or its fields are not read in full yet
    BY_PERSON = "by-person"
    HARVESTED = "harvested"  # out of a ZIP file or a web crawl
    UNCHECKED = "unchecked"  # these three are the spot check's sample
    CHECKED_RIGHT = "checked-right"
    CHECKED_WRONG = "checked-wrong"


@lru_cache(maxsize=1024)
def token(kind: TagKind, value: str) -> str:
    """It starts with the kind's first letter."""
    return kind[0] + hashlib.sha256(unicodedata.normalize("NFC", f"{kind}:{value}").encode()).hexdigest()[:16]


def number_token(name: str, number: int) -> str:
    """These sort as their numbers do, so that a range of numbers is a few prefixes."""
    return f"{token('field', name)}{max(-LARGEST, min(number, LARGEST)) + LARGEST + 1:0{DIGITS}}"


def tagged(kind: TagKind, *values: str) -> str:
    """Any of the values; with none, there is no condition."""
    return "tags:(" + " OR ".join(token(kind, value) for value in values) + ")" if values else ""


def between(name: str, least: int, most: int) -> str:
    """The field of this name holds a number in this range, both ends included."""
    start = token("field", name)
    low, high = (int(number_token(name, number).removeprefix(start)) for number in (least, most))
    prefixes = " OR ".join(f"{start}{prefix}*" for prefix in _prefixes(low, high))
    return f"tags:({prefixes})" if prefixes else NOTHING


def under(*folders: str) -> str:
    return tagged("folder", *(str(PurePosixPath(folder.strip("/"))) for folder in folders))


def all_of(*conditions: str) -> str:
    return " AND ".join(f"({condition})" for condition in conditions if condition)


def or_everything(condition: str) -> str:
    return condition or tagged("is", Status.ANY)


def without(condition: str, *exceptions: str) -> str:
    return f"({or_everything(condition)})" + "".join(f" NOT ({other})" for other in exceptions if other)


def search_terms(typed: str) -> list[str]:
    """Each word, "phrase in quotes" or number in groups. Signs alone are not in the index."""
    printable = re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", unicodedata.normalize("NFC", typed))
    printable = with_currency_codes(re.sub(QUOTATION_MARKS, '"', printable))
    terms: list[str] = []
    for phrase, words in re.findall(r'"([^"]*)"|([^"]+)', printable):
        terms += [f'"{" ".join(phrase.split())}"'] if phrase else typed_groups(words)
    return [term for term in terms if any(map(str.isalnum, term))][:MOST_WORDS]


def holding(typed: str, *, as_beginnings: bool = False) -> str:
    """Every term, in any of its spellings, in the file's name or its text."""

    def quoted(phrase: str) -> str:
        return '"' + phrase.replace('"', " ") + '"' + "*" * (as_beginnings and len(phrase) > 2)

    def any_spelling(term: str) -> str:
        spellings = list(map(quoted, typed_spellings(term.strip('"'))))
        if " " in term and not term.startswith('"'):  # it may also be several numbers
            spellings.append(f"({' AND '.join(map(any_spelling, term.split()))})")
        return f"({' OR '.join(spellings)})"

    if terms := search_terms(typed):
        return "{name text spellings}:(" + " AND ".join(map(any_spelling, terms)) + ")"
    return NOTHING if typed.strip() else ""


def _prefixes(low: int, high: int) -> Iterator[str]:
    while low <= high:
        free = max(n for n in range(DIGITS) if low % 10**n == 0 and low + 10**n - 1 <= high)
        yield f"{low:0{DIGITS}}"[: DIGITS - free]
        low += 10**free


NOTHING = tagged("is", "nothing")
