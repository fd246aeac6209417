"""A value that was read from a document, and the `fields` setting."""

import re
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from operator import not_
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from pipelines.domain.frozen import Frozen
from pipelines.domain.names import parse_name
from pipelines.domain.strict import OneOrMore, Pattern, Strict, Word

FieldType = Literal["text", "amount", "date", "currency", "iban", "vat_id", "name"]
FieldSource = Literal["text", "ocr", "qr", "xml", "person"]

BUILT_IN: dict[str, FieldType] = {
    "number": "text",
    "date": "date",
    "due_date": "date",
    "deadline": "date",
    "total": "amount",
    "net": "amount",
    "tax": "amount",
    "currency": "currency",
    "iban": "iban",
    "vat_id": "vat_id",
    "order_number": "text",
    "issuer": "name",
    "recipient": "name",
}
# A trade document that is routed while these are sure needs no person: it is touchless.
KEY_FIELDS = ("number", "date", "total", "issuer")
# A destination uses these for the class and the day of the upload, so no field may be called so.
BUILT_IN_PLACEHOLDERS = ("label", "yyyy", "mm", "dd")
# How the EPC's QR code and the Swiss QR-bill's start.
PAYMENT_CODE = re.compile(r"(?:BCD|SPC)\r?\n")


class FieldValue(Frozen):
    value: str = Field(description="Empty when a person says that the document has no such value")
    sure: bool
    confidence: float
    page: int | None = None
    box: tuple[float, float, float, float] | None = Field(
        None, description="Left, top, right and bottom, in shares of the upright page"
    )
    source: FieldSource
    names: tuple[str, ...] = Field(
        (), exclude_if=not_, description="Other names in the same address, such as a person or a department"
    )
    alternatives: tuple[str, ...] = Field(
        (),
        exclude_if=not_,
        description="Other values that it may be, if it is not sure; best first",
    )
    learnt_from: tuple[str, ...] = Field(
        (), exclude_if=not_, description="The corrected or confirmed documents of this sender that it follows"
    )
    was: str | None = Field(
        None, exclude_if=lambda was: was is None, description="The value before a person changed it"
    )
    corrected_by: str | None = Field(None, exclude_if=not_, description="The person who changed it")
    corrected_at: datetime | None = Field(None, exclude_if=not_)
    confirmed_by: str | None = Field(None, exclude_if=not_, description="The person who found it right")
    entry: dict[str, str] = Field(
        default_factory=dict, exclude_if=not_, description="Its row in the list of a party or a rule"
    )


Fields = dict[str, FieldValue]


class OwnField(Strict):
    """What follows a label, what fits a pattern, or both: a field of the user's, or a built-in one."""

    after: OneOrMore[Word] = ()
    pattern: Pattern | None = None
    type: Literal["text", "amount", "date"] = "text"

    @model_validator(mode="after")
    def _can_be_found(self) -> Self:
        if not self.after and not self.pattern:
            raise ValueError("give the labels that it stands `after`, a `pattern`, or both")
        if not all(re.search(r"[^\W\d_]", label) for label in self.after):
            raise ValueError("a label in `after` needs a letter")
        return self


def _check_name(name: str) -> str:
    if name in BUILT_IN_PLACEHOLDERS:
        raise ValueError(f"'{name}' is built in; choose another name")
    if not re.fullmatch(r"\w+", name):
        raise ValueError("a field's name is made of letters, digits and underscores")
    return name


def _check_types(own: dict[str, OwnField]) -> dict[str, OwnField]:
    for name, field in own.items():
        if field.type not in ("text", BUILT_IN.get(name, field.type)):
            raise ValueError(f"'{name}' is built in, and is no {field.type}; choose another name")
    return own


OwnFields = Annotated[
    dict[Annotated[str, AfterValidator(_check_name)], OwnField], AfterValidator(_check_types)
]


def field_types(own: Mapping[str, OwnField]) -> dict[str, FieldType]:
    """Every field that a document can have, in the order in which they are shown."""
    return BUILT_IN | {name: field.type for name, field in own.items() if name not in BUILT_IN}


def comparable(value: str, kind: FieldType) -> str:
    """The same for two spellings of one value."""
    if kind == "name":
        return parse_name(value).key
    if kind == "amount" and re.fullmatch(r"-?\d+(\.\d+)?", value):
        return f"{Decimal(value).normalize():f}"
    return re.sub(r"[\W_]" if kind in ("iban", "vat_id") else r"\s", "", value).casefold()
