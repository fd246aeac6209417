"""Child processes for decoding and OCR, so that a file that crashes, hangs or swells harms no other."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Pipe
from typing import Any, Self, TypeVar, TypeVarTuple

import psutil

from pipelines.domain.errors import Unreadable
from pipelines.domain.options import Limits
from pipelines.flow import sandbox_child
from pipelines.system.disk import check_working_disks

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

TICK_SECONDS = 0.05
START_SECONDS = 120
# Decoders leak and heaps fragment, so a child that has grown by this much is replaced. A function's first
# call does not count, since it loads libraries and networks.
GROWTH_MEGABYTES = 250
# So is one that keeps this share of its limit, which would leave the next document too little.
MOST_KEPT = 2 / 3
ENVIRONMENT = {
    "OMP_THREAD_LIMIT": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    # Or glibc hands each page's buffers back to the system, and a quarter of the time goes into new ones.
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(32 * 2**20),
    # What is handed back all the same is far cheaper to get again in huge pages.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}


class SandboxFailed(RuntimeError):
    """A child did not get as far as the document, so the document is not at fault."""


class Sandbox:
    """Up to `processes` children, started on demand. Safe to call from any number of threads."""

    def __init__(self, limits: Limits, processes: int) -> None:
        self._limits, self.processes = limits, processes
        self._slots = threading.Semaphore(processes)
        self._lock = threading.Lock()
        self._idle: list[_Child] = []
        self._busy: set[_Child] = set()
        self._closed = False

    def run(
        self, function: Callable[[*Arguments], Result], *arguments: *Arguments, seconds: float | None = None
    ) -> Result:
        """Calls a module-level function in a child; the time allowed is one page's unless given."""
        with self._slots:
            child = self._take()
            try:
                child.begin(function, arguments)
                result, error = child.wait(
                    seconds or self._limits.page_seconds, self._limits.memory_megabytes
                )
            except BaseException as failure:
                child.stop()
                if self._closed:
                    raise SandboxFailed("The sandbox was closed during a call.") from failure
                if isinstance(failure, Unreadable):
                    check_working_disks()
                raise
            finally:
                self._give_back(child)
        if isinstance(error, Unreadable):
            check_working_disks()  # on a full disk, a sound file fails too
        if error:
            raise error
        return result  # type: ignore[no-any-return]

    def run_all(
        self, function: Callable[[*Arguments], Result], calls: Sequence[tuple[*Arguments]]
    ) -> list[Result]:
        """Several calls side by side, as far as children are free."""
        first, *others = calls
        with ThreadPoolExecutor(len(calls)) as threads:
            later = [threads.submit(lambda call: self.run(function, *call), call) for call in others]
            return [self.run(function, *first), *(future.result() for future in later)]

    def rest(self, after_seconds: float) -> None:
        """Ends the children that have had no work for so long. The next call starts one again."""
        with self._lock:
            while self._idle and time.monotonic() - self._idle[0].idle_since > after_seconds:
                self._idle.pop(0).stop()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._busy:
                child.process.kill()  # the thread that waits for it does the rest
            while self._idle:
                self._idle.pop().stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _take(self) -> "_Child":
        with self._lock:
            if self._closed:
                raise SandboxFailed("The sandbox is closed.")
            while self._idle and not self._idle[-1].is_reusable(self._limits):
                self._idle.pop().stop()
            child = self._idle.pop() if self._idle else _Child()
            self._busy.add(child)
            return child

    def _give_back(self, child: "_Child") -> None:
        with self._lock:
            self._busy.remove(child)
            if child.is_reusable(self._limits) and not self._closed:
                child.idle_since = time.monotonic()
                self._idle.append(child)
            else:
                child.stop()


class _Child:
    """A fresh interpreter: forking a process that has threads is unsafe, and would copy its weight."""

    def __init__(self) -> None:
        self._connection, far_end = Pipe()
        with far_end:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", sandbox_child.__name__, str(far_end.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[far_end.fileno()],
                env=os.environ | ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
        self._watched = psutil.Process(self.process.pid)
        self.idle_since = self._usual_megabytes = 0.0
        self._functions: set[Callable[..., object]] = set()

    def begin(self, function: Callable[..., object], arguments: tuple[object, ...]) -> None:
        if function not in self._functions:
            self._functions.add(function)
            self._usual_megabytes = 0
        try:
            self._connection.send((function, arguments))
            if not self._connection.poll(START_SECONDS):
                raise TimeoutError
            self._connection.recv()
        except (EOFError, OSError) as error:
            raise SandboxFailed("A process for reading documents did not start.") from error

    def wait(self, seconds: float, megabytes: int) -> Any:
        # Time spent suspended, or waiting for a processor, is not held against the document.
        spent, used = 0.0, None
        while spent < seconds:
            if self._connection.poll(TICK_SECONDS):
                try:
                    return self._connection.recv()
                except (EOFError, OSError):
                    raise Unreadable("The file crashed the program that reads it.") from None
            if self._megabytes() > megabytes:
                raise Unreadable(sandbox_child.OUT_OF_MEMORY)
            before, used = used, self._processor_seconds()
            spent += TICK_SECONDS if before is None or used is None else min(used - before, TICK_SECONDS)
        raise Unreadable("Reading the file took longer than is allowed by limits.page_seconds.")

    def is_reusable(self, limits: Limits) -> bool:
        if self.process.poll() is not None:
            return False
        megabytes = self._megabytes()
        self._usual_megabytes = self._usual_megabytes or megabytes
        return megabytes < min(self._usual_megabytes + GROWTH_MEGABYTES, MOST_KEPT * limits.memory_megabytes)

    def stop(self) -> None:
        with self.process, self._connection:  # leaving reaps the one and closes the other
            self.process.kill()

    def _megabytes(self) -> float:
        """Without the code of libraries, which for a GPU can exceed any document's needs."""
        try:
            memory = self._watched.memory_info()
        except psutil.NoSuchProcess:
            return 0
        return float(memory.rss - getattr(memory, "shared", 0)) / 2**20

    def _processor_seconds(self) -> float | None:
        """None while the child sleeps, since one that hangs may use no processor at all."""
        try:
            is_running = self._watched.status() == psutil.STATUS_RUNNING
            return sum(self._watched.cpu_times()[:2]) if is_running else None
        except psutil.NoSuchProcess:
            return None
