"""Checks a document against the user's lists, and holds one that must not be booked unseen."""

import re
from collections.abc import Sequence

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.accounts import accounts_in, distinct_accounts
from pipelines.domain.folding import plain
from pipelines.domain.options import Options
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome, Record
from pipelines.domain.result import DocumentResult
from pipelines.routing.duplicates import is_invoice
from pipelines.routing.payee import account_warning, is_listed_account
from pipelines.senders.parties import identify

# The VAT Directive, article 226 (10a), has such an invoice say so. The German word also means credit note.
SELF_BILLING = re.compile(
    r"\bself.?bill(ing|ed)\b|gutschrifts?verfahren|gutschrift\W+(\w+\W+){0,3}14 abs\w*\W+2\b"
    r"|auto.?facturation|autofatturazione|facturacion por el destinatario|uitgereikt door (de )?afnemer"
)


def with_parties(
    result: DocumentResult, document: DocumentLayout, options: Options, stated: Sequence[str] = ()
) -> DocumentResult:
    """`stated` are the accounts in an e-invoice's XML."""
    if not options.parties:
        return result
    record, fields = result.record, dict(result.record.fields or {})
    own = distinct_accounts(*stated, *accounts_in("\n".join([result.text, *record.barcodes])))
    for party, file in options.party_lists.items():
        if found := identify(document, record.fields or {}, own, party, file.current):
            fields[party] = found
    accounts = distinct_accounts(*own, *(record.mail.accounts if record.mail else ()))
    record = record.replace(fields=fields, accounts=accounts)
    if warning := account_warning(record, options):
        waiting = record.replace(outcome=Outcome.REVIEW, reasons=(warning, *record.reasons))
        return result.replace(record=waiting, held=True)
    return result.replace(record=_with_iban_settled(record, options))


def unless_self_billed(result: DocumentResult) -> DocumentResult:
    """It looks like a supplier's invoice or credit note, but is the user's own sale."""
    record = result.record
    is_guess = record.reason_code != "known_sender"
    if not (is_guess and is_invoice(record.label) and SELF_BILLING.search(plain(result.text))):
        return result
    doubts = () if record.outcome is Outcome.ROUTED else record.reasons
    reasons = (*doubts, Reason.of("self_billing", label=record.label))
    return result.replace(record=record.replace(outcome=Outcome.REVIEW, reasons=reasons))


def _with_iban_settled(record: Record, options: Options) -> Record:
    """Of a supplier's several accounts, any is right."""
    iban = (fields := record.fields or {}).get("iban")
    if not iban or iban.sure or not is_listed_account(iban.value, record, options):
        return record
    sure = iban.replace(sure=True, confidence=0.99, alternatives=())
    return record.model_copy(update={"fields": fields | {"iban": sure}})
