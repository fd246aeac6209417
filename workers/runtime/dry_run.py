"""What the fleet would make of some files, worked out in this process. Nothing is stored or moved."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from pipelines.domain.items import ItemTable
from pipelines.domain.record import Record
from pipelines.domain.result import DocumentResult
from pipelines.flow.local import classify_files
from pipelines.flow.pipeline import Pipeline
from pipelines.routing.duplicates import compared, invoice_keys
from workers.config.settings import Settings
from workers.delivery.plan import destinations, route_new_result
from workers.domain.upload import Upload


class DryRun:
    """One call's files. Duplicates are found only among them, since `state` is not opened."""

    def __init__(self, pipeline: Pipeline, settings: Settings, include: Collection[str]) -> None:
        self._pipeline, self._settings, self._include = pipeline.including(include), settings, include
        self._first_with: dict[str, Record] = {}

    def of_files(self, files: Sequence[Path], folders: Sequence[Path]) -> Iterator[list[Record]]:
        """Routes take each of the `folders` for the inbox, unless it lies in the real one."""
        inboxes = [Path(self._settings.inbox), *(folder.resolve() for folder in folders)]

        def key_of(source: str) -> str:
            path = Path(os.path.realpath(Path(source).parent), Path(source).name)
            inbox = next(filter(path.is_relative_to, inboxes), None)
            return path.relative_to(inbox).as_posix() if inbox else source

        for _, results in classify_files(self._pipeline, files, key_of):
            yield [self._record(result, key_of) for result in results]

    def of_upload(self, path: Path, name: str) -> list[Record]:
        """As if the file lay in the inbox under this name."""
        [(_, results)] = classify_files(self._pipeline, [path], names={path: name})
        return [self._record(result, str) for result in results]

    def _record(self, result: DocumentResult, key_of: Callable[[str], str]) -> Record:
        routed = (
            self._routed(result, key_of(result.record.source)) if self._pipeline.routes else result.record
        )
        record = routed.quoting({"words", *self._include})
        asked = {"fields": record.fields or {}, "text": result.text}
        if "items" in self._include and record.items is None:
            record = record.replace(**ItemTable()._asdict())
        return record.replace(**{name: asked[name] for name in asked if name in self._include})

    def _routed(self, result: DocumentResult, key: str) -> Record:
        settings = self._settings
        marked = result.replace(record=self._with_duplicate_marked(result.record))
        routed = route_new_result(settings, marked, key)
        record = routed.record
        uploaded_at = record.uploaded_at or datetime.now(UTC)
        upload = Upload(id=record.id, inbox=settings.inbox, key=key, size=0, uploaded_at=uploaded_at)
        addresses = destinations(settings, upload, routed)
        return record.replace(destinations=addresses, config=settings.version)

    def _with_duplicate_marked(self, record: Record) -> Record:
        same_bytes = self._first_with.setdefault(f"{record.sha256} {record.page_numbers}", record)
        if same_bytes.source != record.source and record.sha256:
            return record.replace(duplicate_of=same_bytes.id)
        firsts = {key: self._first_with.setdefault(key, record) for key in invoice_keys(record)}
        return compared(record, {key: first.id for key, first in firsts.items() if first is not record})
