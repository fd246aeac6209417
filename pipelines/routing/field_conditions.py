"""A rule's condition on one field."""

import operator
import re
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from fnmatch import fnmatchcase
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from pipelines.domain.accounts import account_key
from pipelines.domain.fields import FieldType, FieldValue
from pipelines.domain.folding import fold
from pipelines.domain.lists import ListFile, NameList, vat_key
from pipelines.domain.strict import OneOrMore, Strict, Word
from pipelines.domain.tables import Row
from pipelines.routing.name_matching import Lookup, look_up, only_row

# Three decimals are refused, since "10.000" is ten thousand to half of Europe.
NUMBER = re.compile(r"-?\d+(?:\.\d\d?)?")
RELATIVE_DAY = re.compile(r"today(?: ?(?P<sign>[-+]) ?(?P<days>\d{1,5})(?: ?d| days?)?)?", re.IGNORECASE)
DATE_ADVICE = "a date as 2026-01-31, today, today+14 or today-30"
COMPARISONS = {"above": operator.gt, "below": operator.lt, "at_least": operator.ge, "at_most": operator.le}


def _type_of(text: str) -> FieldType | None:
    if NUMBER.fullmatch(text):
        return "amount"
    if RELATIVE_DAY.fullmatch(text):
        return "date"
    try:
        return "date" if date.fromisoformat(text).isoformat() == text else None
    except ValueError:
        return None


def _check_bound(text: str) -> str:
    if not _type_of(text):
        raise ValueError(f"write an amount as 10000 or 99.50, and {DATE_ADVICE}")
    return text


Bound = Annotated[str, AfterValidator(_check_bound)]


class FieldCheck(NamedTuple):
    holds: bool
    # Why it cannot be told, as the end of a sentence about the field. It quotes nothing.
    doubt: str | None = None
    row: Row | None = None


class FieldCondition(Strict):
    model_config = ConfigDict(serialize_by_alias=True)

    one_of: OneOrMore[Word] = Field((), alias="is")
    listed_in: Word | None = Field(None, alias="in")
    above: Bound | None = None
    below: Bound | None = None
    at_least: Bound | None = None
    at_most: Bound | None = None

    @model_validator(mode="before")
    @classmethod
    def _a_bare_value_is_compared(cls, value: object) -> object:
        return value if isinstance(value, dict | FieldCondition) else {"is": value}

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if not (self.one_of or self.listed_in or self._bounds):
            raise ValueError("give a value, `in`, `above`, `below`, `at_least` or `at_most`")
        for low in filter(None, (self.above, self.at_least)):
            for high in filter(None, (self.below, self.at_most)):
                if _never_meet(low, high):
                    raise ValueError(f"no value lies between {low} and {high}")
        return self

    @property
    def _bounds(self) -> dict[str, str]:
        return {name: bound for name in COMPARISONS if (bound := getattr(self, name))}

    def problems(self, kind: FieldType, lists: Mapping[str, ListFile]) -> Iterator[str]:
        """What is wrong with this condition for a field of this type."""
        if self.listed_in and self.listed_in not in lists:
            yield f"there is no list '{self.listed_in}' under `lists`"
        if self._bounds and kind not in ("amount", "date"):
            yield "only an amount or a date can be above or below something"
        elif kind in ("amount", "date"):
            if any(_type_of(text) != kind for text in (*self._bounds.values(), *self.one_of)):
                yield "write an amount as 10000 or 99.50" if kind == "amount" else f"write {DATE_ADVICE}"
        elif kind == "currency" and not all(re.fullmatch("[A-Za-z*?]{1,3}", code) for code in self.one_of):
            yield "give a currency's code, such as EUR"

    def check(
        self, field: FieldValue | None, kind: FieldType, lists: Mapping[str, ListFile], today: date
    ) -> FieldCheck:
        if doubt := doubt_about(field):
            return FieldCheck(False, doubt)
        if not field or not field.value:
            return FieldCheck(False)
        for name, bound in self._bounds.items():
            if not COMPARISONS[name](_ordered(field.value, kind), _ordered(_on(today, bound), kind)):
                return FieldCheck(False)
        lookups = [_look_up(field, kind, lists[self.listed_in].current)] if self.listed_in else []
        if self.one_of:
            values = (_on(today, value) if kind == "date" else value for value in self.one_of)
            lookups.append(_look_up(field, kind, NameList([{"name": value} for value in values])))
        if all(lookup.row for lookup in lookups):
            return FieldCheck(True, row=lookups[0].row if self.listed_in else None)
        if all(lookup.row or lookup.doubtful for lookup in lookups):
            return FieldCheck(False, "is like a name that the rule knows, but is not clearly one of them")
        return FieldCheck(False)


def doubt_about(field: FieldValue | None) -> str | None:
    return "was not found" if field is None else None if field.sure else "is not sure"


def _on(today: date, text: str) -> str:
    """`today+14` as a date. Anything else stays as it is."""
    if not (found := RELATIVE_DAY.fullmatch(text)):
        return text
    return str(today + timedelta(days=int(found["sign"] + found["days"]) if found["days"] else 0))


def _never_meet(low: str, high: str) -> bool:
    """Whether `low` is always above `high`. That cannot be said of a fixed date and a relative one."""
    kinds = {(_type_of(bound), bool(RELATIVE_DAY.fullmatch(bound))) for bound in (low, high)}
    if len(kinds) > 1:
        return False
    any_day = date(2000, 1, 1)
    return _ordered(_on(any_day, low)) > _ordered(_on(any_day, high))


def _ordered(text: str, kind: FieldType | None = None) -> Decimal:
    return Decimal(text.replace("-", "") if (kind or _type_of(text)) == "date" else text)


def _look_up(field: FieldValue, kind: FieldType, names: NameList) -> Lookup:
    if kind == "amount":
        amounts = (row for row in names.rows if NUMBER.fullmatch(row["name"]))
        return Lookup(next((row for row in amounts if Decimal(row["name"]) == Decimal(field.value)), None))
    if kind == "iban" and (rows := names.by_account.get(account_key(field.value))):
        return only_row(rows)
    if kind == "vat_id" and (rows := names.by_vat_id.get(vat_key(field.value))):
        return only_row(rows)
    if kind != "name" and (listed := names.by_value.get(_unspaced(field.value))):
        return Lookup(listed)
    printed = [_unspaced(text) for text in (field.value, *field.names)]
    patterns = (row for row in names.wildcards if kind != "name" or "*" in row["name"])
    row = next(
        (row for row in patterns if any(fnmatchcase(p, _unspaced(row["name"])) for p in printed)), None
    )
    if row or kind != "name":
        return Lookup(row)
    return look_up(field, names)


def _unspaced(text: str) -> str:
    return "".join(fold(text).split())
