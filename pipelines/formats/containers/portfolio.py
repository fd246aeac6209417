"""The files inside a PDF: those of a portfolio, and the XML of a hybrid e-invoice."""

import io
import mmap
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pikepdf

# The cover that a portfolio's maker adds only tells the reader to get another viewer.
_MOST_WORDS_OF_A_COVER = 50
_VIEWER = re.compile(r"acrobat|adobe|foxit|viewer|reader", re.IGNORECASE)


def may_hold_files(path: Path) -> bool:
    """A quick look that needs no parser. The list of files stands in the open or in an object stream."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(b"/EmbeddedFile") >= 0 or content.find(b"/ObjStm") >= 0


@contextmanager
def opened_pdf(path: Path) -> Iterator["pikepdf.Pdf | None"]:
    """None for a PDF that is locked or damaged: the reader of its pages says why."""
    import pikepdf

    with path.open("rb") as file:
        try:
            pdf = pikepdf.open(file)
        except (pikepdf.PdfError, pikepdf.PasswordError, RuntimeError, ValueError):
            yield None
            return
        with pdf:
            yield pdf


def is_portfolio(pdf: "pikepdf.Pdf") -> bool:
    return "/Collection" in pdf.Root and len(pdf.attachments) > 0


def own_pages(pdf: "pikepdf.Pdf") -> bytes | None:
    """A portfolio's own pages as a PDF, unless they are only its cover."""
    import pikepdf
    import pypdfium2

    content = io.BytesIO()
    with pikepdf.new() as pages:
        pages.pages.extend(pdf.pages)
        pages.save(content, deterministic_id=True)
    with closing(pypdfium2.PdfDocument(content.getvalue())) as document:
        text = document[0].get_textpage().get_text_range()
        is_cover = len(document) == 1 and len(text.split()) <= _MOST_WORDS_OF_A_COVER and _VIEWER.search(text)
    return None if is_cover else content.getvalue()
