"""Labels on a folder, which move with it and which a bare mount point or a new folder lacks.

A label is an extended attribute, so nobody who empties the folder sees or removes it. Where the file
system has none, it is a hidden entry: a file, or for a label with no value an empty folder.
"""

import contextlib
import os
import sys
from pathlib import Path

HIDDEN = ".scanroute-label-"


def read_label(folder: Path, name: str) -> bytes | None:
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            return os.getxattr(folder, f"user.scanroute.{name}")
    try:
        return (folder / f"{HIDDEN}{name}").read_bytes()
    except IsADirectoryError:
        return b""
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_attribute(folder: Path, name: str, value: bytes = b"") -> bool:
    """False where the file system keeps none."""
    value = value or b"1"  # to SMB, writing an empty attribute means deleting it
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setxattr(folder, f"user.scanroute.{name}", value)
            return os.getxattr(folder, f"user.scanroute.{name}") == value
    return False


def write_label(folder: Path, name: str, value: bytes = b"") -> None:
    if write_attribute(folder, name, value):
        return
    if value:
        (folder / f"{HIDDEN}{name}").write_bytes(value)
    else:
        (folder / f"{HIDDEN}{name}").mkdir(exist_ok=True)
