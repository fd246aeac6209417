"""Turns each part that needs no more work into a result."""

from pipelines.domain.result import DocumentResult
from pipelines.fields.reader import pages_to_read
from pipelines.flow.artifacts import CachedDocument
from pipelines.flow.finds import as_find
from pipelines.flow.parts import Span, spans
from pipelines.flow.planner import tasks_for, wants_fields, wants_items
from pipelines.flow.policy import Policy
from pipelines.flow.state import DocumentState
from pipelines.flow.values import with_values
from pipelines.flow.voting import conclude
from pipelines.senders.screening import unless_self_billed


def decide_finished_parts(upload: CachedDocument, policy: Policy) -> None:
    state = upload.state
    for span in spans(state, policy.options) if state.all_inspected else ():
        if tasks_for(state, span, policy):
            break
        result = _with_text(conclude(state, span, policy.options), upload, span)
        if wants_fields(state, span, policy):
            result = _with_fields(result, upload, span, policy)
        upload.put_result(span.pages, unless_self_billed(result))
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
    result: DocumentResult, upload: CachedDocument, span: Span, policy: Policy
) -> DocumentResult:
    state = upload.state
    items = wants_items(state, span, policy)
    numbers = span.content if items else pages_to_read(span.content)
    pages = {page: text for page in numbers if (text := upload.readings(page).whole)}
    barcodes = {page: state.barcodes[page] for page in span.content if page in state.barcodes}
    result = with_values(
        result, pages, barcodes, policy.options, policy.senders(), state.einvoice, items=items
    )
    return result.model_copy(update={"pages": pages}) if "pages" in policy.include else result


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
