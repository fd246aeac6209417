"""The entry point of each process that a supervisor starts."""

import contextlib
import os
import signal
import sys
import threading
import time

from redis import RedisError

from pipelines.domain.errors import ScanrouteError
from pipelines.domain.stage import Stage
from workers.describe import describe
from workers.logs import log, start_logging
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import QueueMonitor
from workers.runtime.launch import Launch
from workers.storage.places import IDENTITY, PlaceMissing
from workers.storage.stores import open_store

BEAT_SECONDS = 3
ORPHAN_GRACE_SECONDS = 20


def run_role(role: str, launch: Launch) -> None:
    if role == "intake":
        from workers.runtime.intake_role import IntakeRole

        IntakeRole(launch).run()
    elif role == "console":
        from workers.console.server import run_console

        run_console(launch.config, lambda: launch.broker, launch.spool)
    else:
        from workers.runtime.worker import Worker

        _wait_for_state(launch)
        Worker(Stage(role), launch).run()


def _wait_for_state(launch: Launch) -> None:
    """The model in use is read from there. The supervisor reports that it is missing."""
    while True:
        with contextlib.suppress(PlaceMissing):
            open_store(launch.settings.state, launch.settings).exists(IDENTITY)
            return
        time.sleep(1)


def _beat(role: str, launch: Launch) -> None:
    monitor = QueueMonitor(JobQueue(launch.broker, launch.settings))
    while True:
        with contextlib.suppress(OSError):
            launch.heartbeat(role).touch()
        with contextlib.suppress(RedisError):
            monitor.report_presence(role, launch.name)
        time.sleep(BEAT_SECONDS)


def _end_with_the_supervisor() -> None:
    # Its end of the pipe closes however it dies.
    while os.read(sys.stdin.fileno(), 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(ORPHAN_GRACE_SECONDS)
    os._exit(1)


def main(role: str) -> int:
    start_logging(role)
    launch = None
    try:
        launch = Launch.from_line(sys.stdin.buffer.readline())
        threading.Thread(target=_end_with_the_supervisor, daemon=True).start()
        threading.Thread(target=_beat, args=(role, launch), daemon=True).start()
        run_role(role, launch)
    except Exception as error:
        log.error("failed", error=describe(error))
        if launch:
            with contextlib.suppress(OSError):
                launch.last_error(role).write_text(describe(error))
        return error.exit_code if isinstance(error, ScanrouteError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
