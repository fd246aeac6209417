"""Temporary folders that are removed even if this process is killed."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = tempfile.mkdtemp(prefix="scanroute-office-")
    with afterwards('rm -rf "$1" || { sleep 1; rm -rf "$1"; }', folder):
        yield Path(folder)


@contextmanager
def afterwards(command: str, argument: str) -> Iterator[None]:
    """Runs a shell command when the block ends, even if that is because this process was killed."""
    with subprocess.Popen(
        ["/bin/sh", "-c", f"read _; {command}", "sh", argument],
        stdin=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={"PATH": os.defpath},
        start_new_session=True,
    ):
        yield
