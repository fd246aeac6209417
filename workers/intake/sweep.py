"""The periodic listing, which alone is enough to find all work, and to tell when `up --drain` is over."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pipelines.domain.errors import ScanrouteError
from workers.chunks import chunks
from workers.domain.job import Job
from workers.domain.problem import Problem, ProblemKind
from workers.domain.upload import SkippedUpload, SkipReason
from workers.queue.job_queue import JobQueue
from workers.queue.monitor import Backlog, QueueMonitor
from workers.state.state import State
from workers.storage.inbox import Inbox

MOST_EXAMPLES = 5
NEXT_STEPS = {
    SkipReason.DENIED: "Let the fleet's user read the files and write in their folders.",
    SkipReason.COLD: "Restore the objects, and remove the lifecycle rule that `scanroute doctor` names.",
    SkipReason.LINK: "Links are never followed. Put the files themselves into the inbox.",
}


@dataclass
class Findings:
    admitted: int = 0
    left_out: int = 0  # for want of room in the job queue
    oldest_left_out_seconds: float = 0
    skipped: Counter[SkipReason] = field(default_factory=Counter)
    examples: dict[SkipReason, list[str]] = field(default_factory=dict)  # the first few keys of each reason

    def problems(self) -> tuple[Problem, ...]:
        return tuple(
            Problem(
                kind=ProblemKind.NOT_TAKEN,
                cause=f"Files that are not taken from the inbox: {self.skipped[why]} ({why.explanation}).",
                next_step=next_step,
                stops_mail=why is not SkipReason.LINK,
                files=tuple(self.examples[why]),
            )
            for why, next_step in NEXT_STEPS.items()
            if self.skipped[why]
        )


def sweep(inbox: Inbox, state: State, job_queue: JobQueue) -> Findings:
    found = Findings()
    for ids in chunks(state.pending_ids()):
        jobs = [job for job in map(state.pending, job_queue.unknown(ids)) if job]
        # A stale worker can write a marker after the job has finished, and only the job removes it.
        _admit(job_queue, jobs, found, again=True)
    for items in chunks(inbox.uploads()):
        for item in items:
            if isinstance(item, SkippedUpload):
                found.skipped[item.why] += 1
                if found.skipped[item.why] <= MOST_EXAMPLES:
                    found.examples.setdefault(item.why, []).append(item.key)
        _admit(job_queue, [Job(upload=item) for item in items if not isinstance(item, SkippedUpload)], found)
    return found


def _admit(job_queue: JobQueue, jobs: list[Job], found: Findings, *, again: bool = False) -> None:
    if not jobs:
        return
    admitted, left_out = job_queue.admit(jobs, again=again)
    found.admitted += admitted
    found.left_out += left_out
    if left_out == len(jobs):
        age = datetime.now(UTC) - min(job.upload.uploaded_at for job in jobs)
        found.oldest_left_out_seconds = max(found.oldest_left_out_seconds, age.total_seconds())


class DrainFailed(ScanrouteError):
    exit_code = 4


def is_drained(monitor: QueueMonitor, before: Backlog, found: Findings, stall_seconds: float) -> bool:
    """True once a whole listing, begun with an empty job queue, has found nothing to do."""
    if stalled := before.stalled(stall_seconds):
        causes = {entry.held_up_by for entry in monitor.entries(most=200) if entry.held_up_by}
        raise DrainFailed(f"The {stalled[0]} stage is making no progress. " + "; ".join(sorted(causes)[:3]))
    if before.total or found.admitted or found.left_out or found.skipped[SkipReason.UNSETTLED]:
        return False
    if found.skipped[SkipReason.DENIED]:
        raise DrainFailed(
            f"{found.skipped[SkipReason.DENIED]} files or folders in the inbox cannot be read or moved."
        )
    return monitor.backlog().total == 0
