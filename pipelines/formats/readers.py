"""The reader for each kind of file."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from importlib import import_module
from pathlib import Path

from pipelines.domain.errors import Unreadable
from pipelines.domain.options import Limits
from pipelines.formats import media_types, reasons
from pipelines.formats.images import ImageFile, TiffFile
from pipelines.formats.pdf import PdfFile
from pipelines.formats.signed import without_signature
from pipelines.formats.source import PageSource

Reader = Callable[[Path, Limits], PageSource]


def _on_first_use(module: str, reader: str) -> Reader:
    """A process that only ever reads scans need not load the libraries for other formats."""

    def read(path: Path, limits: Limits) -> PageSource:
        source: PageSource = getattr(import_module(f"pipelines.formats.{module}"), reader)(path, limits)
        return source

    return read


def _refuse_zip(path: Path, limits: Limits) -> PageSource:
    raise Unreadable(reasons.IS_A_CONTAINER)


class _SignedFile:
    """The pages of the file inside a signature."""

    def __init__(self, path: Path, limits: Limits) -> None:
        with ExitStack() as stack:
            inner = stack.enter_context(without_signature(path))
            if (kind := media_types.media_type(inner)) == media_types.UNKNOWN:
                raise Unreadable(reasons.NOT_A_DOCUMENT)
            source = stack.enter_context(closing(open_source(inner, kind, limits)))
            self.page_count, self.caution = source.page_count, source.caution
            self.draw, self.own_text, self.close = source.draw, source.own_text, stack.pop_all().close


READERS: dict[str, Reader] = {
    media_types.PDF: PdfFile,
    media_types.TIFF: TiffFile,
    media_types.ZIP: _refuse_zip,
    media_types.SIGNED: _SignedFile,
    media_types.TEXT: _on_first_use("text_pages", "open_text"),
    media_types.HTML: _on_first_use("text_pages", "open_html"),
    media_types.XML: _on_first_use("einvoice_pages", "open_xml"),
    **dict.fromkeys(media_types.MAIL, _on_first_use("text_pages", "open_mail")),
    **dict.fromkeys({*media_types.OFFICE, media_types.OLE}, _on_first_use("office", "open_office")),
}


def open_source(path: Path, media_type: str, limits: Limits) -> PageSource:
    return READERS.get(media_type, ImageFile)(path, limits)
