"""Repeats a chore in the intake role, with growing pauses while it fails."""

import threading
from collections.abc import Callable

from workers.describe import describe
from workers.intake.drain import DrainFailed
from workers.logs import log
from workers.metrics import series
from workers.storage.places import PlaceMissing

LONGEST_BACK_OFF_SECONDS = 10
# Looking for a folder costs next to nothing, and mail should move as soon as it is back.
MISSING_FOLDER_SECONDS = 2


def repeat(name: str, chore: Callable[[], None], stopping: threading.Event, longest_pause: float) -> None:
    """Calls `chore`, which pauses by itself after a success, until `stopping` is set."""
    failures = 0
    while not stopping.is_set():
        try:
            chore()
            failures = 0
        except DrainFailed:
            raise
        except Exception as error:
            failures += 1
            series.INTAKE_FAILURES.inc()
            log.warning("retrying", chore=name, error=describe(error))
            longest = MISSING_FOLDER_SECONDS if isinstance(error, PlaceMissing) else LONGEST_BACK_OFF_SECONDS
            stopping.wait(min(longest, longest_pause, 0.25 * 2 ** min(failures, 10)))
