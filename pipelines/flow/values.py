"""A document's fields: from the general model, its sender's confirmed documents, its XML and the lists."""

from collections.abc import Mapping, Sequence
from typing import Any

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.fields import FieldValue
from pipelines.domain.options import Options
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome
from pipelines.domain.result import DocumentResult
from pipelines.domain.text import PageText
from pipelines.fields.reader import pages_to_read, read_fields
from pipelines.senders.memory import SenderMemory
from pipelines.senders.recognition import SenderReader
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
) -> DocumentResult:
    document = DocumentLayout({number: pages[number] for number in pages_to_read(sorted(pages))})
    record, alike = result.record, senders.resembling(document.text)
    fields = read_fields(pages, barcodes, options.fields, record)
    if alike:
        reader = SenderReader(document, fields, alike)
        if may_change_class and not einvoice:
            record = reader.classed(result, options)
        if record.label != result.record.label:
            reader = SenderReader(document, read_fields(pages, barcodes, options.fields, record), alike)
        fields = reader.fields(options.fields, record.label)
    result = result.model_copy(update={"record": record.model_copy(update={"fields": fields})})
    if einvoice:
        result = _with_einvoice(result, einvoice)
    return with_parties(result, document, options, einvoice["ibans"] if einvoice else ())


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
    return result.model_copy(
        update={"record": result.record.model_copy(update=facts), "held": result.held or bool(reason)}
    )
