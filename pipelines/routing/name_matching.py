"""Finds a printed name in a list, forgiving what print and OCR do to it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from pipelines.domain.fields import FieldValue
from pipelines.domain.lists import NameList
from pipelines.domain.names import Name, parse_name
from pipelines.domain.tables import Row

# From this share of letters in common, a name that is no match may still be meant.
SIMILAR = 0.8
# One wrong letter is a slip in a word of this length. In a shorter one it makes another name: Maier, Meier.
SLIP_IN_OCR, SLIP_IN_TEXT = 6, 9
SHORTEST_PART = 5


class Lookup(NamedTuple):
    row: Row | None = None
    # There is no row, because the name fits several, or is only like one.
    doubtful: bool = False


def look_up(field: FieldValue, names: NameList) -> Lookup:
    """The field's own name comes first. Then come the others in its address, such as a person's."""
    if field.entry and (row := _as_listed_now(field, names)):
        return Lookup(row)
    slip = SLIP_IN_OCR if field.source == "ocr" else SLIP_IN_TEXT
    lookups = [_look_up(name, names, slip) for name in _printed_names(field) if name.key]
    lookup = next((found for found in lookups if found.row), Lookup(None, any(d for _, d in lookups)))
    # A reviewer has read the name, so a mere likeness is no match.
    return lookup._replace(doubtful=False) if field.source == "person" else lookup


def only_row(rows: Sequence[Row]) -> Lookup:
    return Lookup(rows[0]) if rows and all(row == rows[0] for row in rows) else Lookup(None, True)


def rows_called(name: Name, entries: Sequence[tuple[Name, Row]]) -> list[Row]:
    """Acme GmbH and Acme AG are two companies. Either is "Acme"."""
    same_form = [row for listed, row in entries if name.legal_form and listed.legal_form == name.legal_form]
    return same_form or [
        row
        for listed, row in entries
        if not name.legal_form or not (listed.legal_form or _has_other_form(name, row))
    ]


def _as_listed_now(field: FieldValue, names: NameList) -> Row | None:
    """The row that a VAT id or an account singled out among namesakes. The list may have changed since."""
    namesakes = [row for _, row in names.by_key.get(parse_name(field.value).key, ())]
    same = [row for row in namesakes if row == field.entry] or [
        row for row in namesakes if row.get("vat_id") and row["vat_id"] == field.entry.get("vat_id")
    ]
    return only_row(same).row


def _printed_names(field: FieldValue) -> Iterator[Name]:
    for text in (field.value, *field.names):
        yield parse_name(text)
        # "Jürgen Müller, Purchasing"
        if len(parts := re.split(r", | - | / ", text)) > 1:
            yield from (name for name in map(parse_name, parts) if len(name.words) > 1 or name.legal_form)


@lru_cache(maxsize=64)  # each route asks again, and a name that a long list lacks takes a search
def _look_up(name: Name, names: NameList, slip: int) -> Lookup:
    from rapidfuzz import process
    from rapidfuzz.distance import Indel

    if same := names.by_key.get(name.key):
        return only_row(rows_called(name, same))
    near = process.extract(
        name.key, names.sorted_keys, scorer=Indel.normalized_similarity, score_cutoff=SIMILAR, limit=20
    )
    entries = [entry for key, _, _ in near for entry in names.by_key[key]]
    if slips := [(listed, row) for listed, row in entries if _is_slip(name, listed, slip)]:
        return only_row(rows_called(name, slips))
    return Lookup(None, bool(near) or _is_part(name.key, names))


def _has_other_form(name: Name, row: Row) -> bool:
    own = parse_name(row["name"])
    return own.key == name.key and own.legal_form not in (None, name.legal_form)


def _is_slip(printed: Name, listed: Name, shortest: int) -> bool:
    from rapidfuzz.distance import OSA

    if len(printed.words) != len(listed.words):
        return False
    return all(
        one == other or (one.isalpha() and len(other) >= shortest and OSA.distance(one, other) == 1)
        for one, other in zip(printed.words, listed.words, strict=True)
    )


def _is_part(key: str, names: NameList) -> bool:
    """Whether a listed name starts or ends with this one, or this one with a listed name."""
    parts = (part for size in range(SHORTEST_PART, len(key)) for part in (key[:size], key[-size:]))
    return any(part in names.by_key for part in parts) or (
        len(key) >= SHORTEST_PART
        and (_starts_one(key, names.sorted_keys) or _starts_one(key[::-1], names.reversed_keys))
    )


def _starts_one(start: str, keys: Sequence[str]) -> bool:
    at = bisect_left(keys, start)
    return at < len(keys) and keys[at].startswith(start)
