from operator import not_
from typing import Literal

from pydantic import Field

from pipelines.domain.frozen import Frozen
from pipelines.domain.record import Outcome, Record
from pipelines.domain.result import DocumentResult
from pipelines.routing.mailto import MAILTO
from workers.domain.upload import Upload

Content = Literal["document", "text", "searchable pdf", "index file", "record"]

# The codes of the reasons for which a document waits for a second person.
AWAITING_SECOND_PERSON = ("leaves_guarded_route", "passes_changed_account")


class File(Frozen):
    key: str
    content: Content
    upload_id: str | None = None  # of a sidecar


class Delivery(Frozen):
    """The files that one destination gets for one document, in the order of writing: the record is last."""

    record_id: str
    root: str
    files: tuple[File, ...]
    quotes_words: bool = False
    quotes_fields: bool = False
    quotes_items: bool = Field(False, exclude_if=not_)
    withholds_note: bool = Field(False, exclude_if=not_)
    # The decision that first asked for this delivery. Later ones carry it over, and do not send it again.
    since: int

    @property
    def quotes(self) -> set[str]:
        """What its record may quote of the document."""
        asked = {"words": self.quotes_words, "fields": self.quotes_fields, "items": self.quotes_items}
        return {name for name in asked if asked[name]}

    @property
    def addresses(self) -> list[str]:
        return [self.root + file.key for file in self.files]

    @property
    def has_document(self) -> bool:
        return any(file.content == "document" for file in self.files)

    @property
    def is_mail(self) -> bool:
        """Then it is one message, and each key is the recipient, a slash and the name of an attachment."""
        return self.root == MAILTO

    @property
    def recipient(self) -> str:
        return self.files[0].key.partition("/")[0]


def shown_address(root: str, key: str) -> str:
    """Where a delivered file is, as records and notifications say it."""
    return root + (key.partition("/")[0] if root == MAILTO else key)


class Decision(Frozen):
    """Where every part of an upload goes, with the keys resolved. Written once, under its number."""

    format: Literal[1] = 1
    number: int
    upload: Upload
    records: tuple[Record, ...] = ()
    deliveries: tuple[Delivery, ...] = Field((), alias="parcels")
    # What was read, by record id, and the records whose every page was read.
    texts: dict[str, str] = {}  # noqa: RUF012 - pydantic copies defaults
    fully_read: tuple[str, ...] = ()
    doubtful_words: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    held: tuple[str, ...] = ()  # the records that need a person for another reason than their label
    # A scanner's sidecars that travel with this scan; for such a file itself, that scan's id.
    sidecars: tuple[Upload, ...] = Field((), alias="index_files")
    travels_with: str | None = None
    members: tuple[str, ...] = ()  # of a container, the ids of the uploads that came out of it
    erased: bool = False
    # By record id, bits that differ little between pages that look alike.
    simhashes: dict[str, str] = Field(default_factory=dict, alias="likeness")
    made_by: str | None = None  # the person; none for the fleet
    request: str | None = None  # a hash of the person's act, by which it is known if it is sent again
    undoes: int | None = None  # the number of the decision that this one takes back

    def record(self, record_id: str) -> Record:
        for record in self.records:
            if record.id == record_id:
                return record
        raise KeyError(record_id)

    def delivered_record(self, delivery: Delivery) -> Record:
        record = self.record(delivery.record_id).quoting(delivery.quotes)
        return record.without_note() if delivery.withholds_note else record

    def result(self, record_id: str) -> DocumentResult:
        """A record with all that was kept beside it."""
        return DocumentResult(
            record=self.record(record_id),
            text=self.texts.get(record_id, ""),
            doubtful_words=self.doubtful_words.get(record_id, ()),
            fully_read=record_id in self.fully_read,
            simhash=self.simhashes.get(record_id, ""),
            held=record_id in self.held,
        )

    @property
    def needs_review(self) -> bool:
        return any(record.outcome is Outcome.REVIEW for record in self.records)

    @property
    def is_cut_from_photo(self) -> bool:
        return any(record.part and record.part.find for record in self.records)

    @property
    def has_each_page_once(self) -> bool:
        """Whether the ids differ, and each page of the upload is in exactly one record."""
        if len({record.id for record in self.records}) < len(self.records):
            return False
        # The documents that lie in a photo share its only page.
        cut = [record for record in self.records if not (record.part and record.part.find)]
        pages = sorted(page for record in cut for page in record.page_numbers)
        return not cut or pages == list(range(1, (cut[0].pages or 0) + 1))

    def is_unread(self, record: Record) -> bool:
        """Whether idle reading has anything to add to it."""
        return record.outcome is not Outcome.REJECTED and not self.result(record.id).has_text_and_fields


def upload_id_of(record_id: str) -> str:
    return record_id.partition("-")[0]
