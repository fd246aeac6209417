"""Word, Excel, PowerPoint, OpenDocument and RTF files, as the pages that LibreOffice would print."""

from contextlib import ExitStack
from pathlib import Path

from pipelines.domain.errors import Unreadable
from pipelines.domain.options import Limits
from pipelines.formats import media_types, reasons
from pipelines.formats.office_converter import INSTALL_COMMAND, convert, find_converter
from pipelines.formats.pdf import PdfFile
from pipelines.formats.scratch import scratch_folder
from pipelines.formats.source import PageSource
from pipelines.formats.typeset import TypesetPages, paragraphs
from pipelines.system.files import sha256_of

# A file is opened again for each stage and picture. Its PDF is kept in memory, where no erasure can miss it
# for long, and not on a disk.
_MOST_CACHED_BYTES = 32 * 2**20
_MOST_CACHED_FILES = 16
_converted: dict[str, bytes] = {}


def open_office(path: Path, limits: Limits) -> PageSource:
    kind = media_types.media_type(path)
    if kind == media_types.OLE:
        is_encrypted = "EncryptedPackage".encode("utf-16-le") in path.read_bytes()
        raise Unreadable(reasons.PASSWORD if is_encrypted else reasons.DAMAGED_CONTAINER)
    if (converter := find_converter(kind)) is None:
        reason = reasons.NO_CONVERTER.format(command=INSTALL_COMMAND)
        return TypesetPages(paragraphs(reason), limits, caution=reason)
    key = sha256_of(path)
    if (pdf := _converted.pop(key, b"") or convert(converter, path, limits)) is None:
        return TypesetPages(paragraphs(reasons.BROKEN_CONVERTER), limits, caution=reasons.BROKEN_CONVERTER)
    _converted[key] = pdf
    while len(_converted) > _MOST_CACHED_FILES or sum(map(len, _converted.values())) > _MOST_CACHED_BYTES:
        del _converted[next(iter(_converted))]
    return _ConvertedFile(pdf, limits)


class _ConvertedFile(PdfFile):
    def __init__(self, pdf: bytes, limits: Limits) -> None:
        with ExitStack() as stack:
            path = stack.enter_context(scratch_folder()) / "converted.pdf"
            path.write_bytes(pdf)
            super().__init__(path, limits)
            self._scratch = stack.pop_all()

    def close(self) -> None:
        with self._scratch:
            super().close()
