from datetime import UTC, datetime
from enum import StrEnum
from typing import Literal

from pydantic import Field

from pipelines.domain.frozen import Frozen
from workers.domain.upload import Upload


class JobKind(StrEnum):
    NEW = "new"
    BACKFILL = "backfill"  # from an archive, which is never changed
    MEMBER = "member"  # out of a container, and kept only in `state`
    REPLAY = "replay"
    REVISION = "revision"  # the decision is written, and only wants delivering
    REPAIR = "repair"  # a worker on this decision may have written after a later one was delivered


class Job(Frozen):
    """The work of making and delivering one numbered decision on one upload."""

    format: Literal[1] = 1
    upload: Upload
    kind: JobKind = JobKind.NEW
    number: int = 1
    refusal: str | None = None  # of a member that is a container, why it could not be read in full
    asked_at: datetime = Field(default_factory=lambda: datetime.now(UTC))

    @property
    def id(self) -> str:
        # A repair that is under way may have missed the damage, so each is a job of its own.
        if self.kind is JobKind.REPAIR:
            return f"{self.upload.id}.{self.number}.{self.kind}.{self.asked_at.timestamp()}"
        return self.upload.id if self.number == 1 else f"{self.upload.id}.{self.number}.{self.kind}"

    @property
    def is_only_delivery(self) -> bool:
        return self.kind in (JobKind.REVISION, JobKind.REPAIR)

    @property
    def age_seconds(self) -> float:
        return (datetime.now(UTC) - self.asked_at).total_seconds()
