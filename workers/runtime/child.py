import contextlib
import os
import signal
import socket
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from workers.domain.problem import Problem, ProblemKind

SILENT_SECONDS = 45
# On an overloaded machine the imports alone can take longer, and starting again would only add to the load.
STARTING_SECONDS = 300
LONGEST_PAUSE_SECONDS = 15
# A process that ends this soon after its start is failing, and one that has run this long is well again.
EARLY_SECONDS = 60
SIGNAL_CAUSES: dict[int, str] = {
    signal.SIGKILL: "which most often means that the machine or container ran out of memory",
    signal.SIGBUS: "which most often means that the disk of the cache is full",
    signal.SIGSEGV: "a crash in a native library",
    signal.SIGABRT: "a crash in a native library",
    signal.SIGILL: "which means that a library needs instructions that this processor lacks",
}


class Child:
    """A process that is kept running. It has a group of its own, so Ctrl-C reaches the supervisor alone."""

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        environment: Mapping[str, str] | None = None,
        greeting: bytes = b"",
        heartbeat: Path | None = None,
    ) -> None:
        self.name = name
        self._command, self._environment, self._greeting = command, environment, greeting
        self._heartbeat = heartbeat
        self._pause = 0.0
        self._early_ends = 0
        self._cause = ""
        self.start_at: float | None = None
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            self._command, stdin=subprocess.PIPE, env=self._environment, start_new_session=True
        )
        self.started, self.start_at = time.time(), None
        assert self.process.stdin
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(self._greeting)
            self.process.stdin.flush()

    def is_frozen(self) -> bool:
        if self._heartbeat is None:
            return False
        heard = self._heartbeat.stat().st_mtime if self._heartbeat.exists() else 0
        if heard < self.started:
            return time.time() - self.started > STARTING_SECONDS
        return time.time() - heard > SILENT_SECONDS

    def start_later(self, cause: str) -> float:
        """One that keeps ending soon after its start is given longer and longer pauses. Gives the pause."""
        early = time.time() - self.started < EARLY_SECONDS
        self._early_ends, self._cause = self._early_ends + 1 if early else 0, cause
        self._pause = min(LONGEST_PAUSE_SECONDS, self._pause * 2 + 0.25) if early else 0
        self.start_at = time.monotonic() + self._pause
        return self._pause

    def problem(self) -> Problem | None:
        is_well = self.start_at is None and time.time() - self.started > 2 * LONGEST_PAUSE_SECONDS
        if self._early_ends < 3 or is_well:
            return None
        return Problem(
            kind=ProblemKind.RESTARTING,
            cause=f"The {self.name} role on {socket.gethostname()} keeps ending: {self._cause.rstrip('.')}.",
            next_step="Mend that cause. It is started again by itself, after longer and longer pauses.",
        )

    def ask_to_stop(self) -> None:
        self.process.terminate()
        self.process.send_signal(signal.SIGCONT)

    def kill(self) -> None:
        """Ends it and whatever it started."""
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        with contextlib.suppress(BrokenPipeError), self.process:
            pass


def cause_of_end(code: int | None) -> str:
    if code is None:
        return f"it was silent for {SILENT_SECONDS} s or more"
    if code >= 0:
        return f"it exited with code {code}"
    name = signal.Signals(-code).name if -code in set(signal.Signals) else f"signal {-code}"
    return ", ".join(filter(None, (f"it was killed by {name}", SIGNAL_CAUSES.get(-code))))
