"""The present-day documents whose rows are known, as text."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from pipelines.domain.options import Options
from pipelines.domain.text import PageText
from pipelines.formats.document import open_document
from pipelines.ocr.full_text import full_text
from tools.corpus import CorpusFile, draw_as_scan, read_manifest

PAGES = TypeAdapter(dict[int, PageText])
MOST_PAGES_AS_SCAN = 4


class LabelledDocument(NamedTuple):
    file: CorpusFile
    truth: dict[str, Any]  # its line of fields.jsonl
    pages: dict[int, PageText]
    drawn_as_scan: bool


def labelled_documents(data: Path, cache: Path, *, held_out: bool) -> Iterator[LabelledDocument]:
    """A short born-digital file comes a second time, drawn as a scan."""
    manifest = read_manifest(data)
    for truth in map(json.loads, (data / "present-day/fields.jsonl").read_text().splitlines()):
        file = manifest[truth["file"]]
        if file.held_out is held_out and truth["items"] is not None:
            name = truth["file"].replace("/", "__")
            pages = read_pages(file.path, cache / f"{name}.json")
            yield LabelledDocument(file, truth, pages, drawn_as_scan=False)
            if pages[1].source == "text" and len(pages) <= MOST_PAGES_AS_SCAN:
                scanned = read_pages(file.path, cache / f"{name}.scan.json", as_scan=True)
                yield LabelledDocument(file, truth, scanned, drawn_as_scan=True)


def read_pages(path: Path, cached: Path, *, as_scan: bool = False) -> dict[int, PageText]:
    if not cached.exists():
        options = Options()
        with tempfile.NamedTemporaryFile(suffix=".pdf") as scan:
            if as_scan:
                draw_as_scan(path, path := Path(scan.name))
            with open_document(path, options.limits) as document:
                pages = map(document.page, range(1, document.page_count + 1))
                texts = {page.number: full_text(page.own_text, page.unread, options) for page in pages}
        cached.parent.mkdir(parents=True, exist_ok=True)
        cached.write_bytes(PAGES.dump_json(texts))
    return PAGES.validate_json(cached.read_bytes())
