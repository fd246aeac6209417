"""Reads what a document's result still lacks, for a reviewer's decision or for the search."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from pipelines.domain.items import ItemTable
from pipelines.domain.result import DocumentResult

if TYPE_CHECKING:
    from pipelines.flow.pipeline import Pipeline


def read_in_full(
    pipeline: "Pipeline", upload: Path, result: DocumentResult, before_step: Callable[[], None] = lambda: None
) -> DocumentResult:
    """The result with its whole text, its fields and its items. What it had of these stays as it is."""
    record, everything = result.record, pipeline.including(("text", "fields", "items"))
    read = everything.run_on_part(upload, record, keep_class=True, before_step=before_step)
    lacking = [*("fields", "accounts") * (record.fields is None), *ItemTable._fields * (record.items is None)]
    record = record.model_copy(update={name: getattr(read.record, name) for name in lacking})
    text = {} if result.fully_read else {"text": read.text, "doubtful_words": read.doubtful_words}
    return result.model_copy(update=text | {"record": record, "fully_read": True})
