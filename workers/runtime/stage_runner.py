"""Claims a stage's jobs, works on them, and enters in the job queue what came of each.

A document that is at fault gets a few tries, and an outage as many as it takes.
"""

import contextlib
import random
import time
import traceback
from collections.abc import Callable, Sequence

from pipelines.domain.errors import DeviceLost, ScanrouteError, Unreadable
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome
from pipelines.domain.stage import Stage
from pipelines.flow.sandbox import SandboxFailed
from pipelines.flow.state import Expired
from workers.config.settings import Settings
from workers.describe import describe, is_outage
from workers.domain.job import JobKind
from workers.domain.outcome import Advance, Finished, Restart, SetAside, StageOutcome
from workers.logs import log
from workers.metrics import series
from workers.queue.claim import Blocked, Claim, LeaseLost, Wait
from workers.queue.job_queue import JobQueue, RetryCause
from workers.runtime.held_claims import HeldClaims
from workers.runtime.stages import Stages

# How long listings are kept from bringing back an upload that is finished: removed, or left in the inbox.
REMEMBER_REMOVED_SECONDS = 600
REMEMBER_LEFT_SECONDS = 7 * 24 * 3600
MOST_FAILURES = 3
# The machine may have been what killed the worker, so this never rejects.
KILLS_ITS_WORKER = SetAside(outcome=Outcome.REVIEW, reason=Reason.of("worker_died", times=MOST_FAILURES))


class StageRunner:
    """`batch_size` is the most jobs that are claimed at once, and `wake` calls a worker of another stage."""

    def __init__(
        self,
        stage: Stage,
        settings: Settings,
        job_queue: JobQueue,
        stages: Stages,
        batch_size: int,
        wake: Callable[[Stage], object],
    ) -> None:
        self._stage = stage
        self._fleet = settings.fleet
        self._job_queue = job_queue
        self._stages = stages
        self._batch_size = batch_size
        self._wake = wake
        self.held = HeldClaims(settings, job_queue)

    def work_once(self) -> bool:
        """False if there was nothing to claim."""
        claims = [] if self.held.is_reserved else self._claim()
        # A suspect's last worker died. Each runs alone, and the one with the most failures goes last.
        suspects = sorted((claim for claim in claims if claim.crashes), key=lambda claim: claim.failures)
        others = [claim for claim in claims if not claim.crashes]
        self.held.wait_for_turn(suspects)
        with self.held.holding(claims):
            if len(others) < 2 or not self._work_on_batch(others):
                for claim in others:
                    self._work_on(claim)
            for claim in suspects:
                with contextlib.suppress(LeaseLost), self.held.alone(claim):
                    self._work_on(claim)
        return bool(claims)

    def _claim(self) -> list[Claim]:
        claims = self._job_queue.claim(self._stage, self._batch_size)
        if 0 < len(claims) < self._batch_size:
            time.sleep(self._fleet.batch_wait_seconds)
            claims += self._job_queue.claim(self._stage, self._batch_size - len(claims))
        if claims and self._stage is Stage.CLASSIFY:
            series.count_batch(len(claims), self._batch_size)
        return claims

    def _work_on_batch(self, claims: Sequence[Claim]) -> bool:
        """False if the batch failed. Its documents then run singly, and only the one at fault is held up."""
        before = [claim.document_state and claim.document_state.model_copy(deep=True) for claim in claims]
        started = time.monotonic()
        try:
            outcomes = self._stages.classify(claims)
        except DeviceLost as error:
            self.held.exit_worker(str(error))
        except Exception:
            for claim, document_state in zip(claims, before, strict=True):
                claim.document_state = document_state
                claim.artifacts.changes.clear()
            return False
        seconds = (time.monotonic() - started) / len(claims)
        for claim, outcome in zip(claims, outcomes, strict=True):
            series.STAGE_SECONDS.labels(self._stage).observe(seconds)
            with contextlib.suppress(LeaseLost):
                self._record_outcome(claim, outcome)
            self.held.release(claim)
        return True

    def _work_on(self, claim: Claim) -> None:
        with contextlib.suppress(LeaseLost):
            try:
                self._record_outcome(claim, self._attempt(claim))
            except LeaseLost:
                log.warning("lease lost", id=claim.job.upload.id)
            except Wait as wait:
                cause = RetryCause.BLOCKED if isinstance(wait, Blocked) else RetryCause.WAIT
                self._job_queue.retry_later(claim, wait.seconds, cause, str(wait))
            except DeviceLost as error:
                self.held.exit_worker(str(error))
            except Exception as error:
                self._back_off(claim, error)
        self.held.release(claim)

    def _attempt(self, claim: Claim) -> StageOutcome:
        kills_its_worker = claim.crashes and claim.failures >= MOST_FAILURES
        if kills_its_worker and (outcome := self._stages.set_aside(claim, KILLS_ITS_WORKER)):
            return outcome
        try:
            with series.STAGE_SECONDS.labels(self._stage).time():
                return self._stages.run(claim)
        except Expired as error:
            self._count_retry(claim, "expired", error)
            return self._stages.restart(claim)
        except (LeaseLost, Wait):
            raise
        except Exception as error:
            fault = fault_of_document(error, self._stage)
            if (
                fault
                and claim.failures + 1 >= MOST_FAILURES
                and (outcome := self._stages.set_aside(claim, fault))
            ):
                return outcome
            raise

    def _back_off(self, claim: Claim, error: Exception) -> None:
        counts = fault_of_document(error, self._stage) and claim.failures < MOST_FAILURES
        cause = RetryCause.DOCUMENT if counts else RetryCause.WORLD
        self._count_retry(claim, cause, error)
        seconds = min(self._fleet.max_back_off_seconds, 0.5 * 2 ** min(claim.attempts, 20))
        self._job_queue.retry_later(claim, seconds * random.uniform(0.5, 1), cause, describe(error))

    def _record_outcome(self, claim: Claim, outcome: StageOutcome) -> None:
        match outcome:
            case Finished():
                self._job_queue.finish(claim, self._remember_seconds(claim))
            case Restart(stage):
                self._job_queue.restart(claim, stage)
            case Advance(stage):
                if self._job_queue.advance(claim, stage):
                    self._wake(stage)
            case bypass:
                if self._job_queue.advance(claim, Stage.DELIVER, bypass):
                    self._wake(Stage.DELIVER)

    def _remember_seconds(self, claim: Claim) -> int:
        if claim.job.kind is not JobKind.NEW or not claim.decided:
            return 0
        return REMEMBER_LEFT_SECONDS if self._stages.is_left_in_inbox(claim) else REMEMBER_REMOVED_SECONDS

    def _count_retry(self, claim: Claim, cause: str, error: Exception) -> None:
        series.RETRIES.labels(self._stage, cause).inc()
        log.warning("retrying", id=claim.job.upload.id, cause=cause, error=describe(error))


def fault_of_document(error: Exception, stage: Stage) -> SetAside | None:
    """What becomes of a document that keeps failing so. None for an outage."""
    if isinstance(error, Unreadable):
        return SetAside(outcome=Outcome.REJECTED, reason=Reason.of("unreadable", why=error))
    if isinstance(error, ScanrouteError | SandboxFailed | ImportError) or is_outage(error):
        return None
    if stage is Stage.CLASSIFY and _is_from_backbone(error):
        return None
    reason = Reason.of("stage_failed", stage=stage, times=MOST_FAILURES, error=describe(error))
    return SetAside(outcome=Outcome.REVIEW, reason=reason)


def _is_from_backbone(error: Exception) -> bool:
    """The backbone sees only arrays of one size, so what fails there would fail for every document."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
    return any(module.startswith("pipelines.vision.") for module in modules)
