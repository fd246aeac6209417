"""The record that is delivered beside each document, and that `classify --json` prints."""

import re
from collections.abc import Collection, Mapping
from datetime import datetime
from enum import StrEnum
from operator import not_
from typing import Annotated, Literal, Self

from pydantic import AliasChoices, BeforeValidator, Field, computed_field

from pipelines.domain.fields import PAYMENT_CODE, Fields
from pipelines.domain.frozen import Frozen
from pipelines.domain.items import ItemTable, LineItem, TaxLine
from pipelines.domain.reasons import Reason, from_old_sentences


class Outcome(StrEnum):
    ROUTED = "routed"
    REVIEW = "review"
    REJECTED = "rejected"


class Guess(Frozen):
    label: str
    confidence: float

    def renamed(self, new_names: Mapping[str, str]) -> Self:
        return self.replace(label=new_names.get(self.label, self.label))


class PageExplanation(Frozen):
    """What each stage saw on one page, and the bar that the result had to clear."""

    page: int
    image: Guess | None = None
    text: Guess | None = None
    read: Literal["nothing", "part", "all", "own text"] = "nothing"
    # Quotes the document, so it leaves `state` only where the route asks.
    words: tuple[str, ...] = ()
    threshold: float | None = None
    title: str | None = Field(None, description="The kind of document that the page's title names")
    evidence: tuple[Literal["description", "title", "text", "image"], ...] = Field(
        (), description="What spoke for the page's label"
    )

    def with_classes_renamed(self, new_names: Mapping[str, str]) -> Self:
        image, text = (guess and guess.renamed(new_names) for guess in (self.image, self.text))
        title = self.title and new_names.get(self.title, self.title)
        return self.replace(image=image, text=text, title=title)


class Find(Frozen):
    """A document that lay in a picture."""

    corners: tuple[tuple[float, float], ...]  # x and y in shares of the picture, clockwise
    kind: str
    confidence: float


class Part(Frozen):
    """Where a document lay in the stack that it was cut from."""

    upload_id: str
    number: int
    of: int
    first_page: int
    last_page: int
    find: Find | None = None


class Seam(Frozen):
    """The place before a page, at which a new document may start."""

    page: int
    probability: float = Field(description="That a new document starts on this page")

    @property
    def proposes_cut(self) -> bool:
        return self.probability >= 0.5


class Origin(Frozen):
    """Where a document was found, if it came out of a ZIP file or a web crawl."""

    address: str
    created_at: datetime | None = None


# Ends the name of an e-mail's body, where that is a document beside the attachments.
MAIL_BODY_SUFFIX = " (message).eml"


class Container(Frozen):
    """The e-mail, ZIP file or portfolio that a document came out of."""

    id: str = Field(description="Of the outermost upload")
    source: str


LeftOutKind = Literal["picture", "invitation", "contact card", "signature", "transport data"]


class LeftOut(Frozen):
    """A file in an e-mail that became no document."""

    name: str
    kind: LeftOutKind


class Mail(Frozen):
    """The e-mail that a document came in, or is. The last four keys also cover the mails that forward it."""

    sender: str | None = None
    sender_name: str | None = Field(None, exclude_if=not_, description="Only under `include: [words]`")
    subject: str | None = Field(None, description="Only under `include: [words]`")
    mailbox: str | None = None
    sent_at: datetime | None = None
    forwarded_as: tuple[str, ...] = Field(
        (), exclude_if=not_, description="Each forwarder and subject. Only under `include: [words]`"
    )
    note: str | None = Field(None, exclude_if=not_, description="A body that is no document of its own")
    accounts: tuple[str, ...] = Field(
        (), exclude_if=not_, description="IBANs in the subject or body. Only under `include: [fields]`"
    )
    left_out: tuple[LeftOut, ...] = Field((), exclude_if=not_)


class RuleMatch(Frozen):
    """What the rule matched on."""

    conditions: tuple[str, ...] = Field(description="Such as `label`, `words` or `fields.total`")
    # These two quote the document, so they leave `state` only where the route asks.
    words: tuple[str, ...] = Field((), description="The rule's words and patterns that were found")
    path_values: dict[str, str] = Field(
        default_factory=dict, exclude_if=not_, description="What each field became in the destinations"
    )


class Step(Frozen):
    """An earlier decision on the same document."""

    revision: int
    outcome: Outcome
    label: str | None
    destinations: tuple[str, ...]
    decided_by: str | None
    decided_at: datetime
    renamed: bool = Field(False, exclude_if=not_, description="The next one only gave its class a new name")


class Record(Frozen):
    schema_version: Literal[1] = Field(1, alias="schema")
    id: str
    revision: int = 1
    source: str
    sha256: str = Field(description="Of the whole upload")
    outcome: Outcome
    label: str | None = None
    confidence: float | None = None
    reasons: Annotated[tuple[Reason, ...], BeforeValidator(from_old_sentences)] = Field(
        validation_alias=AliasChoices("reasons", "reason"), description="The main one comes first"
    )
    pages: int | None = Field(None, description="Of the whole upload; null when it could not be opened")
    part: Part | None = None
    doubtful_seams: tuple[Seam, ...] = Field(
        (), description="At this document's ends or inside it, for a person to confirm"
    )
    runners_up: tuple[Guess, ...] = ()
    explanation: tuple[PageExplanation, ...] = ()
    blank_pages: tuple[int, ...] = ()
    separator_pages: tuple[int, ...] = ()
    barcodes: tuple[str, ...] = ()
    marks: dict[str, str | None] = Field(default_factory=dict, description="What was found in each zone")
    duplicate_of: str | None = Field(None, description="The first id with the same bytes or invoice")
    origin: Origin | None = None
    container: Container | None = None
    mail: Mail | None = None
    fields: Fields | None = Field(
        None, exclude_if=lambda fields: fields is None, description="Only under `include: [fields]`"
    )
    accounts: tuple[str, ...] = Field(
        (),
        exclude_if=not_,
        description="The bank accounts that it or its e-mail names; only under `include: [fields]`",
    )
    items: tuple[LineItem, ...] | None = Field(
        None, exclude_if=lambda items: items is None, description="Only under `include: [items]`"
    )
    items_sure: bool | None = Field(
        None,
        exclude_if=lambda sure: sure is None,
        description="With the charges, they make the net or the total",
    )
    charges: tuple[LineItem, ...] | None = Field(
        None, exclude_if=not_, description="Shipping, discounts and the like on the whole table"
    )
    taxes: tuple[TaxLine, ...] | None = Field(
        None, exclude_if=lambda taxes: taxes is None, description="Only under `include: [items]`"
    )
    rule: str | None = None
    matched: RuleMatch | None = None
    config: str | None = Field(None, description="The version of the routes and settings that decided")
    destinations: tuple[str, ...] = ()
    model: str | None = None
    timings: dict[str, float] = Field(default_factory=dict, description="Seconds in each stage")
    uploaded_at: datetime | None = None
    decided_at: datetime | None = None
    decided_by: str | None = Field(None, description="The person who decided; null for the model")
    routed_by_hand: bool = Field(False, description="A person chose the route, whatever its conditions")
    kept_in: tuple[str, ...] = Field(
        (), exclude_if=not_, description="Closed queues that hold it, whatever its class and route"
    )
    history: tuple[Step, ...] = ()
    text: str | None = Field(
        None, exclude_if=lambda text: text is None, description="Only from `classify` and the Python API"
    )

    @computed_field(description="The reasons in words, for people")  # type: ignore[prop-decorator]
    @property
    def reason(self) -> str:
        return " ".join(map(str, self.reasons))

    @computed_field(description="The main reason's code, for programs")  # type: ignore[prop-decorator]
    @property
    def reason_code(self) -> str:
        return self.reasons[0].code if self.reasons else "other"

    @property
    def own_pages(self) -> int:
        """Of this document: its part of a stack, or the whole upload."""
        return self.part.last_page - self.part.first_page + 1 if self.part else self.pages or 0

    @property
    def page_numbers(self) -> range:
        first = self.part.first_page if self.part else 1
        return range(first, first + self.own_pages)

    @property
    def given_values(self) -> dict[str, str]:
        """Those that a person has changed or confirmed."""
        return {name: field.value for name, field in (self.fields or {}).items() if field.source == "person"}

    @property
    def is_reviewed(self) -> bool:
        """Whether a person has decided on it, or has given one of its values."""
        return bool(self.decided_by or self.given_values)

    def overlaps(self, other: "Record") -> bool:
        """Whether two records of one upload share a page. The documents in one photo do not."""
        if self.part and self.part.find and other.part and other.part.find:
            return self.id == other.id
        ours, theirs = self.page_numbers, other.page_numbers
        return not ours or not theirs or (ours.start < theirs.stop and theirs.start < ours.stop)

    def quoting(self, include: Collection[str]) -> "Record":
        """The record as it may leave `state`: it quotes `words`, `fields` and `items` only if named."""
        hidden: dict[str, object] = {}
        of_the_match: dict[str, object] = {}
        of_the_mail: dict[str, object] = {}
        if "words" not in include:
            hidden["explanation"] = tuple(page.replace(words=()) for page in self.explanation)
            of_the_mail = {"sender_name": None, "subject": None, "forwarded_as": ()}
            of_the_match["words"] = ()
        if "fields" not in include:
            hidden["fields"], of_the_match["path_values"] = None, {}
            hidden["accounts"] = of_the_mail["accounts"] = ()
        if "items" not in include:
            hidden |= dict.fromkeys(ItemTable._fields)
        if "fields" not in include and "words" not in include:
            # A payment code holds the IBAN, the total and the names.
            hidden["barcodes"] = tuple(code for code in self.barcodes if not PAYMENT_CODE.match(code))
        matched = self.matched and self.matched.replace(**of_the_match)
        mail = self.mail and self.mail.replace(**of_the_mail)
        return self.replace(**hidden, matched=matched, mail=mail)

    def without_words(self) -> "Record":
        """The record with nothing in it that quotes the document, for where the document does not go."""
        return self.without_note().quoting(())

    def without_note(self) -> "Record":
        return self.replace(mail=self.mail and self.mail.replace(note=None))

    def masked(self, text: str) -> str:
        """An address or a message, fit for a log: each value that a path took is its placeholder again."""
        values = self.matched.path_values if self.matched else {}
        for name in sorted(values, key=lambda name: -len(values[name])):
            text = re.sub(rf"(?<![^\W_]){re.escape(values[name])}(?![^\W_])", f"{{{name}}}", text)
        return text

    def as_step(self) -> Step:
        """For the history of the next decision, which may go where this one's values must not."""
        step = Step.model_validate(self, from_attributes=True)
        return step.replace(destinations=tuple(map(self.masked, self.destinations)))
