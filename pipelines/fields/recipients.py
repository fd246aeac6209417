"""To whom a document is addressed: the party that is billed, or the address in the envelope's window."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pipelines.analysis.layout import LayoutLine, TextSpan
from pipelines.domain.names import Name, mend_legal_form, parse_name
from pipelines.fields.addresses import full_name, is_postcode, name_in
from pipelines.fields.candidates import Candidate
from pipelines.fields.party_layout import PartyLayout, greets, main_name, name_of


class Recipients(NamedTuple):
    candidates: list[Candidate]
    # The likeliest one's address, and what is printed right below it.
    lines: set[LayoutLine]


def find_recipients(layout: PartyLayout, issuers: list[Candidate]) -> Recipients:
    issuer = max(issuers, key=lambda candidate: candidate.score, default=None)
    ranked = sorted(_scored(layout, issuer), key=lambda found: -found[0])
    # Two prints of one name are no rivals.
    spellings: dict[Name, str] = {}
    candidates = []
    for score, names, _ in ranked:
        main = main_name(names)
        value = spellings.setdefault(name_of(main), full_name(main))
        others = tuple(dict.fromkeys(full_name(name) for name in names if name_of(name) != name_of(main)))
        candidates.append(Candidate(mend_legal_form(value), score, main, names=others))
    lines = ranked[0][2] if ranked else []
    return Recipients(candidates, {*lines, *(islice(lines[-1].downwards(reach=1.2), 3) if lines else ())})


def _scored(
    layout: PartyLayout, issuer: Candidate | None
) -> Iterator[tuple[float, list[TextSpan], list[LayoutLine]]]:
    for party in layout.labelled:
        if weight := layout.weights(party)[1]:
            yield weight, party.names, party.lines
    issuer_key = parse_name(issuer.value).key if issuer else None
    for address in layout.addresses:
        keys = [name_of(name).key for name in address.names]
        is_issuers = issuer_key is not None and any(key in issuer_key or issuer_key in key for key in keys)
        if address in layout.windows:
            score = 0.9
        elif is_issuers or address.lines[0].top > 0.5:
            continue
        else:
            # The better the issuer is known, the surer it is that another address is the recipient's.
            score = 0.6 + 0.25 * min(issuer.score / 0.7 if issuer else 0, 1) - 0.4 * layout.is_slip
            score -= 0.2 * layout.has_contact(address) + 0.15 * (not any(map(is_postcode, address.lines)))
        yield score - 0.2 * bool(layout.labelled_recipients), address.names, address.lines
    yield from _without_address(layout, issuer_key)


def _without_address(
    layout: PartyLayout, issuer_key: str | None
) -> Iterator[tuple[float, list[TextSpan], list[LayoutLine]]]:
    """A guess, where no address has a known form: another company than the issuer, or a "Mr"."""
    taken = layout.labelled_lines.union(*(address.lines for address in layout.addresses))
    for line in layout.page.between(0, 0.4) if not layout.is_slip else ():
        name = name_in(line.whole) if line not in taken else None
        if name and name_of(name).key != issuer_key and (name_of(name).legal_form or greets(line)):
            yield 0.4, [name], [line]
