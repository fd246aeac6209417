"""An upload's whole way through the fleet.

    prepare    keeps the original in `state`, and decodes its pages or unpacks it
    classify   runs the backbone on a batch of documents
    text       reads as much text as the model or a route needs
    deliver    writes the decision, sends its files, and clears the inbox

The pipeline's planner says which of the first three comes next, until the answer is `deliver`.
Each stage works on a claim and gives a `StageOutcome`, which stage_runner.py enters in the job queue.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome
from pipelines.domain.stage import Stage
from pipelines.flow.state import DocumentState, Expired
from pipelines.formats import reasons
from pipelines.formats.media_types import TEXT, media_type
from workers.delivery.deliver import DeliveryService
from workers.delivery.sidecars import SidecarPairing
from workers.domain.job import JobKind
from workers.domain.outcome import Advance, Finished, PairWithScan, Restart, SetAside, StageOutcome
from workers.intake.containers import ContainerIntake
from workers.intake.receive import Receiver, is_sidecar
from workers.logs import log
from workers.queue.claim import Claim
from workers.runtime.pipelines import Pipelines
from workers.state.originals import OriginalGone, Originals
from workers.storage.spool import Spool


@dataclass(frozen=True)
class Stages:
    receiver: Receiver
    containers: ContainerIntake
    pairing: SidecarPairing
    pipelines: Pipelines
    delivery: DeliveryService
    originals: Originals
    spool: Spool

    def run(self, claim: Claim) -> StageOutcome:
        match claim.stage:
            case Stage.PREPARE:
                return self.prepare(claim)
            case Stage.CLASSIFY if claim.document_state is None and claim.restarts > 1:
                return self._run_in_one_worker(claim)
            case Stage.CLASSIFY:
                return self.classify([claim])[0]
            case Stage.TEXT:
                return self.check_text(claim)
            case Stage.DELIVER:
                return self.deliver(claim)

    def prepare(self, claim: Claim) -> StageOutcome:
        upload, is_first_visit = claim.job.upload, claim.document_state is None
        if is_first_visit and (outcome := self._receive(claim)):
            return outcome
        document = _document_of(claim)
        pipeline = self.pipelines.for_document(document)
        if self.receiver.is_too_large(upload):
            why = reasons.TOO_LARGE.format(limit=pipeline.options.limits.megabytes)
            return SetAside(outcome=Outcome.REJECTED, reason=Reason.of("unreadable", why=why))
        with self._local_copy(claim) as path:
            if is_first_visit and is_sidecar(upload.key, path):
                return PairWithScan(is_readable=media_type(path) == TEXT)
            if is_first_visit and (unpacked := self.containers.unpack(claim, pipeline, path)):
                return unpacked
            pipeline.prepare(document, claim.artifacts, path)
        return Advance(pipeline.next_stage(document))

    def classify(self, claims: Sequence[Claim]) -> list[Advance]:
        batch = [(_document_of(claim), claim.artifacts) for claim in claims]
        pipeline = self.pipelines.for_document(batch[0][0])
        pipeline.classify(batch)
        return [Advance(pipeline.next_stage(document)) for document, _ in batch]

    def check_text(self, claim: Claim) -> Advance:
        document = _document_of(claim)
        pipeline = self.pipelines.for_document(document)
        pipeline.check_text(document, claim.artifacts)
        return Advance(pipeline.next_stage(document))

    def deliver(self, claim: Claim) -> Finished | Advance:
        may_be_document = isinstance(claim.bypass, PairWithScan) and claim.bypass.is_readable
        if may_be_document and not self.pairing.scan_for(claim.job):
            return Advance(Stage.PREPARE)
        try:
            self.delivery.deliver(claim)
        except OriginalGone:
            # `state` keeps no copy of an archive's file, so one that changes now can never be delivered.
            if claim.job.kind is not JobKind.BACKFILL:
                raise
            log.warning("gone", id=claim.job.upload.id, why="it left the archive before it was copied")
        self.spool.forget(claim.job.upload.id)
        return Finished()

    def restart(self, claim: Claim) -> Restart:
        """For work that has expired, or was done under other settings.

        A second restart means that roles run with different settings, so one worker does every stage.
        """
        return Restart(Stage.CLASSIFY if claim.restarts else Stage.PREPARE)

    def set_aside(self, claim: Claim, how: SetAside) -> StageOutcome | None:
        """Ends a job that keeps failing. None if it is on its way to review or `rejected` already."""
        job = claim.job
        if claim.stage is Stage.DELIVER and self.delivery.state.decision(job.upload.id, job.number):
            claim.document_state = None
            helped = self.delivery.send_whole_to_review(job, how.reason)
            return Advance(Stage.DELIVER) if helped else None
        if job.is_only_delivery or isinstance(claim.bypass, SetAside):
            return None
        return (claim.document_state is None and self._receive(claim)) or how

    def is_left_in_inbox(self, claim: Claim) -> bool:
        return not self.originals.inbox_of(claim.job.upload).can_remove

    def _receive(self, claim: Claim) -> Advance | Finished | None:
        """Gives the claim its document state, or else says why there is nothing to examine."""
        job = claim.job
        # Delivery finds an earlier decision in any case. Asking first costs a request, and may save the work.
        may_be_decided = job.kind is not JobKind.NEW or claim.attempts or self.is_left_in_inbox(claim)
        if may_be_decided and self.delivery.is_decided(job):
            return Advance(Stage.DELIVER)
        try:
            claim.document_state = self.receiver.receive(job, claim.check)
        except OriginalGone:
            if self.delivery.is_decided(job):
                return Advance(Stage.DELIVER)
            self.receiver.state.remove_pending(job)
            log.warning("gone", id=job.upload.id, why="it was replaced or deleted before it could be read")
            return Finished()
        return None

    def _run_in_one_worker(self, claim: Claim) -> StageOutcome:
        """While the roles' settings differ, the worker with the backbone does every stage, and decides."""

        def before_step() -> None:
            claim.check()
            claim.started = time.monotonic()  # each step has the deadline to itself

        outcome = self.prepare(claim)
        if not isinstance(outcome, Advance) or (document := claim.document_state) is None:
            return outcome
        with self._local_copy(claim) as path:
            self.pipelines.for_document(document).run(
                document, claim.artifacts, path, before_step=before_step
            )
        before_step()
        self.delivery.decide(claim)
        claim.document_state = None
        return Advance(Stage.DELIVER)

    @contextmanager
    def _local_copy(self, claim: Claim) -> Iterator[Path]:
        try:
            with self.originals.local_copy(claim.job.upload, self.spool) as path:
                yield path
        except OriginalGone:
            raise Expired from None


def _document_of(claim: Claim) -> DocumentState:
    if claim.document_state is None:
        raise Expired
    return claim.document_state
