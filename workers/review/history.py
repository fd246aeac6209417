"""Compares the decisions on one upload, as far as a reviewer can see a difference."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from pipelines.domain.record import Record
from workers.domain.decision import Decision


def holds(decision: Decision, records: Iterable[Record]) -> bool:
    """Whether the decision has each of these records unchanged."""
    current = {record.id: _visible_state(record) for record in decision.records}
    return all(current.get(record.id) == _visible_state(record) for record in records)


def changed_records(decision: Decision, other: Decision) -> list[Record]:
    """The records of the first decision that the other one lacks, or has differently."""
    others = {record.id: _visible_state(record) for record in other.records}
    return [record for record in decision.records if others.get(record.id) != _visible_state(record)]


def last_undoable(decisions: Sequence[Decision], record: Record) -> Decision | None:
    """The person's decision that gave the record its present state, passing over what was undone."""
    undone = {decision.undoes for decision in decisions}
    for before, done in reversed(list(pairwise(decisions))):
        if not (done.undoes or done.number in undone) and holds(done, [record]) > holds(before, [record]):
            return done if done.made_by else None
    return None


def _visible_state(record: Record) -> tuple[object, ...]:
    """Leaves out what later reading adds and how parts are numbered, which make no act stale."""
    return (
        record.page_numbers,
        record.outcome,
        record.label,
        record.rule,
        record.reasons,
        record.decided_by,
        record.kept_in,
        record.given_values,
    )
