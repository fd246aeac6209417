"""Keeps the index up with `state`: at once through the fleet's feed, and surely through a listing."""

import itertools
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from pydantic import ValidationError
from redis import RedisError

from workers.chunks import chunks
from workers.console.index.store import IndexedVersion, SearchIndex
from workers.delivery.revise import Superseded
from workers.describe import describe
from workers.domain.decision import Decision
from workers.logs import log
from workers.queue.job_queue import JobQueue
from workers.state.originals import OriginalGone
from workers.state.readings import read_uploads, with_reading
from workers.state.state import READERS, State

LISTING_SECONDS = 3600
LISTING_SECONDS_WITHOUT_FEED = 5
REST_PER_SECOND_OF_LISTING = 20
FEED_SECONDS = 0.25


class IndexUpdater:
    def __init__(
        self,
        index: SearchIndex,
        state: State,
        job_queue: Callable[[], JobQueue | None],
        mend: Callable[[Decision], Decision],
    ) -> None:
        self._mend = mend
        self._index, self._state, self._job_queue = index, state, job_queue
        self._readers = ThreadPoolExecutor(READERS)
        self._position: bytes | None = None
        self._following = threading.Lock()
        self._gap = threading.Event()
        self.caught_up = threading.Event()

    def follow_feed(self) -> None:
        with self._following:
            is_behind = self._read_feed()
        time.sleep(0 if is_behind else FEED_SECONDS if self._position else 1)

    def catch_up(self) -> None:
        """For a request that must not lag. Where the feed fails, it goes on with the index as it is."""
        if self._following.acquire(timeout=1):
            try:
                with suppress(RedisError):
                    if self._position:
                        self._read_feed()
            finally:
                self._following.release()

    def _read_feed(self) -> bool:
        """True if there is more to read."""
        position, self._position = self._position, None  # any failure below is a gap
        if (job_queue := self._job_queue()) is None:
            return False
        redis: Any = job_queue.redis
        feed = f"{job_queue.prefix}feed"
        # Our last entry is read again: where it is gone, the feed was trimmed or wiped.
        entries = redis.xrange(feed, position, count=1000) if position else []
        if entries and entries[0][0] == position:
            news = [new for _, new in entries[1:] if new[b"id"]]
            self._read((new[b"id"].decode(), int(new[b"number"]), b"unread" in new) for new in news)
            self._position = entries[-1][0]
        else:
            self._position = redis.xadd(feed, {"id": ""})
            self._gap.set()
        return len(entries) == 1000

    def list_and_rest(self, after_first_listing: Callable[[], None]) -> None:
        self._gap.clear()
        started = time.monotonic()
        self.reconcile()
        if not self.caught_up.is_set():
            after_first_listing()
        self.caught_up.set()
        rest = LISTING_SECONDS if self._position else LISTING_SECONDS_WITHOUT_FEED
        self._gap.wait(
            max(rest, min(LISTING_SECONDS, (time.monotonic() - started) * REST_PER_SECOND_OF_LISTING))
        )

    def reconcile(self) -> None:
        """Compares the two one shard at a time, so that memory stays small."""
        unseen = {f"{shard:02x}" for shard in range(256)}
        for shard, found in itertools.groupby(self._state.decided(), key=lambda found: found[0][:2]):
            unseen.discard(shard)
            self._compare(shard, dict(sorted((upload_id, number) for upload_id, number, _ in found)))
        for shard in unseen:
            self._compare(shard, {})

    def take_in(self, upload_id: str) -> Decision | None:
        """The latest decision on an upload, with what was read since. The index is brought up to it."""
        latest = self._state.latest(upload_id)
        latest = latest and with_reading(self._state, self._sound(latest))
        if latest and IndexedVersion.of(latest).is_after(self._index.versions(upload_id).get(upload_id)):
            self._index.put([latest])
        return latest

    def _compare(self, shard: str, listed: dict[str, int]) -> None:
        versions = self._index.versions(shard)
        indexed = {upload_id: version.number for upload_id, version in versions.items()}
        for upload_id, number in list(indexed.items()):
            # Either it is newer than the listing, or `state` was emptied or restored from a backup.
            if number > listed.get(upload_id, 0) and self._state.decision(upload_id, number) is None:
                self._index.drop(upload_id)
                del indexed[upload_id]
        unread = {upload_id for upload_id, version in versions.items() if version.unread}
        read = unread and unread & read_uploads(self._state, shard)
        self._read(one for one in listed.items() if one[1] > indexed.get(one[0], 0) or one[0] in read)

    def _read(self, numbers: Iterable[tuple[str, int] | tuple[str, int, bool]]) -> None:
        for some in chunks(numbers, 1000):
            self._index.put(list(filter(None, self._readers.map(lambda one: self._decision(*one), some))))

    def _decision(self, upload_id: str, number: int, is_unread: bool = False) -> Decision | None:
        """None also for one that is damaged beyond repair, so that it keeps out no other."""
        try:
            decision = self._state.decision(upload_id, number)
            decision = decision and self._sound(decision)
            return decision if is_unread or not decision else with_reading(self._state, decision)
        except (ValidationError, OriginalGone, Superseded) as error:
            log.error("not indexed", id=upload_id, error=describe(error))
            return None

    def _sound(self, decision: Decision) -> Decision:
        """Release 0.2.0 could lose a page where two cuts crossed."""
        if decision.has_each_page_once:
            return decision
        latest = self._state.latest(decision.upload.id) or decision
        return latest if latest.has_each_page_once else self._mend(latest)
