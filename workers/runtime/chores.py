"""Repeats a chore, with growing pauses while it fails."""

import threading
from collections.abc import Callable

from workers.describe import describe
from workers.intake.sweep import DrainFailed
from workers.logs import log
from workers.storage.places import PlaceMissing

LONGEST_BACK_OFF_SECONDS = 10
# Looking for a folder costs next to nothing, and mail should move as soon as it is back.
MISSING_FOLDER_SECONDS = 2


def repeat(
    name: str,
    chore: Callable[[], None],
    stopping: threading.Event,
    longest_pause: float = LONGEST_BACK_OFF_SECONDS,
    on_failure: Callable[[], None] = lambda: None,
) -> None:
    """Calls `chore`, which pauses by itself after a success, until `stopping` is set."""
    failures = 0
    while not stopping.is_set() and threading.main_thread().is_alive():
        try:
            chore()
            failures = 0
        except DrainFailed:
            raise
        except Exception as error:
            failures += 1
            on_failure()
            log.warning("retrying", chore=name, error=describe(error))
            longest = MISSING_FOLDER_SECONDS if isinstance(error, PlaceMissing) else LONGEST_BACK_OFF_SECONDS
            stopping.wait(min(longest, longest_pause, 0.25 * 2 ** min(failures, 10)))


def keep_repeating(name: str, chore: Callable[[], None]) -> None:
    """In a thread of its own, for as long as the process runs."""
    threading.Thread(target=repeat, args=(name, chore, threading.Event()), daemon=True).start()
