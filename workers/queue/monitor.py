"""Questions to the job queue, and what processes tell each other through it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

from redis import ResponseError

from pipelines.domain.stage import Stage
from workers.domain.job import Job
from workers.domain.outcome import Bypass
from workers.queue.job_queue import JobQueue, parse_bypass

# The label of jobs that wait for a scheduled retry, in metrics and in `status --json`.
SCHEDULED = "parked"
# Each standing's label, and its list in Redis.
STANDINGS = {"ready": "ready", "leased": "leased", SCHEDULED: "scheduled"}
PRESENT_SECONDS = 15
# A retraining counts as running for this long after each of its steps.
RETRAINING_SECONDS = 10


@dataclass(frozen=True)
class QueuedJob:
    job: Job
    stage: Stage
    attempts: int
    held_up_by: str | None
    bypass: Bypass | None


@dataclass(frozen=True)
class Backlog:
    jobs: dict[Stage, dict[str, int]]  # by stage and standing
    still_seconds: dict[Stage, float]  # how long each stage has had work and not moved any
    oldest_seconds: float
    # Each note's last value, and its age in seconds.
    notes: dict[str, tuple[float, float]]

    @property
    def total(self) -> int:
        return sum(sum(standings.values()) for standings in self.jobs.values())

    @property
    def is_idle(self) -> bool:
        """A scheduled retry can wait for long, so it does not count."""
        return not any(standings["ready"] or standings["leased"] for standings in self.jobs.values())

    @property
    def has_spare_time(self) -> bool:
        """Whether work that can wait may take the cores now."""
        return self.is_idle and self.notes.get("retraining", (0, inf))[1] > RETRAINING_SECONDS

    @property
    def sweep_age_seconds(self) -> float:
        """0 before the first listing."""
        return self.notes.get("left_out", (0, 0))[1]

    def noted(self, name: str) -> float:
        return self.notes.get(name, (0, 0))[0]

    @property
    def waiting(self) -> int:
        """With the files that are still in the inbox, because there was no room or they cannot be taken."""
        return self.total + sum(int(self.noted(name)) for name in ("left_out", "denied", "cold"))

    def stalled(self, seconds: float) -> list[Stage]:
        return [stage for stage, still in self.still_seconds.items() if still > seconds]


class QueueMonitor:
    def __init__(self, job_queue: JobQueue) -> None:
        self._redis: Any = job_queue.redis
        self._prefix = job_queue.prefix
        self._write, self._lengths = job_queue.write, job_queue.lengths

    def backlog(self) -> Backlog:
        counted = self._lengths([f"{name}:{stage}" for stage in Stage for name in STANDINGS.values()])
        asking = self._redis.pipeline(transaction=False).time()
        asking.hgetall(f"{self._prefix}moved").hgetall(f"{self._prefix}notes")
        asking.zrange(f"{self._prefix}waiting", 0, 0, withscores=True)
        clock, moved, notes, oldest = asking.execute()
        now, counts = _seconds(clock), iter(counted)
        jobs = {stage: {standing: next(counts) for standing in STANDINGS} for stage in Stage}
        noted = {name.decode(): json.loads(note) for name, note in notes.items()}
        return Backlog(
            jobs=jobs,
            still_seconds={
                stage: now - float(moved.get(stage.encode(), now)) if any(jobs[stage].values()) else 0
                for stage in Stage
            },
            oldest_seconds=now - oldest[0][1] if oldest else 0,
            notes={name: (value, now - at) for name, (value, at) in noted.items()},
        )

    def entries(self, id_prefix: str = "", most: int = 1000) -> list[QueuedJob]:
        return self._jobs(self._starting_with("names", id_prefix, most))

    def with_stem(self, stem_hash: str) -> list[QueuedJob]:
        """The jobs whose uploads have the same path but for the extension."""
        members = self._starting_with("stems", stem_hash, 200)
        return self._jobs([member.partition(b" ")[2] for member in members])

    def oldest_held_up(self) -> list[tuple[str, int, float]]:
        """Among the oldest jobs, each that is held up: why, after how many failed tries, and its age."""
        now, asking = _seconds(self._redis.time()), self._redis.pipeline(transaction=False)
        oldest = self._redis.zrange(f"{self._prefix}waiting", 0, 999, withscores=True)
        for job_id, _ in oldest:
            asking.hmget(f"{self._prefix}job:{job_id.decode()}", "error", "attempts")
        return [
            (why.decode(), int(attempts or 0), now - admitted_at)
            for (_, admitted_at), (why, attempts) in zip(oldest, asking.execute(), strict=True)
            if why
        ]

    def expect_upload(self) -> None:
        """For whoever has just put a file into the inbox: an idle intake then lists it at once."""
        self.note(expected=1)

    def memory_share(self) -> float:
        """How much of its `maxmemory` Redis uses; 0 where it has none, or does not say."""
        try:
            memory = self._redis.info("memory")
        except ResponseError:
            return 0
        return float(memory["used_memory"] / memory["maxmemory"]) if memory.get("maxmemory") else 0

    def note(self, **values: float) -> None:
        """Figures that only one process can know, such as what the last listing found."""
        now = _seconds(self._redis.time())
        notes = (field for name, value in values.items() for field in (name, json.dumps([value, now])))
        self._write("HSET", "notes", *notes)

    def report_presence(self, role: str, process: str) -> None:
        now, key = _seconds(self._redis.time()), f"present:{role}"
        self._write("ZADD", key, now, process)
        self._write("ZREMRANGEBYSCORE", key, 0, now - PRESENT_SECONDS)

    def present(self, role: str) -> int:
        now = _seconds(self._redis.time())
        return int(self._redis.zcount(f"{self._prefix}present:{role}", now - PRESENT_SECONDS, "+inf"))

    def is_my_turn(self, chore: str, every_seconds: int) -> bool:
        """True for one caller in each period."""
        return bool(self._write("SET", f"chore:{chore}", 1, "NX", "EX", every_seconds))

    def leads(self, work: str, process: str, seconds: int) -> bool:
        """True for one process, for as long as it asks again within `seconds`."""
        key = f"leader:{work}"
        self._write("SET", key, process, "NX", "EX", seconds)
        is_mine = self._redis.get(self._prefix + key) == process.encode()
        return is_mine and bool(self._write("EXPIRE", key, seconds))

    def _starting_with(self, key: str, start: str, most: int) -> list[bytes]:
        first = b"[" + start.encode()
        return list(self._redis.zrangebylex(self._prefix + key, first, first + b"\xff", 0, most))

    def _jobs(self, job_ids: Sequence[bytes]) -> list[QueuedJob]:
        asking = self._redis.pipeline(transaction=False)
        for job_id in job_ids:
            asking.hmget(
                f"{self._prefix}job:{job_id.decode()}", "job", "stage", "attempts", "error", "bypass"
            )
        return [
            QueuedJob(
                Job.model_validate_json(job),
                Stage(stage.decode()),
                int(attempts or 0),
                why and why.decode(),
                parse_bypass(bypass),
            )
            for job, stage, attempts, why, bypass in asking.execute()
            if job
        ]


def _seconds(clock: tuple[int, int]) -> float:
    return clock[0] + clock[1] / 1e6
