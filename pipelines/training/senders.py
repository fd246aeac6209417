"""`train --fields`: learns senders from a table of documents whose values are known."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from pipelines.analysis.document import DocumentLayout
from pipelines.classifier.model import Model
from pipelines.domain.errors import UsageError
from pipelines.domain.fields import FieldType, comparable, field_types
from pipelines.domain.options import Options
from pipelines.domain.record import Outcome, Record
from pipelines.domain.result import DocumentResult
from pipelines.domain.touchless import PRICED_CLASSES
from pipelines.flow.local import Result, classify_files
from pipelines.flow.pipeline import Pipeline
from pipelines.senders.confirmed import ConfirmedDocument, confirm
from pipelines.senders.known_values import KnownDocument
from pipelines.senders.memory import MOST_OF_A_SENDER, SenderMemory, save_confirmed
from pipelines.senders.slots import letters

# A table's documents are older than any correction, and each row is newer than the one before.
BEFORE_ALL_CORRECTIONS = datetime(2000, 1, 1, tzinfo=UTC)
LIKELY = 0.75


class SenderTraining(NamedTuple):
    learnt: list[ConfirmedDocument]
    skipped: list[tuple[Path, str]]  # with the reason
    superseded: int  # rows that were not read, since their senders have enough newer ones


def train_senders(
    rows: Sequence[KnownDocument],
    model: Model,
    options: Options,
    out: Path,
    track: Callable[[Iterable[Result], int, str], Iterable[Result]] = lambda items, *_: items,
) -> SenderTraining:
    """Writes the model's files and the confirmed documents to `out`, which may be the model's own folder."""
    skipped = [(row.file, "There is no such file.") for row in rows if not row.file.is_file()]
    chosen = _newest_of_each_sender([_with_known_label(row, model) for row in rows if row.file.is_file()])
    superseded, types, learnt = len(rows) - len(skipped) - len(chosen), field_types(options.fields), []
    # A row's values are those of its whole file.
    whole = options.model_copy(update={"split": "none", "parties": {}})
    with Pipeline(whole, model, include=("fields", "pages"), senders=SenderMemory) as pipeline:
        read = track(classify_files(pipeline, [row.file for row in chosen]), len(chosen), "Reading")
        for number, ((_, results), row) in enumerate(zip(read, chosen, strict=True)):
            if confirmed := _confirmed(number, row, results, types):
                learnt.append(confirmed)
            else:
                rejected = (one.record.reason for one in results if one.record.outcome is Outcome.REJECTED)
                skipped.append((row.file, next(rejected, "No text was found in it.")))
    if not learnt:
        raise UsageError(f"No document could be read. {skipped[0][0]}: {skipped[0][1]}")
    if model.folder and not model.folder.samefile(out):
        for file in (file for file in model.folder.iterdir() if file.is_file()):
            shutil.copyfile(file, out / file.name)
    save_confirmed(learnt, out)
    return SenderTraining(learnt, skipped, superseded)


def _with_known_label(row: KnownDocument, model: Model) -> KnownDocument:
    """ "Credit Note" is the model's credit_note."""
    same = (label for label in model.labels if letters(label) == letters(row.label or "") != "")
    return row if row.label in model.labels else row._replace(label=next(same, row.label))


def _newest_of_each_sender(rows: Sequence[KnownDocument]) -> list[KnownDocument]:
    """Oldest first. The memory would drop the others, so they need not be read."""
    groups: dict[object, list[KnownDocument]] = defaultdict(list)
    in_order = sorted({row.file: row for row in rows}.values(), key=lambda row: row.values.get("date", ()))
    for row in in_order:
        issuer = comparable("".join(row.values.get("issuer", ())), "name")
        groups[issuer or row.file, row.label].append(row)
    kept = {row.file for group in groups.values() for row in group[-MOST_OF_A_SENDER:]}
    return [row for row in in_order if row.file in kept]


def _confirmed(
    number: int, row: KnownDocument, results: Sequence[DocumentResult], types: Mapping[str, FieldType]
) -> ConfirmedDocument | None:
    """Of the documents in a mail or a ZIP file, the one that prints most of the values."""
    given = {name: (*values, "")[0] for name, values in row.values.items()}
    confirmed = (
        confirm(
            document,
            result.record,
            types,
            name=row.file.name,
            at=BEFORE_ALL_CORRECTIONS + timedelta(seconds=number),
            label=row.label or _label_of(result.record, is_priced=bool(given.get("total"))),
            given=given,
        )
        for result in results
        if (document := DocumentLayout(result.pages)).pages
    )
    return max(
        confirmed, key=lambda one: sum(bool(value.slots) for value in one.values.values()), default=None
    )


def _label_of(record: Record, *, is_priced: bool) -> str | None:
    """For a row that names no class. A booked total rules out the guesses that have none."""
    if record.outcome is Outcome.ROUTED:
        return record.label
    guesses = {guess.label: guess.confidence for guess in record.runners_up} | {
        record.label: record.confidence or 0
    }
    priced = {label: share for label, share in guesses.items() if is_priced and label in PRICED_CLASSES}
    return next((label for label, share in priced.items() if share > LIKELY * sum(priced.values())), None)
