"""Which review session has which document open. Every console and the fleet see the same table."""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar, cast

from redis import RedisError

from workers.queue.job_queue import JobQueue

Result = TypeVar("Result")
# A browser runs the timers of a hidden tab once a minute.
LEASE_SECONDS = 90


class Lease(NamedTuple):
    session: str
    seconds: float = LEASE_SECONDS  # that are left
    wanted_by: str | None = None  # a session that has nothing to review


class LeaseTable:
    """Without Redis a console keeps the table by itself, so that review goes on while no fleet runs."""

    def __init__(self, job_queue: Callable[[], JobQueue | None]) -> None:
        self._job_queue = job_queue
        self._lock = threading.Lock()
        self._own_copy = "{}"

    def holders(self) -> dict[str, str]:
        """The session of each leased document."""
        return self.edit(lambda leases: {record_id: lease.session for record_id, lease in leases.items()})

    def edit(self, change: Callable[[dict[str, Lease]], Result]) -> Result:
        """`change` alters the leases by record id, atomically. It is called again if others got in first."""

        def in_redis(redis: Any) -> Result:
            stored, now = redis.get(key) or "{}", redis.time()[0]
            result, changed = _edited(stored, now, change)
            redis.multi()
            redis.set(key, changed, ex=LEASE_SECONDS)
            return result

        with suppress(RedisError):
            if job_queue := self._job_queue():
                key, client = f"{job_queue.prefix}review-leases", cast(Any, job_queue.redis)
                shared: Result = client.transaction(in_redis, key, value_from_callable=True)
                return shared
        with self._lock:
            result, self._own_copy = _edited(self._own_copy, time.time(), change)
            return result


def _edited(stored: str, now: float, change: Callable[[dict[str, Lease]], Result]) -> tuple[Result, str]:
    """A stored lease has the time of its end in place of the seconds that are left."""
    leases = {
        record_id: Lease(session, end - now, wanted_by)
        for record_id, (session, end, wanted_by) in json.loads(stored).items()
        if end > now
    }
    result = change(leases)
    ends = {record_id: lease._replace(seconds=now + lease.seconds) for record_id, lease in leases.items()}
    return result, json.dumps(ends)
