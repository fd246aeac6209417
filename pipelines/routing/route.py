"""One rule of the config: which documents it takes, and where they go."""

import difflib
import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import tzinfo
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, PrivateAttr, model_validator

from pipelines.domain.fields import BUILT_IN_PLACEHOLDERS, field_types
from pipelines.domain.lists import ListFile
from pipelines.domain.options import Options
from pipelines.domain.record import Record
from pipelines.domain.strict import OneOrMore, Strict
from pipelines.domain.tables import Row
from pipelines.routing.conditions import Location, When
from pipelines.routing.mailto import check_mailto, is_mail
from pipelines.routing.name_matching import look_up
from pipelines.routing.templates import (
    BUCKET,
    DATE_PARTS,
    bucket_of,
    check_template,
    field_placeholders,
    root_of,
)

Template = Annotated[str, AfterValidator(lambda to: check_mailto(to) if is_mail(to) else check_template(to))]
# These say where and how the work runs. Every other option can change a result.
NOT_DECIDING = {"model", "backbone", "device", "limits", "lists"}


class Route(Strict):
    name: str | None = None
    when: When = When()
    to: OneOrMore[Template]
    # Applies also when the model is unsure.
    always: bool = False
    # No reviewer alone may take a document away from it, or send it one with a changed bank account.
    second_person: bool = False
    # The first three go into the record, and the others are files beside it.
    include: OneOrMore[Literal["words", "fields", "items", "text", "searchable_pdf"]] = ()
    _parties: dict[str, ListFile] = PrivateAttr(default_factory=dict)

    @model_validator(mode="after")
    def _a_guess_does_not_decide(self) -> Self:
        if self.always and (self.when.uses("label") or any("{label}" in template for template in self.to)):
            raise ValueError(
                "`always` applies even when the label is a guess, so the route cannot use the label"
            )
        return self

    def under(self, options: Options, time_zone: tzinfo) -> Self:
        """The route with the taxonomy, the fields and the lists that its conditions and paths name."""
        bound = self.model_copy(update={"when": self.when.under(options, time_zone)})
        bound._parties = options.party_lists
        return bound

    def listed_rows(self, record: Record) -> dict[str, Row]:
        """For each field, its row in the list that a condition names, or else that `parties` names."""
        fields, checks = record.fields or {}, self.when.check_fields(record)
        rows = {
            name: look_up(fields[name], file.current).row
            for name, file in self._parties.items()
            if name in fields
        }
        rows |= {name: checks[name].row for name in checks if self.when.fields[name].listed_in}
        return {name: row for name, row in rows.items() if row}

    @property
    def stores(self) -> dict[int, str]:
        """Those of its destinations that are buckets or folders, by their place in `to`."""
        return {position: to for position, to in enumerate(self.to) if not is_mail(to)}

    @property
    def placeholders(self) -> list[str]:
        """Those of its destinations that stand for a field, such as `recipient` or `date.yyyy`."""
        return list(dict.fromkeys(name for template in self.to for name in field_placeholders(template)))

    @property
    def needs_text(self) -> bool:
        return self.when.uses("words", "patterns") or "text" in self.include

    @property
    def needs_fields(self) -> bool:
        """The items are checked against the net and the total."""
        delivered = "fields" in self.include or self.needs_items
        return self.when.uses("fields") or bool(self.placeholders) or delivered

    @property
    def needs_items(self) -> bool:
        return "items" in self.include


def config_version(options: Options, routes: Sequence[Route]) -> str:
    """It changes with every route and setting that can change where a document goes, but not with a list."""
    deciding = options.model_dump_json(
        include=set(Options.model_fields) - NOT_DECIDING, exclude_defaults=True
    )
    rules = [route.model_dump_json(exclude_defaults=True) for route in routes]
    return hashlib.sha256(f"{deciding} {rules}".encode()).hexdigest()[:12]


def label_problems(routes: Sequence[Route], labels: Sequence[str]) -> Iterator[tuple[Location, str]]:
    """What is wrong with the routes for a model with these labels, and where in the config."""
    for index, route in enumerate(routes):
        for at, when in route.when.walk():
            for position, label in enumerate(when.label):
                if not any(when.covers(label, known) for known in labels):
                    yield (
                        ("routes", index, *at, "label", position),
                        f"the model has no label '{label}'; {did_you_mean(label, labels, 'it has')}",
                    )
        for position, template in enumerate(route.to):
            for problem in _bucket_problems(template, route.when.labels_taken(labels)):
                yield ("routes", index, "to", position), problem


def field_problems(routes: Sequence[Route], options: Options) -> Iterator[tuple[Location, str]]:
    """What is wrong with the fields and lists that the routes name, and where in the config."""
    types = field_types(options.fields)
    for index, route in enumerate(routes):
        given = ((at, *field) for at, when in route.when.walk() for field in when.fields.items())
        for at, name, condition in given:
            where = ("routes", index, *at, "fields", name)
            if name in types:
                yield from ((where, problem) for problem in condition.problems(types[name], options.lists))
            else:
                yield where, f"there is no field '{name}'; {did_you_mean(name, types)}"
        for position, template in enumerate(route.to):
            for placeholder in field_placeholders(template):
                if problem := _placeholder_problem(placeholder, route.when, options):
                    yield ("routes", index, "to", position), problem


def _placeholder_problem(placeholder: str, when: When, options: Options) -> str | None:
    name, _, part = placeholder.partition(".")
    types = field_types(options.fields)
    if name not in types:
        return (
            f"{{{placeholder}}} is not known; {did_you_mean(name, [*BUILT_IN_PLACEHOLDERS, *types], 'use')}"
        )
    if not part or (types[name] == "date" and part in DATE_PARTS):
        return None
    listed_in = when.fields[name].listed_in if name in when.fields else None
    listed_in = listed_in or next((names for party, names in options.parties.items() if party == name), None)
    if not listed_in:
        return f"{{{placeholder}}} is a column of a list; name it in `parties` or with `{name}: {{in: ...}}`"
    if listed_in in options.lists and part not in (columns := options.lists[listed_in].current.columns):
        return f"the list '{listed_in}' has no column '{part}'; {did_you_mean(part, columns, 'it has')}"
    return None


def did_you_mean(name: str, known: Collection[str], before_all: str = "there are") -> str:
    """The nearest of the known names, or else all of them."""
    near = difflib.get_close_matches(name.lower(), known, n=1)
    return f"did you mean '{near[0]}'?" if near else f"{before_all} {', '.join(known) or 'none'}"


def _bucket_problems(template: str, labels: Iterable[str]) -> Iterator[str]:
    if "{label}" not in bucket_of(template):
        return
    owners: dict[str, str] = {}
    for label in labels:
        bucket = bucket_of(root_of(template, label))
        if not BUCKET.fullmatch(bucket):
            yield f"the label '{label}' gives '{bucket}', which cannot be the name of a bucket"
        elif owners.setdefault(bucket, label) != label:
            yield f"the labels '{owners[bucket]}' and '{label}' give the same bucket, '{bucket}'"
