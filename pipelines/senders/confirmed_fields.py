"""Weighs each of the general model's values against what was confirmed for the document's sender."""

from collections.abc import Mapping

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
from pipelines.senders.confirmed import IDENTIFIERS
from pipelines.senders.following import Precedent, names_it
from pipelines.senders.identity import SAME_LAYOUT, Sender, newest_most_similar
from pipelines.senders.matching import SURE, found_at
from pipelines.senders.memory import Resemblance
from pipelines.senders.readings import occurrences

# The confidence in a value that is copied from an earlier document, and that this one does not print.
COPIED = 0.5


class SenderReader:
    def __init__(self, sender: Sender) -> None:
        self._sender, self._document, self._read = sender, sender.document, sender.read

    def fields(self, own: Mapping[str, OwnField], label: str | None) -> Fields:
        found = {
            name: self._field(name, kind, label) or self._read.get(name)
            for name, kind in field_types(own).items()
        }
        return {name: value for name, value in found.items() if value}

    def _field(self, name: str, kind: FieldType, label: str | None) -> FieldValue | None:
        """None where the general model's value stands."""
        read = self._read.get(name)
        having = [one for one in self._sender.alike if name in one.document.values]
        if not self._sender.is_known:
            # Other senders' documents show where values stand. Only a common convention overrules the model.
            usual = [one for one in having if not one.document.values[name].overrules(kind)]
            other = [one for one in having if one.document.values[name].is_convention(kind)]
            if kind in ("amount", "date", "text") and other and _senders_of(other) >= _senders_of(usual):
                return self._by_common_convention(name, kind, label, other, usual)
            having = [] if read and read.sure else usual
        if not (precedents := _precedents(having, name, label)):
            return None
        if not precedents[0].confirmed.value:
            found = None if name in KEY_FIELDS else self._absent(kind, precedents, read)
        elif kind in ("currency", *IDENTIFIERS):
            found = self._constant(kind, precedents, read)
        else:
            precedents = [precedent for precedent in precedents if precedent.confirmed.value]
            found = self._followed(kind, precedents, read)
            if name == "issuer" and self._sender.is_known and not (found and found.sure):
                found = self._issuer(precedents, read) or found
            found = found or self._not_found(name, kind, precedents, read)
        return found and found.replace(learnt_from=tuple(one.id for one in precedents))

    def _by_common_convention(
        self,
        name: str,
        kind: FieldType,
        label: str | None,
        having: list[Resemblance],
        usual: list[Resemblance],
    ) -> FieldValue | None:
        """Follows a convention that two senders share, unless a `usual` sender points to another value."""
        precedents, read = _precedents(having, name, label), self._read.get(name)
        is_common = _senders_of(having) > 1 and all(one.confirmed.value for one in precedents)
        found = self._followed(kind, precedents, read) if is_common else None
        rival = found and self._sender.follower.follow(kind, _precedents(usual, name, label), None)
        if not found or (rival and rival.probability >= 0.5 and rival.value != found.value):
            found = _doubted(read)
        return found and found.replace(learnt_from=tuple(one.id for one in precedents))

    def _followed(
        self, kind: FieldType, precedents: list[Precedent], read: FieldValue | None
    ) -> FieldValue | None:
        found = self._sender.follower.follow(kind, precedents, read)
        if found is None or found.probability < found.none_fits:
            return None
        value = found_at(found.span, found.value, found.probability)
        if read is None or read.source in ("qr", "xml"):
            return value if read is None or not read.sure else None
        is_trusted = read.sure and not _misleads(kind, precedents)
        names = [one.confirmed for one in precedents if kind == "name" and one.confirmed.value == found.value]
        is_same = comparable(read.value, kind) == comparable(found.value, kind)
        if is_same or any(names_it(read.value, name) for name in names):
            surest = read if is_trusted and (read.confidence > value.confidence or not value.sure) else value
            return surest.replace(value=found.value if names else read.value, names=read.names)
        if is_trusted and found.probability < 0.5:
            return None
        return value if value.sure else value.replace(alternatives=(read.value,))

    def _issuer(self, precedents: list[Precedent], read: FieldValue | None) -> FieldValue | None:
        """Where the name does not stand as before: in a new layout, or only in a logo."""
        confirmed = precedents[0].confirmed
        if read and names_it(read.value, confirmed):
            surely = {"value": confirmed.value, "sure": True, "confidence": max(read.confidence, SURE)}
            return read.model_copy(update=surely | {"alternatives": ()})
        # One correction may be a slip, so a name that is not printed needs two, and the sender's identifier.
        is_repeated = sum(precedent.confirmed.value == confirmed.value for precedent in precedents) > 1
        if is_repeated or self._sender.follower.prints_name(confirmed):
            return next((found_at(span, confirmed.value, SURE) for span in self._sender.identifiers()), None)
        return None

    def _not_found(
        self, name: str, kind: FieldType, precedents: list[Precedent], read: FieldValue | None
    ) -> FieldValue | None:
        latest = precedents[0].confirmed
        if not self._sender.is_known or (read and read.source in ("qr", "xml")):
            return None
        is_constant = not latest.slots and kind in ("text", "name") and name not in ("number", "order_number")
        if name == "issuer" or (is_constant and len({one.confirmed.value for one in precedents}) == 1):
            return self._copied(latest.value, *([read.value] if read else []))
        return _doubted(read) if _misleads(kind, precedents) else None

    def _constant(
        self, kind: FieldType, precedents: list[Precedent], read: FieldValue | None
    ) -> FieldValue | None:
        latest = precedents[0].confirmed
        if not self._sender.is_known or (read and read.sure and read.value == latest.value):
            return None
        if read and read.sure and read.value != latest.read:
            return None
        if kind != "currency":
            spans = occurrences(self._document.lines, latest.value)
            return found_at(spans[0], latest.value, 0.99) if spans else None
        if read is None:
            return self._copied(latest.value)
        # The same sign as before, such as $, means the same currency as before.
        same = {"value": latest.value, "sure": True, "confidence": 0.99, "alternatives": ()}
        return read.model_copy(update=same) if read.value == latest.read else None

    def _absent(
        self, kind: FieldType, precedents: list[Precedent], read: FieldValue | None
    ) -> FieldValue | None:
        """People said that there is no such value, and the model finds none, or the same wrong one."""
        is_as_before = self._sender.is_known and precedents[0].shared >= SAME_LAYOUT
        if not is_as_before or any(one.confirmed.value for one in precedents):
            return None
        if read and read.value and read.value != precedents[0].confirmed.read:
            found = self._sender.follower.follow(kind, precedents, None)
            mistaken = found.value if found and found.probability >= SURE else ""
            if comparable(mistaken, kind) != comparable(read.value, kind):
                return None
        return FieldValue(value="", sure=True, confidence=SURE, source=self._source)

    def _copied(self, value: str, *others: str) -> FieldValue:
        return FieldValue(
            value=value, sure=False, confidence=COPIED, source=self._source, alternatives=others
        )

    @property
    def _source(self) -> FieldSource:
        return self._document.pages[0].source


def _precedents(having: list[Resemblance], name: str, label: str | None) -> list[Precedent]:
    having = [one for one in having if one.document.label == label] or having
    # A correction outweighs any number of values that were only left standing.
    having = [one for one in having if one.document.values[name].given] or having
    return [
        Precedent(document.values[name], shared, document.id)
        for document, shared in newest_most_similar(having)
    ]


def _senders_of(some: list[Resemblance]) -> int:
    return len({comparable(one.document.issuer or one.document.read_issuer, "name") for one in some})


def _doubted(read: FieldValue | None) -> FieldValue | None:
    is_printed_text = read and read.source not in ("qr", "xml")
    return read.replace(sure=False, confidence=COPIED) if read and is_printed_text else None


def _misleads(kind: FieldType, precedents: list[Precedent]) -> bool:
    """Whether the general model was last wrong in this layout, or the site means another value."""
    latest = precedents[0]
    return (latest.shared >= SAME_LAYOUT and latest.confirmed.overrules(kind)) or any(
        one.confirmed.is_convention(kind) for one in precedents
    )
