"""Asks for a later decision on an upload, in a way that survives Redis and the asker."""

import contextlib
import sys
import tempfile
from pathlib import Path

from redis import RedisError

from pipelines.errors import ScanrouteError
from workers.config.settings import Settings
from workers.ledger.ledger import Ledger
from workers.state.decision import Decision
from workers.state.job import Job, Kind
from workers.state.originals import Originals
from workers.state.state import State


class Superseded(ScanrouteError):
    def __init__(self) -> None:
        super().__init__("Somebody else has decided on this document in the meantime.")


def revise(settings: Settings, state: State, ledger: Ledger | None, decision: Decision) -> None:
    """Writes a decision made with `plan`, and has the fleet deliver it. Raises Superseded or OriginalGone."""
    job = Job(upload=decision.upload, kind=Kind.REVISION, number=decision.number)
    if any(parcel.since == decision.number for parcel in decision.parcels):
        _keep_originals(settings, state, decision)
    state.add_pending(job)
    if not state.add_decision(decision) and state.decision(decision.upload.id, decision.number) != decision:
        raise Superseded
    hurry(ledger, job)


def replay(settings: Settings, state: State, ledger: Ledger | None, latest: Decision) -> None:
    """Has the fleet run an upload through today's model and rules. Raises OriginalGone."""
    job = Job(upload=latest.upload, kind=Kind.REPLAY, number=latest.number + 1)
    _keep_originals(settings, state, latest)
    state.add_pending(job)
    hurry(ledger, job)


def hurry(ledger: Ledger | None, job: Job) -> None:
    """Spares a pending job the wait for the next sweep, which would find it anyway."""
    if ledger:
        with contextlib.suppress(RedisError):
            # A person is waiting for a revision, so it gets in even when the ledger is full.
            ledger.admit([job], most=sys.maxsize if job.is_only_delivery else None)


def _keep_originals(settings: Settings, state: State, decision: Decision) -> None:
    originals = Originals(settings, state)
    with tempfile.TemporaryDirectory() as folder:
        for upload in (decision.upload, *decision.index_files):
            originals.ensure_kept(upload, Path(folder) / upload.id)
