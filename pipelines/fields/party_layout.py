"""Where a first page names its parties: after labels, in addresses, and in a return address."""

import re
from functools import cached_property
from itertools import islice

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.kinds import DocumentKind, is_label
from pipelines.analysis.layout import LayoutLine, TextSpan
from pipelines.domain.names import TITLES, Name, parse_name
from pipelines.fields.addresses import (
    ATTENTION,
    CONTACT,
    Address,
    address_under,
    find_addresses,
    full_name,
    one_line_address,
)
from pipelines.fields.party_labels import Party, PartyRole, labelled_parties

# How strongly each label speaks for the issuer and for the recipient.
Weights = dict[PartyRole, tuple[float, float]]
USUALLY: Weights = {
    PartyRole.BILLED: (0, 1.1),
    PartyRole.BUYER: (0, 0.92),
    PartyRole.ADDRESSEE: (0, 0.92),
    PartyRole.DELIVERY: (0, 0.4),
    PartyRole.SELLER: (0.9, 0),
    PartyRole.SENDER: (0.9, 0),
    PartyRole.PAYEE: (0.3, 0),
}
BY_KIND: dict[DocumentKind, Weights] = {
    # The buyer writes an order.
    DocumentKind.ORDER: {
        PartyRole.SELLER: (0, 1.1),
        PartyRole.BUYER: (0.85, 0),
        PartyRole.BILLED: (0.5, 0),
        PartyRole.DELIVERY: (0.2, 0),
    },
    DocumentKind.DELIVERY_NOTE: {PartyRole.DELIVERY: (0, 0.82)},
    DocumentKind.STATEMENT: {PartyRole.PAYEE: (0, 0.7)},
}
# A sender may be a doctor too, but nobody calls themselves Mr in a letterhead.
FORMS_OF_ADDRESS = TITLES - {"the", "dr", "prof", "dipl", "ing", "dott", "avv", "don"}
WEBSITE = re.compile(r"(?i)(?:web\w*:? ?|https?://)*(?:[a-z0-9-]+\.)+[a-z]{2,}/?")
SLIP_WIDTH = 30  # in line heights


def name_of(span: TextSpan) -> Name:
    return parse_name(full_name(span))


def main_name(names: list[TextSpan]) -> TextSpan:
    """The company, where an address also names a person or a department."""
    return next((name for name in names if name_of(name).legal_form), names[0])


def greets(line: LayoutLine) -> bool:
    return line.wording.partition(" ")[0] in FORMS_OF_ADDRESS


class PartyLayout:
    def __init__(self, document: DocumentLayout) -> None:
        self.document, self.page = document, document.pages[0]
        self._weights = USUALLY | BY_KIND.get(document.kind or DocumentKind.INVOICE, {})
        labelled = list(labelled_parties(self.page))
        if not any(party.names for party in labelled) and len(document.pages) > 1:
            labelled += [party for party in labelled_parties(document.pages[1]) if party.has_address]
        self.labels = {party.label for party in labelled}
        self.labelled = [party for party in labelled if party.names]
        self.labelled_lines = {line for party in self.labelled for line in party.lines}
        self.return_addresses = [name for line in self.page.lines if (name := one_line_address(line))]

        addresses = find_addresses(self.page, self.labels | {name.line for name in self.return_addresses})
        in_addresses = {line for address in addresses for line in address.lines}
        self.street_lines = in_addresses - {name.line for address in addresses for name in address.names}
        windows = (address_under(name.line) for name in self.return_addresses if name.line.top < 0.3)
        addresses += [window for window in windows if window and in_addresses.isdisjoint(window.lines)]
        # Those that no label explains.
        self.addresses = [a for a in addresses if a.names and self.labelled_lines.isdisjoint(a.lines)]
        self.windows = [address for address in self.addresses if self._is_window(address)]

    def weights(self, party: Party) -> tuple[float, float]:
        """For the issuer and for the recipient."""
        issuer, recipient = self._weights[party.part]
        # "Seller" or "From" before a lone name may be a salesperson or a place.
        is_plain = (
            party.has_address or party.part is PartyRole.BILLED or name_of(main_name(party.names)).legal_form
        )
        in_doubt = party.may_be_misread or self._may_quote_an_order
        return (issuer, recipient) if is_plain and not in_doubt else (min(issuer, 0.4), 0.7 * recipient)

    @cached_property
    def labelled_recipients(self) -> list[Party]:
        return [party for party in self.labelled if self.weights(party)[1] > 0.8]

    @cached_property
    def is_slip(self) -> bool:
        """Whether it is a till's receipt, which is narrow and names no recipient."""
        lines = self.page.lines
        width = max(line.right for line in lines) - min(line.left for line in lines)
        has_time = re.search(r"\d:\d\d", self.document.text)
        is_of_a_till = has_time or self.page.aspect < 0.62 or self.document.kind is DocumentKind.RECEIPT
        return bool(is_of_a_till) and width < SLIP_WIDTH * self.page.usual_height

    @cached_property
    def _may_quote_an_order(self) -> bool:
        """With only an order's number for a title, it is open whether the buyer or the seller wrote."""
        title = self.document.title
        if self.document.kind is not DocumentKind.ORDER or title is None:
            return False
        return (
            is_label(title)
            and title.height < 1.25 * self.page.usual_height
            and ":" in "".join(cell.text for cell in title.row)
        )

    def has_contact(self, address: Address) -> bool:
        return any(CONTACT.search(line.text) for line in islice(address.lines[-1].downwards(reach=2), 2))

    def has_website(self, address: Address) -> bool:
        return any(WEBSITE.fullmatch(line.text) for line in islice(address.lines[-1].downwards(reach=2), 4))

    def _is_window(self, address: Address) -> bool:
        """Whether it stands under a return address, or opens as only a recipient's does."""
        first = address.lines[0]
        return first.top < 0.5 and (
            (greets(first) and not (self.is_slip and parse_name(first.text).legal_form))
            or any(ATTENTION.match(line.text) for line in address.lines)
            or any(self._is_under(address, sender) for sender in self.return_addresses)
        )

    def _is_under(self, address: Address, sender: TextSpan) -> bool:
        first, line = address.lines[0], sender.line
        others = (other.lines[0] for other in self.addresses)
        return (
            line.top < first.top
            and line.gap(first) < 9
            and abs(line.left - first.left) < 0.06
            and all(name_of(own).key != name_of(sender).key for own in address.names)
            and not any(line.top < other.top < first.top and other.overlap(first) > 0 for other in others)
        )
