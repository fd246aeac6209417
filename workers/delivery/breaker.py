import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pipelines.errors import ScanrouteError
from workers.describe import describe
from workers.ledger.claim import LeaseLost, Wait
from workers.metrics import series

REST_SECONDS = 1
SLOW_SECONDS = 1


class DestinationFailing(ScanrouteError):
    pass


@dataclass
class _Destination:
    lanes: threading.Semaphore
    trial: threading.Lock = field(default_factory=threading.Lock)
    slow: bool = False
    failure: str | None = None
    failed_at: float = 0


class Breaker:
    """Keeps a destination that fails or hangs from taking up the threads that the others need."""

    def __init__(self, threads: int) -> None:
        self._lanes = max(1, threads - 1)
        self._destinations: dict[str, _Destination] = {}

    @contextmanager
    def guarding(self, root: str) -> Iterator[None]:
        destination = self._destinations.setdefault(root, _Destination(threading.Semaphore(self._lanes)))
        held = self._enter(root, destination)
        started = time.monotonic()
        try:
            yield
        except LeaseLost:
            raise
        except Exception as error:
            destination.failure, destination.failed_at = f"{root}: {describe(error)}", time.monotonic()
            series.DESTINATION_FAILURES.labels(root).inc()
            raise DestinationFailing(destination.failure) from error
        else:
            destination.failure = None
            destination.slow = time.monotonic() - started > SLOW_SECONDS
        finally:
            held.release()

    def _enter(self, root: str, destination: _Destination) -> "threading.Lock | threading.Semaphore":
        if failure := destination.failure:
            # One thread at a time finds out whether a failing destination is back.
            rested = time.monotonic() - destination.failed_at > REST_SECONDS
            if rested and destination.trial.acquire(blocking=False):
                return destination.trial
            raise DestinationFailing(failure)
        if destination.lanes.acquire(timeout=0 if destination.slow else SLOW_SECONDS):
            return destination.lanes
        destination.slow = True
        raise Wait(f"{root} is slow", SLOW_SECONDS)
