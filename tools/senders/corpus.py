"""The labelled documents of a data folder, read once."""

import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.fields import BUILT_IN, Fields, comparable
from pipelines.domain.record import Outcome, Record
from pipelines.domain.text import PageText
from pipelines.fields.reader import read_fields
from pipelines.senders.confirmed import ConfirmedDocument, confirm
from pipelines.senders.known_values import read_known_values
from tools.corpus import read_manifest, texts_of


@dataclass(eq=False)
class LabelledDocument:
    name: str
    family: str  # one sender or template
    label: str
    truth: dict[str, tuple[str, ...]]
    pages: dict[int, PageText]

    @cached_property
    def layout(self) -> DocumentLayout:
        return DocumentLayout(self.pages)

    @cached_property
    def record(self) -> Record:
        """With the general model's fields."""
        record = Record(
            id=self.name,
            source=self.name,
            sha256="",
            outcome=Outcome.ROUTED,
            label=self.label,
            confidence=1,
            reasons=(),
        )
        return record.model_copy(update={"fields": read_fields(self.pages, record=record)})

    @property
    def read(self) -> Fields:
        return self.record.fields or {}

    def is_right(self, name: str, value: str) -> bool:
        kind = BUILT_IN[name]
        return comparable(value, kind) in {comparable(truth, kind) for truth in self.truth[name]}

    def confirmed(self, day: int = 0) -> ConfirmedDocument:
        given = {name: (*values, "")[0] for name, values in self.truth.items()}
        at = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(day)
        return confirm(
            self.layout, self.record, BUILT_IN, name=self.name, at=at, label=self.label, given=given
        )


def labelled_documents(data: Path, cache: Path) -> Iterator[LabelledDocument]:
    """Those that are not held out. A born-digital one comes a second time, drawn as a scan."""
    folder, manifest = data / "present-day", read_manifest(data)
    with (folder / "manifest.csv").open(newline="") as lines:
        families = {row["file"]: row["family"] for row in csv.DictReader(lines)}
    for table in ("series.jsonl", "fields.jsonl", "fields.csv"):
        for file, _, truth in read_known_values(folder / table).documents:
            name = file.relative_to(folder).as_posix()
            if not manifest[name].held_out and file.suffix != ".xml":
                for pages in texts_of(data, file, cache):
                    yield LabelledDocument(name, families[name], manifest[name].kind, truth, pages)
    for line in (data / "receipts-truth.jsonl").read_text().splitlines():
        row = json.loads(line)
        name, truth = f"receipts/receipt/{row['file']}", {n: (row[n],) for n in ("issuer", "date", "total")}
        for pages in texts_of(data, data / name, cache):
            yield LabelledDocument(name, row["issuer"].split()[0], "receipt", truth, pages)
