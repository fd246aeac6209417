"""Steers inside/sitecustomize.py, which runs in the workers."""

import contextlib
import json
import os
from pathlib import Path

import psutil


class Switches:
    def __init__(self, folder):
        self._folder = folder
        folder.mkdir(parents=True)
        path = [str(Path(__file__).with_name("inside")), os.environ.get("PYTHONPATH")]
        self.environment = {"FAULT_SWITCHES": str(folder), "PYTHONPATH": os.pathsep.join(filter(None, path))}

    def set(self, name, value="on"):
        (self._folder / "draft").write_text(str(value))
        (self._folder / "draft").rename(self._folder / name)

    def clear(self, name):
        """False if it was not set, or is a trap that has sprung."""
        with contextlib.suppress(FileNotFoundError):
            (self._folder / name).unlink()
            return True
        return False

    @contextlib.contextmanager
    def on(self, name, value="on"):
        self.set(name, value)
        try:
            yield
        finally:
            self.clear(name)

    def trap(self, stage, name, write):
        """Holds the thread that works on the file with this stem, or on "any", before that write."""
        self.set(f"{stage}.{name}", write)

    def held(self):
        """For each thread in a trap: its process, its upload's id, and the write that it stands before."""
        return [json.loads(path.read_text()) for path in self._folder.glob("held.*")]

    def release(self):
        for path in self._folder.glob("held.*"):
            path.rename(path.with_name(path.name.replace("held", "released", 1)))

    def are_released_done(self):
        """Whether each released thread has ended its attempt, or died."""
        for path in self._folder.glob("released.*"):
            with contextlib.suppress(FileNotFoundError):
                if psutil.pid_exists(json.loads(path.read_text())["pid"]):
                    return False
        return True

    def forget_held(self):
        for path in self._folder.glob("held.*"):
            path.unlink()

    def offences(self):
        return [path.name.removeprefix("offence.") for path in self._folder.glob("offence.*")]
