"""Every field that is printed on a document's pages."""

from collections.abc import Mapping
from decimal import Decimal

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.kinds import kind_of_record
from pipelines.domain.fields import Fields, OwnField
from pipelines.domain.record import Record
from pipelines.domain.text import PageText
from pipelines.fields.accounts import iban_candidates, vat_id_candidates
from pipelines.fields.arithmetic import Arithmetic
from pipelines.fields.candidates import choose
from pipelines.fields.currencies import currency_candidates
from pipelines.fields.date_fields import date_candidates
from pipelines.fields.issuers import issuer_candidates
from pipelines.fields.own_fields import own_candidates
from pipelines.fields.party_layout import PartyLayout
from pipelines.fields.recipients import find_recipients
from pipelines.fields.references import reference_candidates
from pipelines.fields.taxes import tax_candidates
from pipelines.fields.totals import total_candidates


def printed_fields(
    pages: Mapping[int, PageText], own: Mapping[str, OwnField], record: Record | None
) -> Fields:
    document = DocumentLayout(pages, kind_of_record(record) if record else None)
    if not document.pages:
        return {}
    numbers, order_numbers = reference_candidates(document)
    dates, due_dates = date_candidates(document)
    sums, parties = Arithmetic(document), PartyLayout(document)
    total = choose(total_candidates(sums, document.kind))
    issuers = list(issuer_candidates(parties))
    recipients = find_recipients(parties, issuers)
    found = {
        "number": choose(numbers),
        "date": choose(dates),
        "due_date": choose(due_dates),
        "total": total,
        "tax": choose(tax_candidates(sums, Decimal(total.value if total else 0))),
        "currency": choose(currency_candidates(document, sums.amounts, total.value if total else None)),
        "iban": choose(iban_candidates(document)),
        "vat_id": choose(vat_id_candidates(document, recipients.lines)),
        "order_number": choose(order_numbers),
        "issuer": choose(issuers),
        "recipient": choose(recipients.candidates),
    } | {name: choose(own_candidates(document, field)) for name, field in own.items()}
    return {name: value for name, value in found.items() if value}
