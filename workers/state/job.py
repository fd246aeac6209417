from datetime import UTC, datetime
from enum import StrEnum
from typing import Literal

from pydantic import Field

from pipelines.record import Fact
from workers.intake.upload import Upload


class Kind(StrEnum):
    NEW = "new"
    BACKFILL = "backfill"  # from an archive, which is never changed
    REPLAY = "replay"
    REVISION = "revision"  # the decision is written, and only wants delivering


class Job(Fact):
    """The work of making and delivering one numbered decision on one upload."""

    format: Literal[1] = 1
    upload: Upload
    kind: Kind = Kind.NEW
    number: int = 1
    # Files that a superseded worker may have written or withdrawn out of turn, as root + key.
    disturbed: tuple[str, ...] = ()
    asked_at: datetime = Field(default_factory=lambda: datetime.now(UTC))

    @property
    def id(self) -> str:
        if self.number == 1:
            return self.upload.id
        repair = f".{self.asked_at.timestamp()}" if self.disturbed else ""
        return f"{self.upload.id}.{self.number}.{self.kind}{repair}"

    @property
    def age_seconds(self) -> float:
        return (datetime.now(UTC) - self.asked_at).total_seconds()
