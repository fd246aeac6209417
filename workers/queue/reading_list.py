"""The uploads that idle workers are to read in full: first what waits for review, then the newest."""

import time
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from pipelines.domain.record import Outcome
from workers.config.settings import Settings
from workers.domain.decision import Decision
from workers.queue.job_queue import JobQueue

LONGEST = 100_000
# After this long, what a worker took and did not finish is taken again.
RETRY_SECONDS = 600
_BEFORE_ALL_OTHERS = -(10**11)


class ReadingList:
    """A sorted set. A negative score is an upload's turn, and a positive one the time of its retry."""

    def __init__(self, job_queue: JobQueue) -> None:
        self._redis: Any = job_queue.redis
        self._write = job_queue.write
        self._key = f"{job_queue.prefix}to-read"

    def add_if_due(self, decision: Decision, settings: Settings) -> None:
        """A routed document is read unasked only for as long as its original is kept."""
        unread, uploaded = list(filter(decision.is_unread, decision.records)), decision.upload.uploaded_at
        if not unread or not settings.console.read_when_idle:
            return
        if any(record.outcome is Outcome.REVIEW for record in unread):
            self._add({decision.upload.id: _BEFORE_ALL_OTHERS + uploaded.timestamp()})
        elif time.time() - uploaded.timestamp() < settings.keep_originals_days * 24 * 3600:
            self.add({decision.upload.id: uploaded})

    def add(self, uploaded_at: Mapping[str, datetime]) -> None:
        self._add({upload_id: -abs(moment.timestamp()) - 1 for upload_id, moment in uploaded_at.items()})

    def take(self) -> str | None:
        for upload_id in self._redis.zrangebyscore(self._key, "-inf", time.time(), 0, 1):
            if self._redis.zrem(self._key, upload_id):
                self._write("ZADD", "to-read", "NX", time.time() + RETRY_SECONDS, upload_id)
                return str(upload_id.decode())
            return self.take()  # another worker was quicker
        return None

    def finish(self, upload_id: str) -> None:
        """It stays if a later decision has added it again meanwhile."""
        if (self._redis.zscore(self._key, upload_id) or 0) > 0:
            self._redis.zrem(self._key, upload_id)

    def begin_refill(self) -> bool:
        """True for one caller after Redis has lost the list, or the list has overflowed."""
        return bool(self._write("SET", "to-read-is-whole", 1, "NX", "EX", RETRY_SECONDS))

    def end_refill(self) -> None:
        self._write("PERSIST", "to-read-is-whole")

    def __len__(self) -> int:
        return int(self._redis.zcard(self._key))

    def _add(self, turns: Mapping[str, float]) -> None:
        if len(self) >= LONGEST:
            self._write("DEL", "to-read-is-whole")
        elif turns:
            self._write("ZADD", "to-read", *(field for one, turn in turns.items() for field in (turn, one)))
