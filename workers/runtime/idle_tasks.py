"""What a worker does while no document is waiting."""

import contextlib
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial
from itertools import takewhile

from pipelines.domain.errors import Unreadable
from pipelines.domain.result import DocumentResult
from workers.config.settings import Settings
from workers.domain.decision import Decision
from workers.feedback.feedback_queue import pending_feedback
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.queue.reading_list import ReadingList
from workers.review.full_reading import read_in_full
from workers.runtime.pipelines import Pipelines
from workers.state.invoices import erase_invoices, register_invoices
from workers.state.originals import OriginalGone, Originals
from workers.state.readings import add_reading, erase_reading, read_uploads, with_reading
from workers.state.state import State
from workers.storage.spool import Spool
from workers.training.offers import Offers

REST_SECONDS = 3
BUILD_SECONDS = 30


def when_idle(task: Callable[[], bool], monitor: QueueMonitor) -> Callable[[], None]:
    """A chore out of a task that does one piece of work, and says whether there is more to do at once."""

    def chore() -> None:
        time.sleep(REST_SECONDS)
        while monitor.backlog().has_spare_time and task():
            pass

    return chore


def build_examples(settings: Settings, state: State, monitor: QueueMonitor, pipelines: Pipelines) -> bool:
    """Now and not at the next retraining, by when the originals may have expired."""
    if monitor.is_my_turn("study", BUILD_SECONDS) and (waiting := pending_feedback(state)):
        from workers.feedback.examples import ExampleBuilder

        pipeline = pipelines.current()
        with ExampleBuilder(settings, state, pipeline.model, pipeline.backbone) as builder:
            for feedback in takewhile(lambda _: monitor.backlog().has_spare_time, waiting):
                builder.take(feedback)
    return False


def help_training(settings: Settings, job_queue: JobQueue) -> bool:
    offers = Offers(job_queue)
    if offer := offers.take():
        from workers.training.sharing import examine_offer

        offers.answer(offer, examine_offer(offer, settings))
    return offer is not None


class FullTextReader:
    """Reads in full what was routed on less, so that a search finds every word of it."""

    def __init__(
        self, settings: Settings, state: State, job_queue: JobQueue, pipelines: Pipelines, spool: Spool
    ) -> None:
        self._settings = settings
        self._state = state
        self._job_queue = job_queue
        self._pipelines = pipelines
        self._spool = spool
        self._originals = Originals(settings, state)
        self._list = ReadingList(job_queue)
        self._monitor = QueueMonitor(job_queue)

    def read_next(self) -> bool:
        """False if no upload is left to read."""
        if upload_id := self._list.take():
            if latest := self._state.latest(upload_id):
                self._read(with_reading(self._state, latest))
            self._list.finish(upload_id)
        elif self._settings.console.read_when_idle and self._list.begin_refill():
            self._refill()
            self._list.end_refill()
        return upload_id is not None

    def _read(self, decision: Decision) -> None:
        if unread := [
            decision.result(record.id) for record in decision.records if decision.is_unread(record)
        ]:
            with (
                contextlib.suppress(OriginalGone, Unreadable),
                self._originals.local_copy(decision.upload, self._spool) as path,
            ):
                pipeline = self._pipelines.current()
                self._keep(
                    decision, [read_in_full(pipeline, path, one, self._wait_for_mail) for one in unread]
                )

    def _refill(self) -> None:
        """The deliver stage adds each upload to the list. This finds those again that Redis has lost."""
        since = datetime.now(UTC) - timedelta(min(self._settings.keep_originals_days, 10_000))
        read_in_shard = lru_cache(1)(partial(read_uploads, self._state))
        for decision in self._state.all_latest(since):
            if decision.upload.id not in read_in_shard(decision.upload.id[:2]):
                self._list.add_if_due(decision, self._settings)

    def _keep(self, decision: Decision, results: Sequence[DocumentResult]) -> None:
        state, upload_id, records = self._state, decision.upload.id, [result.record for result in results]
        if self._latest(decision).erased:
            return
        add_reading(state, upload_id, results)
        register_invoices(state, records)
        latest = self._latest(decision)
        if latest.erased:  # the erasure may have looked for these before they were written
            erase_invoices(state, records)
            erase_reading(state, upload_id)
        self._job_queue.announce(upload_id, latest.number)

    def _latest(self, known: Decision) -> Decision:
        return self._state.latest(known.upload.id, after=known.number) or known

    def _wait_for_mail(self) -> None:
        while not self._monitor.backlog().is_idle:
            time.sleep(1)
