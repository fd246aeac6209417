"""The program inside the sandbox: runs one function after another for its parent."""

import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

from pipelines.domain.errors import ScanrouteError, Unreadable

OUT_OF_MEMORY = "Reading the file took more memory than is allowed by limits.memory_megabytes."


def serve(connection: Connection) -> None:
    while True:
        function, arguments = connection.recv()  # imports the function's module
        connection.send("begun")
        answer: tuple[object, Exception | None]
        try:
            answer = (function(*arguments), None)
        except Exception as error:
            answer = (None, attributed(error))
        connection.send(answer)
        del arguments, answer


def attributed(error: Exception) -> Exception:
    """The error as `Unreadable`, unless it is a fault of the machine or the installation."""
    if isinstance(error, ScanrouteError | OSError | ImportError):
        return error
    if isinstance(error, MemoryError):
        return Unreadable(OUT_OF_MEMORY)
    # The error's own message could quote the document.
    return Unreadable(f"The file could not be read ({type(error).__name__}).")


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # the parent holds the other end, and never writes
    os._exit(0)


if __name__ == "__main__":
    # These reach the whole process group. The parent finishes its work first, and needs us for that.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    gc.set_threshold(50_000)  # a page's words are many small objects, and hardly any are in cycles
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):  # the parent is gone
        serve(Connection(int(sys.argv[1])))
