"""What a supervisor tells the fleet: its roles, its settings, and what is wrong on its machine."""

import contextlib
import hashlib
import json
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version

from redis import RedisError

from pipelines.domain.options import Options
from pipelines.routing.route import NOT_DECIDING
from workers.config.settings import Settings
from workers.domain.problem import Problem, ProblemKind
from workers.metrics.folder_checks import folder_problems, folders_of
from workers.queue.job_queue import JobQueue
from workers.queue.reports import MachineReport, Reports
from workers.runtime.launch import Launch

REPORT_SECONDS = 1


@contextlib.contextmanager
def reporting(
    launch: Launch, roles: Sequence[str], model_version: str, restarts: Callable[[], list[Problem]]
) -> Iterator[None]:
    settings, started, stopping = launch.settings, time.monotonic(), threading.Event()
    reports, folders = Reports(JobQueue(launch.broker, settings)), folders_of(roles, settings)
    digests = _digests(settings) | {"model": model_version, "scanroute's version": version("scanroute")}

    def report() -> None:
        problems = (*folder_problems(folders, settings), *_list_problems(settings), *restarts())
        uptime = time.monotonic() - started
        whole = MachineReport(problems=problems, roles=tuple(roles), uptime_seconds=uptime, settings=digests)
        if not stopping.is_set():
            reports.publish(launch.name, whole)

    def keep_reporting() -> None:
        while not stopping.wait(REPORT_SECONDS):
            report()

    report()
    threading.Thread(target=keep_reporting, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        with contextlib.suppress(RedisError):
            for source in (launch.name, *(f"{launch.name} {role}" for role in roles)):
                reports.withdraw(source)


def _list_problems(settings: Settings) -> Iterator[Problem]:
    for name, file in settings.lists.items():
        if file.problem:
            yield Problem(
                kind=ProblemKind.LIST_UNREADABLE,
                cause=f"The list '{name}' has changed, and cannot be read: {file.problem}.",
                next_step="Correct the file. Until then, its last good version is used.",
                stops_mail=False,
            )


def _digests(settings: Settings) -> dict[str, str]:
    keys = set(Options.model_fields) - NOT_DECIDING | {"routes", "review", "rejected", "time_zone"}
    return {
        key: hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
        for key, value in settings.model_dump(mode="json", include=keys).items()
    }
