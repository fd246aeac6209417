"""Applies what was confirmed for a sender to its next document: the class, and each field."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import TextSpan
from pipelines.domain.fields import (
    KEY_FIELDS,
    Fields,
    FieldSource,
    FieldType,
    FieldValue,
    OwnField,
    comparable,
    field_types,
)
from pipelines.domain.options import Options
from pipelines.domain.prediction import Prediction
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Guess, Outcome, Record
from pipelines.domain.result import DocumentResult
from pipelines.senders.confirmed import IDENTIFIERS, ConfirmedDocument, title_of
from pipelines.senders.following import Follower, Precedent, names_it
from pipelines.senders.matching import SURE, found_at
from pipelines.senders.memory import Resemblance, SenderMemory
from pipelines.senders.readings import occurrences

MOST_PRECEDENTS = 3
# The share of a confirmed document's terms from which a page has its layout, whoever sent it.
SAME_LAYOUT = 0.5
# Of one sender's documents, those count that are nearly as like the page as the likest.
NEARLY = 0.7
# The chance that the class is wrong after one confirmation. It falls with their number.
CLASS_ERROR = 0.03
# Of a value that is copied from an earlier document, and that this one does not print.
COPIED = 0.5


def may_change_class(memory: SenderMemory, text: str, prediction: Prediction) -> bool:
    """From the little that was read to classify a page: whether reading all of it is worth while."""
    return any(
        not prediction.sure or document.label != prediction.label == document.guess
        for document, _ in memory.resembling(text)
        if document.label
    )


class SenderReader:
    """For one document. `read` has the general model's values."""

    def __init__(self, document: DocumentLayout, read: Fields, alike: Sequence[Resemblance]) -> None:
        self._document, self._read, self._follower = document, read, Follower(document)
        own = self._of_sender(alike)
        self.knows_sender = bool(own)
        # Another sender's documents from the same program show where values stand, but set no convention.
        self._alike = own or [one for one in alike if one.shared >= SAME_LAYOUT]

    def classed(self, result: DocumentResult, options: Options) -> Record:
        record, is_sure = result.record, result.record.outcome is Outcome.ROUTED
        # A sender's credit notes may differ from its invoices in the title alone.
        titled = [one for one in self._alike if one.document.label and one.document.title == title_of(record)]
        latest = [one.document for one in _newest_of_the_likest(titled)] if self.knows_sender else []
        if not latest:
            return record
        label = latest[0].label or ""
        agreeing = list(takewhile(lambda one: one.label == label, latest))
        # After a correction, the model's own guess was confirmed: the sender sends both kinds.
        if latest[0].guess == label and len(agreeing) < min(len(latest), 2):
            return record
        is_as_before = record.label in (label, *(one.guess for one in agreeing))
        has_layout = (record.confidence or 0) < 0.5 and max(one.shared for one in titled) >= SAME_LAYOUT
        confidence = round(1 - CLASS_ERROR / len(agreeing), 4)
        is_enough = confidence >= options.class_precision.get(label, options.target_precision)
        if (is_sure and record.label == label) or not (is_enough and (is_as_before or has_layout)):
            return record
        guesses = (Guess(label=record.label or label, confidence=record.confidence or 0), *record.runners_up)
        others = [guess for guess in guesses if guess.label != label][: len(record.runners_up) or 1]
        changes: dict[str, object] = {"label": label, "confidence": confidence, "runners_up": tuple(others)}
        if not result.held:
            reason = Reason.of("known_sender", earlier=agreeing[0].id, label=label)
            changes |= {"outcome": Outcome.ROUTED, "reasons": (reason,)}
        return record.model_copy(update=changes)

    def fields(self, own: Mapping[str, OwnField], label: str | None) -> Fields:
        found = {
            name: self._field(name, kind, label) or self._read.get(name)
            for name, kind in field_types(own).items()
        }
        return {name: value for name, value in found.items() if value}

    def _field(self, name: str, kind: FieldType, label: str | None) -> FieldValue | None:
        """None where the general model's value stands."""
        precedents, read = self._precedents(name, kind, label), self._read.get(name)
        if not precedents or (read and read.sure and not self.knows_sender):
            return None
        if not precedents[0].confirmed.value:
            found = None if name in KEY_FIELDS else self._absent(kind, precedents, read)
        elif kind in ("currency", *IDENTIFIERS):
            found = self._constant(kind, precedents, read)
        else:
            precedents = [precedent for precedent in precedents if precedent.confirmed.value]
            found = self._followed(kind, precedents, read)
            if name == "issuer" and self.knows_sender and not (found and found.sure):
                found = self._issuer(precedents, read) or found
            found = found or self._not_found(name, kind, precedents, read)
        return found and found.model_copy(update={"learnt_from": tuple(one.id for one in precedents)})

    def _of_sender(self, alike: Sequence[Resemblance]) -> list[Resemblance]:
        """The confirmed documents whose sender is this page's."""
        alike = [one for one in alike if not self._has_other_vat_id(one.document)]
        named = [one for one in alike if one.document.issuer and self._is_named(one)]
        known = named or [one for one in alike if self._has_identifier(one.document)]
        issuer = next((comparable(one.document.issuer, "name") for one in known if one.document.issuer), None)
        return [
            one
            for one in alike
            if (
                comparable(one.document.issuer, "name") == issuer
                if one.document.issuer
                else self._has_identifier(one.document) or self._may_be_anyones(one)
            )
        ]

    def _is_named(self, one: Resemblance) -> bool:
        confirmed, read = one.document.values["issuer"], self._read.get("issuer")
        if read and names_it(read.value, confirmed):
            return True
        if not self._follower.prints_name(confirmed):
            return False
        # The name may also be a carrier's or a customer's here.
        found = self._follower.follow("name", [Precedent(confirmed, one.shared, "")], None)
        return found is not None and found.value == confirmed.value and found.probability >= 0.5

    def _has_identifier(self, confirmed: ConfirmedDocument) -> bool:
        """Its VAT id or its IBAN, on a page that is not surely another issuer's."""
        read, issuer = self._read.get("issuer"), confirmed.values.get("issuer")
        if (
            read
            and read.sure
            and issuer
            and comparable(read.value, "name") != comparable(issuer.read, "name")
        ):
            return False
        values = (confirmed.values[name].value for name in IDENTIFIERS if name in confirmed.values)
        return any(len(value) > 7 and occurrences(self._document.lines, value) for value in values)

    def _has_other_vat_id(self, confirmed: ConfirmedDocument) -> bool:
        read, known = self._read.get("vat_id"), confirmed.values.get("vat_id")
        if not read or not read.sure or not known or not known.value or read.value == known.read:
            return False
        return not occurrences(self._document.lines, known.value[2:])

    def _may_be_anyones(self, one: Resemblance) -> bool:
        """A form, or a document of which nothing says who sent it, is known by its layout alone."""
        return one.shared >= SAME_LAYOUT and not one.document.values.keys() & IDENTIFIERS

    def _precedents(self, name: str, kind: FieldType, label: str | None) -> list[Precedent]:
        having = [one for one in self._alike if name in one.document.values]
        if not self.knows_sender:
            having = [one for one in having if not _is_convention(one.document, name, kind)]
        having = [one for one in having if one.document.label == label] or having
        # A correction outweighs any number of values that were only left standing.
        having = [one for one in having if one.document.values[name].given] or having
        return [
            Precedent(document.values[name], shared, document.id)
            for document, shared in _newest_of_the_likest(having)
        ]

    def _followed(
        self, kind: FieldType, precedents: list[Precedent], read: FieldValue | None
    ) -> FieldValue | None:
        found = self._follower.follow(kind, precedents, read)
        if found is None or found.probability < found.none_fits:
            return None
        value = found_at(found.span, found.value, found.probability)
        if read is None or read.source in ("qr", "xml"):
            return value if read is None or not read.sure else None
        spellings = [
            one.confirmed for one in precedents if kind == "name" and one.confirmed.value == found.value
        ]
        if comparable(read.value, kind) == comparable(found.value, kind) or any(
            names_it(read.value, known) for known in spellings
        ):
            surest = read if read.sure and read.confidence > value.confidence else value
            spelt = found.value if spellings else read.value
            return surest.model_copy(
                update={"value": spelt, "sure": read.sure or value.sure, "names": read.names}
            )
        was_right = all(one.confirmed.was_read(kind) for one in precedents)
        if not value.sure and was_right and read.sure and found.probability < 0.5:
            return None
        return value if value.sure else value.model_copy(update={"alternatives": (read.value,)})

    def _issuer(self, precedents: list[Precedent], read: FieldValue | None) -> FieldValue | None:
        """Where the name does not stand as before: in a new layout, or only in a logo."""
        confirmed = precedents[0].confirmed
        if read and names_it(read.value, confirmed):
            surely = {"value": confirmed.value, "sure": True, "confidence": max(read.confidence, SURE)}
            return read.model_copy(update=surely | {"alternatives": ()})
        # One correction may be a slip, so a name that is not printed needs two, and the sender's identifier.
        if sum(precedent.confirmed.value == confirmed.value for precedent in precedents) > 1:
            return next((found_at(span, confirmed.value, SURE) for span in self._identifiers()), None)
        return None

    def _identifiers(self) -> Iterator[TextSpan]:
        for one in self._alike:
            for name in IDENTIFIERS if self._has_identifier(one.document) else ():
                if known := one.document.values.get(name):
                    yield from occurrences(self._document.lines, known.value)

    def _not_found(
        self, name: str, kind: FieldType, precedents: list[Precedent], read: FieldValue | None
    ) -> FieldValue | None:
        latest = precedents[0].confirmed
        if not self.knows_sender or (read and read.source in ("qr", "xml")):
            return None
        is_constant = not latest.slots and kind in ("text", "name") and name not in ("number", "order_number")
        if name == "issuer" or (
            is_constant and all(one.confirmed.value == latest.value for one in precedents)
        ):
            alternatives = (read.value,) if read else ()
            return FieldValue(
                value=latest.value,
                sure=False,
                confidence=COPIED,
                source=self._source,
                alternatives=alternatives,
            )
        # In this layout the model has been sure and wrong before.
        doubted = precedents[0].shared >= SAME_LAYOUT and latest.read_surely and not latest.was_read(kind)
        return read.model_copy(update={"sure": False, "confidence": COPIED}) if read and doubted else None

    def _constant(
        self, kind: FieldType, precedents: list[Precedent], read: FieldValue | None
    ) -> FieldValue | None:
        latest = precedents[0].confirmed
        if not self.knows_sender or (read and read.sure and read.value == latest.value):
            return None
        if read and read.sure and read.value != latest.read:
            return None
        if kind != "currency":
            return next(
                (
                    found_at(span, latest.value, 0.99)
                    for span in occurrences(self._document.lines, latest.value)
                ),
                None,
            )
        if read is None:
            return FieldValue(value=latest.value, sure=False, confidence=COPIED, source=self._source)
        # The same sign as before, such as $, means the same currency as before.
        same = {"value": latest.value, "sure": True, "confidence": 0.99, "alternatives": ()}
        return read.model_copy(update=same) if read.value == latest.read else None

    def _absent(
        self, kind: FieldType, precedents: list[Precedent], read: FieldValue | None
    ) -> FieldValue | None:
        """People said that there is no such value, and the model finds none, or the same wrong one."""
        if (
            not self.knows_sender
            or precedents[0].shared < SAME_LAYOUT
            or any(one.confirmed.value for one in precedents)
        ):
            return None
        if read and read.value and read.value != precedents[0].confirmed.read:
            found = self._follower.follow(kind, precedents, None)
            if (
                not found
                or found.probability < SURE
                or comparable(found.value, kind) != comparable(read.value, kind)
            ):
                return None
        return FieldValue(value="", sure=True, confidence=SURE, source=self._source)

    @property
    def _source(self) -> FieldSource:
        return self._document.pages[0].source


def _is_convention(document: ConfirmedDocument, name: str, kind: FieldType) -> bool:
    confirmed = document.values[name]
    return confirmed.read_surely and not confirmed.was_read(kind)


def _newest_of_the_likest(alike: Sequence[Resemblance]) -> list[Resemblance]:
    most = max((one.shared for one in alike), default=0)
    likest = (one for one in alike if one.shared >= NEARLY * most)
    return sorted(likest, key=lambda one: one.document.confirmed_at, reverse=True)[:MOST_PRECEDENTS]
