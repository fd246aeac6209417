"""What is kept of a document whose class or values a person, or a table, has given."""

import re
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from typing import Literal
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.fields import Fields, FieldType, comparable
from pipelines.domain.folding import plain
from pipelines.domain.names import Name, parse_name
from pipelines.domain.record import Record
from pipelines.senders import readings
from pipelines.senders.readings import Printed
from pipelines.senders.slots import LOOK_ALIKES, Slot, SlotFinder

# Long numbers are those of telephones, registers and accounts, which tell senders apart.
TERM = re.compile(r"[^\W\d_]{3,}|\d{5,}")
# Of a longer text or list, the two ends are kept.
MOST_TERMS, MOST_SLOTS = 240, 6
IDENTIFIERS = ("vat_id", "iban")


class ConfirmedValue(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    value: str  # empty if the document has none
    given: bool  # by a person or a table; otherwise it was read surely, and a person let it stand
    read: str = ""  # by the general model
    read_surely: bool = False
    read_as: tuple[str, ...] = ()  # the fields in which the general model had this value
    # Where the value is printed or, if there is none, what was mistaken for it.
    slots: tuple[Slot, ...] = ()

    @property
    def names(self) -> set[Name]:
        """A name as it was given, and as it was printed."""
        return {parse_name(text) for text in (self.value, *(slot.text for slot in self.slots))}

    def overrules(self, kind: FieldType) -> bool:
        """Whether the general model read another value: it erred, or the site has a convention of its own."""
        return bool(self.read) and not self.was_read(kind)

    def is_convention(self, kind: FieldType) -> bool:
        """Whether the model surely read another value: then the site means something else by this field."""
        return self.read_surely and self.overrules(kind)

    def was_read(self, kind: FieldType) -> bool:
        spellings = (self.value, *(slot.text for slot in self.slots if kind == "name"))
        return comparable(self.read, kind) in {comparable(spelling, kind) for spelling in spellings}


class ConfirmedDocument(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, ser_json_bytes="base64", val_json_bytes="base64")

    format: Literal[1] = 1
    id: str  # a record's, or a file's name
    confirmed_at: datetime
    label: str | None
    # What the model took it for, and the kind that its title names.
    guess: str | None = None
    title: str | None = None
    read_issuer: str = ""  # surely or not
    page_count: int = 1
    packed_terms: bytes
    first_page_terms: int = 0  # the others are only on its last page
    values: dict[str, ConfirmedValue]

    @property
    def terms(self) -> NDArray[np.uint32]:
        return np.frombuffer(self.packed_terms, "<u4")

    @property
    def issuer(self) -> str:
        return self.values["issuer"].value if "issuer" in self.values else ""

    def renamed(self, new_names: Mapping[str, str]) -> "ConfirmedDocument":
        classes = {"label": self.label, "guess": self.guess, "title": self.title}
        return self.model_copy(update={key: new_names.get(name or "", name) for key, name in classes.items()})

    @property
    def unprinted(self) -> list[str]:
        """The fields whose values are not on its pages."""
        given = {name: one for name, one in self.values.items() if one.value and name != "currency"}
        return [name for name, one in given.items() if not one.slots]


def terms_of(text: str) -> NDArray[np.uint32]:
    """Hashes of its words and long numbers, each once, in the order in which they first come."""
    terms = dict.fromkeys(TERM.findall(plain(text).translate(LOOK_ALIKES)))
    return np.array([crc32(term.encode(errors="replace")) for term in terms], "<u4")


def title_of(record: Record) -> str | None:
    return record.explanation[0].title if record.explanation else None


def confirm(
    document: DocumentLayout,
    read: Record,
    types: Mapping[str, FieldType],
    *,
    name: str,
    at: datetime,
    label: str | None,
    given: Mapping[str, str],
    accepted: Mapping[str, str] | None = None,
) -> ConfirmedDocument:
    """`read` is what the general model made of the document. `accepted` values were seen and not changed."""
    finder, fields = SlotFinder(document), read.fields or {}
    identifiers = {name: fields[name].value for name in IDENTIFIERS if name in fields and fields[name].sure}
    values = identifiers | {**(accepted or {}), **given}
    texts = ["\n".join(line.text for line in document.pages[at].lines) for at in (0, -1)]
    terms = terms_of("\n".join(texts))
    kept, on_first_page = _ends(len(terms), MOST_TERMS), len(terms_of(texts[0]))
    return ConfirmedDocument(
        id=name,
        confirmed_at=at,
        label=label,
        guess=read.label,
        title=title_of(read),
        read_issuer=fields["issuer"].value if "issuer" in fields else "",
        page_count=read.own_pages,
        packed_terms=terms[kept].tobytes(),
        first_page_terms=sum(at < on_first_page for at in kept),
        values={
            name: _confirmed(finder, name, types, value, fields, given)
            for name, value in values.items()
            if name in types
        },
    )


def _confirmed(
    finder: SlotFinder,
    name: str,
    types: Mapping[str, FieldType],
    value: str,
    fields: Fields,
    given: Collection[str],
) -> ConfirmedValue:
    read, kind = fields.get(name), types[name]
    alike = {other: one.value for other, one in fields.items() if types.get(other) == kind}
    slots = list(_slots_of(finder, kind, value or (read.value if read else "")))
    return ConfirmedValue(
        value=value,
        given=name in given,
        read=read.value if read else "",
        read_surely=bool(read and read.sure),
        read_as=tuple(other for other in alike if comparable(alike[other], kind) == comparable(value, kind)),
        slots=tuple(slots[at] for at in _ends(len(slots), MOST_SLOTS)),
    )


def _slots_of(finder: SlotFinder, kind: FieldType, value: str) -> Iterator[Slot]:
    document = finder.document
    if not value or kind == "currency":
        return
    if kind in ("amount", "date"):
        printed = list(readings.amounts(document) if kind == "amount" else readings.dates(document))
    else:
        find = readings.name_occurrences if kind == "name" else readings.occurrences
        printed = [readings.as_printed(span) for span in find(document.lines, value)]
    slots = finder.slots(one.span for one in printed)
    found = [(slot, _reading(one, value, kind)) for one, slot in zip(printed, slots, strict=True)]
    # A discount of the same size is not the total with another sign.
    is_plain = kind == "amount" and any(reading == "" for _, reading in found)
    for slot, reading in found:
        if reading is not None and not (is_plain and reading):
            yield slot._replace(reading=reading)


def _reading(printed: Printed, value: str, kind: FieldType) -> str | None:
    """The name of the way to read the span that gives the value. For text, any spelling will do."""
    wanted = comparable(value, kind) if kind == "amount" else value
    spell = (lambda text: comparable(text, kind)) if kind == "amount" else str
    fitting = (name for name, text in printed.values.items() if spell(text) == wanted)
    return next(fitting, None if kind in ("amount", "date") else "")


def _ends(count: int, most: int) -> list[int]:
    return [at for at in range(count) if at < most - most // 3 or at >= count - most // 3]
