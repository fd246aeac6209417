import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.domain.errors import ScanrouteError, UsageError
from workers.cli.places import parse_location
from workers.cli.shared import ConfigOption, progress_bar, show

if TYPE_CHECKING:
    from workers.config.settings import Settings
    from workers.domain.upload import Upload

# Few enough that the job queue always has room for live mail.
MOST_QUEUED = 200


def backfill(
    location: Annotated[str, typer.Argument(help="s3://bucket/prefix/ or a folder.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would be sorted.")] = False,
    config: ConfigOption = None,
) -> None:
    """Sort an existing archive. It copies, never changes the source, resumes, and yields to live mail."""
    from workers.config.file import ConfigFile
    from workers.config.load import settings_from
    from workers.domain.roles import STAGES
    from workers.logs import start_logging
    from workers.queue.run_folder import find_broker
    from workers.runtime.supervisor import supervise

    file, counts = ConfigFile.read(config), Counter[str]()
    settings = settings_from(file)
    archive = _archive(location, settings)
    uploads = _unsorted(archive, settings, counts)
    if dry_run:
        for upload in uploads:
            show(upload.source)
    elif broker := find_broker(settings):
        _feed(archive, uploads, settings, broker, lambda: time.sleep(0.2))
    else:
        start_logging("backfill")
        with supervise(file, STAGES) as supervisor:
            _feed(archive, uploads, settings, supervisor.launch.broker, supervisor.watch_briefly)
    names = {"new": "would be sorted" if dry_run else "sorted", "cold": "in cold storage"}
    print(", ".join(f"{counts[kind]} {names.get(kind, kind)}" for kind in {"new": 0, **counts}) + ".")


def _archive(text: str, settings: "Settings") -> str:
    from workers.config.overlaps import inside
    from workers.domain.location import Location
    from workers.storage.stores import open_store

    archive, inbox = Location.parse(parse_location(text)), settings.location_of(settings.inbox)
    if inbox.contains(archive) or archive.contains(inbox):
        raise UsageError(
            f"{archive} overlaps the inbox, which the fleet empties. Name an archive apart from it."
        )
    if keys := next(inside(archive, settings), None):
        raise UsageError(f"{keys[0]} in the config lies inside {archive}, so the archive would be changed.")
    open_store(str(archive), settings).check()
    return str(archive)


def _unsorted(archive: str, settings: "Settings", counts: Counter[str]) -> Iterator["Upload"]:
    from workers.domain.upload import SkippedUpload, SkipReason
    from workers.state.state import open_state
    from workers.storage.inbox import open_inbox

    state = open_state(settings)
    for item in open_inbox(archive, settings).peek(old_versions=False):
        if isinstance(item, SkippedUpload):
            counts[item.why] += 1
            if item.why is not SkipReason.CLUTTER:
                cold = "in cold storage; restore it and run this again"
                advice = cold if item.why is SkipReason.COLD else item.why.explanation
                show(f"{archive}{item.key}: {advice}")
        elif state.has_receipt(item.id, 1):
            counts["sorted before"] += 1
        else:
            counts["new"] += 1
            yield item


def _feed(
    archive: str, uploads: Iterator["Upload"], settings: "Settings", broker: str, pause: Callable[[], None]
) -> None:
    from workers.domain.job import Job, JobKind
    from workers.queue.job_queue import JobQueue
    from workers.queue.monitor import QueueMonitor
    from workers.state.state import open_state

    job_queue, state = JobQueue(broker, settings), open_state(settings)
    monitor, jobs = QueueMonitor(job_queue), (Job(upload=upload, kind=JobKind.BACKFILL) for upload in uploads)
    under_way: dict[str, Job] = {}
    entered: Counter[str] = Counter()
    with progress_bar() as progress:
        task = progress.add_task("Sorting", total=None)
        while True:
            while len(under_way) < MOST_QUEUED and (job := next(jobs, None)):
                under_way[job.id] = job
            if not under_way:  # what came out of the archive's containers is left
                pending = filter(None, map(state.pending, state.pending_ids()))
                members = (
                    job for job in pending if job.kind is JobKind.MEMBER and job.upload.inbox == archive
                )
                under_way = {job.id: job for job in islice(members, MOST_QUEUED)}
            if not under_way:
                return
            # A job that has left the job queue without a receipt was wiped from it, or its file is gone.
            for job_id in job_queue.unknown(list(under_way)):
                if entered[job_id] and state.has_receipt(job_id, 1):
                    progress.advance(task)
                elif entered[job_id] < 3:
                    entered[job_id] += job_queue.admit([under_way[job_id]]).admitted
                    continue
                else:
                    show(f"{under_way[job_id].upload.source}: changed or vanished before it was read")
                del under_way[job_id], entered[job_id]
            if stalled := monitor.backlog().stalled(settings.fleet.stall_seconds):
                raise ScanrouteError(f"The {stalled[0]} stage is making no progress; see `scanroute status`.")
            pause()
