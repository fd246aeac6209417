"""Which confirmed documents are those of a page's sender, and which of them count."""

from collections.abc import Iterator, Sequence

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import TextSpan
from pipelines.domain.fields import Fields, comparable
from pipelines.senders.confirmed import IDENTIFIERS, ConfirmedDocument
from pipelines.senders.following import Follower, Precedent, names_it
from pipelines.senders.memory import Resemblance
from pipelines.senders.readings import occurrences

MOST_PRECEDENTS = 3
# The share of a confirmed document's terms from which a page has its layout, whoever sent it.
SAME_LAYOUT = 0.5
# Of one sender's documents, those count that are nearly as similar to the page as the most similar.
NEARLY = 0.7


class Sender:
    """Of one document. `read` has the general model's values."""

    def __init__(self, document: DocumentLayout, read: Fields, alike: Sequence[Resemblance]) -> None:
        self.document, self.read, self.follower = document, read, Follower(document, read)
        own = self._own_among(alike)
        self.is_known = bool(own)
        # Its own documents, or else those of other senders with the same invoicing program.
        self.alike = own or [one for one in alike if one.shared >= SAME_LAYOUT]

    def identifiers(self) -> Iterator[TextSpan]:
        """Where the page prints the VAT id or the IBAN that its earlier documents had."""
        for one in self.alike:
            for name in IDENTIFIERS if self._has_identifier(one.document) else ():
                if known := one.document.values.get(name):
                    yield from occurrences(self.document.lines, known.value)

    def _own_among(self, alike: Sequence[Resemblance]) -> list[Resemblance]:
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
                else self._has_identifier(one.document) or self._matches_by_layout(one)
            )
        ]

    def _is_named(self, one: Resemblance) -> bool:
        confirmed, read = one.document.values["issuer"], self.read.get("issuer")
        if read and names_it(read.value, confirmed):
            return True
        if not self.follower.prints_name(confirmed):
            return False
        # The name may also be a carrier's or a customer's here.
        found = self.follower.follow("name", [Precedent(confirmed, one.shared, "")], None)
        return found is not None and found.value == confirmed.value and found.probability >= 0.5

    def _has_identifier(self, confirmed: ConfirmedDocument) -> bool:
        """Its VAT id or its IBAN, on a page that is not surely another issuer's."""
        read, issuer = self.read.get("issuer"), confirmed.values.get("issuer")
        if (
            read
            and read.sure
            and issuer
            and comparable(read.value, "name") != comparable(issuer.read, "name")
        ):
            return False
        values = (confirmed.values[name].value for name in IDENTIFIERS if name in confirmed.values)
        return any(len(value) > 7 and occurrences(self.document.lines, value) for value in values)

    def _has_other_vat_id(self, confirmed: ConfirmedDocument) -> bool:
        read, known = self.read.get("vat_id"), confirmed.values.get("vat_id")
        if not read or not read.sure or not known or not known.value or read.value == known.read:
            return False
        return not occurrences(self.document.lines, known.value[2:])

    def _matches_by_layout(self, one: Resemblance) -> bool:
        """With no confirmed issuer, the layout must match, and so must the issuer that was read."""
        name = one.document.read_issuer
        is_named = not name or bool(occurrences(self.document.lines, name))
        return is_named and one.shared >= SAME_LAYOUT and not one.document.values.keys() & IDENTIFIERS


def newest_most_similar(alike: Sequence[Resemblance]) -> list[Resemblance]:
    most = max((one.shared for one in alike), default=0)
    similar = (one for one in alike if one.shared >= NEARLY * most)
    return sorted(similar, key=lambda one: one.document.confirmed_at, reverse=True)[:MOST_PRECEDENTS]
