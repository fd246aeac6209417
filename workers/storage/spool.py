import contextlib
import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

from pipelines.system.disk import writing_to_cache
from workers.storage.free_space import has_room

IDLE_SECONDS = 60
MOST_BYTES = 2**30


class Spool:
    """Local copies of uploads, shared by one machine's workers, so that a file is seldom fetched twice."""

    def __init__(self, folder: Path) -> None:
        self._kept, self._in_use = folder / "kept", folder / "in-use"
        self._kept.mkdir(parents=True, exist_ok=True)
        self._in_use.mkdir(exist_ok=True)

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Path]:
        """A path at which nothing lies, before and after."""
        path = self._in_use / f"{os.getpid()}-{uuid.uuid4().hex}"
        try:
            yield path
        finally:
            path.unlink(missing_ok=True)

    @contextlib.contextmanager
    def copy_of(self, upload_id: str, fetch: Callable[[Path], None]) -> Iterator[Path]:
        # Each user has a link of its own, so the kept one can be dropped at any time.
        with self.scratch() as path:
            try:
                path.hardlink_to(self._kept / upload_id)
            except FileNotFoundError:
                if not has_room(self._kept):
                    self.trim()
                with writing_to_cache():
                    fetch(path)
                with contextlib.suppress(FileExistsError):
                    (self._kept / upload_id).hardlink_to(path)
            yield path

    def forget(self, upload_id: str) -> None:
        (self._kept / upload_id).unlink(missing_ok=True)

    def trim(self) -> None:
        """Drops the copies that are idle, the oldest beyond the size allowed, and on a full disk all."""
        copies = []
        for path in self._kept.glob("*"):
            with contextlib.suppress(FileNotFoundError):
                status = path.stat()
                copies.append((status.st_ctime, status.st_size, path))  # linking sets ctime
        total, most = 0, MOST_BYTES if has_room(self._kept) else 0
        for used_at, size, path in sorted(copies, reverse=True):
            total += size
            if total > most or time.time() - used_at > IDLE_SECONDS:
                path.unlink(missing_ok=True)

    def clear_after(self, process_id: int) -> None:
        for path in self._in_use.glob(f"{process_id}-*"):
            if path.is_dir():  # a container that was being unpacked
                shutil.rmtree(path, ignore_errors=True)
            path.unlink(missing_ok=True)
