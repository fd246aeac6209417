"""Touchless documents: routed with no person, while number, date, total and issuer are all sure."""

from pipelines.domain.fields import KEY_FIELDS
from pipelines.domain.record import Outcome, Record

# The classes of trade documents that print all of the key fields as a rule.
PRICED_CLASSES = frozenset(
    (
        *("invoice", "pro_forma_invoice", "credit_note", "reminder", "utility_bill", "receipt"),
        *("quote", "purchase_order", "order_confirmation"),
    )
)


def could_be_touchless(record: Record) -> bool:
    """Whether it counts towards the share where no true values are known."""
    return record.label in PRICED_CLASSES and record.fields is not None


def is_touchless(record: Record) -> bool:
    fields = record.fields or {}
    return (
        record.outcome is Outcome.ROUTED
        and record.decided_by is None
        and all(
            name in fields and fields[name].sure and fields[name].source != "person" for name in KEY_FIELDS
        )
    )
