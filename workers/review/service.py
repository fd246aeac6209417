"""Writes reviewers' acts. Each is the upload's next decision, which the fleet delivers."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pipelines.domain.errors import ScanrouteError, UsageError
from pipelines.domain.record import Record
from workers.config.settings import Settings
from workers.delivery.revise import Superseded, revise
from workers.domain.decision import Decision, upload_id_of
from workers.feedback.feedback_queue import add_feedback
from workers.logs import log
from workers.queue.job_queue import JobQueue
from workers.review.acts import Act, Change, Mend, Rename, Undo, next_decision, touched
from workers.review.history import changed_records, holds
from workers.review.rerouting import Context, FullReading, Guessing
from workers.state.classes import ClassNotes
from workers.state.invoices import mark_duplicates
from workers.state.readings import with_reading
from workers.state.state import State

# Reviewers who work on parts of one upload compete for its next decision number.
ATTEMPTS = 8


class NotFound(ScanrouteError):
    def __init__(self, why: str = "There is no such document, or it is not yours to see.") -> None:
        super().__init__(why)


class Changed(ScanrouteError):
    """The document is no longer as the reviewer saw it."""

    @classmethod
    def by(cls, decision: Decision, reviewer: str | None) -> "Changed":
        if not decision.made_by:
            return cls("This document was run again in the meantime, with another result. Look at it again.")
        if decision.made_by == reviewer:
            return cls("You have decided on this document in the meantime. Look at it again.")
        return cls(f"Somebody else has decided on this document in the meantime: {decision.made_by}.")


@dataclass(frozen=True)
class ReviewService:
    """An act names the decision that the reviewer has `seen`, and fails if its documents have changed since.

    An act that is sent again, because its answer was lost, gives the decision that it made the first time.
    """

    settings: Settings
    state: State
    job_queue: JobQueue | None
    read_in_full: FullReading
    reviewer: str | None
    # Is given each decision just before it is written.
    before_writing: Callable[[Decision], None] = lambda _: None
    guess_classes: Guessing = lambda _upload, parts: parts

    def change(self, act: Change, seen: int) -> Decision:
        shown = self.shown(act.record_id, seen)
        if all(record.id != act.record_id for record in shown.records):
            raise Changed.by(self.state.latest(shown.upload.id) or shown, self.reviewer)
        return self._write(shown, touched(shown, act), act, f"{seen} {act}")

    def rename(self, act: Rename, seen: int) -> Decision:
        shown = self.shown(act.record_id, seen)
        return self._write(shown, [shown.record(act.record_id)], act, f"{seen} {act}")

    def preview(self, latest: Decision, act: Rename) -> Decision:
        """What `rename` would decide. It reads no page, and writes nothing."""
        context = replace(self._context(), read_in_full=lambda _upload, result: result)
        return next_decision(latest, act, context)

    def undo(self, record_id: str, number: int) -> Decision:
        """Takes back the decision of this number, if its result is still in force."""
        done = self.shown(record_id, number)
        if not done.made_by:
            raise UsageError("Only what a person decided can be undone.")
        before = self.shown(record_id, number - 1)
        if not (before.has_each_page_once and done.has_each_page_once):
            raise UsageError("This decision cannot be undone, since pages were missing then.")
        later = list(self.state.decisions(done.upload.id, after=number))
        old = changed_records(done, before)
        # Later decisions do no harm where they have been undone in their turn.
        is_open = later and holds(later[-1], old) and all(one.undoes != number for one in later)
        return self._write(later[-1] if is_open else done, old, Undo(done, before), f"undo {number}")

    def mend(self, damaged: Decision) -> Decision:
        """Raises Superseded if it is no longer the latest decision."""
        decision = next_decision(damaged, Mend(), self._context())
        revise(self.settings, self.state, self.job_queue, decision)
        log.warning("mended", id=decision.upload.id, decision=decision.number)
        return decision

    def shown(self, record_id: str, number: int) -> Decision:
        decision = self.state.decision(upload_id_of(record_id), number)
        if decision is None or decision.erased:
            raise NotFound
        return decision

    def _write(self, base: Decision, old: Sequence[Record], act: Act, request: str) -> Decision:
        """`old` are the records of `base` that the act replaces, as the reviewer saw them."""
        request = hashlib.sha256(f"{self.reviewer} {request}".encode()).hexdigest()[:16]
        for _ in range(ATTEMPTS):
            for later in self.state.decisions(base.upload.id, after=base.number):
                if later.erased:
                    raise NotFound("This document has been erased.")
                if later.request == request:
                    return self._repeated(base, later)
                if not holds(later, old):
                    if not (isinstance(act, Change) and self._only_saved_values(later, old)):
                        raise Changed.by(later, self.reviewer)
                    old = [later.record(record.id) for record in old]
                base = later
            if not base.has_each_page_once:
                raise Changed.by(self.mend(base), self.reviewer)
            if isinstance(act, Change) and base.made_by == self.reviewer and act.repeats(old[0]):
                return base  # a second decision would make Undo seem to do nothing
            decision = next_decision(with_reading(self.state, base), act, self._context())
            decision = decision.replace(request=request)
            self.before_writing(decision)
            try:
                revise(self.settings, self.state, self.job_queue, decision)
            except Superseded:
                continue
            add_feedback(self.state, decision)
            log.info("decided", id=decision.upload.id, decision=decision.number, by=self.reviewer)
            return decision
        raise Superseded

    def _repeated(self, before: Decision, done: Decision) -> Decision:
        for later in self.state.decisions(done.upload.id, after=done.number):
            if not holds(later, changed_records(done, before)):
                raise Changed.by(later, self.reviewer)
        add_feedback(self.state, done)
        return done

    def _only_saved_values(self, later: Decision, old: Sequence[Record]) -> bool:
        """The reviewer's own saving of a value, whose answer they did not wait for, is no conflict."""
        now = {record.id: (record.page_numbers, record.label, record.decided_by) for record in later.records}
        same = all(now.get(r.id) == (r.page_numbers, r.label, r.decided_by) for r in old)
        return same and later.made_by == self.reviewer and not later.undoes

    def _context(self) -> Context:
        closed_classes = ClassNotes(self.state).closed() if self.settings.console.closed_queues else {}
        mark = partial(mark_duplicates, self.state, register=False)
        return Context(
            self.settings, self.reviewer, self.read_in_full, self.guess_classes, mark, closed_classes
        )
