"""Fields in the index: amounts and dates are found by range, and all others by their words."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from pipelines.domain.errors import UsageError
from pipelines.domain.fields import FieldType, field_types
from pipelines.domain.folding import plain
from pipelines.domain.record import Record
from pipelines.fields.corrections import corrected
from workers.config.settings import Settings
from workers.console.index.spellings import other_spellings, typed_groups, typed_spellings
from workers.console.index.terms import LARGEST, NOTHING, all_of, between, number_token, tagged, token

FILTER = r"^(\w+) *(<=|>=|<|>|=) *(.+)$"
# 2017, 2017-03 or 03/2017
PERIOD = re.compile(
    r"(?P<year>\d{4})(?:[-./](?P<month>0?[1-9]|1[0-2]))?|(?P<month_first>0?[1-9]|1[0-2])[-./](?P<year_last>\d{4})"
)
ORDERED: tuple[FieldType, ...] = ("amount", "date")


def field_tokens(settings: Settings, record: Record) -> Iterator[str]:
    types = field_types(settings.fields) if record.fields else {}
    for name, field in (record.fields or {}).items():
        if types.get(name) in ORDERED:
            # A value may be empty, or stem from a config in which the field had another type.
            with suppress(ValueError, ArithmeticError):
                yield number_token(name, _as_number(field.value, types[name]))
        else:
            text = " ".join([field.value, *field.names])
            words = _words(f"{text} {other_spellings(text)}")
            yield from (token("field", f"{name}={word}") for word in dict.fromkeys(words))


def field_condition(settings: Settings, typed: str) -> str:
    """For a filter such as `total>1000` or `issuer=acme`."""
    types, parsed = field_types(settings.fields), re.match(FILTER, typed.strip())
    if not parsed or parsed[1] not in types:
        raise UsageError(f"A field's filter looks like total>1000. The fields are {', '.join(types)}.")
    name, operator, value = parsed.groups()
    if types[name] not in ORDERED:
        if operator != "=":
            raise UsageError(f"Only amounts and dates can be compared, and {name} is neither.")
        return all_of(*(_with_words(name, group) for group in typed_groups(value))) or NOTHING
    first, last = _range_meant(settings, name, value)
    least = {">": last + 1, ">=": first, "=": first}.get(operator, -LARGEST)
    return between(name, least, {"<": first - 1, "<=": last, "=": last}.get(operator, LARGEST))


def _range_meant(settings: Settings, name: str, typed: str) -> tuple[int, int]:
    """A year or a month stands for all its days, and 1,000 or 1.000 for a thousand."""
    kind = field_types(settings.fields)[name]
    if kind == "date" and (period := PERIOD.fullmatch(typed)):
        year, month = int(period["year"] or period["year_last"]), period["month"] or period["month_first"]
        return year * 10_000 + int(month or 1) * 100, year * 10_000 + int(month or 12) * 100 + 31
    if kind == "amount":
        typed = re.sub(r"(?<![\d.,])([1-9]\d{0,2})[.,](\d{3})(?![\d.,])", r"\1\2", typed)
    number = _as_number(corrected(name, typed, settings.fields).value, kind)
    return number, number


def _with_words(name: str, term: str) -> str:
    spellings = (
        all_of(*(tagged("field", f"{name}={word}") for word in _words(spelling)))
        for spelling in typed_spellings(term)
    )
    return " OR ".join(f"({spelling})" for spelling in spellings if spelling)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain(text))


def _as_number(value: str, kind: FieldType) -> int:
    return int(value.replace("-", "")) if kind == "date" else int(Decimal(value) * 100)
