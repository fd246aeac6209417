"""Changes to the job queue. job_queue.lua lists its keys."""

import time
import uuid
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from pipelines.domain.stage import Stage
from pipelines.flow.state import DocumentState, Expired
from workers.config.settings import Settings
from workers.domain.job import Job, JobKind
from workers.domain.outcome import Bypass
from workers.queue.claim import Claim, LeaseLost, RedisArtifactCache
from workers.queue.connect import connect, key_prefix

ARTIFACT_SECONDS = 3600
# An archive's documents queue as if they came this much later, so live mail always goes first.
BACKFILL_DELAY_SECONDS = 10**9
FEED_LENGTH = 50_000


class RetryCause(StrEnum):
    WORLD = "world"  # a store, the broker or the machine failed
    DOCUMENT = "document"  # counts as one of the document's few failures
    WAIT = "wait"  # nothing failed
    BLOCKED = "blocked"  # by another job, which alone can tell whether the stage is moving


class Admission(NamedTuple):
    admitted: int
    left_out: int


class JobQueue:
    def __init__(self, broker: str, settings: Settings) -> None:
        self.redis = connect(broker)
        self.prefix = key_prefix(settings)
        self._settings = settings
        self._script = self.redis.register_script((files(__package__) / "job_queue.lua").read_text())

    def admit(self, jobs: Sequence[Job], *, most: int | None = None, again: bool = False) -> Admission:
        """Enters new jobs until `most` are ready or at work. With `again`, also those that it finished."""
        most = self._settings.intake.max_waiting if most is None else most
        entries = (
            field
            for job in jobs
            for field in (job.id, first_stage(job), job.upload.stem_hash, job.model_dump_json())
        )
        delay = BACKFILL_DELAY_SECONDS if any(job.kind is JobKind.BACKFILL for job in jobs) else 0
        return Admission(*self._run("admit", most, delay, int(again), *entries))

    def unknown(self, job_ids: Sequence[str]) -> list[str]:
        """Those of the ids that are not in the queue."""
        return [job_id.decode() for job_id in self._run("unknown", *job_ids)]

    def lengths(self, lists: Sequence[str]) -> list[int]:
        return list(self._run("lengths", *lists))

    def tidy(self) -> None:
        """Mends the entries of the oldest jobs, of which Redis may have evicted some."""
        self._run("tidy")

    def claim(self, stage: Stage, most: int = 1) -> list[Claim]:
        fleet, token, now = self._settings.fleet, uuid.uuid4().hex, time.monotonic()
        claims = []
        for job_json, document, bypass, *counts in self._run(
            "claim", stage, most, fleet.in_flight, token, fleet.lease_seconds
        ):
            job = Job.model_validate_json(job_json)
            attempts, failures, crashes, restarts = (int(count or 0) for count in counts)
            claims.append(
                Claim(
                    job=job,
                    stage=stage,
                    document_state=_document_state(document),
                    bypass=parse_bypass(bypass),
                    artifacts=RedisArtifactCache(self.redis, f"{self.prefix}artifacts:{job.id}"),
                    attempts=attempts,
                    failures=failures,
                    crashes=crashes,
                    restarts=restarts,
                    token=token,
                    started=now,
                    held_until=now + fleet.lease_seconds,
                )
            )
        return claims

    def renew(self, claim: Claim) -> None:
        now, lease = time.monotonic(), self._settings.fleet.lease_seconds
        claim.held_until = now + lease if self._run("renew", claim.job.id, claim.token, lease) else now

    def mark_alone(self, claim: Claim) -> None:
        """Its worker does nothing else now, so if the worker dies, that is a failure of this document."""
        self._as_holder("mark_alone", claim)

    def advance(self, claim: Claim, stage: Stage, bypass: Bypass | None = None) -> bool:
        """Saves the claim's document state and artifacts for a stage. True if that stage should be woken."""
        document = claim.document_state.model_dump_json() if claim.document_state else ""
        changes = claim.artifacts.changes.items() if document and not bypass else ()
        return self._as_holder(
            "advance",
            claim,
            stage,
            document,
            bypass.model_dump_json() if bypass else "",
            self._settings.fleet.in_flight,
            ARTIFACT_SECONDS,
            *(field for change in changes for field in change),
        )

    def restart(self, claim: Claim, stage: Stage) -> None:
        self._as_holder("restart", claim, stage, self._settings.fleet.max_back_off_seconds)

    def retry_later(self, claim: Claim, seconds: float, cause: RetryCause, why: str) -> None:
        """`why` is shown by `status`, so it must quote nothing of the document."""
        self._as_holder("retry_later", claim, seconds, cause, why, int(claim.decided))

    def finish(self, claim: Claim, remember_seconds: int) -> None:
        """For `remember_seconds`, a listing cannot bring the job back."""
        self._as_holder("finish", claim, remember_seconds)

    def revive(self, stage: Stage) -> list[str]:
        """Makes ready what is due, and gives the ids of the jobs whose lease ran out."""
        fleet = self._settings.fleet
        return [
            job_id.decode() for job_id in self._run("revive", stage, fleet.lease_seconds, fleet.in_flight)
        ]

    def should_wake(self, stage: Stage) -> bool:
        return bool(self._run("should_wake", stage, self._settings.fleet.in_flight))

    def woke(self, stage: Stage) -> None:
        self.redis.delete(f"{self.prefix}woken:{stage}")

    def announce(self, upload_id: str, number: int = 1, *, is_unread: bool = False) -> None:
        """Tells followers, such as the console's index, that an upload has a new decision or reading."""
        entry: tuple[Any, ...] = ("id", upload_id, "number", number, *(("unread", 1) if is_unread else ()))
        self.write("XADD", "feed", "MAXLEN", "~", FEED_LENGTH, "*", *entry)

    def write(self, command: str, key: str, *arguments: str | float) -> Any:
        """A small write to one of this fleet's keys, which goes through even when Redis is full."""
        return self._run("write", command, key, *arguments)

    def _as_holder(self, operation: str, claim: Claim, *arguments: Any) -> bool:
        result = self._run(operation, claim.job.id, claim.token, *arguments)
        if result < 0:
            raise LeaseLost
        return bool(result)

    def _run(self, operation: str, *arguments: Any) -> Any:
        return self._script(args=(self.prefix, operation, *arguments))


def first_stage(job: Job) -> Stage:
    return Stage.DELIVER if job.is_only_delivery else Stage.PREPARE


def parse_bypass(content: bytes | None) -> Bypass | None:
    return _bypass_adapter().validate_json(content) if content else None


@cache
def _bypass_adapter() -> TypeAdapter[Bypass]:
    return TypeAdapter(Bypass)


def _document_state(content: bytes | None) -> DocumentState | None:
    """None also for what another version of scanroute wrote, so that the job starts afresh."""
    try:
        return DocumentState.model_validate_json(content) if content else None
    except (ValidationError, Expired):
        return None
