"""Jobs that do to the sandbox what bad documents do."""

import errno
import os
import signal
import time
from pathlib import Path

from pipelines.domain.errors import Incomplete

LEAKED = []


def crash():
    os.kill(os.getpid(), signal.SIGKILL)


def crash_on_a_gpu(own_text, pixels, options, gpu):
    return crash() if gpu or pixels == b"bad" else "read on the CPU"


def hang(pid_file=None):
    if pid_file:
        Path(pid_file).write_text(f"{os.getpid()}\n")
    time.sleep(600)


def spin():
    while True:
        pass


def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
    return os.getpid()


def eat_memory():
    for _ in range(60):
        leak(10)
    hang()


def leak(megabytes):
    LEAKED.append(b"x" * megabytes * 2**20)
    return os.getpid()


def signalled():
    os.kill(os.getpid(), signal.SIGINT)
    os.kill(os.getpid(), signal.SIGTERM)
    return "finished"


def fill_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


def cut_short():
    raise Incomplete("The file is cut short.")


def trip():
    raise ValueError("words from the document")
