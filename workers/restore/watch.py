"""Keeps `state`'s mark up with the fleet's work, and catches up when `state` is found to be behind it."""

import threading
import time
from contextlib import suppress
from typing import Any

from redis import RedisError

from workers.chunks import chunks
from workers.config.settings import Settings
from workers.describe import describe
from workers.domain.problem import Problem
from workers.logs import log
from workers.queue.job_queue import JobQueue
from workers.queue.reports import MachineReport, Reports
from workers.state.restores import Marks, Restore, last_restore, save_restore
from workers.state.state import State
from workers.storage.stores import is_folder

# Between two looks. Each costs requests to a bucket, so those are rarer, and more so while nothing moves.
FOLDER_SECONDS, BUCKET_SECONDS, IDLE_BUCKET_SECONDS = 1, 5, 30
REPORT_SECONDS, CATCHING_UP_SECONDS = 120, 3600


class RestoreWatch:
    """For the deliver role, which alone reaches `state`, the inbox and every destination."""

    def __init__(self, settings: Settings, state: State, job_queue: JobQueue | None) -> None:
        self._settings, self._state, self._job_queue = settings, state, job_queue
        self._reports = job_queue and Reports(job_queue)
        self._seconds = FOLDER_SECONDS if is_folder(settings.state) else BUCKET_SECONDS
        self._lock = threading.Lock()
        self._looked_at = float("-inf")
        self._last_news: object = None  # the feed's last entry at the last mark; None before the first
        self._is_behind = False

    def may_deliver(self, *, look_now: bool = False) -> bool:
        """Waits while `state` catches up. Trouble in looking holds nothing up: the work meets it too."""
        with suppress(Exception):
            self._look(0 if look_now else self._seconds)
        return not self._is_behind

    def look_and_rest(self) -> None:
        is_idle = self._seconds == BUCKET_SECONDS and self._news() == self._last_news
        self._look(IDLE_BUCKET_SECONDS if is_idle else self._seconds)
        time.sleep(FOLDER_SECONDS)

    def _look(self, unless_within: float) -> None:
        with self._lock:
            if time.monotonic() - self._looked_at < unless_within:
                return
            marks, news = Marks(self._settings, self._state), self._news()
            try:
                if marks.is_behind(self._in_redis(marks)) or (not self._last_news and marks.lacks_erasures()):
                    self._is_behind = True
                    save_restore(self._state, marks.notice())
                    self._advance(marks)
                if (restore := last_restore(self._state)) and not restore.is_caught_up:
                    self._is_behind = True
                    restore = self.catch_up(restore)
                self._is_behind = False
                if news != self._last_news:
                    self._advance(marks)
                    self._last_news = news
            except Exception as error:
                if self._is_behind:
                    problem = marks.notice().problem()
                    self._report(problem.replace(next_step=f"That fails: {describe(error)}"))
                raise
            finally:
                self._looked_at = time.monotonic()
            self._report(restore.problem() if restore and restore.is_shown else None)

    def catch_up(self, restore: Restore) -> Restore:
        from workers.restore.catch_up import catch_up

        log.warning("restored", problem=restore.problem().cause)
        self._report(restore.problem())
        restore = catch_up(self._settings, self._state, restore)
        self._forget_jobs()
        save_restore(self._state, restore)
        self._advance(Marks(self._settings, self._state))
        log.warning("caught up", problem=str(restore.problem()), ids=" ".join(restore.problem().files))
        return restore

    def _forget_jobs(self) -> None:
        """They may rest on what `state` has lost. Intake finds the work again, as after any loss of Redis."""
        if job_queue := self._job_queue:
            for keys in chunks(job_queue.redis.scan_iter(f"{job_queue.prefix}*", 1000), 10_000):
                job_queue.redis.unlink(*keys)

    def _advance(self, marks: Marks) -> None:
        mark = marks.advance(self._in_redis(marks))
        with suppress(RedisError):
            if self._job_queue:
                self._job_queue.write("HSET", "marks", marks.name, mark)

    def _in_redis(self, marks: Marks) -> int:
        with suppress(RedisError):
            if job_queue := self._job_queue:
                mark: Any = job_queue.redis.hget(f"{job_queue.prefix}marks", marks.name)
                return int(mark or 0)
        return 0

    def _news(self) -> object:
        """Changes with every delivery and erasure."""
        with suppress(RedisError):
            if job_queue := self._job_queue:
                return (job_queue.redis.xrevrange(f"{job_queue.prefix}feed", count=1),)
        return (None,)

    def _report(self, problem: Problem | None) -> None:
        if self._reports:
            seconds = CATCHING_UP_SECONDS if self._is_behind else REPORT_SECONDS
            self._reports.publish("restore", MachineReport(problems=(problem,) if problem else ()), seconds)
