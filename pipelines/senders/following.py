"""Reads one field of a page where a sender's confirmed documents had it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import LayoutLine, TextSpan
from pipelines.domain.arrays import Floats
from pipelines.domain.fields import Fields, FieldType, FieldValue, comparable
from pipelines.domain.names import mend_legal_form, parse_name
from pipelines.domain.text import SURE_WORD
from pipelines.senders import readings
from pipelines.senders.confirmed import ConfirmedValue
from pipelines.senders.matching import SlotEvidence, likenesses, probabilities, shipped_weights
from pipelines.senders.readings import Printed
from pipelines.senders.slots import Slot, SlotFinder

# OCR may misread one letter in so many of a name.
LETTERS_A_SLIP = 8
# Between two scores, which are log odds.
CLEARLY_BETTER = 3


class Precedent(NamedTuple):
    """One confirmed document's value for a field."""

    confirmed: ConfirmedValue
    shared: float  # the share of that document's terms that the page has
    id: str


class Followed(NamedTuple):
    value: str
    probability: float
    span: TextSpan
    none_fits: float


class Choices(NamedTuple):
    values: list[str]
    printed: Sequence[Printed]
    evidence: SlotEvidence


class Follower:
    """For one document, whose `fields` are the general model's."""

    def __init__(self, document: DocumentLayout, fields: Fields) -> None:
        self.document, self._fields, self._finder = document, fields, SlotFinder(document)

    def follow(
        self, kind: FieldType, precedents: Sequence[Precedent], read: FieldValue | None
    ) -> Followed | None:
        """The likeliest value. The precedents come newest first, and `read` is the general model's value."""
        if not (options := self.options(kind, precedents, read)):
            return None
        shares, scores = probabilities(options.evidence, shipped_weights("slots"))
        best = int(shares[:-1].argmax())
        own, is_newest = (
            np.where(options.evidence.choices == best, scores, -np.inf),
            options.evidence.owners == 0,
        )
        # Older documents may outvote a wrong correction, but it may also be the first of a new convention.
        is_disputed = scores[is_newest].max() - own[is_newest].max() > CLEARLY_BETTER
        probability = min(float(shares[best]), 0.5 if is_disputed else 1)
        span = options.printed[int(own.max(axis=0).argmax())].span
        return Followed(options.values[best], probability, span, float(shares[-1]))

    def options(
        self, kind: FieldType, precedents: Sequence[Precedent], read: FieldValue | None
    ) -> Choices | None:
        precedents = [precedent for precedent in precedents if precedent.confirmed.slots]
        known = [slot for precedent in precedents for slot in precedent.confirmed.slots]
        printed, found = self._spans(kind, known) if known else ([], [])
        if not printed:
            return None
        names = [
            self._known_name(*pair, precedents) for pair in zip(printed, found, strict=True) if kind == "name"
        ]
        numbers: dict[str, int] = {}
        values: list[str] = []
        # 05/05 does not show which comes first, so it is read as the sender's other dates are.
        usual = next((slot.reading for slot in known if slot.reading not in ("", "negated")), "")
        by_reading = {}
        for reading in dict.fromkeys(slot.reading or usual for slot in known):
            spelt = [one.value(reading) for one in printed]
            if names:
                spelt = [name or mend_legal_form(text) for name, text in zip(names, spelt, strict=True)]
            by_reading[reading] = [numbers.setdefault(_key(text, kind), len(numbers)) for text in spelt]
            for number, text in zip(by_reading[reading], spelt, strict=True):
                values += [text] * (number == len(values))
        choices = np.array([by_reading[slot.reading or usual] for slot in known])
        owners = np.repeat(range(len(precedents)), [len(one.confirmed.slots) for one in precedents])
        pairs = likenesses(known, found)
        # A series of numbers starts alike. Two amounts or dates do so by chance.
        pairs["start alike"] *= kind not in ("amount", "date")
        pairs["name same"] = np.broadcast_to([bool(name) for name in names] or False, choices.shape)

        legible = np.zeros(len(values))
        for row in by_reading.values():
            np.maximum.at(legible, row, [self._confidence(one.span) for one in printed])

        def agreement(field: FieldValue | None) -> Floats:
            agreed = self._number_of(field, kind, numbers, precedents) if field else None
            confidences = np.zeros(len(values), np.float32)
            if field and agreed is not None:
                confidences[agreed] = field.confidence
            return confidences

        agrees, (meant, how_often) = agreement(read), _field_meant(kind, precedents)
        in_another_field = agreement(self._fields.get(meant)) * how_often
        trust = float(np.mean([precedent.confirmed.was_read(kind) for precedent in precedents]))
        is_convention = any(precedent.confirmed.is_convention(kind) for precedent in precedents)
        of_values = {
            "model agrees": np.maximum(agrees * trust * (not is_convention), in_another_field),
            "model agrees, but was wrong": agrees * (1 - trust) * (not is_convention),
            "illegible": np.minimum((1 - legible) * 5, 1),
        }
        of_none = {
            "none": 1,
            "none, one precedent": len(precedents) == 1,
            "none, terms shared": max(precedent.shared for precedent in precedents),
            "none, model was right": trust
            * bool(read and not agrees.any() and not is_convention)
            * (read.confidence if read else 0),
            f"none, {kind if kind in ('name', 'amount', 'date') else 'text'}": 1,
        }
        return Choices(values, printed, SlotEvidence(pairs, owners, choices, of_values, of_none))

    def prints_name(self, confirmed: ConfirmedValue) -> bool:
        """Anywhere on the page, and not as a part of another name."""
        texts = {slot.text for slot in confirmed.slots}
        printed = [
            one
            for one in _names(self._finder.lines_with(texts), texts)
            if names_it(one.span.text, confirmed, slips=True)
        ]
        return any(is_name(*pair, confirmed) for pair in zip(*self._described(printed), strict=True))

    def _spans(self, kind: FieldType, known: Sequence[Slot]) -> tuple[Sequence[Printed], Sequence[Slot]]:
        if kind in ("amount", "date"):
            return self._amounts if kind == "amount" else self._dates
        texts = {slot.text for slot in known}
        near = self._finder.lines_near(known) | set(self._finder.lines_with(texts) if kind == "name" else ())
        lines = [line for line in self.document.lines if line in near]
        return self._described(
            _names(lines, texts) if kind == "name" else list(readings.texts(lines, sorted(texts)))
        )

    @cached_property
    def _amounts(self) -> tuple[Sequence[Printed], Sequence[Slot]]:
        return self._described(list(readings.amounts(self.document)))

    @cached_property
    def _dates(self) -> tuple[Sequence[Printed], Sequence[Slot]]:
        return self._described(list(readings.dates(self.document)))

    def _described(self, printed: Sequence[Printed]) -> tuple[Sequence[Printed], Sequence[Slot]]:
        return printed, self._finder.slots(one.span for one in printed)

    @staticmethod
    def _confidence(span: TextSpan) -> float:
        return span.confidence if span.line.page.source == "ocr" else 1

    @staticmethod
    def _known_name(printed: Printed, slot: Slot, precedents: Sequence[Precedent]) -> str | None:
        return next(
            (one.confirmed.value for one in precedents if is_name(printed, slot, one.confirmed)), None
        )

    @staticmethod
    def _number_of(
        read: FieldValue, kind: FieldType, numbers: dict[str, int], precedents: Sequence[Precedent]
    ) -> int | None:
        spelt = (
            one.confirmed.value
            for one in precedents
            if kind == "name" and names_it(read.value, one.confirmed)
        )
        return numbers.get(_key(next(spelt, read.value), kind))


def _field_meant(kind: FieldType, precedents: Sequence[Precedent]) -> tuple[str, float]:
    """What the general model called the value where it missed it, and in what share of all precedents.

    A site's total may be the model's net.
    """
    missed = (one.confirmed for one in precedents if not one.confirmed.was_read(kind))
    names = [name for confirmed in missed for name in confirmed.read_as]
    counts = Counter(name for one in precedents for name in one.confirmed.read_as if name in names)
    name, count = (*counts.most_common(1), ("", 0))[0]
    return name, count / len(precedents)


def _names(lines: Sequence[LayoutLine], known: Collection[str]) -> list[Printed]:
    spans = (span for text in sorted(known) for span in readings.occurrences(lines, text))
    printed = (*readings.texts(lines, ["name"]), *map(readings.as_printed, spans))
    return list({one.span: one for one in printed}.values())


def names_it(text: str, confirmed: ConfirmedValue, *, slips: bool = False) -> bool:
    """Whether the text is the confirmed name, as it was given or as it was printed."""
    name = parse_name(text)
    for known in confirmed.names:
        if name.legal_form and known.legal_form not in (None, name.legal_form):
            continue
        most = len(known.key) // LETTERS_A_SLIP if slips and not re.search(r"\d", known.key) else 0
        if name.key and Levenshtein.distance(name.key, known.key, score_cutoff=most) <= most:
            return True
    return False


def is_name(printed: Printed, slot: Slot, confirmed: ConfirmedValue) -> bool:
    """Acme Logistics is not Acme, so a word beside the name must be one that stood there before."""
    span = printed.span
    if not names_it(
        span.text, confirmed, slips=span.line.page.source == "ocr" and span.confidence < SURE_WORD
    ):
        return False
    ends = (
        slot.edges[1] != "w" or parse_name(span.text).legal_form or parse_name(f"x {span.after}").key == "x"
    )
    return any(
        (slot.edges[0] != "w" or Indel.normalized_similarity(slot.label[-8:], known.label[-8:]) > 0.7)
        and (ends or Indel.normalized_similarity(slot.after[:8], known.after[:8]) > 0.7)
        for known in confirmed.slots
    )


def _key(text: str, kind: FieldType) -> str:
    """Amounts and dates are spelt in one way already."""
    return text if kind in ("amount", "date") else comparable(text, kind)
