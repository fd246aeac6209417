"""The first record of each invoice, so that the same invoice in other bytes is known as a duplicate."""

from collections.abc import Iterable, Iterator

from pipelines.domain.record import Outcome, Record
from pipelines.routing.duplicates import compared, invoice_keys
from workers.domain.decision import upload_id_of
from workers.state.readings import with_reading
from workers.state.state import State, sharded

INVOICES = "invoices/"


def mark_duplicates(state: State, records: Iterable[Record], *, register: bool = True) -> Iterator[Record]:
    """Each of one upload's records, marked if its number was seen before. New invoices are registered."""
    own: dict[str, str] = {}
    for record in records:
        earlier = {}
        for key in invoice_keys(record):
            is_new = register and state.store.create(sharded(INVOICES, key), record.id.encode())
            first = None if is_new else _first_with(state, key)
            if first and upload_id_of(first) != upload_id_of(record.id) and not _still_has(state, first, key):
                first = None
                if register:
                    state.store.put(sharded(INVOICES, key), record.id.encode())
            # A replay can cut an upload anew, so within it only this run's ids count.
            if first is None or upload_id_of(first) == upload_id_of(record.id):
                first = own.setdefault(key, record.id)
            if first != record.id:
                earlier[key] = first
        yield compared(record, earlier)


def register_invoices(state: State, records: Iterable[Record]) -> None:
    """For fields that were read or corrected after the first decision."""
    for record in records:
        for key in invoice_keys(record):
            state.store.create(sharded(INVOICES, key), record.id.encode())


def erase_invoices(state: State, records: Iterable[Record]) -> None:
    for record in records:
        for key in invoice_keys(record):
            if upload_id_of(_first_with(state, key) or "") == upload_id_of(record.id):
                state.store.erase(sharded(INVOICES, key))


def _still_has(state: State, record_id: str, key: str) -> bool:
    """False once that record was rejected or corrected. One that is being decided now is believed."""
    latest = state.latest(upload_id_of(record_id))
    return latest is None or any(
        record.outcome is not Outcome.REJECTED and key in invoice_keys(record)
        for record in with_reading(state, latest).records
    )


def _first_with(state: State, key: str) -> str | None:
    return (state.store.read(sharded(INVOICES, key)) or b"").decode() or None
