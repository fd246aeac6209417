import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import quote

from pipelines.domain.errors import ScanrouteError
from workers.describe import describe
from workers.metrics import series
from workers.queue.claim import Blocked, LeaseLost
from workers.storage.places import PlaceMissing

REST_SECONDS = 1
SLOW_SECONDS = 1


class DestinationFailing(ScanrouteError):
    pass


@dataclass
class _Lanes:
    free: threading.Semaphore
    slow: bool = False
    writers: set[object] = field(default_factory=set)


@dataclass(frozen=True)
class _Failure:
    why: str
    at: float = field(default_factory=time.monotonic)
    # One thread at a time finds out whether a failing folder is back.
    trial: threading.Lock = field(default_factory=threading.Lock)


class Breaker:
    """Keeps a destination that fails or hangs from taking up the threads that the others need.

    A server hangs as a whole, so threads are limited by root. Rights are given by prefix, so failures are
    kept by folder: a class that is denied stops no other under the same root.
    """

    def __init__(self, threads: int) -> None:
        self._lane_count = max(1, threads - 1)
        self._lanes: dict[str, _Lanes] = {}
        self._failures: dict[str, _Failure] = {}

    def check(self, root: str, key: str) -> None:
        """Raises if there is no point in making the files now."""
        if (lanes := self._lanes.get(root)) and lanes.slow and len(lanes.writers) == self._lane_count:
            raise Blocked(f"{root} is slow", SLOW_SECONDS)
        failure = self._failures.get(_folder(root, key))
        if failure and (failure.trial.locked() or time.monotonic() - failure.at < REST_SECONDS):
            raise DestinationFailing(failure.why)

    @contextmanager
    def guarding(self, root: str, key: str = "") -> Iterator[None]:
        self.check(root, key)
        lanes = self._lanes.setdefault(root, _Lanes(threading.Semaphore(self._lane_count)))
        if not lanes.free.acquire(timeout=0 if lanes.slow else SLOW_SECONDS):
            lanes.slow = True
            raise Blocked(f"{root} is slow", SLOW_SECONDS)
        folder, started = _folder(root, key), time.monotonic()
        failing = self._failures.get(folder)
        on_trial = failing and failing.trial.acquire(blocking=False)
        lanes.writers.add(writer := object())
        try:
            yield
        except LeaseLost:
            raise
        except Exception as error:
            failure = self._failures[folder] = _Failure(
                str(error)
                if isinstance(error, PlaceMissing)
                else f"{root.rstrip(':')}: {_without_key(error, key)}"
            )
            series.DESTINATION_FAILURES.labels(root).inc()
            raise DestinationFailing(failure.why) from error
        else:
            self._failures.pop(folder, None)
            lanes.slow = time.monotonic() - started > SLOW_SECONDS
        finally:
            lanes.writers.remove(writer)
            lanes.free.release()
            if failing and on_trial:
                failing.trial.release()


def _folder(root: str, key: str) -> str:
    return root + key.rpartition("/")[0]


def _without_key(error: Exception, key: str) -> str:
    """A folder's name can hold a field of the document, and the message goes to logs."""
    if isinstance(error, OSError) and error.strerror:
        return f"{type(error).__name__}: {error.strerror}"
    folder = key.rpartition("/")[0] + "/"
    either = f"{re.escape(folder)}|{re.escape(quote(folder))}"
    return re.sub(either, "…/", describe(error)) if "/" in key else describe(error)
