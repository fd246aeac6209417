"""The one function that says what an upload needs next. It drives the fleet and `classify` alike."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from pipelines.domain.options import Options
from pipelines.domain.record import Outcome
from pipelines.domain.stage import Stage
from pipelines.fields.reader import pages_to_read
from pipelines.flow.parts import Span, seams_to_settle, spans
from pipelines.flow.state import VERSION, DocumentState
from pipelines.flow.voting import conclude, pages_to_classify
from pipelines.routing.choice import needs_fields, needs_items, needs_text
from pipelines.routing.payee import may_ask_for_payment
from pipelines.routing.route import Route, config_version
from pipelines.senders.memory import SenderMemory
from pipelines.splitting.model import SeamModel, shipped_seam_model

# The most pages of one upload that are worked on, and so lie in its artifact cache, at a time.
WINDOW = 16


@dataclass(frozen=True)
class Policy:
    options: Options
    routes: Sequence[Route] = ()
    include: frozenset[str] = frozenset()  # wanted of every document, whatever its route: "text", "fields"
    seam_model: SeamModel = field(default_factory=shipped_seam_model)
    # It may change at any time, so the planner never asks it.
    senders: Callable[[], SenderMemory] = SenderMemory
    # Today's names of the classes that were renamed or merged since the model learnt them.
    new_names: Callable[[], Mapping[str, str]] = dict

    @cached_property
    def fingerprint(self) -> str:
        """Differs between two policies whose half-finished work must not be mixed."""
        config = config_version(self.options, self.routes)
        settings = f"{VERSION} {config} {sorted(self.include)} {self.seam_model.fingerprint}"
        return hashlib.sha256(settings.encode()).hexdigest()[:12]


class PageTask(Enum):
    CLASSIFY = auto()
    READ_REGION = auto()  # the next step of the model's cascade
    READ_IN_FULL = auto()


class NextStep(NamedTuple):
    stage: Stage
    tasks: dict[int, PageTask]  # by page; none for inspection and for delivery


class Needs(NamedTuple):
    """What must be read of a part before it is routed."""

    text: bool
    fields: bool
    items: bool
    pictures: bool  # also those on pages with text of their own, whatever that text gives

    def pages(self, span: Span) -> list[int]:
        return span.content if self.text or self.items else pages_to_read(span.content) if self.fields else []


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
    if seams := seams_to_settle(state, span):
        unread = {span.content[0], *seams} - state.read_in_full - state.own_text_first
        if unread:
            return dict.fromkeys(sorted(unread), PageTask.READ_IN_FULL)
    needs = needs_of(state, span, policy)
    known = state.read_in_full if needs.pictures else state.read_in_full | state.own_text_first
    wanted = needs.pages(span) or (span.content[:1] if policy.options.needs_first_page else [])
    return {page: PageTask.READ_IN_FULL for page in wanted if page not in known}


def needs_of(state: DocumentState, span: Span, policy: Policy) -> Needs:
    """Of a part whose pages are classified."""
    options, routes, include = policy.options, policy.routes, policy.include
    if state.einvoice:  # what it prints is compared with its XML
        return Needs(text=True, fields=True, items=True, pictures=True)
    text, fields, items = (
        "text" in include or options.text_check == "always",
        "fields" in include,
        "items" in include,
    )
    screened = False
    if not state.recognised.isdisjoint(span.content[:1]):  # its class may yet change, and with it the route
        text |= any(route.needs_text for route in routes)
        items |= any(route.needs_items for route in routes)
        fields, screened = True, "issuer" in options.parties
    if routes or "issuer" in options.parties:
        record = conclude(state, span, options).record
        text |= needs_text(routes, record, state.key)
        fields |= needs_fields(routes, record, state.key)
        items |= needs_items(routes, record, state.key)
        may_be_paid = record.outcome is not Outcome.ROUTED or may_ask_for_payment(record.label)
        screened |= "issuer" in options.parties and may_be_paid
    # Fields cost little once the text is there, and idle reading would read it all again for them.
    fields |= text or items or screened
    # A forged account may be pasted in as a picture. Training learns where values stand from whole pages.
    return Needs(text, fields, items, pictures=text or screened or "pages" in include)


def _open_tasks(state: DocumentState, policy: Policy) -> Iterator[tuple[int, PageTask]]:
    for span in spans(state, policy.options):
        yield from tasks_for(state, span, policy).items()
