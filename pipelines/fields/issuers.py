"""Who issued a document. Each kind of evidence counts once for a name, however often that is printed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pipelines.analysis.kinds import DocumentKind
from pipelines.analysis.layout import TextSpan
from pipelines.analysis.vocabulary import phrases
from pipelines.domain.names import mend_legal_form, parse_name
from pipelines.fields.addresses import Address, full_name, is_item, name_in
from pipelines.fields.candidates import Candidate
from pipelines.fields.party_layout import PartyLayout, main_name, name_of

DOMAIN = re.compile(r"(?i)(?:@|www\.|https?://)(?:www\.)?((?:[a-z0-9-]+\.)+)[a-z]{2,}")


class Evidence(NamedTuple):
    name: TextSpan
    kind: str
    weight: float


def issuer_candidates(layout: PartyLayout) -> Iterator[Candidate]:
    by_key: dict[str, list[Evidence]] = defaultdict(list)
    for found in (*_labels(layout), *_addresses(layout), *_letterhead(layout), *_foot(layout)):
        by_key[name_of(found.name).key].append(found)
    companies = {key for key, found in by_key.items() if any(name_of(e.name).legal_form for e in found)}
    recipients = {name_of(name).key for party in layout.labelled_recipients for name in party.names}
    domains = _domains(layout)
    for key, evidence in by_key.items():
        weights = {found.kind: found.weight for found in sorted(evidence, key=lambda found: found.weight)}
        score = sum(weights.values()) - 0.8 * (key in recipients)
        has_domain = any(key.startswith(domain) or domain.startswith(key) for domain in domains)
        score += 0.25 * has_domain
        if key in companies:
            # The recipient's address has a legal form as well.
            score += 0.1 if len(layout.addresses) - len(layout.windows) > 1 else 0.25
            # A logo often shows only the first word of the name.
            score += 0.2 * any(other != key and len(other) > 3 and key.startswith(other) for other in by_key)
        elif any(company.startswith(key) for company in companies):
            score -= 0.4
        prints = [found.name for found in evidence]
        best = max(prints, key=lambda name: (bool(name_of(name).legal_form), name.confidence))
        is_borne_out = key in companies or has_domain or weights.keys() & {"label", "signature"}
        doubtful = not is_borne_out and _may_be_another(layout, best)
        yield Candidate(
            mend_legal_form(full_name(best)), score, best, doubtful, len({name.line for name in prints}) > 1
        )


def _may_be_another(layout: PartyLayout, name: TextSpan) -> bool:
    """A plain name may be a shopping centre's, or the customer's where no other recipient is found."""
    if layout.is_slip:
        return any(line.wording and line.bottom < name.line.middle for line in layout.page.lines)
    in_the_head = [address for address in layout.addresses if address.lines[0].top < 0.5]
    has_recipient = layout.labelled_recipients or layout.windows or len(in_the_head) > 1
    return not has_recipient and not any(map(layout.has_contact, in_the_head))


def _labels(layout: PartyLayout) -> Iterator[Evidence]:
    for party in layout.labelled:
        if weight := layout.weights(party)[0]:
            yield Evidence(main_name(party.names), "label", weight)


def _addresses(layout: PartyLayout) -> Iterator[Evidence]:
    for name in layout.return_addresses:
        if name.line not in layout.labelled_lines and not _is_bank(layout, name):
            yield Evidence(name, "address", 0.3 if 0.4 < name.line.top < 0.8 else 0.65)
    # With the recipient named elsewhere, or with none at all, the one address left is the issuer's.
    others = [address for address in layout.addresses if address not in layout.windows]
    is_last = len(others) == 1 and bool(layout.labelled_recipients or layout.windows or layout.is_slip)
    for address in others:
        if not _is_bank(layout, name := main_name(address.names)):
            details = 0.2 * layout.has_contact(address) + 0.15 * layout.has_website(address)
            yield Evidence(name, "address", 0.2 + details + 0.25 * (is_last or _heads(layout, address)))


def _heads(layout: PartyLayout, address: Address) -> bool:
    """Of two addresses, a sender's stands at the head of the page and the recipient's further down."""
    if len(layout.addresses) != 2 or address is not layout.addresses[0] or layout.labelled_recipients:
        return False
    second = layout.addresses[1]
    is_below = address.lines[-1].bottom < second.lines[0].top < 0.45
    return address.lines[0].top < 0.13 and is_below and not layout.has_contact(second)


def _letterhead(layout: PartyLayout) -> Iterator[Evidence]:
    page = layout.page
    taken = {layout.document.title, *layout.labels, *layout.labelled_lines, *layout.street_lines}
    taken |= {line for address in layout.windows for line in address.lines}
    top, bottom = page.lines[0].top, page.lines[-1].bottom
    head = (line for line in page.between(top, top + 0.3 * max(bottom - top, 0.5)) if line not in taken)
    names = [name for line in head if (name := name_in(line.whole)) and not is_item(line)]
    # Of two names that stand about level, the left one is read first.
    names.sort(key=lambda name: name.line.top + 0.04 * name.line.left)
    for rank, name in enumerate(names[:8]):
        large = min(max(name.line.height / page.usual_height - 1.1, 0) * 2, 1)
        yield Evidence(name, "letterhead", max(0.38 - 0.12 * rank, 0.08) + 0.15 * large)


def _foot(layout: PartyLayout) -> Iterator[Evidence]:
    """Footers and signatures. A till's receipt ends with the name of the till's maker."""
    for line in () if layout.is_slip else layout.document.lines:
        name = name_in(line.whole) if line.top > 0.8 and line not in layout.labelled_lines else None
        if name and not _is_bank(layout, name):
            is_repeated = sum(name.text in other.text for other in layout.page.lines) > 1
            yield Evidence(name, "footer", 0.3 if name_of(name).legal_form or is_repeated else 0)
        if phrases("parties.closing").match(line.wording):
            signed = (name_in(below.whole) for below in islice(line.downwards(reach=8), 3))
            yield from (Evidence(name, "signature", 0.3) for name in signed if name)


def _domains(layout: PartyLayout) -> set[str]:
    recipients = {line for party in layout.labelled_recipients for line in party.lines}
    found = (
        domain
        for line in layout.document.lines
        if line not in recipients
        for domain in DOMAIN.findall(line.text)
    )
    return {key for domain in found for part in domain.split(".") if len(key := parse_name(part).key) > 3}


def _is_bank(layout: PartyLayout, name: TextSpan) -> bool:
    """The issuer's bank is named among the payment details, unless the bank is the issuer."""
    is_low = name.line.top > 0.4 and layout.document.kind is not DocumentKind.STATEMENT
    return is_low and bool(phrases("parties.bank").search(name.line.words_of(name.text)))
