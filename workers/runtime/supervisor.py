"""Starts the roles of one machine or container, starts them again when they die, and serves their metrics."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from prometheus_client.multiprocess import mark_process_dead
from redis import RedisError

from pipelines.domain.errors import MissingDependency, ScanrouteError, UsageError
from workers.config.file import ConfigFile
from workers.config.load import settings_from
from workers.config.settings import Settings
from workers.domain.problem import Problem
from workers.intake.sweep import DrainFailed
from workers.logs import log
from workers.queue.connect import connect
from workers.queue.inbox_lock import hold_inbox
from workers.queue.job_queue import JobQueue
from workers.queue.run_folder import hold_inbox_here, private_redis, run_folder
from workers.restore.watch import RestoreWatch
from workers.runtime.child import Child, cause_of_end
from workers.runtime.launch import Launch
from workers.runtime.metrics_server import serve_metrics
from workers.runtime.preflight import preflight, wait_for_broker
from workers.runtime.reporter import reporting
from workers.state.state import open_state
from workers.storage.places import InboxTaken
from workers.storage.spool import Spool
from workers.storage.stores import is_folder

STOP_SECONDS = 25
# Starting again would not mend these.
FATAL = (UsageError.exit_code, MissingDependency.exit_code)
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}


class Supervisor:
    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.stopping = threading.Event()
        self._spool = Spool(launch.spool)
        self._trimmed = time.monotonic()
        self._roles: list[Child] = []
        self._services: list[Child] = []

    def start_service(self, name: str, command: Sequence[str]) -> None:
        self._services.append(Child(name, command))

    def start_role(self, role: str) -> None:
        launch = self.launch
        environment = ONE_THREAD | os.environ | {"PROMETHEUS_MULTIPROC_DIR": str(launch.metrics)}
        command = [sys.executable, "-P", "-m", "workers.cli.role", role]
        self._roles.append(Child(role, command, environment, launch.to_line(), launch.heartbeat(role)))

    def watch(self) -> None:
        """Returns when told to stop, or when the inbox is drained."""
        while not self.stopping.wait(0.1):
            self._look_around()

    def watch_briefly(self) -> None:
        """For a command that has work of its own to do between the looks."""
        if self.stopping.wait(0.2):
            raise ScanrouteError("Stopped. Run the same command again to go on.")
        self._look_around()

    def _look_around(self) -> None:
        for child in (*self._services, *self._roles):
            self._tend(child)
        if time.monotonic() - self._trimmed > 5:
            with suppress(OSError):
                self._spool.trim()
            self._trimmed = time.monotonic()

    def problems(self) -> list[Problem]:
        return [problem for child in (*self._services, *self._roles) if (problem := child.problem())]

    def stop(self) -> None:
        for child in self._roles:
            child.ask_to_stop()
        deadline = time.monotonic() + STOP_SECONDS
        while time.monotonic() < deadline and any(child.process.poll() is None for child in self._roles):
            time.sleep(0.05)
        for child in (*self._roles, *self._services):
            child.kill()

    def _tend(self, child: Child) -> None:
        if child.start_at is not None:
            if time.monotonic() >= child.start_at:
                child.start()
            return
        code = child.process.poll()
        if code is None and not child.is_frozen():
            return
        if self.launch.drain and child.name == "intake" and code in (0, DrainFailed.exit_code):
            if code:
                raise DrainFailed(
                    f"Not everything was delivered, and nothing is lost. {self._last_error(child.name)}"
                )
            self.stopping.set()
            return
        if code in FATAL and child in self._roles:
            raise ScanrouteError(f"The {child.name} role cannot run. {self._last_error(child.name)}")
        child.kill()
        with suppress(OSError):
            mark_process_dead(child.process.pid, str(self.launch.metrics))  # type: ignore[no-untyped-call]
        self._spool.clear_after(child.process.pid)
        cause = self._last_error(child.name) or cause_of_end(code)
        pause = child.start_later(cause)
        log.warning("restarting", which=child.name, exit_code=code, cause=cause, after_seconds=pause)

    def _last_error(self, role: str) -> str:
        with suppress(OSError):
            error = self.launch.last_error(role).read_text()
            self.launch.last_error(role).unlink()
            return error
        return ""


@contextmanager
def supervise(config: ConfigFile, roles: Sequence[str], *, drain: bool = False) -> Iterator[Supervisor]:
    """Runs the roles, with a private Redis if the config names no broker, for the length of the block."""
    settings = settings_from(config)
    model_version = preflight(config, settings, roles, can_wait=not drain)
    with ExitStack() as stack:
        folder = stack.enter_context(run_folder(settings))
        broker, redis_command = (
            (settings.broker.get_secret_value(), None) if settings.broker else private_redis(folder)
        )
        supervisor = Supervisor(Launch(config, broker, folder, drain))
        supervisor.launch.metrics.mkdir()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # nohup
                stack.callback(
                    signal.signal, number, signal.signal(number, lambda *_: supervisor.stopping.set())
                )
        stack.callback(supervisor.stop)
        if redis_command:
            supervisor.start_service("redis", redis_command)
        wait_for_broker(broker)
        if "intake" in roles and not is_folder(settings.inbox):
            hold_inbox_here(folder, settings)
            hold_inbox(connect(broker), settings)
            stack.callback(_let_go_of_inbox, broker, settings)
        stack.enter_context(reporting(supervisor.launch, roles, model_version, supervisor.problems))
        metrics = stack.enter_context(serve_metrics(supervisor.launch))
        if "deliver" in roles:  # a restored `state` catches up before anything else reads it
            RestoreWatch(settings, open_state(settings), JobQueue(broker, settings)).may_deliver()
        for role in roles:
            supervisor.start_role(role)
        log.info("started", roles=" ".join(roles), inbox=settings.inbox, metrics=metrics)
        yield supervisor
        log.info("stopping")


def _let_go_of_inbox(broker: str, settings: Settings) -> None:
    with suppress(RedisError, InboxTaken):
        hold_inbox(connect(broker), settings, seconds=0)
