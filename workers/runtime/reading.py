"""An idle task: reads in full what was routed on less, so that a search finds every word of it."""

import contextlib
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pipelines.domain.errors import Unreadable
from pipelines.domain.result import DocumentResult
from workers.config.settings import Settings
from workers.domain.decision import Decision
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.review.full_reading import read_in_full
from workers.runtime.pipelines import Pipelines
from workers.state.invoices import erase_invoices, register_invoices
from workers.state.originals import OriginalGone, Originals
from workers.state.readings import add_reading, erase_reading, with_reading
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
        """False if no upload is left to read."""
        if not (upload_id := ReadingList(self._job_queue).pop()):
            return False
        if (latest := self._state.latest(upload_id)) is None:
            return True
        latest = with_reading(self._state, latest)
        if unread := [latest.result(record.id) for record in latest.records if latest.is_unread(record)]:
            with (
                contextlib.suppress(OriginalGone, Unreadable),
                self._originals.local_copy(latest.upload, self._spool) as path,
            ):
                self._keep(latest, [self._read(path, result) for result in unread])
        return True

    def _read(self, path: Path, result: DocumentResult) -> DocumentResult:
        sandbox = self._pipelines.current().sandbox
        return read_in_full(sandbox, self._settings, path, result, self._wait_for_mail)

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
