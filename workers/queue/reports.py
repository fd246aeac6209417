"""What each process sees on its own machine, shared through Redis so that every other can show it."""

import time
from contextlib import suppress
from typing import Any

from pydantic import Field, ValidationError
from redis import RedisError

from pipelines.domain.frozen import Frozen
from workers.domain.problem import Problem
from workers.queue.job_queue import JobQueue

TRUSTED_SECONDS = 15


class MachineReport(Frozen):
    problems: tuple[Problem, ...] = ()
    # Only a supervisor gives these: its roles, how long it has run, and a hash of each setting that decides.
    roles: tuple[str, ...] = ()
    uptime_seconds: float = 0
    settings: dict[str, str] = Field(default_factory=dict)


class Reports:
    def __init__(self, job_queue: JobQueue) -> None:
        self._job_queue = job_queue
        self._redis: Any = job_queue.redis
        self._sent: dict[str, tuple[float, tuple[Problem, ...]]] = {}

    def publish(self, source: str, report: MachineReport, seconds: float = TRUSTED_SECONDS) -> None:
        """Replaces the last report of this source. An unchanged one is sent only every few seconds."""
        sent_at, problems = self._sent.get(source, (float("-inf"), ()))
        if report.problems != problems or time.monotonic() - sent_at > 2:
            with suppress(RedisError):  # whoever asks Redis for the reports then meets that trouble too
                until = self._redis.time()[0] + seconds
                self._job_queue.write("HSET", "reports", source, f"{until} {report.model_dump_json()}")
                self._sent[source] = (time.monotonic(), report.problems)

    def withdraw(self, source: str) -> None:
        self._job_queue.write("HDEL", "reports", source)

    def current(self) -> list[MachineReport]:
        (now, _), found = (
            self._redis.pipeline(False).time().hgetall(f"{self._job_queue.prefix}reports").execute()
        )
        reports = []
        for source, value in sorted(found.items()):
            until, _, content = value.partition(b" ")
            try:
                if float(until) >= now:
                    reports.append(MachineReport.model_validate_json(content))
                else:
                    self.withdraw(source.decode())
            except ValidationError:  # from a later version of scanroute
                continue
        return reports
