import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from functools import lru_cache, partial
from pathlib import Path

from anyio import CapacityLimiter
from fastapi import Request
from filelock import FileLock

from pipelines.domain.errors import ScanrouteError
from pipelines.domain.result import DocumentResult
from pipelines.flow.sandbox import Sandbox
from pipelines.system.cores import usable_cores
from workers.config.file import ConfigFile
from workers.config.load import settings_from
from workers.console import classify_process
from workers.console.figures import checks_made
from workers.console.fleet_status import FleetWatch
from workers.console.index.store import SearchIndex, discard_if_stale, index_path
from workers.console.index.terms import Status, all_of, tagged
from workers.console.index.updater import IndexUpdater
from workers.console.index.view import IndexView, RowRange
from workers.console.sessions import Sessions
from workers.domain.decision import Decision
from workers.domain.upload import Upload
from workers.feedback import spot_checks
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.queue.review_leases import LeaseTable
from workers.review.class_names import ClassNames
from workers.review.full_reading import read_in_full, with_guesses
from workers.review.service import ReviewService
from workers.runtime.pipelines import Pipelines
from workers.state.classes import ClassNotes
from workers.state.originals import Originals
from workers.state.state import open_state
from workers.storage.spool import Spool

# An idle console ends its child processes after this long, and so stays small.
IDLE_SECONDS = 120


class Services:
    """What the threads of one console share."""

    def __init__(self, config: ConfigFile, broker: Callable[[], str | None], spool: Spool) -> None:
        self.config = ConfigFile(config.path, config.content)  # without its parsed tree, for the children
        self.settings = settings = settings_from(config)
        self.spool = spool
        self.state = open_state(settings)
        self.originals = Originals(settings, self.state)
        # The GPU is the classify role's.
        self.pipelines = Pipelines(settings.model_copy(update={"device": "cpu"}), self.state)
        self.versions = self.pipelines.versions
        with FileLock(index_path(settings).with_suffix(".lock")):  # consoles on one machine share the index
            discard_if_stale(index_path(settings), settings)
            self.index = SearchIndex(index_path(settings), settings)
        self.updater = IndexUpdater(self.index, self.state, self.job_queue, self._mend)
        self.classes = ClassNames(settings, self.versions, ClassNotes(self.state))
        self.sessions = Sessions(self.state.store, settings.console)
        self.fleet = FleetWatch(settings, self.job_queue)
        self.leases = LeaseTable(self.job_queue)
        # Pages are drawn in a sandbox of their own, and half of the cores are left to them.
        half_the_cores = max(1, usable_cores() // 2)
        self.sandbox = Sandbox(settings.limits, half_the_cores)
        self.classifiers = Sandbox(classify_process.LIMITS, half_the_cores)
        self.classify_threads = CapacityLimiter(half_the_cores)
        self._broker = broker
        self._job_queue_at = lru_cache(maxsize=1)(partial(JobQueue, settings=settings))

    def job_queue(self) -> JobQueue | None:
        """None while no fleet runs. Decisions then wait in `state` for the next."""
        broker = self._broker()
        return self._job_queue_at(broker) if broker else None

    def running_fleet(self) -> JobQueue:
        """For what only a fleet can do."""
        if (job_queue := self.job_queue()) is None:
            raise ScanrouteError("No fleet is running. Start one with `scanroute up`.")
        return job_queue

    def local_copy(self, upload: Upload) -> AbstractContextManager[Path]:
        return self.originals.local_copy(upload, self.spool)

    def read_in_full(self, upload: Upload, result: DocumentResult) -> DocumentResult:
        with self.local_copy(upload) as path:
            return read_in_full(self.pipelines.current(), path, result)

    def guess_classes(self, upload: Upload, parts: Sequence[DocumentResult]) -> list[DocumentResult]:
        with self.local_copy(upload) as path:
            return with_guesses(self.pipelines.current(), path, parts)

    def poor_spot_checks(self) -> tuple[int, int] | None:
        """If the recent ones are clearly below the target: how many were right, and how many in all."""
        checks = checks_made(IndexView(self.index), RowRange.between(datetime.now(UTC) - spot_checks.WINDOW))
        return checks if spot_checks.is_below_target(*checks, self.settings.target_precision) else None

    def tidy_and_rest(self) -> None:
        time.sleep(3)
        self.spool.trim()
        self.sandbox.rest(IDLE_SECONDS)
        self.classifiers.rest(IDLE_SECONDS)
        self.pipelines.rest(IDLE_SECONDS)
        self.index.scrub()
        if job_queue := self.job_queue():
            QueueMonitor(job_queue).note(spot_checks_below_target=self.poor_spot_checks() is not None)

    def close_classes_of_closed_documents(self, labels: Sequence[str] = ()) -> None:
        """A class that people have made and given only to a closed queue's documents belongs to that queue.

        With no `labels` it looks at all, since an earlier release or a crash may have left one unnoted.
        """
        queues = self.settings.console.closed_queues
        view, notes = IndexView(self.index), ClassNotes(self.state)
        made = set(labels or view.labels()) - {*self.classes.configured, *notes.closed()} if queues else ()
        for label in made:
            given = all_of(tagged("label", label), tagged("is", Status.BY_PERSON))
            count = view.count(given)
            owners = [name for name in queues if view.count(all_of(given, tagged("queue", name))) == count]
            if count and owners:
                notes.close(label, owners)

    def _mend(self, damaged: Decision) -> Decision:
        review = ReviewService(self.settings, self.state, self.job_queue(), self.read_in_full, None)
        return review.mend(damaged)

    def close(self) -> None:
        self.pipelines.close()
        self.sandbox.close()
        self.classifiers.close()
        self.index.close()


def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services
