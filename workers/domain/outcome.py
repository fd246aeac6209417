"""What one visit to a stage can come to."""

from dataclasses import dataclass
from typing import Literal

from pipelines.domain.frozen import Frozen
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome
from pipelines.domain.stage import Stage


@dataclass(frozen=True)
class Advance:
    stage: Stage


@dataclass(frozen=True)
class Restart:
    """The work so far is of no use. It is dropped, and the job begins again at this stage."""

    stage: Stage


@dataclass(frozen=True)
class Finished:
    """The job leaves the queue."""


class SetAside(Frozen):
    """The upload cannot go through the pipeline, and is delivered whole to review or `rejected`."""

    kind: Literal["set aside"] = "set aside"
    outcome: Outcome
    reason: Reason


class PairWithScan(Frozen):
    """The upload is a scanner's sidecar, and is delivered beside its scan."""

    kind: Literal["sidecar"] = "sidecar"
    is_readable: bool = False  # so it is a document itself if no scan comes


class Unpacked(Frozen):
    """The upload is a container. Its members have jobs of their own, and with a refusal it is rejected."""

    kind: Literal["container"] = "container"
    members: tuple[str, ...] = ()
    refusal: str | None = None


# These go straight to delivery, and are saved with the job.
Bypass = SetAside | PairWithScan | Unpacked
StageOutcome = Advance | Restart | Finished | Bypass
