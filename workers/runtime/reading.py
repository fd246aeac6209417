"""An idle task: reads in full what was routed on less, so that a search finds every word of it."""

import contextlib
import time
from collections.abc import Iterable
from typing import Any

from pipelines.domain.errors import Unreadable
from pipelines.domain.result import DocumentResult
from workers.config.settings import Settings
from workers.delivery.plan import carry_over
from workers.delivery.revise import Superseded, revise
from workers.domain.decision import Decision
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.review.full_reading import read_in_full
from workers.runtime.pipelines import Pipelines
from workers.state.originals import OriginalGone, Originals
from workers.state.state import State
from workers.storage.spool import Spool


class ReadingList:
    """The uploads that idle workers are asked to read."""

    def __init__(self, job_queue: JobQueue) -> None:
        self._redis: Any = job_queue.redis
        self._key = f"{job_queue.prefix}unread"

    def add(self, upload_ids: Iterable[str]) -> None:
        self._redis.sadd(self._key, *upload_ids)

    def pop(self) -> str:
        return (self._redis.spop(self._key) or b"").decode()

    def __len__(self) -> int:
        return int(self._redis.scard(self._key))


class FullTextReader:
    def __init__(
        self, settings: Settings, state: State, job_queue: JobQueue, pipelines: Pipelines, spool: Spool
    ) -> None:
        self._settings = settings
        self._state = state
        self._job_queue = job_queue
        self._pipelines = pipelines
        self._spool = spool
        self._originals = Originals(settings, state)
        self._monitor = QueueMonitor(job_queue)

    def read_next(self) -> bool:
        """Adds a decision that differs from the last only in text and fields. False if none is left."""
        if not (upload_id := ReadingList(self._job_queue).pop()):
            return False
        latest = self._settled(upload_id)
        unread = [latest.result(r.id) for r in latest.records if latest.is_unread(r)] if latest else []
        if latest is None or not unread:
            return True
        with (
            contextlib.suppress(OriginalGone, Superseded, Unreadable),
            self._originals.local_copy(latest.upload, self._spool) as path,
        ):
            sandbox = self._pipelines.current().sandbox
            read = [read_in_full(sandbox, self._settings, path, one, self._wait_for_mail) for one in unread]
            # A reviewer may have decided meanwhile.
            if (latest := self._settled(upload_id)) and not latest.erased:
                revise(self._settings, self._state, self._job_queue, _with_reading(latest, read))
        return True

    def _settled(self, upload_id: str) -> Decision | None:
        """None while a job is pending, since a replay may have asked for the next number."""
        return None if any(self._state.pending_ids(upload_id)) else self._state.latest(upload_id)

    def _wait_for_mail(self) -> None:
        while not self._monitor.backlog().is_idle:
            time.sleep(1)


def _with_reading(latest: Decision, read: Iterable[DocumentResult]) -> Decision:
    pages = {record.id: record.page_numbers for record in latest.records}
    fitting = {one.record.id: one for one in read if pages.get(one.record.id) == one.record.page_numbers}
    return carry_over(
        latest,
        records=tuple(
            record.model_copy(update={"fields": fitting[record.id].record.fields})
            if record.id in fitting and record.fields is None
            else record
            for record in latest.records
        ),
        texts=latest.texts | {record_id: one.text for record_id, one in fitting.items()},
        doubtful_words=latest.doubtful_words | {key: one.doubtful_words for key, one in fitting.items()},
        fully_read=tuple(dict.fromkeys([*latest.fully_read, *fitting])),
    )
