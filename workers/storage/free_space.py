"""Room on the disk of a folder."""

import shutil
from pathlib import Path

from pipelines.system.disk import DiskFull
from workers.domain.location import Location

RESERVE_BYTES, RESERVE_SHARE = 64 * 2**20, 0.05


def has_room(folder: str | Path, size: int = 0) -> bool:
    """Whether `size` bytes fit and leave a reserve, with which the documents at work can be finished."""
    total, _, free = shutil.disk_usage(folder)
    return not total or free - size >= min(RESERVE_BYTES, total * RESERVE_SHARE)


def check_room(state: Location, size: int = 0, what: str = "new uploads") -> None:
    """Raises DiskFull. Delivery may need as much again on the same disk, and only that frees the inbox."""
    if state.bucket is None and Path(state.prefix).is_dir() and not has_room(state.prefix, 2 * size):
        raise DiskFull(state, what)
