"""Whose fault an exception is. A document gets a few tries, and an outage as many as it takes."""

import traceback

from pipelines.domain.errors import ScanrouteError, Unreadable
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome
from pipelines.domain.stage import Stage
from pipelines.flow.sandbox import SandboxFailed
from workers.describe import describe, is_outage
from workers.domain.outcome import SetAside

MOST_FAILURES = 3
# The machine may have been what killed the worker, so this never rejects.
KILLS_ITS_WORKER = SetAside(outcome=Outcome.REVIEW, reason=Reason.of("worker_died", times=MOST_FAILURES))


def fault_of_document(error: Exception, stage: Stage) -> SetAside | None:
    """What becomes of a document that keeps failing so. None for an outage."""
    if isinstance(error, Unreadable):
        return SetAside(outcome=Outcome.REJECTED, reason=Reason.of("unreadable", why=error))
    if isinstance(error, ScanrouteError | SandboxFailed | ImportError) or is_outage(error):
        return None
    if stage is Stage.CLASSIFY and _is_from_backbone(error):
        return None
    reason = Reason.of("stage_failed", stage=stage, times=MOST_FAILURES, error=describe(error))
    return SetAside(outcome=Outcome.REVIEW, reason=reason)


def _is_from_backbone(error: Exception) -> bool:
    """The backbone sees only arrays of one size, so what fails there would fail for every document."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
    return any(module.startswith("pipelines.vision.") for module in modules)
