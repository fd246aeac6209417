from datetime import datetime
from pathlib import PurePosixPath

from pydantic import Field

from pipelines.domain.frozen import Frozen
from pipelines.domain.record import Outcome, Record
from workers.domain.decision import Decision


class DocumentSummary(Frozen):
    """One document, as lists show it."""

    id: str
    key: str
    sha256: str
    outcome: Outcome
    label: str | None
    confidence: float | None
    reason: str
    first_page: int
    pages: int
    is_part: bool
    destinations: tuple[str, ...]
    uploaded_at: datetime
    decided_by: str | None
    fields: dict[str, str] = Field(default_factory=dict, description="The values that are sure")
    unsure_fields: dict[str, str] = Field(default_factory=dict)
    given_fields: tuple[str, ...] = Field((), description="Those that a person has changed or confirmed")

    @classmethod
    def of(cls, decision: Decision, record: Record) -> "DocumentSummary":
        fields = [(name, field) for name, field in (record.fields or {}).items() if field.value]
        return cls(
            id=record.id,
            key=decision.upload.key,
            sha256=record.sha256,
            outcome=record.outcome,
            label=record.label,
            confidence=record.confidence,
            reason=record.reason,
            first_page=record.page_numbers.start,
            pages=record.own_pages,
            is_part=record.part is not None,
            destinations=record.destinations,
            uploaded_at=decision.upload.uploaded_at,
            decided_by=record.decided_by,
            fields={name: field.value for name, field in fields if field.sure},
            unsure_fields={name: field.value for name, field in fields if not field.sure},
            given_fields=tuple(record.given_values),
        )

    @property
    def name(self) -> str:
        return PurePosixPath(self.key).name
