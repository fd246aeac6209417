"""Text and fields that were read after the decision. They move no file, so they are no decision."""

from collections.abc import Iterable
from typing import Literal

from pipelines.domain.frozen import Frozen
from pipelines.domain.items import ItemTable
from pipelines.domain.record import Record
from pipelines.domain.result import DocumentResult
from workers.domain.decision import Decision
from workers.state.state import State, sharded, upload_id_in

READINGS = "readings/"
_READ_WITH_FIELDS = ("fields", "accounts", *ItemTable._fields)


class IdleReading(Frozen):
    """Of one upload. Each result counts for as long as a record has its pages."""

    format: Literal[1] = 1
    results: tuple[DocumentResult, ...]


def with_reading(state: State, decision: Decision) -> Decision:
    """The decision as people see it: with what has been read since."""
    if not any(map(decision.is_unread, decision.records)):
        return decision
    read = {_place(result.record): result for result in _stored(state, decision.upload.id)}
    records, texts, doubts = [], dict(decision.texts), dict(decision.doubtful_words)
    fully_read = list(decision.fully_read)
    for record in decision.records:
        result = read.get(_place(record))
        if result and record.id not in fully_read:
            texts[record.id], doubts[record.id] = result.text, result.doubtful_words
            fully_read.append(record.id)
        # Fields are read for a class.
        fits = result and record.fields is None and record.label == result.record.label
        found = {name: getattr(result.record, name) for name in _READ_WITH_FIELDS} if result and fits else {}
        records.append(record.replace(**found))
    return decision.replace(
        records=tuple(records), fully_read=tuple(fully_read), texts=texts, doubtful_words=doubts
    )


def add_reading(state: State, upload_id: str, results: Iterable[DocumentResult]) -> None:
    """It replaces what was read of the same pages before."""
    by_place = {_place(result.record): result for result in (*_stored(state, upload_id), *results)}
    state.store.put(_key(upload_id), IdleReading(results=tuple(by_place.values())).to_bytes())


def read_records(state: State, upload_id: str) -> list[Record]:
    return [result.record for result in _stored(state, upload_id)]


def read_uploads(state: State, id_prefix: str) -> set[str]:
    return set(map(upload_id_in, state.entries(sharded(READINGS, id_prefix))))


def erase_reading(state: State, upload_id: str) -> None:
    state.store.erase(_key(upload_id))


def _stored(state: State, upload_id: str) -> tuple[DocumentResult, ...]:
    content = state.store.read(_key(upload_id))
    return IdleReading.model_validate_json(content).results if content else ()


def _place(record: Record) -> tuple[object, ...]:
    return record.page_numbers, record.part.find if record.part else None


def _key(upload_id: str) -> str:
    return sharded(READINGS, f"{upload_id}.json")
