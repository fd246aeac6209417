"""The claims that one worker holds: their leases, their deadlines, and which may run beside which."""

import contextlib
import os
import threading
import time
from collections.abc import Iterator, Sequence
from typing import NoReturn

from redis import RedisError

from workers.config.settings import Settings
from workers.logs import log
from workers.queue.claim import Claim, LeaseLost
from workers.queue.job_queue import JobQueue, RetryCause

# A step may take this many times `limits.page_seconds`, and a little more for each page, before it is hung.
DEADLINE_PAGES = 15
DEADLINE_SECONDS_A_PAGE = 3
LEAST_DEADLINE_SECONDS = 60
SLOW_WRITE_SECONDS = 1
# The longest that a suspect waits for the worker's other jobs, and that they then wait for it.
ALONE_SECONDS = 10


class HeldClaims:
    def __init__(self, settings: Settings, job_queue: JobQueue) -> None:
        self._job_queue = job_queue
        self._lease = settings.fleet.lease_seconds
        self._deadline = max(LEAST_DEADLINE_SECONDS, DEADLINE_PAGES * settings.limits.page_seconds)
        self._held: set[Claim] = set()
        self._waiting_for_turn: set[Claim] = set()
        self._turn = threading.Lock()
        self._reserved_until = 0.0

    @contextlib.contextmanager
    def holding(self, claims: Sequence[Claim]) -> Iterator[None]:
        self._held.update(claims)
        try:
            yield
        finally:
            self._held.difference_update(claims)
            self._waiting_for_turn.difference_update(claims)

    def release(self, claim: Claim) -> None:
        self._held.discard(claim)

    @property
    def at_work(self) -> int:
        """A claim that waits for a slow destination does not count, so another thread takes its place."""
        return len(self._held) - len(self.slow_writes())

    @property
    def is_reserved(self) -> bool:
        """Whether a job is to have the worker to itself."""
        return time.monotonic() < self._reserved_until

    def slow_writes(self) -> list[tuple[str, float]]:
        """The destination of each write that is slow, and its seconds so far."""
        now, writes = time.monotonic(), filter(None, (claim.writing for claim in self._held.copy()))
        return [(root, now - since) for root, since in writes if now - since > SLOW_WRITE_SECONDS]

    def wait_for_turn(self, suspects: Sequence[Claim]) -> None:
        self._waiting_for_turn.update(suspects)

    @contextlib.contextmanager
    def alone(self, claim: Claim) -> Iterator[None]:
        """For a job whose last worker died: if this one dies too, the job is the cause."""
        while not (has_turn := self._turn.acquire(timeout=0.1)) and self.is_reserved:
            pass
        try:
            self._reserved_until = time.monotonic() + 2 * ALONE_SECONDS
            while self._others_are_starting(claim):
                time.sleep(0.02)
            self._waiting_for_turn.discard(claim)
            self._reserved_until = time.monotonic() + ALONE_SECONDS
            self._job_queue.mark_alone(claim)
            yield
        finally:
            if has_turn:
                self._reserved_until = time.monotonic() + 0.2 * bool(self._waiting_for_turn)
                self._turn.release()

    def renew_leases(self) -> None:
        now = time.monotonic()
        for claim in self._held.copy():
            pages = (claim.document_state and claim.document_state.page_count) or 0
            if claim in self._waiting_for_turn:
                claim.started = now
            if claim.writing and not claim.held_until:  # handed back, and its thread still waits
                continue
            if now - claim.started > self._deadline + DEADLINE_SECONDS_A_PAGE * pages:
                self._abandon(claim)
            elif claim.held_until - now < self._lease * 2 / 3:
                self._job_queue.renew(claim)

    def exit_worker(self, why: str, *, blame: Claim | None = None) -> NoReturn:
        """Ends the process, so that it is started again. Only `blame` counts that as a crash."""
        log.error("ending this worker", why=why, id=blame and blame.job.upload.id)
        for claim in self._held - {blame}:
            self._hand_back(claim, why)
        os._exit(1)

    def _abandon(self, claim: Claim) -> None:
        if writing := claim.writing:  # no fault of the document, and another machine may fare better
            self._hand_back(claim, f"{writing[0]} does not answer")
        else:  # a thread cannot be stopped
            self.exit_worker("a job has hung", blame=claim)

    def _hand_back(self, claim: Claim, why: str) -> None:
        claim.held_until = 0
        with contextlib.suppress(LeaseLost, RedisError):
            self._job_queue.retry_later(claim, 1, RetryCause.WORLD, why)

    def _others_are_starting(self, claim: Claim) -> bool:
        others = self._held - self._waiting_for_turn - {claim}
        return self.is_reserved and any(time.monotonic() - other.started < ALONE_SECONDS for other in others)
