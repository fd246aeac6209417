"""Turns each part that needs no more work into a result."""

from typing import Any

from pipelines.domain.fields import FieldValue
from pipelines.domain.options import Options
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome
from pipelines.domain.result import DocumentResult
from pipelines.fields.reader import pages_to_read, read_fields
from pipelines.flow.artifacts import CachedDocument
from pipelines.flow.finds import as_find
from pipelines.flow.parts import Span, spans
from pipelines.flow.planner import tasks_for, wants_fields
from pipelines.flow.policy import Policy
from pipelines.flow.state import DocumentState
from pipelines.flow.voting import conclude


def decide_finished_parts(upload: CachedDocument, policy: Policy) -> None:
    state = upload.state
    for span in spans(state, policy.options) if state.all_inspected else ():
        if tasks_for(state, span, policy):
            break
        result = _with_text(conclude(state, span, policy.options), upload, span)
        if wants_fields(state, span, policy):
            result = _with_fields(result, upload, span, policy.options)
        upload.put_result(span.pages, result)
        state.last_doubtful_cut = next((seam for seam in span.doubtful_cuts if seam.page > span.last), None)


def _with_text(result: DocumentResult, upload: CachedDocument, span: Span) -> DocumentResult:
    texts, doubtful_words = [], set[str]()
    for read in map(upload.readings, span.pages):
        texts.append(read.text)
        doubtful_words.update(read.full_text.doubtful_words if read.full_text else ())
    return result.model_copy(
        update={"text": "\f".join(texts), "doubtful_words": tuple(sorted(doubtful_words))}
    )


def _with_fields(
    result: DocumentResult, upload: CachedDocument, span: Span, options: Options
) -> DocumentResult:
    state = upload.state
    pages = {page: text for page in pages_to_read(span.content) if (text := upload.readings(page).whole)}
    barcodes = {page: state.barcodes[page] for page in span.content if page in state.barcodes}
    fields = read_fields(pages, barcodes, options.fields, result.record)
    record = result.record.model_copy(update={"fields": fields})
    result = result.model_copy(update={"record": record})
    return _with_einvoice(result, state.einvoice) if state.einvoice else result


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


def completed(result: DocumentResult, state: DocumentState) -> DocumentResult:
    """Adds what is known only when the whole upload is done."""
    facts: dict[str, object] = {"model": state.model_version, "timings": dict(state.timings)}
    result = as_find(result, state.finds) if state.finds else result
    if part := result.record.part:
        facts |= {
            "id": f"{state.id}-{part.number}",
            "part": part.model_copy(update={"of": state.decided_parts}),
        }
    return result.model_copy(update={"record": result.record.model_copy(update=facts)})
