"""The present-day documents whose rows are known, and those whose rows the tagger may label itself."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.text import PageText
from pipelines.domain.touchless import PRICED_CLASSES
from pipelines.fields.reader import read_fields
from pipelines.items.cues import describe_numbers
from pipelines.items.reader import table_from
from pipelines.items.rows import read_rows
from pipelines.items.tagger import Tagger
from tools.corpus import read_manifest, texts_of
from tools.items.fitting import Example, example_of

# These have no items, whatever numbers they print.
LETTERS = ("letter", "complaint", "legal_letter")
MOST_OF_A_FAMILY = 3


class LabelledDocument(NamedTuple):
    truth: dict[str, Any]  # its line of fields.jsonl
    pages: dict[int, PageText]
    drawn_as_scan: bool


def labelled_documents(data: Path, cache: Path, *, held_out: bool) -> Iterator[LabelledDocument]:
    manifest = read_manifest(data)
    for name, truth in _truths(data).items():
        if manifest[name].held_out is held_out and truth["items"] is not None:
            for at, pages in enumerate(texts_of(data, manifest[name].path, cache)):
                yield LabelledDocument(truth, pages, drawn_as_scan=at > 0)


def self_labelled_examples(data: Path, cache: Path, tagger: Tagger) -> Iterator[Example]:
    """Of documents without labels: letters, and those whose tables the tagger reads so that they add up."""
    labelled, taken = _truths(data), Counter[str]()
    for name, file in read_manifest(data).items():
        is_wanted = name not in labelled and not file.held_out and file.kind in (*PRICED_CLASSES, *LETTERS)
        if (
            is_wanted
            and file.path.suffix in (".pdf", ".png", ".jpg")
            and taken[file.family] < MOST_OF_A_FAMILY
        ):
            pages = next(texts_of(data, file.path, cache), {})
            if example := example_of(pages, []) if file.kind in LETTERS else _if_sure(pages, tagger):
                taken[file.family] += 1
                yield example


def _if_sure(pages: dict[int, PageText], tagger: Tagger) -> Example | None:
    rows = read_rows(DocumentLayout(pages))
    table = table_from(rows, tagger.tag(describe_numbers(rows)), read_fields(pages))
    return example_of(pages, [item.model_dump() for item in table.items]) if table.items_sure else None


def _truths(data: Path) -> dict[str, dict[str, Any]]:
    lines = map(json.loads, (data / "present-day/fields.jsonl").read_text().splitlines())
    return {truth["file"]: truth for truth in lines}
