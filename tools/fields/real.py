"""The real documents that the model learns from. None of them is held out."""

import csv
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.text import PageText
from pipelines.fields.features import describe
from pipelines.senders.known_values import read_known_values
from tools.corpus import read_manifest, texts_of
from tools.fields.examples import Truth

# Model-labelled from the documents' text. They quote real people, so each value is given as a digest.
MORE_LABELS = Path(__file__).with_name("more_labels.csv")


class RealDocument(NamedTuple):
    name: str
    family: str
    kind: str
    truth: Truth
    pages: dict[int, PageText]


def digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:6]


def real_documents(data: Path, cache: Path) -> Iterator[RealDocument]:
    folder, manifest = data / "present-day", read_manifest(data)
    tables = (read_known_values(folder / table) for table in ("fields.csv", "series.jsonl", "fields.jsonl"))
    truths = {known.file: known.values for table in tables for known in table.documents}
    with MORE_LABELS.open(newline="") as lines:
        digests = {row.pop("file"): row for row in csv.DictReader(lines)}
    for name, file in manifest.items():
        more = digests.get(digest(name))
        if not file.held_out and file.path.suffix != ".xml" and (more or file.path in truths):
            for pages in texts_of(data, file.path, cache):
                truth = _resolved(more, pages) if more else truths[file.path]
                yield RealDocument(name, file.family, file.kind, truth, pages)
    for row in map(json.loads, (data / "receipts-truth.jsonl").read_text().splitlines()):
        truth = {field: [row[field]] for field in ("issuer", "date", "total")}
        for pages in texts_of(data, data / "receipts/receipt" / row["file"], cache):
            yield RealDocument(row["file"], "sroie", "receipt", truth, pages)


def _resolved(digests: dict[str, str], pages: dict[int, PageText]) -> Truth:
    """A cell is empty where the value is unknown, and a dash where it is not printed."""
    values = defaultdict(list)
    for candidate in describe(DocumentLayout(pages), None)[0]:
        values[digest(candidate.key)].append(candidate.value)
    found = {
        field: [value for one in cell.split() for value in values[one]] for field, cell in digests.items()
    }
    return {field: own for field, own in found.items() if own or digests[field] == "-"}
