import time
from dataclasses import dataclass

from pipelines.flow.case import Case, Stage
from workers.ledger.shelf import RedisShelf
from workers.state.job import Job


class LeaseLost(Exception):
    """The job may be another worker's by now, so this one must write nothing more."""


class Wait(Exception):
    """Nothing is wrong, but the job cannot go on yet. The message says why."""

    def __init__(self, why: str, seconds: float) -> None:
        super().__init__(why)
        self.seconds = seconds


class Blocked(Wait):
    """The wait is for another job, and so is no sign that the stage is moving."""


@dataclass(eq=False)
class Claim:
    """A job, for as long as one worker holds its lease."""

    job: Job
    stage: Stage
    case: Case | None
    shelf: RedisShelf
    attempts: int
    strikes: int
    token: str
    # Both by this machine's monotonic clock.
    started: float
    held_until: float
    # Once the decision is in `state`, the ledger need not keep what led to it.
    decided: bool = False

    def check(self) -> None:
        if time.monotonic() > self.held_until:
            raise LeaseLost
