"""Asks for a later decision on an upload, in a way that survives Redis and the asker."""

import contextlib
import sys

from redis import RedisError

from pipelines.domain.errors import ScanrouteError
from workers.config.settings import Settings
from workers.delivery.plan import carry_over
from workers.domain.decision import Decision
from workers.domain.job import Job, JobKind
from workers.queue.job_queue import JobQueue
from workers.state.configs import keep_config
from workers.state.invoices import register_invoices
from workers.state.originals import Originals
from workers.state.state import RECEIPTS, State, sharded


class Superseded(ScanrouteError):
    def __init__(self) -> None:
        super().__init__("Somebody else has decided on this document in the meantime.")


def revise(settings: Settings, state: State, job_queue: JobQueue | None, decision: Decision) -> None:
    """Writes a decision made with `plan`, and has the fleet deliver it. Raises Superseded or OriginalGone."""
    job = Job(upload=decision.upload, kind=JobKind.REVISION, number=decision.number)
    if any(delivery.since == decision.number for delivery in decision.deliveries):
        _keep_originals(settings, state, decision)
    keep_config(settings, state)
    state.add_pending(job)
    if not state.add_decision(decision) and state.decision(decision.upload.id, decision.number) != decision:
        raise Superseded
    register_invoices(state, decision.records)
    enqueue(job_queue, job)


def replay(settings: Settings, state: State, job_queue: JobQueue | None, latest: Decision) -> None:
    """Has the fleet run an upload through today's model and rules. Raises OriginalGone."""
    job = Job(upload=latest.upload, kind=JobKind.REPLAY, number=latest.number + 1)
    _keep_originals(settings, state, latest)
    state.add_pending(job)
    enqueue(job_queue, job)


def enqueue(job_queue: JobQueue | None, job: Job) -> None:
    """Spares a pending job the wait for the next sweep, which would find it anyway."""
    if job_queue:
        with contextlib.suppress(RedisError):
            # A person is waiting for a revision, so it gets in even when the job queue is full.
            job_queue.admit([job], most=sys.maxsize if job.is_only_delivery else None)
            if job.kind is JobKind.REVISION:  # for the other consoles, which would wait for its delivery
                job_queue.announce(job.upload.id, job.number)


def add_finished(state: State, decision: Decision) -> Decision:
    """For a decision that has nothing to send or withdraw."""
    if state.add_decision(decision):
        state.add_receipt(decision.upload.id, decision.number)
    return decision


def skip_used_numbers(state: State, upload_id: str) -> Decision | None:
    """Gives the latest decision, after making one for each later number that a backup has a receipt of.

    Otherwise a person's decision under that number would pass for delivered.
    """
    used = [int(entry.key.split(".")[1]) for entry in state.entries(sharded(RECEIPTS, upload_id))]
    latest = state.latest(upload_id)
    while latest and latest.number < max(used, default=0):
        add_finished(state, latest := carry_over(latest))
    return latest


def _keep_originals(settings: Settings, state: State, decision: Decision) -> None:
    for upload in (decision.upload, *decision.sidecars):
        Originals(settings, state).ensure_kept(upload)
