"""The same invoice in other bytes: scanned again, or sent by post and by e-mail."""

import hashlib
import re

from pipelines.domain.folding import plain
from pipelines.domain.names import parse_name
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Record

# A reminder or a remittance advice quotes an invoice's number, and is no copy of it.
INVOICE_LABEL = re.compile(r"invoice|bill|credit.?(note|memo)|rechnung|gutschrift|fa[ck]tu+r|fattur|avoir")
REASON = re.compile(r"It has the same issuer and number as \S+\.")


def is_invoice(label: str | None) -> bool:
    return bool(INVOICE_LABEL.search(plain(label or "")))


def invoice_keys(record: Record) -> tuple[str, ...]:
    """Two records that share a key are the same invoice. The keys are hashes, and quote nothing."""
    fields = {name: field for name, field in (record.fields or {}).items() if field.value}
    if not is_invoice(record.label) or "number" not in fields:
        return ()
    values = {name: re.sub(r"[\W_]", "", plain(field.value)) for name, field in fields.items()}
    if "issuer" in fields:
        values["issuer"] = parse_name(fields["issuer"].value).key
    sure = {name for name, field in fields.items() if field.sure}
    groups: list[tuple[str, ...]] = [
        names for names in (("number", "issuer"), ("number", "vat_id")) if sure.issuperset(names)
    ]
    # Four readings that agree are no accident, even if none of them is sure.
    groups += [names for names in [("number", "issuer", "date", "total")] if values.keys() >= set(names)]
    # A cancellation may carry the number of the invoice that it cancels.
    kind = f"{record.label} {'total' in fields and fields['total'].value.startswith('-')}"
    keys = (" ".join([kind, *(f"{name}={values[name]}" for name in names)]) for names in groups)
    return tuple(hashlib.sha256(key.encode()).hexdigest() for key in keys)


def as_duplicate(record: Record, first_id: str) -> Record:
    """For a record that shares a key with an earlier one."""
    reasons = (Reason.of("same_invoice", first=first_id), *record.reasons)
    return record.model_copy(update={"duplicate_of": first_id, "reasons": reasons})


def duplicate_reasons(record: Record) -> tuple[Reason, ...]:
    """What `as_duplicate` added, to be kept when the other reasons are replaced."""
    return tuple(reason for reason in record.reasons if reason.code == "same_invoice")


def duplicate_reason(record: Record) -> str:
    """The sentence that `as_duplicate` added, for a reason that is written anew."""
    found = REASON.search(record.reason)
    return f" {found[0]}" if found else ""
