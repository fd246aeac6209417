"""The one function that says what an upload needs next. It drives the fleet and `classify` alike."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from pipelines.domain.record import Outcome, Record
from pipelines.domain.stage import Stage
from pipelines.fields.reader import pages_to_read
from pipelines.flow.parts import Span, spans
from pipelines.flow.policy import Policy
from pipelines.flow.state import DocumentState
from pipelines.flow.voting import conclude, pages_to_classify
from pipelines.routing.choice import needs_fields, needs_items, needs_text
from pipelines.routing.payee import may_ask_for_payment

# The most pages of one upload that are worked on, and so lie in its artifact cache, at a time.
WINDOW = 16


class PageTask(Enum):
    CLASSIFY = auto()
    READ_REGION = auto()  # the next step of the model's cascade
    READ_IN_FULL = auto()


class NextStep(NamedTuple):
    stage: Stage
    tasks: dict[int, PageTask]  # by page; none for inspection and for delivery


def next_step(state: DocumentState, policy: Policy) -> NextStep:
    if not state.all_inspected:
        return NextStep(Stage.PREPARE, {})
    tasks = dict(islice(_open_tasks(state, policy), WINDOW))
    cached = {page: task for page, task in tasks.items() if page in state.cached}
    if unseen := [page for page, task in cached.items() if task is PageTask.CLASSIFY]:
        return NextStep(Stage.CLASSIFY, dict.fromkeys(unseen, PageTask.CLASSIFY))
    if cached:
        return NextStep(Stage.TEXT, cached)
    return NextStep(Stage.PREPARE if tasks else Stage.DELIVER, tasks)


def tasks_in_stage(state: DocumentState, policy: Policy, stage: Stage) -> dict[int, PageTask]:
    """Those of the next step, unless that belongs to another stage."""
    step = next_step(state, policy)
    return step.tasks if step.stage is stage else {}


def tasks_for(state: DocumentState, span: Span, policy: Policy) -> dict[int, PageTask]:
    """What must be done next to decide one part; nothing once it is decided."""
    if pages := pages_to_classify(state, span):
        return {
            page: PageTask.READ_REGION if page in state.predictions else PageTask.CLASSIFY for page in pages
        }
    pages = span.content if _wants_text(state, span, policy) or wants_items(state, span, policy) else []
    pages = pages or (pages_to_read(span.content) if wants_fields(state, span, policy) else [])
    return {page: PageTask.READ_IN_FULL for page in pages if page not in state.read_in_full}


def wants_fields(state: DocumentState, span: Span, policy: Policy) -> bool:
    if state.einvoice or policy.include & {"fields", "items"} or _is_recognised(state, span):
        return True
    if "issuer" in policy.options.parties and _may_ask_for_payment(_record(state, span, policy)):
        return True
    return bool(policy.routes) and needs_fields(policy.routes, _record(state, span, policy), state.key)


def wants_items(state: DocumentState, span: Span, policy: Policy) -> bool:
    if state.einvoice or "items" in policy.include:
        return True
    return any(route.needs_items for route in policy.routes) and (
        _is_recognised(state, span) or needs_items(policy.routes, _record(state, span, policy), state.key)
    )


def _wants_text(state: DocumentState, span: Span, policy: Policy) -> bool:
    # What an e-invoice prints is compared with its XML.
    if state.einvoice or policy.options.text_check == "always" or "text" in policy.include:
        return True
    if _is_recognised(state, span) and any(route.needs_text for route in policy.routes):
        return True
    return bool(policy.routes) and needs_text(policy.routes, _record(state, span, policy), state.key)


def _is_recognised(state: DocumentState, span: Span) -> bool:
    """Then its class may yet change, and with it the route."""
    return not state.recognised.isdisjoint(span.content[:1])


def _may_ask_for_payment(record: Record) -> bool:
    return record.outcome is not Outcome.ROUTED or may_ask_for_payment(record.label)


def _record(state: DocumentState, span: Span, policy: Policy) -> Record:
    return conclude(state, span, policy.options).record


def _open_tasks(state: DocumentState, policy: Policy) -> Iterator[tuple[int, PageTask]]:
    for span in spans(state, policy.options):
        yield from tasks_for(state, span, policy).items()
