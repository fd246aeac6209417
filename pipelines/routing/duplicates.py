"""The same invoice in other bytes: scanned again, or sent by post and by e-mail."""

import hashlib
import re
from collections.abc import Mapping, Sequence

from pipelines.domain.folding import plain
from pipelines.domain.names import parse_name
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Record

# A reminder or a remittance advice quotes an invoice's number, and is no copy of it.
INVOICE_LABEL = re.compile(r"invoice|bill|credit.?(note|memo)|rechnung|gutschrift|fa[ck]tu+r|fattur|avoir")
NUMBERED_BY = (("number", "issuer"), ("number", "vat_id"))


def is_invoice(label: str | None) -> bool:
    return bool(INVOICE_LABEL.search(plain(label or "")))


def invoice_keys(record: Record) -> tuple[str, ...]:
    """Two records that share a key have one issuer and number. The keys are hashes, and quote nothing."""
    sure = {name for name, field in (record.fields or {}).items() if field.sure}
    return _whole_keys(record) + _keys(record, [names for names in NUMBERED_BY if sure.issuperset(names)])


def compared(record: Record, earlier: Mapping[str, str]) -> Record:
    """`earlier` gives the id of the first other record with each of this one's keys, where there is one."""
    if not earlier or record.duplicate_of:
        return record
    if same := [earlier[key] for key in _whole_keys(record) if key in earlier]:
        return as_duplicate(record, same[0])
    # It may be a corrected invoice, a number that is used again each year, or a copy that was misread.
    reasons = (Reason.of("same_number", first=next(iter(earlier.values()))), *record.reasons)
    return record.replace(reasons=reasons)


def repeats_a_number(record: Record) -> bool:
    return any(reason.code == "same_number" for reason in record.reasons)


def without_comparison(record: Record) -> Record:
    """Undoes `compared`. A mark for having the same bytes stays."""
    if not (added := duplicate_reasons(record)):
        return record
    reasons = tuple(reason for reason in record.reasons if reason not in added)
    return record.replace(duplicate_of=None, reasons=reasons)


def as_duplicate(record: Record, first_id: str) -> Record:
    reasons = (Reason.of("same_invoice", first=first_id), *record.reasons)
    return record.replace(duplicate_of=first_id, reasons=reasons)


def duplicate_reasons(record: Record) -> tuple[Reason, ...]:
    """What `compared` added, to be kept when the other reasons are replaced."""
    return tuple(reason for reason in record.reasons if reason.code in ("same_invoice", "same_number"))


def _whole_keys(record: Record) -> tuple[str, ...]:
    """Of issuer, number, date and total. If all four agree, it is a copy even where none is sure."""
    return _keys(record, [(*names, "date", "total") for names in NUMBERED_BY])


def _keys(record: Record, groups: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    """`state` keeps these, so they are always made in the same way."""
    fields = {name: field for name, field in (record.fields or {}).items() if field.value}
    if not is_invoice(record.label):
        return ()
    values = {name: re.sub(r"[\W_]", "", plain(field.value)) for name, field in fields.items()}
    if "issuer" in fields:
        values["issuer"] = parse_name(fields["issuer"].value).key
    # A cancellation may carry the number of the invoice that it cancels.
    kind = f"{record.label} {'total' in fields and fields['total'].value.startswith('-')}"
    whole = (names for names in groups if values.keys() >= set(names))
    keys = (" ".join([kind, *(f"{name}={values[name]}" for name in names)]) for names in whole)
    return tuple(hashlib.sha256(key.encode()).hexdigest() for key in keys)
