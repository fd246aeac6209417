"""A document's values: from the general model, its sender's confirmed documents, its XML and the lists."""

from collections.abc import Mapping, Sequence
from typing import Any

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.fields import FieldValue
from pipelines.domain.items import ItemTable
from pipelines.domain.options import Options
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome
from pipelines.domain.result import DocumentResult
from pipelines.domain.text import PageText
from pipelines.fields.deadlines import read_deadline
from pipelines.fields.reader import fields_of, pages_to_read
from pipelines.senders.confirmed_class import with_confirmed_class
from pipelines.senders.confirmed_fields import SenderReader
from pipelines.senders.identity import Sender
from pipelines.senders.memory import SenderMemory
from pipelines.senders.screening import with_parties


def with_values(
    result: DocumentResult,
    pages: Mapping[int, PageText],
    barcodes: Mapping[int, Sequence[str]],
    options: Options,
    senders: SenderMemory,
    einvoice: dict[str, Any] | None = None,
    *,
    may_change_class: bool = True,
    items: bool = False,
) -> DocumentResult:
    """For the line `items` too, `pages` must be all of the document's."""
    chosen = {number: pages[number] for number in pages_to_read(sorted(pages))}
    document = DocumentLayout(chosen)
    record, alike = result.record, senders.resembling(document.text)
    fields = fields_of(document, barcodes, options.fields, record)
    if alike:
        sender = Sender(document, fields, alike)
        if may_change_class and not einvoice:
            record = with_confirmed_class(result, sender, options)
        if record.label != result.record.label:
            sender = Sender(document, fields_of(document, barcodes, options.fields, record), alike)
        fields = SenderReader(sender).fields(options.fields, record.label)
    if deadline := fields.get("deadline") or read_deadline(
        document, chosen, fields.get("date"), record.label
    ):
        fields = fields | {"deadline": deadline}
    result = result.replace(record=record.replace(fields=fields))
    if einvoice:
        result = _with_einvoice(result, einvoice)
    if items:
        result = _with_items(
            result, document if len(chosen) == len(pages) else DocumentLayout(pages), einvoice
        )
    return with_parties(result, document, options, einvoice["ibans"] if einvoice else ())


def _with_items(
    result: DocumentResult, document: DocumentLayout, einvoice: dict[str, Any] | None
) -> DocumentResult:
    """Some profiles of e-invoice state no rows, so those are read from its pages."""
    from pipelines.formats.einvoice import EInvoice
    from pipelines.items.header import confirmed_by
    from pipelines.items.reader import read_items

    fields, stated = result.record.fields or {}, EInvoice(**einvoice).table if einvoice else ItemTable()
    table = stated if stated.items else read_items(document, fields)
    table = table._replace(taxes=stated.taxes or table.taxes)
    record = result.record.replace(**table._asdict(), fields=confirmed_by(table, fields))
    return result.replace(record=record)


def _with_einvoice(result: DocumentResult, attributes: dict[str, Any]) -> DocumentResult:
    """The XML's values replace the printed ones. Where the two disagree, a person decides."""
    from pipelines.formats.einvoice import EInvoice
    from pipelines.formats.einvoice_check import disagreement

    invoice, printed = EInvoice(**attributes), result.record.fields or {}
    stated = {
        name: FieldValue(value=value, sure=True, confidence=1, source="xml")
        for name, value in invoice.values.items()
    }
    facts: dict[str, object] = {"fields": printed | stated}
    reason = disagreement(
        invoice, result.text, {name: read.value for name, read in printed.items() if read.sure}
    )
    if reason:
        facts |= {"outcome": Outcome.REVIEW, "reasons": (Reason.of("xml_disagrees", why=reason),)}
    return result.replace(record=result.record.replace(**facts), held=result.held or bool(reason))
