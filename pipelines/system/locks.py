"""What threads must take turns at."""

import threading
from collections.abc import Callable
from functools import cache
from typing import TypeVar

# Pdfium fails at random when two threads are in it, even on different files.
PDFIUM = threading.RLock()
Loaded = TypeVar("Loaded")


def on_first_use(load: Callable[[], Loaded]) -> Callable[[], Loaded]:
    """As `functools.cache`, except that threads which ask at the same time share one call."""
    lock, cached = threading.Lock(), cache(load)

    def once() -> Loaded:
        with lock:
            return cached()

    return once
