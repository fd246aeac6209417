"""Runs the pipeline again on decided pages, for what a reviewer's act or the search still lacks."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pipelines.domain.items import ItemTable
from pipelines.domain.result import DocumentResult

if TYPE_CHECKING:
    from pipelines.flow.pipeline import Pipeline

# The reviewer waits for these.
MOST_GUESSED = 20


def read_in_full(
    pipeline: "Pipeline", upload: Path, result: DocumentResult, before_step: Callable[[], None] = lambda: None
) -> DocumentResult:
    """The result with its whole text, its fields and its items. What it had of these stays as it is."""
    record, everything = result.record, pipeline.including(("text", "fields", "items"))
    read = everything.run_on_part(upload, record, keep_class=True, before_step=before_step)
    lacking = [*("fields", "accounts") * (record.fields is None), *ItemTable._fields * (record.items is None)]
    record = record.replace(**{name: getattr(read.record, name) for name in lacking})
    text = {} if result.fully_read else {"text": read.text, "doubtful_words": read.doubtful_words}
    return result.replace(**text, record=record, fully_read=True)


def with_guesses(pipeline: "Pipeline", upload: Path, parts: Sequence[DocumentResult]) -> list[DocumentResult]:
    """The first parts of a cut, each with the model's guess at its class."""
    guessed = []
    for part in parts[:MOST_GUESSED]:
        found = pipeline.run_on_part(upload, part.record, keep_class=False)
        guess = {
            name: getattr(found.record, name) for name in ("label", "confidence", "runners_up", "explanation")
        }
        record = part.record.replace(**guess)
        guessed.append(part.replace(record=record, simhash=found.simhash))
    return guessed
