"""The tags of a document in the index. Every filter of the console is a condition on these."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from pipelines.domain.record import Outcome, Record, Step
from pipelines.domain.touchless import could_be_touchless, is_touchless
from workers.config.settings import Settings
from workers.console.index.field_terms import field_tokens
from workers.console.index.terms import Status, TagKind, token
from workers.domain.decision import AWAITING_SECOND_PERSON, Decision


def tags_of(settings: Settings, decision: Decision, record: Record) -> list[str]:
    """All but its queues, which also depend on other documents."""
    origin = record.origin
    created = origin.created_at.date().isoformat() if origin and origin.created_at else ""
    tags: Iterable[tuple[TagKind, Iterable[str | None]]] = (
        ("is", _statuses(decision, record, settings.console.spot_check)),
        ("outcome", [record.outcome]),
        ("label", [record.label]),
        ("rule", [record.rule]),
        ("created", [created[:4], created[:7], created]),
        ("folder", map(str, PurePosixPath(decision.upload.key.lstrip("/")).parents)),
        ("root", roots_of(decision, record)),
        ("asker", (r.parameters["person"] for r in record.reasons if r.code in AWAITING_SECOND_PERSON)),
        ("container", [record.container.id if record.container else None]),
    )
    tokens = [token(kind, value) for kind, values in tags for value in values if value]
    return [*tokens, *field_tokens(settings, record)]


def roots_of(decision: Decision, record: Record) -> list[str]:
    return list(
        dict.fromkeys(delivery.root for delivery in decision.deliveries if delivery.record_id == record.id)
    )


def _statuses(decision: Decision, record: Record, spot_check: float) -> Iterator[Status]:
    yield Status.ANY
    if record.origin:
        yield Status.HARVESTED
    if record.decided_by:
        yield Status.BY_PERSON
    if record.outcome is Outcome.REVIEW:
        yield Status.UNROUTED if record.decided_by else Status.WAITING
    if record.outcome is Outcome.REJECTED and not record.decided_by:
        yield Status.UNREADABLE
    if decision.is_unread(record):
        yield Status.UNREAD
    if could_be_touchless(record):
        yield from (Status.TRADE, Status.TOUCHLESS) if is_touchless(record) else (Status.TRADE,)
    if (model := _answer_of_the_model(record)) and model.outcome is Outcome.ROUTED:
        # A confirmation delivers nothing, and keeps the revision.
        if record.revision == model.revision and not record.given_values:
            yield Status.AUTOMATIC
        # Sampled by its id, so that a rebuilt index has the same sample.
        if int(hashlib.sha256(record.id.encode()).hexdigest()[:8], 16) < spot_check * 2**32:
            right = record.label == model.label and record.outcome is not Outcome.REJECTED
            checked = Status.CHECKED_RIGHT if right else Status.CHECKED_WRONG
            yield checked if record.decided_by else Status.UNCHECKED


def _answer_of_the_model(record: Record) -> Step | Record | None:
    """The last decision that no person made, with its class under today's name."""
    steps: list[Step | Record] = [*record.history, record]
    answer = None if steps[0].decided_by else steps[0]
    for before, step in zip(record.history, steps[1:], strict=True):
        if not step.decided_by:
            answer = step
        elif answer and before.renamed and before.label == answer.label:
            revision = step.revision if before.revision == answer.revision else answer.revision
            answer = answer.replace(label=step.label, revision=revision)
    return answer
