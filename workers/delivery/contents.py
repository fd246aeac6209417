"""What goes into each file of a delivery."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pipelines.flow.finds import own_file
from pipelines.formats.media_types import media_type
from workers.domain.decision import Decision, Delivery, File
from workers.state.originals import Originals
from workers.storage.spool import Spool

if TYPE_CHECKING:
    from pipelines.flow.pipeline import Pipeline


@dataclass(frozen=True)
class FileContents:
    originals: Originals
    spool: Spool
    pipeline: Callable[[], "Pipeline"]

    @contextmanager
    def of(self, decision: Decision, delivery: Delivery, file: File) -> Iterator[tuple[bytes | Path, str]]:
        """The body and its media type."""
        record = decision.record(delivery.record_id)
        if file.content == "record":
            shown = decision.delivered_record(delivery)
            yield shown.model_dump_json(indent=2).encode() + b"\n", "application/json"
        elif file.content == "text":
            yield decision.texts.get(record.id, "").encode(), "text/plain; charset=utf-8"
        else:
            sidecars, pipeline = {sidecar.id: sidecar for sidecar in decision.sidecars}, self.pipeline()
            with (
                self.originals.local_copy(
                    sidecars.get(file.upload_id or "", decision.upload), self.spool
                ) as whole,
                own_file(whole, record, pipeline.sandbox, pipeline.options.limits) as original,
                self.spool.scratch() as made,
            ):
                pages = (record.part.first_page, record.part.last_page) if record.part else None
                if file.content == "searchable pdf":
                    pipeline.write_searchable_pdf(original, made, *(pages or ()))
                elif pages:
                    pipeline.write_part(original, made, *pages)
                path = made if made.exists() else original
                yield path, media_type(path)
