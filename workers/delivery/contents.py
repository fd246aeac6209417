"""What goes into each file of a parcel."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pipelines.locate.parts import own_file
from pipelines.pages.formats import media_type
from workers.fleet.context import Context
from workers.state.decision import Decision, File, Parcel


@contextmanager
def content_of(
    context: Context, decision: Decision, parcel: Parcel, file: File
) -> Iterator[tuple[bytes | Path, str]]:
    """The body and its media type."""
    record = decision.record(parcel.record_id)
    if file.content == "record":
        shown = record if parcel.quotes_words else record.without_words()
        yield shown.model_dump_json(indent=2).encode() + b"\n", "application/json"
    elif file.content == "text":
        yield decision.texts.get(record.id, "").encode(), "text/plain; charset=utf-8"
    else:
        upload = {index.id: index for index in decision.index_files}.get(
            file.upload_id or "", decision.upload
        )
        with (
            context.local_copy(upload) as whole,
            own_file(whole, record, context.pipelines.current().sandbox, context.settings.limits) as original,
            context.spool.scratch() as made,
        ):
            pages = (record.part.first_page, record.part.last_page) if record.part else None
            if file.content == "searchable pdf":
                context.pipelines.current().write_searchable_pdf(original, made, *(pages or ()))
            elif pages:
                context.pipelines.current().write_part(original, made, *pages)
            path = made if made.exists() else original
            yield path, media_type(path)
