"""The same kind and seed always give the same document."""

import pypdfium2
from PIL import Image

from pipelines.samples.kinds import KINDS, continuation
from pipelines.samples.phrases import Wording
from pipelines.samples.sheet import TYPEFACES, Sheet, to_pdf
from pipelines.system.locks import PDFIUM


def sample_pdf(kind: str, seed: int = 0, pages: int = 1) -> bytes:
    """A born-digital document: a first page of this kind, then continuation pages."""
    say = Wording(f"{kind} {seed}")
    style = say.choice(list(TYPEFACES)), say.choice((10, 10.5, 11)), say.randint(58, 78)
    sheets = [Sheet(*style) for _ in range(pages)]
    KINDS[kind](sheets[0], say)
    for number, sheet in enumerate(sheets[1:], 2):
        continuation(sheet, say, number)
    return to_pdf(sheets)


def sample_page(kind: str, seed: int = 0, *, page: int = 1, dpi: int = 120) -> Image.Image:
    """A page of that document as a grey scan, a little soft and askew."""
    return as_scan(
        sample_pdf(kind, seed, page), Wording(f"{kind} {seed} {page}").uniform(-0.5, 0.5), page, dpi
    )


def as_scan(pdf: bytes, angle: float = 0.4, page: int = 1, dpi: int = 150) -> Image.Image:
    with PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        sharp: Image.Image = document[page - 1].render(scale=dpi / 72, grayscale=True).to_pil().convert("L")
    return sharp.rotate(angle, Image.Resampling.BILINEAR, fillcolor=255)
