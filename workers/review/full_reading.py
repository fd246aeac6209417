"""Reads what a document's result still lacks, for a reviewer's decision or for the search."""

from collections.abc import Callable
from pathlib import Path

from pipelines.domain.options import Options
from pipelines.domain.result import DocumentResult
from pipelines.domain.text import PageText
from pipelines.fields.reader import pages_to_read, read_fields
from pipelines.flow.finds import own_file
from pipelines.flow.page_text import read_page
from pipelines.flow.sandbox import Sandbox


def read_in_full(
    sandbox: Sandbox,
    options: Options,
    upload: Path,
    result: DocumentResult,
    before_each_page: Callable[[], None] = lambda: None,
) -> DocumentResult:
    """The result with its whole text and its fields. What it had of either stays as it is."""
    record, pages = result.record, dict[int, PageText]()
    with own_file(upload, record, sandbox, options.limits) as path:
        for number in pages_to_read(record.page_numbers) if result.fully_read else record.page_numbers:
            before_each_page()
            pages[number] = read_page(sandbox, options, path, number)
    changes: dict[str, object] = {}
    if record.fields is None:
        fields = read_fields(pages, {record.page_numbers[0]: record.barcodes}, options.fields, record)
        changes["record"] = record.model_copy(update={"fields": fields})
    if not result.fully_read:
        changes["text"] = "\f".join(page.text for page in pages.values())
        changes["doubtful_words"] = tuple(word for page in pages.values() for word in page.doubtful_words)
    return result.model_copy(update=changes | {"fully_read": True})
