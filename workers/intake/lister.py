"""Sweeps the inbox again and again, at a pace that suits the fleet, and reports what it finds."""

import threading
import time
from collections.abc import Callable

from redis import RedisError

from pipelines.domain.stage import Stage
from workers.config.settings import Settings
from workers.describe import describe
from workers.domain.problem import Problem, ProblemKind
from workers.domain.upload import SkipReason
from workers.intake.sweep import DrainFailed, Findings, is_drained, sweep
from workers.queue.inbox_lock import hold_inbox
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import SCHEDULED, QueueMonitor
from workers.queue.reports import MachineReport, Reports
from workers.state.state import open_state
from workers.storage.inbox import open_inbox
from workers.storage.places import InboxTaken, PlaceMissing
from workers.storage.stores import establish, is_folder

# Listing a long inbox again and again would take the cores from the workers.
REST_PER_SECOND_OF_LISTING, IDLE_REST_PER_SECOND_OF_LISTING = 20, 4
# Each listing of a bucket costs money, so they get rarer while nothing arrives: by a second each minute.
LONGEST_IDLE_REST_SECONDS = 10
# While more uploads than this wait to be prepared, a new one would wait too, so a listing can be put off.
SUPPLY, LONGEST_DELAY_SECONDS = 16, 10
REPORT_SECONDS = 120


class InboxLister:
    """`name` is that of its reports. With `drain`, it sets `stopping` once nothing is left to do."""

    def __init__(
        self,
        name: str,
        settings: Settings,
        job_queue: JobQueue,
        wake: Callable[[], None],
        stopping: threading.Event,
        *,
        drain: bool,
    ) -> None:
        self._name, self._settings, self._job_queue = name, settings, job_queue
        self._wake, self._stopping, self._drain = wake, stopping, drain
        self._monitor, self._reports = QueueMonitor(job_queue), Reports(job_queue)
        self._state = open_state(settings)
        self.inbox = open_inbox(settings.inbox, settings)
        self.overflowed = False  # whether uploads were left out, since the job queue was full
        self._is_established = False
        self._failures = 0
        self._swept_at = self._found_at = time.monotonic()

    def sweep_and_rest(self) -> None:
        try:
            self._rest(*self._sweep())
            self._failures = 0
        except DrainFailed:
            raise
        except Exception as error:
            self._failures += 1
            self._report_failure(error)
            raise

    def _sweep(self) -> tuple[Findings, float]:
        """Gives what it found, and the seconds until the next sweep."""
        before, started = self._monitor.backlog(), time.thread_time()
        self._check_places()
        found = sweep(self.inbox, self._state, self._job_queue)
        cost = time.thread_time() - started
        self._swept_at, self.overflowed = time.monotonic(), bool(found.left_out)
        self._wake()
        rest = self._rest_seconds(found, cost, is_idle=before.is_idle)
        self._reports.publish(self._name, MachineReport(problems=found.problems()), rest + REPORT_SECONDS)
        self._monitor.note(
            rest_seconds=rest,
            left_out=found.left_out,
            oldest_left_out_seconds=found.oldest_left_out_seconds,
            **{why.value: found.skipped[why] for why in SkipReason},
        )
        if self._drain and is_drained(self._monitor, before, found, self._settings.fleet.stall_seconds):
            self._stopping.set()
        return found, rest

    def _check_places(self) -> None:
        settings = self._settings
        if is_folder(settings.state) or not self._is_established:
            establish(settings.state, settings)
        if is_folder(settings.inbox):
            establish(settings.inbox, settings)
        else:
            hold_inbox(self._job_queue.redis, settings)
        self._is_established = True

    def _report_failure(self, error: Exception) -> None:
        if self._drain and time.monotonic() - self._swept_at > self._settings.fleet.stall_seconds:
            raise DrainFailed(f"The inbox cannot be listed. {describe(error)}") from error
        if isinstance(error, PlaceMissing | InboxTaken):
            problem = error.problem
        elif self._failures > 2 and not isinstance(error, RedisError):
            problem = Problem(
                kind=ProblemKind.NOT_LISTED,
                cause=f"The inbox cannot be listed: {describe(error)}",
                next_step="`scanroute doctor` says more.",
            )
        else:
            return
        self._reports.publish(self._name, MachineReport(problems=(problem,)), REPORT_SECONDS)

    def _rest_seconds(self, found: Findings, cost: float, *, is_idle: bool) -> float:
        intake, now = self._settings.intake, time.monotonic()
        seconds = intake.seconds_between_sweeps
        if found.admitted or not is_idle:
            self._found_at = now
        if found.skipped[SkipReason.UNSETTLED]:
            seconds = min(seconds, 0.5)
        elif not (intake.sweep_seconds or intake.queue or is_folder(self._settings.inbox)):
            seconds = min(LONGEST_IDLE_REST_SECONDS, max(seconds, (now - self._found_at) / 60))
        is_idle = is_idle and not found.admitted
        return max(
            seconds, cost * (IDLE_REST_PER_SECOND_OF_LISTING if is_idle else REST_PER_SECOND_OF_LISTING)
        )

    def _rest(self, found: Findings, seconds: float) -> None:
        """Ends early when a sweep would find something to do, and late while the workers have enough."""
        intake, until = self._settings.intake, time.monotonic() + seconds
        # A file in a folder settles only between two listings.
        delay = 0 if intake.sweep_seconds or is_folder(self._settings.inbox) else LONGEST_DELAY_SECONDS
        while not self._stopping.wait(min(0.25, seconds)):
            backlog = self._monitor.backlog()
            if time.monotonic() >= until + delay * (backlog.jobs[Stage.PREPARE]["ready"] > SUPPLY):
                return
            wiped = "left_out" not in backlog.notes
            working = backlog.total - sum(standings[SCHEDULED] for standings in backlog.jobs.values())
            has_room = self.overflowed and working < intake.max_waiting / 2
            may_be_drained = self._drain and not backlog.total and not found.skipped[SkipReason.UNSETTLED]
            expected = (
                "expected" in backlog.notes and backlog.notes["expected"][1] < backlog.sweep_age_seconds
            )
            if wiped or has_room or may_be_drained or (expected and backlog.is_idle):
                return
