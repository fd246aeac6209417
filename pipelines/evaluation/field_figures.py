"""How the fields that were read compare with known values."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pipelines.domain.fields import KEY_FIELDS, FieldType, comparable
from pipelines.domain.frozen import Frozen
from pipelines.domain.record import Record
from pipelines.domain.touchless import is_touchless
from pipelines.evaluation.figures import share_of
from pipelines.senders.known_values import KnownDocument


class FieldShares(Frozen):
    """A share of nothing is null."""

    printed: int
    right: float | None  # of the printed values
    right_and_sure: float | None  # of the printed values
    sure: int
    sure_right: float | None  # of the sure values, where one that is not printed is wrong


class FieldFigures(Frozen):
    documents: int
    fields: dict[str, FieldShares]
    all_fields: FieldShares
    with_key_fields: int  # the documents that print number, date, total and issuer
    touchless: float | None  # of those
    touchless_right: float | None  # of the touchless ones: all four are right


class _Judged(NamedTuple):
    printed: bool
    right: bool
    sure: bool


def field_figures(
    results: Iterable[tuple[KnownDocument, Record]], types: Mapping[str, FieldType]
) -> FieldFigures:
    documents = [
        (record, {name: _judged(record, name, types[name], known.values[name]) for name in known.values})
        for known, record in results
    ]
    by_field = {name: [values[name] for _, values in documents if name in values] for name in types}
    complete = [
        (record, values)
        for record, values in documents
        if all(name in values and values[name].printed for name in KEY_FIELDS)
    ]
    return FieldFigures(
        documents=len(documents),
        fields={name: _shares(values) for name, values in by_field.items() if values},
        all_fields=_shares([value for values in by_field.values() for value in values]),
        with_key_fields=len(complete),
        touchless=share_of([is_touchless(record) for record, _ in complete]),
        touchless_right=share_of(
            [
                all(values[name].right for name in KEY_FIELDS)
                for record, values in complete
                if is_touchless(record)
            ]
        ),
    )


def _judged(record: Record, name: str, kind: FieldType, right_values: Sequence[str]) -> _Judged:
    read = (record.fields or {}).get(name)
    if not read or not read.value:
        return _Judged(bool(right_values), right=False, sure=bool(read and read.sure and right_values))
    is_right = comparable(read.value, kind) in (comparable(value, kind) for value in right_values)
    return _Judged(bool(right_values), is_right, read.sure)


def _shares(values: Sequence[_Judged]) -> FieldShares:
    printed, sure = [value for value in values if value.printed], [value for value in values if value.sure]
    return FieldShares(
        printed=len(printed),
        right=share_of([value.right for value in printed]),
        right_and_sure=share_of([value.right and value.sure for value in printed]),
        sure=len(sure),
        sure_right=share_of([value.right for value in sure]),
    )
