"""The `when` of a route."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime, tzinfo
from fnmatch import fnmatchcase
from operator import not_
from pathlib import PurePosixPath
from typing import Annotated, NamedTuple, Self

from pydantic import BeforeValidator, ConfigDict, Field, PositiveInt, PrivateAttr, model_validator

from pipelines.domain.fields import BUILT_IN, FieldType, field_types
from pipelines.domain.folding import fold
from pipelines.domain.lists import ListFile
from pipelines.domain.options import Options
from pipelines.domain.record import Mail, Record
from pipelines.domain.strict import OneOrMore, Strict, Word
from pipelines.domain.taxonomy import Taxonomy
from pipelines.routing.field_conditions import FieldCheck, FieldCondition
from pipelines.routing.terms import Patterns, Presence, Words

Probability = Annotated[float, Field(ge=0, le=1)]
# A condition left empty must not turn into one that every document meets.
Given = BeforeValidator(lambda terms: {} if terms is None else terms)
Location = tuple[str | int, ...]


class Verdict(NamedTuple):
    """Whether a `when` holds, and what keeps that from being certain."""

    holds: Presence
    # For each field that it hinges on, what is wrong with it.
    field_doubts: dict[str, str]
    # The rule's words and patterns that OCR may have misread.
    doubtful_terms: tuple[str, ...] = ()

    def negated(self) -> "Verdict":
        return self._replace(holds=Presence(Presence.YES - self.holds))


FAILS = Verdict(Presence.NO, {})


class When(Strict):
    """Every condition that is given must hold; within a list, one value is enough."""

    model_config = ConfigDict(serialize_by_alias=True)

    label: OneOrMore[Word] = ()
    min_confidence: Probability = 0
    max_confidence: Probability = 1
    prefix: OneOrMore[Word] = ()
    name: OneOrMore[Word] = ()
    min_pages: PositiveInt | None = None
    max_pages: PositiveInt | None = None
    words: Annotated[Words | None, Given] = Field(None, exclude_if=not_)
    patterns: Annotated[Patterns | None, Given] = Field(None, exclude_if=not_)
    barcode: OneOrMore[Word] = ()
    mark: OneOrMore[Word] = ()
    duplicate: bool | None = None
    sender: OneOrMore[Word] = ()
    mailbox: OneOrMore[Word] = ()
    subject: Annotated[Words | None, Given] = Field(None, exclude_if=not_)
    fields: dict[Word, FieldCondition] = Field(default_factory=dict, min_length=1, exclude_if=not_)
    # None of these may hold.
    negated: OneOrMore[Annotated["When", Given]] = Field((), alias="not")
    _time_zone: tzinfo = PrivateAttr(UTC)
    _taxonomy: Taxonomy = PrivateAttr(default_factory=Taxonomy)
    _field_types: dict[str, FieldType] = PrivateAttr(default_factory=BUILT_IN.copy)
    _lists: dict[str, ListFile] = PrivateAttr(default_factory=dict)

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.min_confidence > self.max_confidence:
            raise ValueError("min_confidence is above max_confidence")
        if self.min_pages and self.max_pages and self.min_pages > self.max_pages:
            raise ValueError("min_pages is above max_pages")
        for negated in self.negated:
            if (negated.min_confidence, negated.max_confidence) != (0, 1):
                raise ValueError("a confidence cannot stand under `not`; use the opposite bound")
            if not negated.given:
                raise ValueError("`not` needs a condition")
        return self

    def under(self, options: Options, time_zone: tzinfo) -> Self:
        negated = tuple(when.under(options, time_zone) for when in self.negated)
        bound = self.model_copy(update={"negated": negated} if negated else {})
        bound._taxonomy, bound._field_types = options.taxonomy, field_types(options.fields)
        bound._lists, bound._time_zone = options.lists, time_zone
        return bound

    def walk(self, at: Location = ("when",)) -> Iterator[tuple[Location, "When"]]:
        """This and every `when` under its `not`, each with its place in the route."""
        yield at, self
        for index, negated in enumerate(self.negated):
            yield from negated.walk((*at, "not", index))

    def uses(self, *conditions: str) -> bool:
        """Whether one of these is given, also under `not`."""
        return any(
            getattr(when, name) not in (None, (), {}) for _, when in self.walk() for name in conditions
        )

    @property
    def given(self) -> tuple[str, ...]:
        """The names of the conditions, without their values."""
        names = self.model_dump(exclude_defaults=True, exclude={"fields", "negated"})
        negated = (f"not.{name}" for when in self.negated for name in when.given)
        return (*names, *(f"fields.{name}" for name in self.fields), *dict.fromkeys(negated))

    def covers(self, name: str, label: str) -> bool:
        return self._taxonomy.covers(name, label)

    def takes(self, label: str) -> bool:
        """Whether a document of this class can meet the conditions."""
        if any(when.given == ("label",) and when._may_be(label) for when in self.negated):
            return False
        return not self.label or any(self.covers(name, label) for name in self.label)

    def labels_taken(self, labels: Sequence[str]) -> list[str]:
        """Those of a model's labels, and of their parents, that documents on this route can carry."""
        return [label for label in self._taxonomy.with_parents(labels) or self.label if self.takes(label)]

    def fits_class(self, record: Record) -> bool:
        confidence = 1 if record.decided_by else record.confidence or 0
        return self.takes(record.label or "") and self.min_confidence <= confidence <= self.max_confidence

    def fits_file(self, record: Record, key: str) -> bool:
        pages = record.own_pages
        return (
            (not self.prefix or any(_lies_under(prefix, key, record.source) for prefix in self.prefix))
            and (not self.name or _any_fits([PurePosixPath(key).name], self.name))
            and (self.min_pages or 0) <= pages <= (self.max_pages or pages)
            and (not self.barcode or _any_fits(record.barcodes, self.barcode))
            and (not self.mark or any(mark in self.mark for mark in record.marks.values()))
            and self._fits_mail(record.mail or Mail())
        )

    def fits_duplicate(self, record: Record) -> bool:
        return self.duplicate in (None, record.duplicate_of is not None)

    def check(self, record: Record, key: str, text: str, doubtful_words: Collection[str] = ()) -> Verdict:
        """Every condition but those of `fits_class`. One that plainly fails outweighs any doubt."""
        field_doubts: dict[str, str] = {}
        doubtful_terms: tuple[str, ...] = ()
        for part in self._verdicts(record, key, text, doubtful_words):
            if part.holds is Presence.NO:
                return FAILS
            field_doubts |= part.field_doubts
            doubtful_terms += part.doubtful_terms
        holds = Presence.DOUBTFUL if field_doubts or doubtful_terms else Presence.YES
        return Verdict(holds, field_doubts, doubtful_terms)

    def words_found(self, text: str) -> tuple[str, ...]:
        found = (terms.find(text) for terms in (self.words, self.patterns) if terms)
        return tuple(term for terms in found for term in terms if terms[term] is Presence.YES)

    def check_fields(self, record: Record) -> dict[str, FieldCheck]:
        fields, today = record.fields or {}, datetime.now(self._time_zone).date()
        return {
            name: condition.check(fields.get(name), self._field_types[name], self._lists, today)
            for name, condition in self.fields.items()
        }

    def _verdicts(
        self, record: Record, key: str, text: str, doubtful_words: Collection[str]
    ) -> Iterator[Verdict]:
        """One for each condition that fails or is in doubt. The cheapest are checked first."""
        if not (self.fits_file(record, key) and self.fits_duplicate(record)):
            yield FAILS
        for name, check in self.check_fields(record).items():
            if not check.holds:
                yield Verdict(Presence.DOUBTFUL, {name: check.doubt}) if check.doubt else FAILS
        for terms in filter(None, (self.words, self.patterns)):
            if (presence := terms.match(text, doubtful_words)) is Presence.NO:
                yield FAILS
            elif presence is Presence.DOUBTFUL:
                found = terms.find(text, doubtful_words)
                yield Verdict(presence, {}, tuple(term for term in found if found[term] is presence))
        for when in self.negated:
            if when._may_be(record.label or ""):
                yield when.check(record, key, text, doubtful_words).negated()

    def _may_be(self, label: str) -> bool:
        """A document of which only the parent class is sure may be any of that parent's children."""
        return self.takes(label) or any(self.covers(label, name) for name in self.label)

    def _fits_mail(self, mail: Mail) -> bool:
        return (
            (not self.sender or _any_fits(filter(None, [mail.sender]), self.sender))
            and (not self.mailbox or mail.mailbox in self.mailbox)
            and (not self.subject or self.subject.match(mail.subject or "") is Presence.YES)
        )


def _composed(text: str) -> str:
    """macOS writes an accent in a file or folder name as a character of its own; editors do not."""
    return unicodedata.normalize("NFC", text)


def _lies_under(prefix: str, key: str, source: str) -> bool:
    whole = prefix.startswith("s3://")
    return _composed(source if whole else key).startswith(_composed(prefix).removeprefix("./").lstrip("/"))


def _any_fits(values: Iterable[str], wildcards: Sequence[str]) -> bool:
    return any(
        value == wildcard or fnmatchcase(fold(value), fold(wildcard))
        for value in values
        for wildcard in wildcards
    )
