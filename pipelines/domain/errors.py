"""The errors that users see. Any other exception is an outage or a fault of ours, and is retried."""

from collections.abc import Iterator
from contextlib import contextmanager


class ScanrouteError(Exception):
    """Carries a sentence for the user, which is printed without a traceback."""

    exit_code = 1


class UsageError(ScanrouteError):
    """The config, an argument or a model folder is wrong."""

    exit_code = 2


class MissingDependency(ScanrouteError):
    """A program, language or backbone is not to be had; the message says how to get it."""

    exit_code = 3


class DeviceLost(ScanrouteError):
    """The GPU fails every call from now on. No document is at fault, and only a new process can go on."""


class Unreadable(ScanrouteError):
    """The document itself is at fault. The message is the reason for the clerk, and quotes none of it."""


class Incomplete(Unreadable):
    """The file is empty or cut short, so a later version of it may still arrive."""


def summary(error: Exception) -> str:
    """Only for errors of a device or a library, which cannot quote a document."""
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"


@contextmanager
def blaming_the_file(reason: str) -> Iterator[None]:
    """Turns a parser's error, which may quote the file, into Unreadable. The machine's errors pass."""
    try:
        yield
    except (Unreadable, MemoryError, ImportError):
        raise
    except Exception as error:
        # Parsers raise OSError too, but only the system's has a positive number.
        if isinstance(error, OSError) and (error.errno or 0) > 0:
            raise
        raise Unreadable(reason) from None
