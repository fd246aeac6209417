"""What threads must take turns at."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

# Pdfium fails at random when two threads are in it, even on different files.
PDFIUM = threading.RLock()
_BLAS, _thread_pools = threading.Lock(), cache(ThreadpoolController)
Loaded = TypeVar("Loaded")


def on_first_use(load: Callable[[], Loaded]) -> Callable[[], Loaded]:
    """As `functools.cache`, except that threads which ask at the same time share one call."""
    lock, cached = threading.Lock(), cache(load)

    def once() -> Loaded:
        with lock:
            return cached()

    return once


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For small matrices, on which further threads only spin. The setting is the whole process's."""
    with _BLAS, _thread_pools().limit(limits=1, user_api="blas"):
        yield
