"""The one way to read a file's pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pypdfium2
from PIL import Image, ImageOps

from pipelines.errors import Incomplete, Unreadable
from pipelines.options import Limits
from pipelines.pages import formats
from pipelines.pages.page import Page

LONG_SIDE = 1700


class Document:
    caution: str | None = None

    def __init__(self, source: pypdfium2.PdfDocument | Image.Image) -> None:
        self._source = source
        self.page_count: int = (
            getattr(source, "n_frames", 1) if isinstance(source, Image.Image) else len(source)
        )

    def page(self, number: int, *, barcodes: bool = False) -> Page:
        if isinstance(self._source, Image.Image):
            self._source.seek(number - 1)
            image = ImageOps.exif_transpose(self._source).convert("L")
            image.thumbnail((LONG_SIDE, LONG_SIDE))
        else:
            page = self._source[number - 1]
            image = page.render(LONG_SIDE / max(page.get_size()), grayscale=True).to_pil()
        return Page(number, np.array(image))


@contextmanager
def open_document(path: Path, limits: Limits) -> Iterator[Document]:
    if not path.stat().st_size:
        raise Incomplete("The file is empty.")
    try:
        source = pypdfium2.PdfDocument(path) if formats.media_type(path) == formats.PDF else Image.open(path)
    except (OSError, pypdfium2.PdfiumError) as error:
        raise Unreadable("The file is not a document.") from error
    try:
        yield Document(source)
    finally:
        source.close()
