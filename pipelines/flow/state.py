"""All that is known so far of one upload. It travels between the stages as JSON, so it stays small."""

from collections.abc import MutableMapping
from datetime import datetime
from typing import Any, Final, Literal

from pydantic import BaseModel, ConfigDict, Field

from pipelines.domain.prediction import Prediction
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Container, Find, Mail, Origin, Outcome, Record, Seam

# A state of another version fails to load, and its upload starts afresh.
VERSION: Final = 3

# One upload's bulky things. Only getting, setting and deleting an item are used.
ArtifactCache = MutableMapping[str, bytes]


class Expired(KeyError):
    """Earlier work on this upload is gone or out of date, so it must start afresh."""


class DocumentState(BaseModel):
    model_config = ConfigDict(defer_build=True)

    version: Literal[3] = VERSION
    id: str
    source: str
    key: str
    sha256: str
    duplicate_of: str | None = None
    uploaded_at: datetime | None = None
    origin: Origin | None = None
    container: Container | None = None
    mail: Mail | None = None
    timings: dict[str, float] = Field(default_factory=dict)
    # Stands for the model and the settings that the work below was done under.
    fingerprint: str | None = None

    # First every page is inspected, in order.
    page_count: int | None = None
    caution: str | None = None
    finds: tuple[Find, ...] = ()  # the documents in a picture, which then stand for its pages
    einvoice: dict[str, Any] | None = None  # the attributes of its `EInvoice`
    is_one_document: bool = False  # an e-invoice, an e-mail's body or an Office file
    signed: bool = False
    decided_as: Record | None = None  # of a document that is only read again, and not classified
    inspected: int = 0
    blank: set[int] = Field(default_factory=set)
    barcodes: dict[int, tuple[str, ...]] = Field(default_factory=dict)
    marks: dict[int, dict[str, str | None]] = Field(default_factory=dict)
    seams: dict[int, float] = Field(default_factory=dict)  # by page: how likely a document is to start there
    summarised: list[int] = Field(default_factory=list)  # their summaries are in the artifact cache

    # Then chosen pages are classified and read.
    cached: set[int] = Field(default_factory=set)  # their pixels are in the artifact cache
    predictions: dict[int, Prediction] = Field(default_factory=dict)
    sure_parents: dict[int, Prediction] = Field(default_factory=dict)  # of unsure predictions
    knows_senders: bool = False  # there are confirmed documents, which may settle a doubtful seam
    recognised: set[int] = Field(default_factory=set)  # a confirmed document may settle or change their class
    with_text: set[int] = Field(default_factory=set)  # some of their text is in the artifact cache
    read_in_full: set[int] = Field(default_factory=set)
    # Pages of a PDF whose pictures are read only if the values in its own text are not enough.
    own_text_first: set[int] = Field(default_factory=set)
    has_draft: bool = False  # those values are in the artifact cache

    # Each part that is decided goes in the artifact cache as a result, and what is above forgets its pages.
    decided_parts: int = 0
    decided_pages: int = 0
    last_doubtful_cut: Seam | None = None

    @property
    def model_version(self) -> str | None:
        return self.fingerprint and self.fingerprint.partition(" ")[0]

    @property
    def all_inspected(self) -> bool:
        return self.inspected == self.page_count

    def record(self, **findings: Any) -> Record:
        return Record(
            id=self.id,
            source=self.source,
            sha256=self.sha256,
            pages=self.page_count,
            duplicate_of=self.duplicate_of,
            uploaded_at=self.uploaded_at,
            origin=self.origin,
            container=self.container,
            mail=self.mail,
            **findings,
        )


def rejected_record(state: DocumentState, why: str) -> Record:
    reasons = [Reason.of("unreadable", why=why)]
    return state.record(outcome=Outcome.REJECTED, reasons=reasons, timings=state.timings)
