"""A find as a part of its upload. Light: the pictures themselves stay in the sandbox."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pipelines.domain.options import Limits
from pipelines.domain.record import Find, Part, Record
from pipelines.domain.result import DocumentResult
from pipelines.flow.sandbox import Sandbox


def as_find(result: DocumentResult, finds: Sequence[Find]) -> DocumentResult:
    """The stages took the finds for pages. In the record, each is a part of the upload's only page."""
    record = result.record
    facts: dict[str, object] = {"pages": 1, "part": None, "blank_pages": (), "separator_pages": ()}
    # Where every find was blank, a person gets the whole picture.
    for seen in record.explanation:
        number = record.part.number if record.part else 1
        find = finds[seen.page - 1]
        facts["part"] = Part(upload_id=record.id, number=number, of=0, first_page=1, last_page=1, find=find)
        facts["explanation"] = (seen.replace(page=1),)
    return result.replace(record=record.replace(**facts), text=result.text.strip("\f"))


@contextmanager
def own_file(upload: Path, record: Record, sandbox: Sandbox, limits: Limits) -> Iterator[Path]:
    """The file that the record's page numbers count in: the upload or, for a find, that find alone."""
    if record.part is None or record.part.find is None:
        yield upload
        return
    from pipelines.photos.cutouts import write_find

    with TemporaryDirectory() as folder:
        sandbox.run(write_find, upload, limits, record.part.find, target := Path(folder, "find"))
        yield target
