"""What a reviewer can do to a document. Each act is the upload's next decision, which the fleet delivers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pipelines.domain.errors import ScanrouteError, UsageError
from pipelines.domain.fields import FieldValue
from pipelines.domain.record import Record
from workers.config.settings import Settings
from workers.delivery.plan import RoutedResult
from workers.delivery.revise import Superseded, revise
from workers.domain.decision import Decision, upload_id_of
from workers.feedback.feedback_queue import add_feedback
from workers.logs import log
from workers.queue.job_queue import JobQueue
from workers.review.amending import amend
from workers.review.history import changed_records, holds
from workers.review.rerouting import FullReading, Rerouting
from workers.review.splitting import cut_anew
from workers.state.state import State

# Reviewers who work on parts of the same upload take each other's numbers.
ATTEMPTS = 8


class NotFound(ScanrouteError):
    def __init__(self, why: str = "There is no such document, or it is not yours to see.") -> None:
        super().__init__(why)


class Changed(ScanrouteError):
    """The document is no longer as the reviewer saw it."""

    def __init__(self, decision: Decision) -> None:
        by = decision.made_by
        super().__init__(
            f"Somebody else has decided on this document in the meantime: {by}."
            if by
            else "This document was run again in the meantime, with another result. Look at it once more."
        )


@dataclass(frozen=True)
class ReviewService:
    """Each act names the decision that the reviewer has `seen`, and fails if the document has changed since.

    An act that is sent again, because its answer was lost, gives the decision that it made the first time.
    """

    settings: Settings
    state: State
    job_queue: JobQueue | None
    read_in_full: FullReading
    reviewer: str
    # Is given each decision just before it is written.
    before_writing: Callable[[Decision], None] = lambda _: None

    def classify(self, record_id: str, seen: int, label: str) -> Decision:
        return self._decide(record_id, seen, lambda rerouting: rerouting.as_class(label))

    def send(self, record_id: str, seen: int, route: str, label: str | None) -> Decision:
        """Along the route of this name, whatever its conditions."""
        return self._decide(record_id, seen, lambda rerouting: rerouting.by_hand(route, label))

    def reject(self, record_id: str, seen: int, why: str) -> Decision:
        return self._decide(record_id, seen, lambda rerouting: rerouting.rejected(why))

    def correct_field(self, record_id: str, seen: int, name: str, value: FieldValue) -> Decision:
        return self._decide(record_id, seen, lambda rerouting: rerouting.with_field(name, value))

    def split(self, record_id: str, seen: int, first_pages: Sequence[int]) -> Decision:
        """Parts whose pages stay the same are left alone. The others go to review."""
        shown = self._decision(record_id, seen)
        old, _ = cut_anew(self.settings, shown, first_pages)
        moved = {1, *first_pages} ^ _starts(shown)
        # Colleagues may have cut other pages since, so parts and ids are made from the latest decision.
        return self._replace(
            shown, old, lambda base: cut_anew(self.settings, base, sorted(_starts(base) ^ moved))[1]
        )

    def undo(self, record_id: str, number: int) -> Decision:
        """Takes back the decision of this number, if its result still stands."""
        done = self._decision(record_id, number)
        if not done.made_by:
            raise UsageError("Only what a person decided can be undone.")
        before = self._decision(record_id, number - 1)
        restored = [self._rerouting(before, record).restored() for record in changed_records(before, done)]
        later = list(self.state.decisions(done.upload.id, after=number))
        old = changed_records(done, before)
        # Later decisions do no harm where they have been undone in their turn.
        is_open = later and holds(later[-1], old) and all(one.undoes != number for one in later)
        return self._replace(later[-1] if is_open else done, old, lambda _: restored, undoes=number)

    def _decide(self, record_id: str, seen: int, rule: Callable[[Rerouting], RoutedResult]) -> Decision:
        shown = self._decision(record_id, seen)
        if not (old := [record for record in shown.records if record.id == record_id]):
            raise Changed(self.state.latest(shown.upload.id) or shown)
        return self._replace(shown, old, lambda base: [rule(self._rerouting(base, base.record(record_id)))])

    def _replace(
        self,
        base: Decision,
        old: Sequence[Record],
        new: Callable[[Decision], Sequence[RoutedResult]],
        undoes: int | None = None,
    ) -> Decision:
        """Writes the decision in which `new`, made from the latest one, takes the place of `old`."""
        for _ in range(ATTEMPTS):
            for later in self.state.decisions(base.upload.id, after=base.number):
                if not holds(later, old):
                    return self._repeated(later, partial(new, base))
                base = later
            signed = {"made_by": self.reviewer, "undoes": undoes}
            decision = amend(self.settings, base, old, new(base)).model_copy(update=signed)
            if not decision.has_each_page_once:
                raise Changed(base)
            self.before_writing(decision)
            try:
                revise(self.settings, self.state, self.job_queue, decision)
            except Superseded:
                continue
            add_feedback(self.state, decision)
            log.info("decided", id=decision.upload.id, decision=decision.number, by=self.reviewer)
            return decision
        raise Superseded

    def _repeated(self, change: Decision, wanted: Callable[[], Sequence[RoutedResult]]) -> Decision:
        """The decision that changed the document, provided that it is this very act and still stands."""
        if change.erased:
            raise NotFound("This document has been erased.")
        if change.made_by == self.reviewer:
            records = [routed.record for routed in wanted()]
            latest = self.state.latest(change.upload.id, after=change.number) or change
            if holds(change, records) and holds(latest, records):
                add_feedback(self.state, change)
                return change
        raise Changed(change)

    def _decision(self, record_id: str, number: int) -> Decision:
        decision = self.state.decision(upload_id_of(record_id), number)
        if decision is None or decision.erased:
            raise NotFound
        return decision

    def _rerouting(self, decision: Decision, record: Record) -> Rerouting:
        return Rerouting(self.settings, self.state, self.read_in_full, self.reviewer, decision, record.id)


def _starts(decision: Decision) -> set[int]:
    return {record.page_numbers.start for record in decision.records}
