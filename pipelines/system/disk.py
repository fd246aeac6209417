"""Whether this machine has room to read a document."""

import errno
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from pipelines.domain.errors import ScanrouteError
from pipelines.system.cache import cache_folder

# With less, a converter or an OCR program may fail on a sound file.
LEAST_FREE_BYTES = 8 * 2**20


class DiskFull(ScanrouteError):
    def __init__(self, folder: object, what: str, variable: str | None = None) -> None:
        self.cause = f"The disk of {folder} has no room for {what}."
        instead = f"name another folder in {variable}" if variable else "lower `keep_originals_days`"
        self.next_step = f"Free some space, or {instead}."
        super().__init__(f"{self.cause} {self.next_step}")


@contextmanager
def writing_to_cache() -> Iterator[None]:
    """The system's own error names no disk."""
    try:
        yield
    except OSError as error:
        raise (_cache_is_full() if error.errno in (errno.ENOSPC, errno.EDQUOT) else error) from None


def check_cache() -> None:
    if _is_full(cache_folder("")):
        raise _cache_is_full()


def check_working_disks() -> None:
    """Raises DiskFull."""
    check_cache()
    if _is_full(folder := tempfile.gettempdir()):
        raise DiskFull(folder, "temporary files", "TMPDIR")


def _cache_is_full() -> DiskFull:
    return DiskFull(cache_folder(""), "the cache", "SCANROUTE_CACHE")


def _is_full(folder: object) -> bool:
    total, _, free = shutil.disk_usage(str(folder))
    return total > 0 and free < LEAST_FREE_BYTES
