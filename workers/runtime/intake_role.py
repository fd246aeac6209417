"""The intake role: a thread each for listings, events, every mailbox and the fleet's periodic work."""

import signal
import threading
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from pipelines.domain.stage import Stage
from workers.describe import describe
from workers.domain.problem import Problem, ProblemKind
from workers.intake.lister import REPORT_SECONDS, InboxLister
from workers.intake.sweep import DrainFailed
from workers.logs import log
from workers.metrics import series
from workers.queue.inbox_lock import hold_inbox
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.queue.reports import MachineReport, Reports
from workers.runtime.celery_adapter import WakeUps
from workers.runtime.chores import repeat
from workers.runtime.launch import Launch
from workers.state.originals import expire_originals
from workers.state.state import open_state
from workers.storage.stores import is_folder, records_in_review

LISTENERS = 2
HOUSEKEEPING_SECONDS, REVIEW_COUNT_SECONDS, RETENTION_SECONDS = 5, 60, 6 * 3600


class IntakeRole:
    def __init__(self, launch: Launch) -> None:
        self.stopping = threading.Event()
        self._settings = settings = launch.settings
        self._drain = launch.drain
        self._job_queue = JobQueue(launch.broker, settings)
        self._state = open_state(settings)
        self._wake_ups = WakeUps(launch.broker, settings)
        self._reports = Reports(self._job_queue)
        self._lister = InboxLister(
            f"{launch.name} intake", settings, self._job_queue, self._wake, self.stopping, drain=launch.drain
        )

    def run(self) -> None:
        signal.signal(signal.SIGTERM, lambda *_: self.stopping.set())
        self._start("housekeeping", self._keep_house)
        for _ in range(LISTENERS if self._settings.intake.queue else 0):
            self._start("listen", self._listen)
        for name in self._settings.mailboxes:
            if self._drain:
                self._poll_mailbox(name)
            else:
                self._start(f"mailbox {name}", partial(self._poll_and_rest, name))
        self._repeat("sweep", self._lister.sweep_and_rest)

    def _start(self, name: str, chore: Callable[[], None]) -> None:
        threading.Thread(target=self._repeat, args=(name, chore), daemon=True).start()

    def _repeat(self, name: str, chore: Callable[[], None]) -> None:
        longest_pause = self._settings.fleet.max_back_off_seconds
        repeat(name, chore, self.stopping, longest_pause, series.INTAKE_FAILURES.inc)

    def _keep_house(self) -> None:
        """However many intakes run, one of them does each task in each period."""
        settings, monitor = self._settings, QueueMonitor(self._job_queue)
        if monitor.is_my_turn("review", REVIEW_COUNT_SECONDS):
            times = [entry.modified for entry in records_in_review(settings)]
            now = datetime.now(UTC)
            monitor.note(review=len(times), oldest_review_seconds=(now - min([now, *times])).total_seconds())
        if monitor.is_my_turn("retention", RETENTION_SECONDS):
            expire_originals(self._state, settings.keep_originals_days)
        self._job_queue.tidy()
        if not is_folder(settings.inbox):  # a listing may be a minute away
            hold_inbox(self._job_queue.redis, settings)
        self.stopping.wait(HOUSEKEEPING_SECONDS)

    def _listen(self) -> None:
        from workers.intake.events import take_events
        from workers.storage.s3_inbox import S3Inbox

        settings, inbox = self._settings, self._lister.inbox
        assert settings.intake.queue and isinstance(inbox, S3Inbox)
        if not take_events(
            settings.intake.queue, settings.location_of(settings.inbox), inbox, self._job_queue
        ):
            self._lister.overflowed = True
        self._wake()

    def _poll_and_rest(self, name: str) -> None:
        """Also after a failure it waits in full, since a server locks an account that tries too often."""
        self._poll_mailbox(name)
        self.stopping.wait(self._settings.mailboxes[name].poll_seconds)

    def _poll_mailbox(self, name: str) -> None:
        from workers.intake.mail_server import MailboxFailed
        from workers.intake.mailbox import MailboxPoller

        key, seconds = f"{self._job_queue.prefix}mailbox:{name}", self._settings.fleet.lease_seconds
        lock = partial(self._job_queue.redis.lock, key, seconds, raise_on_release_error=False)
        problems: tuple[Problem, ...] = ()
        try:
            for alert in MailboxPoller(name, self._settings, self._state, lock).poll(self.stopping.is_set):
                log.warning("the mail server says", mailbox=name, alert=alert)
        except Exception as error:
            series.INTAKE_FAILURES.inc()
            log.warning("retrying", mailbox=name, error=describe(error))
            if self._drain:
                raise DrainFailed(describe(error)) from error
            cause = str(error if isinstance(error, MailboxFailed) else MailboxFailed(name, describe(error)))
            problems = (
                Problem(kind=ProblemKind.NOT_LISTED, cause=cause, next_step="`scanroute doctor` says more."),
            )
        seconds = self._settings.mailboxes[name].poll_seconds + REPORT_SECONDS
        self._reports.publish(f"mailbox {name}", MachineReport(problems=problems), seconds)

    def _wake(self) -> None:
        if self._job_queue.should_wake(Stage.PREPARE):
            self._wake_ups.send(Stage.PREPARE)
