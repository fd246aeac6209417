"""A job while a worker holds it, with its pages and text in Redis."""

import time
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import cast

from redis import Redis

from pipelines.domain.stage import Stage
from pipelines.flow.state import DocumentState, Expired
from workers.domain.job import Job
from workers.domain.outcome import Bypass

DELETED = b""


class RedisArtifactCache(MutableMapping[str, bytes]):
    """One job's pages, features and text. Changes are saved with its state, so the two always agree."""

    def __init__(self, redis: Redis, key: str) -> None:
        self._redis = redis
        self._key = key
        self.changes: dict[str, bytes] = {}

    def __getitem__(self, name: str) -> bytes:
        value = self.changes[name] if name in self.changes else self._redis.hget(self._key, name)
        if value is None or value is DELETED:
            raise Expired(name)
        return cast(bytes, value)[1:]

    def __setitem__(self, name: str, value: bytes) -> None:
        # The extra byte tells an empty value from a deleted one.
        self.changes[name] = b"=" + value

    def __delitem__(self, name: str) -> None:
        self.changes[name] = DELETED

    def __iter__(self) -> Iterator[str]:
        saved = {name.decode() for name in cast(list[bytes], self._redis.hkeys(self._key))}
        return (name for name in saved | set(self.changes) if self.changes.get(name) is not DELETED)

    def __len__(self) -> int:
        return sum(1 for _ in self)


class LeaseLost(Exception):
    """The job may be another worker's by now, so this one must write nothing more."""


class Wait(Exception):
    """Nothing is wrong, but the job cannot go on yet. The message says why."""

    def __init__(self, why: str, seconds: float) -> None:
        super().__init__(why)
        self.seconds = seconds


class Blocked(Wait):
    """The wait is for another job, and so is no sign that the stage is moving."""


@dataclass(eq=False)
class Claim:
    """A job, for as long as one worker holds its lease."""

    job: Job
    stage: Stage
    document_state: DocumentState | None
    bypass: Bypass | None
    artifacts: RedisArtifactCache
    # Of this step: tries that failed for any cause, those that were the document's fault, and lost leases.
    attempts: int
    failures: int
    crashes: int
    restarts: int  # times that the job's work was dropped
    token: str
    # Both by this machine's monotonic clock.
    started: float
    held_until: float
    # Once the decision is in `state`, the job queue need not keep what led to it.
    decided: bool = False
    # The destination that is being written to, and since when.
    writing: tuple[str, float] | None = None

    def check(self) -> None:
        if time.monotonic() > self.held_until:
            raise LeaseLost

    @contextmanager
    def writing_to(self, destination: str) -> Iterator[None]:
        self.writing = (destination, time.monotonic())
        try:
            yield
        finally:
            self.writing = None
