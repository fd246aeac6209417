"""Why mail is not moving. `status`, `doctor`, /health, the metrics and the console all ask here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from redis import RedisError

from workers.config.settings import Settings
from workers.describe import describe
from workers.domain.problem import Problem, ProblemKind
from workers.domain.roles import FLEET
from workers.metrics.folder_checks import folder_problems, folders_of
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import Backlog, QueueMonitor
from workers.queue.reports import MachineReport, Reports
from workers.state.restores import restore_problem
from workers.state.state import open_state

# With back-off, so many failed tries take some ten seconds.
LASTING_ATTEMPTS = 5
MOST_CAUSES = 5
FULL_SHARE = 0.85

NOT_RUNNING = Problem(
    kind=ProblemKind.NOT_RUNNING, cause="No fleet is running.", next_step="`scanroute up` starts one."
)


def find_problems(settings: Settings, job_queue: JobQueue | None) -> list[Problem]:
    """Those that stop mail come first, and causes before their effects. It raises nothing for an outage.

    `job_queue` is None where no broker is known.
    """
    reports: list[MachineReport] = []
    of_queue = [NOT_RUNNING]
    try:
        if job_queue:
            reports = Reports(job_queue).current()
            if any(report.roles for report in reports):
                of_queue = list(_queue_problems(settings, QueueMonitor(job_queue), reports))
    except RedisError as error:
        next_step = f"Start it, or correct `broker`; an empty Redis will do. ({describe(error)})"
        of_queue = [Problem(kind=ProblemKind.REDIS, cause="Redis does not answer.", next_step=next_step)]
    # While a fleet runs, each of its machines checks the folders that it needs. This one may not have them.
    local = folder_problems(folders_of(FLEET if of_queue == [NOT_RUNNING] else (), settings), settings)
    if of_queue == [NOT_RUNNING] and not local:
        with suppress(Exception):  # `doctor` says why `state` cannot be read
            local += filter(None, [restore_problem(settings, open_state(settings))])
    found = dict.fromkeys(
        (*local, *(problem for report in reports for problem in report.problems), *of_queue)
    )
    # Documents that fail for a cause that is listed anyway add nothing.
    causes = [problem.cause for problem in found if problem.kind is not ProblemKind.RETRYING]
    distinct = (
        one for one in found if one.cause in causes or not any(cause in one.cause for cause in causes)
    )
    return sorted(distinct, key=lambda problem: not problem.stops_mail)


def _queue_problems(
    settings: Settings, monitor: QueueMonitor, reports: Sequence[MachineReport]
) -> Iterator[Problem]:
    backlog, patience = monitor.backlog(), settings.fleet.stall_seconds
    if (share := monitor.memory_share()) > FULL_SHARE:
        yield Problem(
            kind=ProblemKind.REDIS,
            cause=f"Redis has used {share:.0%} of its `maxmemory`, so documents go through one at a time.",
            next_step="Give it more memory, if this lasts while every role runs.",
            stops_mail=False,
        )
    yield from _held_up(monitor, patience)
    for stage in backlog.stalled(patience):
        if monitor.present(stage):
            next_step = "`scanroute status` shows what holds its documents up; so does the worker's log."
        else:
            next_step = f"It has no worker. Start one with `scanroute worker {stage}`."
        cause = f"Work is waiting at {stage}, and none is moving."
        yield Problem(kind=ProblemKind.STALLED, cause=cause, next_step=next_step)
    if _is_unlisted(settings, backlog, reports):
        next_step = "See that `scanroute intake` runs, and read its log."
        yield Problem(
            kind=ProblemKind.NOT_LISTED, cause="The inbox is not being listed.", next_step=next_step
        )
    yield from _differences([report for report in reports if report.settings])


def _held_up(monitor: QueueMonitor, patience: float) -> Iterator[Problem]:
    failing: Counter[str] = Counter()
    waiting: Counter[str] = Counter()
    for why, attempts, age in monitor.oldest_held_up():
        if attempts >= LASTING_ATTEMPTS:
            failing[why] += 1
        elif age > patience:
            waiting[why] += 1
    for why, count in failing.most_common(MOST_CAUSES):
        yield Problem(
            kind=ProblemKind.RETRYING,
            cause=f"{_documents(count)} cannot go on: {why.rstrip('.')}.",
            next_step="Mend the cause, and they go on by themselves. If a destination is gone for good, "
            "change its route and run `scanroute retire`.",
        )
    for why, count in waiting.most_common(MOST_CAUSES):
        paused = why.endswith("is paused")
        yield Problem(
            kind=ProblemKind.WAITING,
            cause=f"{_documents(count)} had to wait: {why.rstrip('.')}.",
            next_step="`scanroute resume` ends a pause." if paused else "They go on by themselves.",
            stops_mail=False,
        )


def _is_unlisted(settings: Settings, backlog: Backlog, reports: Sequence[MachineReport]) -> bool:
    uptime = max(report.uptime_seconds for report in reports)
    unlisted = min(backlog.sweep_age_seconds or uptime, uptime)
    rest = max(settings.intake.seconds_between_sweeps, backlog.noted("rest_seconds"))
    # While the workers are busy, intake may rightly rest for long.
    return unlisted > settings.fleet.stall_seconds + rest and backlog.is_idle


def _differences(reports: Sequence[MachineReport]) -> Iterator[Problem]:
    groups: dict[frozenset[tuple[str, str]], set[str]] = {}
    for report in reports:
        groups.setdefault(frozenset(report.settings.items()), set()).update(report.roles)
    if len(groups) > 1:
        keys = sorted({key for key, _ in frozenset.union(*groups) - frozenset.intersection(*groups)})
        sides = sorted(", ".join(sorted(roles)) for roles in groups.values())
        yield Problem(
            kind=ProblemKind.SETTINGS_DIFFER,
            cause=f"The roles run with different settings for {', '.join(keys)}: {' against '.join(sides)}. "
            "Mail moves, but more slowly.",
            next_step="Restart them all with the same config.",
            stops_mail=False,
        )


def _documents(count: int) -> str:
    return "1 document" if count == 1 else f"{count} documents"
