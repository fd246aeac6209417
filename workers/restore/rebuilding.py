"""Rebuilds the decisions that led to delivered records. Nothing here writes."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime

from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome, Part, Record
from workers.delivery.plan import carry_over
from workers.domain.decision import Decision, Delivery


def unknown_records(known: Sequence[Decision], found: Iterable[Record]) -> list[Record]:
    """Each once, oldest first."""
    seen = {_identity(record) for decision in known for record in decision.records}
    return sorted({_identity(r): r for r in found if _identity(r) not in seen}.values(), key=_age)


def decisions_after(
    latest: Decision, records: Sequence[Record], deliveries_of: Callable[[Record], Iterable[Delivery]]
) -> Iterator[Decision]:
    """One for each revision up to the highest, so that no revision is given out a second time."""
    before = latest
    for revision, same in itertools.groupby(records, key=lambda record: record.revision):
        while latest.number + 1 < revision:
            yield (latest := carry_over(latest))
        new = list(same)
        yield (latest := replaced(latest, new, [d for record in new for d in deliveries_of(record)]))
    # What was decided after the restore, but before catching up, is newer than any of those.
    if newer := [
        old
        for old in before.records
        if old.destinations
        and old not in latest.records
        and all(_age(old) > _age(record) for record in records if _clash(old, record))
    ]:
        ids = {record.id for record in newer}
        yield replaced(latest, newer, [d for d in before.deliveries if d.record_id in ids])


def replaced(latest: Decision, records: Sequence[Record], deliveries: Sequence[Delivery]) -> Decision:
    """The next decision, in which these take the place of the records that have their ids or pages."""
    kept = [old for old in latest.records if not any(_clash(old, record) for record in records)]
    ids = {record.id for record in kept}
    return carry_over(
        latest,
        records=tuple(sorted((*kept, *records), key=lambda record: record.page_numbers.start)),
        deliveries=(*(delivery for delivery in latest.deliveries if delivery.record_id in ids), *deliveries),
        texts={one: text for one, text in latest.texts.items() if one in ids},
        fully_read=tuple(one for one in latest.fully_read if one in ids),
        held=(*(one for one in latest.held if one in ids), *(r.id for r in records if r.outcome == "review")),
    )


def missing_parts(decision: Decision, closed_queues: Iterable[str]) -> Iterator[Record]:
    """A record for each run of pages that no record has. Their class is unknown, so they are closed."""
    first = decision.records[0]
    if first.part is None or first.part.find:
        return
    covered = {page for record in decision.records for page in record.page_numbers}
    taken = {record.id for record in decision.records}
    numbers = (number for number in itertools.count(1) if f"{decision.upload.id}-{number}" not in taken)
    for is_covered, run in itertools.groupby(range(1, (first.pages or 0) + 1), covered.__contains__):
        if not is_covered:
            pages, number = list(run), next(numbers)
            span = {"number": number, "first_page": pages[0], "last_page": pages[-1]}
            yield Record(
                **first.model_dump(include={"source", "sha256", "pages", "uploaded_at", "container"}),
                id=f"{decision.upload.id}-{number}",
                revision=decision.number,
                outcome=Outcome.ROUTED,
                reasons=(Reason.of("taken_before_restore"),),
                part=Part.model_validate(first.part.model_dump() | span),
                decided_at=datetime.now(UTC),
                kept_in=tuple(closed_queues),
            )


def _identity(record: Record) -> tuple[str, int, tuple[str, ...]]:
    return record.id, record.revision, record.destinations


def _age(record: Record) -> tuple[int, float]:
    return record.revision, record.decided_at.timestamp() if record.decided_at else 0


def _clash(one: Record, other: Record) -> bool:
    return one.id == other.id or one.overlaps(other)
