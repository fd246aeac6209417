"""What the console says about the fleet, on the overview and above every page."""

import time
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, Field
from redis import RedisError

from workers.config.settings import Settings
from workers.console.index.view import IndexView
from workers.domain.problem import Problem
from workers.domain.roles import FLEET
from workers.metrics.problems import find_problems
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor

TRUSTED_SECONDS = 2


class FleetStatus(BaseModel):
    backlog: int
    stages: dict[str, int]
    missing: list[str] = Field(description="Roles that no process fills")
    held_up: dict[str, int] = Field(description="By cause")
    last_minute: int = Field(description="Documents delivered")


class FleetWatch:
    def __init__(self, settings: Settings, job_queue: Callable[[], JobQueue | None]) -> None:
        self._job_queue = job_queue
        self._problems_in = lru_cache(maxsize=1)(lambda _period: find_problems(settings, job_queue()))

    def problems(self) -> list[Problem]:
        """Worst first. Every page asks, so an answer is used for a moment."""
        return self._problems_in(time.monotonic() // TRUSTED_SECONDS)

    def status(self, view: IndexView) -> FleetStatus | None:
        """None where there is no fleet to ask."""
        if (job_queue := self._job_queue()) is None:
            return None
        monitor = QueueMonitor(job_queue)
        try:
            backlog = monitor.backlog()
            causes = Counter(entry.held_up_by for entry in monitor.entries() if entry.held_up_by)
            a_minute_ago = f"{(time.time() - 60) * 1000:.0f}"
            recent: Any = job_queue.redis.xrange(f"{job_queue.prefix}feed", a_minute_ago)
            missing = [role for role in FLEET if not monitor.present(role)]
        except RedisError:
            return None
        return FleetStatus(
            backlog=backlog.waiting,
            stages={stage.value: sum(standings.values()) for stage, standings in backlog.jobs.items()},
            missing=missing,
            held_up=dict(causes.most_common(5)),
            last_minute=view.count_in({fields[b"id"].decode() for _, fields in recent} - {""}),
        )
