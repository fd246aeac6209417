"""The deliver stage. The order of its writes is what keeps a document from being lost or doubled."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome
from pipelines.domain.result import DocumentResult
from workers.config.settings import Settings
from workers.delivery import notify
from workers.delivery.contents import FileContents
from workers.delivery.decide import Decider
from workers.delivery.destinations import PAUSE_CHECK_SECONDS, Destinations, Retired
from workers.delivery.mailer import Undeliverable
from workers.delivery.plan import held, plan
from workers.delivery.revise import Superseded, enqueue, replay, revise, skip_used_numbers
from workers.delivery.writer import DeliveryWriter
from workers.domain.decision import Decision
from workers.domain.job import Job, JobKind
from workers.logs import log
from workers.metrics import series
from workers.queue.claim import Blocked, Claim, Wait
from workers.queue.job_queue import JobQueue
from workers.queue.reading_list import ReadingList
from workers.state.configs import keep_config
from workers.state.originals import Originals
from workers.state.state import State

# How long whoever wrote down a revision has to write the decision itself.
REVISION_GRACE_SECONDS = 300


@dataclass(frozen=True)
class DeliveryService:
    settings: Settings
    state: State
    job_queue: JobQueue
    originals: Originals
    decider: Decider
    destinations: Destinations
    contents: FileContents

    def deliver(self, claim: Claim) -> None:
        job = claim.job
        decision, is_new = self.decide(claim)
        if decision is None:
            self.state.remove_pending(job)
            return
        claim.decided = True
        latest = decision if is_new else self.state.latest(job.upload.id, after=job.number) or decision
        is_finished = job.kind is not JobKind.REPAIR and self.state.is_delivered(decision)
        if is_new and is_finished:  # a backup held the receipt without its decision, so nothing is sent
            skip_used_numbers(self.state, job.upload.id)
        if latest is not decision and not self.state.is_delivered(latest):
            # That one has a job of its own, and the upload stays in the inbox until it has succeeded.
            raise Blocked("waiting for a later decision to be delivered", 2)
        if not is_finished:
            # Where a later one is delivered, an attempt at ours may have disturbed its files.
            self._carry_out(claim, latest, first_try=is_new)
            if latest is not decision:
                self.state.add_receipt(job.upload.id, job.number)
        self.job_queue.announce(job.upload.id, latest.number, is_unread=is_new and latest.number == 1)
        ReadingList(self.job_queue).add_if_due(latest, self.settings)
        if latest is decision and notify.is_due(self.settings.notify, self.state, decision):
            with self.destinations.notifying(claim):
                notify.notify(self.settings.notify, self.state, decision)
        if job.kind is JobKind.NEW:
            self._wait_for_contents(job, latest)
        self._clear_away(job, is_new=is_new)

    def decide(self, claim: Claim) -> tuple[Decision | None, bool]:
        """The job's decision, and whether this very call wrote it. None for a revision that was given up."""
        job, state = claim.job, self.state
        untried = claim.document_state is not None and not claim.attempts
        if not untried and (decision := state.decision(job.upload.id, job.number)):
            return decision, False
        if job.kind is JobKind.REVISION:
            if job.age_seconds < REVISION_GRACE_SECONDS:
                raise Wait("waiting for the decision to be written", 1)
            return None, False
        ours = self.decider.decide(claim)
        keep_config(self.settings, state)
        claim.check()
        if state.add_decision(ours):
            return ours, True
        theirs = state.decision(job.upload.id, job.number)
        if theirs is None:
            raise Wait("waiting for the decision to be written", 1)
        if theirs != ours:
            self._give_way(theirs)
        return theirs, False

    def is_decided(self, job: Job) -> bool:
        """Raises `Wait` while another worker may be delivering that decision."""
        if decision := self.state.decision(job.upload.id, job.number):
            self._give_way(decision)
        return decision is not None

    def send_whole_to_review(self, job: Job, why: Reason) -> bool:
        """For a decided upload whose parts or searchable PDF cannot be made. False if that cannot help."""
        earlier = self.state.latest(job.upload.id)
        if not earlier or not earlier.records or self.state.is_delivered(earlier):
            return False
        first = earlier.records[0]
        if first.part is None and first.outcome is not Outcome.ROUTED:
            return False
        whole = DocumentResult(record=first.replace(id=job.upload.id, part=None))
        waiting = held(whole, Reason.of("files_not_made"), why)
        decision = plan(self.settings, earlier.upload, [waiting], earlier)
        revise(self.settings, self.state, self.job_queue, decision)
        return True

    def _give_way(self, theirs: Decision) -> None:
        """A worker that this job queue knows nothing of may be delivering now, so it is given one lease."""
        decided_at = max((record.decided_at for record in theirs.records if record.decided_at), default=None)
        age = (datetime.now(UTC) - decided_at).total_seconds() if decided_at else float("inf")
        recent = age < self.settings.fleet.lease_seconds
        if recent and not self.state.is_delivered(theirs):
            raise Wait("another worker is delivering it", 1)

    def _carry_out(self, claim: Claim, decision: Decision, *, first_try: bool) -> None:
        state = self.state
        writer = DeliveryWriter(state, self.destinations, self.contents, claim, decision, first_try=first_try)
        try:
            writer.carry_out()
        except Retired:
            replay(self.settings, state, self.job_queue, decision)
            raise
        except Undeliverable as refusal:
            self._send_to_review(decision, refusal)
            raise Blocked("its mail was refused, so it is on its way to review", 1) from None
        finally:
            # Also with the lease lost: only this worker knows that it may have overwritten a later delivery.
            if writer.acted and state.decision(decision.upload.id, decision.number + 1):
                repair = Job(upload=decision.upload, kind=JobKind.REPAIR, number=claim.job.number)
                state.add_pending(repair)
                enqueue(self.job_queue, repair)
        # After the check for a later decision, so that a worker which dies before it leaves the job open.
        if state.add_receipt(decision.upload.id, decision.number):
            _report(claim.job, decision)

    def _send_to_review(self, decision: Decision, refusal: Undeliverable) -> None:
        result = decision.result(refusal.delivery.record_id)
        to = result.record.masked(refusal.delivery.recipient)
        waiting = held(result, Reason.of("mail_refused", to=to, why=refusal), *result.record.reasons)
        keep = [other.id for other in decision.records if other.id != result.record.id]
        with suppress(Superseded):  # a later decision has replaced this one anyway
            next_one = plan(self.settings, decision.upload, [waiting], decision, keep=keep)
            revise(self.settings, self.state, self.job_queue, next_one)

    def _wait_for_contents(self, job: Job, decision: Decision) -> None:
        """A container or sidecar stays in the inbox while `state` has the only other copy of its contents."""
        state, seconds = self.state, min(PAUSE_CHECK_SECONDS, 0.3 + job.age_seconds / 10)
        for member in reversed(decision.members):
            if state.pending(member):
                # One that is undecided is at another stage, which this one must not be blamed for.
                wait = Blocked if state.decision(member, 1) else Wait
                raise wait("waiting for the documents in it to be delivered", seconds)
        if (
            decision.travels_with
            and (scan := state.latest(decision.travels_with))
            and not state.is_delivered(scan)
        ):
            raise Blocked("waiting for its scan to be delivered", seconds)

    def _clear_away(self, job: Job, *, is_new: bool) -> None:
        """Removes what would bring the job back: the upload in the inbox, and then the pending job."""
        if job.kind is JobKind.BACKFILL:
            return
        may_be_pending = True
        if job.kind is JobKind.NEW:
            inbox = self.originals.inbox_of(job.upload)
            inbox.remove(job.upload)
            may_be_pending = inbox.overwrites or not is_new
        if may_be_pending:
            self.state.remove_pending(job)


def _report(job: Job, decision: Decision) -> None:
    for record in decision.records:
        if record.revision == decision.number:
            series.count_delivery(record, job)
            log.info(
                record.outcome.value,
                id=record.id,
                revision=record.revision,
                label=record.label,
                confidence=record.confidence,
                to=" ".join(map(record.masked, record.destinations)),
            )
