"""Turns each part that needs no more work into a result."""

from pipelines.domain.fields import KEY_FIELDS
from pipelines.domain.record import Record
from pipelines.domain.result import DocumentResult
from pipelines.fields.reader import pages_to_read
from pipelines.flow.artifacts import CachedDocument
from pipelines.flow.finds import as_find
from pipelines.flow.parts import Span, seams_to_settle, spans
from pipelines.flow.planner import Needs, Policy, needs_of, tasks_for
from pipelines.flow.state import DocumentState
from pipelines.flow.values import with_values
from pipelines.flow.voting import conclude
from pipelines.senders.continuation import continues
from pipelines.senders.screening import unless_self_billed


def decide_finished_parts(upload: CachedDocument, policy: Policy) -> None:
    state = upload.state
    while state.all_inspected and (span := next(spans(state, policy.options), None)):
        if tasks_for(state, span, policy):
            break
        if joined := _continuing_pages(upload, span, policy):
            state.seams = {page: chance for page, chance in state.seams.items() if page not in joined}
            continue
        needs = needs_of(state, span, policy)
        result = _result(upload, span, needs, policy)
        unread = state.own_text_first.intersection(needs.pages(span)) - state.read_in_full
        if unread and _lacks_a_value(result.record, policy):
            state.own_text_first -= unread  # so the planner has their pictures read
            upload.put_draft(span.first, result)
            break
        upload.put_result(span.pages, unless_self_billed(result))
        state.last_doubtful_cut = next((seam for seam in span.doubtful_cuts if seam.page > span.last), None)


def _continuing_pages(upload: CachedDocument, span: Span, policy: Policy) -> list[int]:
    """Those after a doubtful seam that go on with a known sender's document."""
    seams = seams_to_settle(upload.state, span)
    first = upload.readings(span.content[0]).best if seams else None
    later = ((page, upload.readings(page).best) for page in seams)
    return [page for page, text in later if first and text and continues(first, text, policy.senders())]


def _result(upload: CachedDocument, span: Span, needs: Needs, policy: Policy) -> DocumentResult:
    state, read = upload.state, {page: upload.readings(page) for page in span.pages}
    doubtful = {word for page in read.values() if page.full_text for word in page.full_text.doubtful_words}
    result = conclude(state, span, policy.options).replace(
        text="\f".join(page.text for page in read.values()), doubtful_words=tuple(sorted(doubtful))
    )
    if not needs.fields:
        return result
    if (draft := upload.draft(span.first)) and draft.text == result.text:  # its pictures held no words
        return draft.replace(fully_read=result.fully_read)
    numbers = span.content if needs.items else pages_to_read(span.content)
    pages = {page: best for page in numbers if (best := read[page].best)}
    barcodes = {page: state.barcodes[page] for page in span.content if page in state.barcodes}
    result = with_values(
        result,
        pages,
        barcodes,
        policy.options,
        policy.senders().renamed(policy.new_names()),
        state.einvoice,
        may_change_class=not state.decided_as,
        items=needs.items,
    )
    return result.replace(pages=pages) if "pages" in policy.include else result


def _lacks_a_value(record: Record, policy: Policy) -> bool:
    """Whether a key field, one of the user's own or one that a route goes by is missing or unsure."""
    conditions = (when for route in policy.routes for _, when in route.when.walk())
    in_paths = (name.partition(".")[0] for route in policy.routes for name in route.placeholders)
    in_conditions = (name for when in conditions for name in when.fields)
    needed = {*KEY_FIELDS, *policy.options.fields, *policy.options.parties, *in_paths, *in_conditions}
    sure = {name for name, value in (record.fields or {}).items() if value.sure}
    return not sure >= needed or record.items_sure is False


def completed(result: DocumentResult, state: DocumentState) -> DocumentResult:
    """Adds what is known only when the whole upload is done."""
    facts: dict[str, object] = {"model": state.model_version, "timings": dict(state.timings)}
    result = as_find(result, state.finds) if state.finds else result
    if part := result.record.part:
        facts |= {
            "id": f"{state.id}-{part.number}",
            "part": part.replace(of=state.decided_parts),
        }
    return result.replace(record=result.record.replace(**facts))
