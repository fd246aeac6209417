"""What happened to one document, step by step: who changed which value, from what and when."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, tzinfo

from pydantic import Field

from pipelines.domain.fields import FieldValue
from pipelines.domain.frozen import Frozen
from pipelines.domain.record import Outcome, Record
from workers.domain.decision import AWAITING_SECOND_PERSON, Decision
from workers.review.history import holds


class ValueChange(Frozen):
    name: str
    was: str = Field(description="Empty if there was none. The same as `value` if that was only confirmed")
    value: str

    def __str__(self) -> str:
        name = self.name.replace("_", " ")
        if self.was == self.value:
            return f"confirmed {name} as {self.value or 'empty'}"
        return f"changed {name} from {self.was or 'empty'} to {self.value or 'empty'}"


class TimelineEntry(Frozen):
    decision: int
    at: datetime | None
    by: str | None = Field(description="The person; null for the model")
    undoes: int | None
    what: str = Field(description="What was done, in words")
    changes: list[ValueChange]
    record: Record


def timeline(
    decisions: Sequence[Decision], record: Record, is_shown: Callable[[Record], bool] = lambda _: True
) -> list[TimelineEntry]:
    """Before a cut, it follows the document that had this one's first page."""
    entries: dict[int, TimelineEntry] = {}
    before: Record | None = None
    for decision in decisions:
        now = next((other for other in decision.records if _has_first_page(other, record)), None)
        if now is None or (before and holds(decision, [before]) and _is_same(before, now)):
            before = now or before
            continue
        if is_shown(now):
            changes = list(_value_changes(before, now)) if before and decision.made_by else []
            before = before if before and is_shown(before) else None
            what = _undoing(entries.get(decision.undoes)) if decision.undoes else _what(before, now, changes)
            entries[decision.number] = TimelineEntry(
                decision=decision.number,
                at=now.decided_at,
                by=decision.made_by,
                undoes=decision.undoes,
                what=what[0].upper() + what[1:],
                changes=changes,
                record=now,
            )
        before = now
    return list(entries.values())


def change_lines(entries: Sequence[TimelineEntry], zone: tzinfo) -> Iterator[str]:
    for entry in entries:
        when = f"{entry.at.astimezone(zone):%Y-%m-%d %H:%M:%S} " if entry.at else ""
        yield from (f"{when}{entry.by} {change}{' (undo)' * bool(entry.undoes)}" for change in entry.changes)


def _has_first_page(other: Record, record: Record) -> bool:
    return other.overlaps(record) and other.page_numbers.start <= record.page_numbers.start


def _is_same(before: Record, now: Record) -> bool:
    return before.revision == now.revision and not any(_value_changes(before, now))


def _value_changes(before: Record, now: Record) -> Iterator[ValueChange]:
    """Those that people gave, and those that an undo took back. A new part starts without the others."""
    old, new = before.fields or {}, now.fields or {}
    for name in new | old if before.page_numbers == now.page_numbers else new:
        was, value = old.get(name), new.get(name)
        if _given(was) == _given(value):
            continue
        if was is None and value:  # it was read only for this act
            yield ValueChange(
                name=name, was=value.value if value.confirmed_by else value.was or "", value=value.value
            )
        elif was and (_given(value) or not value or value.value != was.value):
            yield ValueChange(name=name, was=was.value, value=value.value if value else "")


def _given(value: FieldValue | None) -> tuple[str, str | None] | None:
    return (value.value, value.confirmed_by) if value and value.source == "person" else None


def _what(before: Record | None, now: Record, changes: list[ValueChange]) -> str:
    acts = list(map(str, changes))
    if before and before.page_numbers != now.page_numbers:
        pages = now.page_numbers
        acts.append(
            f"cut to pages {pages[0]} to {pages[-1]}" if len(pages) > 1 else f"cut to page {pages.start}"
        )
    if not (acts and before and _place(before) == _place(now)):
        acts.append(_outcome(before, now))
    return "; ".join(acts)


def _place(record: Record) -> tuple[object, ...]:
    return record.outcome, record.label, record.rule, record.decided_by


def _outcome(before: Record | None, now: Record) -> str:
    if now.reason_code in AWAITING_SECOND_PERSON:
        return "passed to a second person"
    if now.outcome is not Outcome.ROUTED:
        given = f"classed as {now.label}, and " if now.decided_by and now.outcome is Outcome.REVIEW else ""
        return "rejected" if now.outcome is Outcome.REJECTED else f"{given}in review"
    if before and before.outcome is Outcome.ROUTED and before.label and not now.routed_by_hand:
        if before.label != now.label:
            return f"changed its class from {before.label} to {now.label}"
        return f"confirmed as {now.label}" if before.rule == now.rule else "moved to another route"
    return "routed by hand" if now.routed_by_hand else f"routed as {now.label}"


def _undoing(undone: TimelineEntry | None) -> str:
    return f"undid {undone.by}'s step “{undone.what}”" if undone else "undid a step"
