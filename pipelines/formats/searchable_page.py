"""One page of any document as a PDF of the same size and look, with invisible text over its print."""

from pathlib import Path

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name
from PIL import Image

from pipelines.domain.arrays import Pixels
from pipelines.domain.text import PageText, TextWord
from pipelines.formats.direction import runs_backwards
from pipelines.formats.document import Document
from pipelines.formats.images import ImageFile
from pipelines.formats.pdf import PdfFile
from pipelines.formats.scaling import Budget
from pipelines.formats.source import PageSource
from pipelines.formats.warp import Matrix, Warp

# A4 at 600 dpi, and at 200 for the pages that we typeset ourselves.
_SCANNED, _TYPESET = Budget(pixels=36_000_000, long_side=20_000), Budget(pixels=3_900_000, long_side=5000)
_REDRAWN = Budget(pixels=9_000_000, long_side=10_000)  # A4 at 300 dpi
_A4_INCHES, _LETTER_INCHES = 297 / 25.4, 11
_INVISIBLE = 3
_SHOWS_TEXT = ("Tj", "TJ", "'", '"')
# Each character's code is its place in UTF-16. A range may only vary its last byte.
_RANGES = [f"<{high:02X}00> <{high:02X}FF> <{high:02X}00>" for high in range(256)]
_TO_UNICODE = "\n".join(
    [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange <0000> <FFFF> endcodespacerange",
        *(f"64 beginbfrange {' '.join(_RANGES[n : n + 64])} endbfrange" for n in range(0, 256, 64)),
        "endcmap CMapName currentdict /CMap defineresource pop end end",
    ]
)


def write_plain_page(source: PageSource, number: int, target: Path) -> None:
    """A PDF's page is copied with nothing encoded again. An image keeps its resolution."""
    if isinstance(source, PdfFile):
        source.write_page(number, target)
        return
    scanned = isinstance(source, ImageFile)
    pixels = source.draw(number, _SCANNED if scanned else _TYPESET, colour=True)
    _write_picture(pixels, target, source.long_side_inches(number) if isinstance(source, ImageFile) else None)


def redraw_page(document: Document, number: int, target: Path) -> None:
    """Replaces the copy of a PDF's page at `target` with a picture of it, of the same size."""
    with pikepdf.open(target) as pdf:
        box = pikepdf.Rectangle(pdf.pages[0].cropbox)
    inches = max(box.width, box.height) / 72
    _write_picture(document.draw(number, _REDRAWN, colour=True), target, inches if 1 < inches < 200 else None)


def _write_picture(pixels: Pixels, target: Path, inches: float | None) -> None:
    """`inches` are those of the longer side."""
    picture = Image.fromarray(pixels)
    if np.array_equal(pixels[..., 0], pixels[..., 1]) and np.array_equal(pixels[..., 0], pixels[..., 2]):
        picture = picture.getchannel(0)
        if not any(picture.histogram()[1:-1]):
            picture = picture.convert("1")
    shortest, longest = sorted(picture.size)
    inches = inches or (_A4_INCHES if longest / shortest > 1.35 else _LETTER_INCHES)
    jpeg = {} if picture.mode == "1" else {"quality": 90, "subsampling": 0}
    # With no dates and no title, a second delivery writes the same bytes.
    picture.save(
        target, "PDF", resolution=longest / inches, creationDate=None, modDate=None, title=None, **jpeg
    )


def remove_hidden_text(holder: pikepdf.Object, depth: int = 0) -> None:
    """From a page and the forms in it: what a scanner's own OCR wrote."""
    kept, modes = [], [0]
    for instruction in pikepdf.parse_content_stream(holder):
        operator = str(instruction.operator)
        if operator == "q":
            modes.append(modes[-1])
        elif operator == "Q" and len(modes) > 1:
            modes.pop()
        elif operator == "Tr" and instruction.operands:
            modes[-1] = int(instruction.operands[0])
        if not (operator in _SHOWS_TEXT and modes[-1] == _INVISIBLE):
            kept.append(instruction)
    content = pikepdf.unparse_content_stream(kept)
    if depth:
        holder.write(content)
    else:
        page = pikepdf.Page(holder)
        page.contents_coalesce()
        page.Contents.write(content)
    for form in (
        holder.get("/Resources", Dictionary()).get("/XObject", Dictionary()).values() if depth < 3 else ()
    ):
        if form.get("/Subtype") == Name.Form:
            remove_hidden_text(form, depth + 1)


def add_hidden_text(pdf: pikepdf.Pdf, text: PageText, warp: Warp | None, font: bytes) -> None:
    """Onto the first page as a viewer shows it, which is the page before the `warp`."""
    size = np.array([1000 * text.aspect, 1000])
    words = "".join(_set_word(word, line.turned, warp, size) for line in text.lines for word in line.words)
    form = pdf.make_stream(
        f"BT {_INVISIBLE} Tr /F 1 Tf\n{words}ET".encode(),
        Type=Name.XObject,
        Subtype=Name.Form,
        BBox=[0, 0, *size.tolist()],
        Resources=Dictionary(Font=Dictionary(F=_glyphless_font(pdf, font))),
    )
    page = pdf.pages[0]
    name = page.add_resource(form, Name.XObject, Name("/RecognisedText"))
    placement = page.calc_form_xobject_placement(
        form,
        name,
        pikepdf.Rectangle(page.cropbox),
        invert_transformations=True,
        allow_shrink=True,
        allow_expand=True,
    )
    page.contents_add(b"q\n", prepend=True)
    page.contents_add(b"\nQ\n" + placement)


def _set_word(word: TextWord, turned: int, warp: Warp | None, size: Matrix) -> str:
    """Stretched over its box."""
    left, top, right, bottom = word.box
    corners = np.roll([(left, bottom), (right, bottom), (right, top), (left, top)], -turned // 90, axis=0)
    start, end, _, above = ((warp.undo(corners) if warp else corners) * (1, -1) + (0, 1)) * size
    codes = (word.text[::-1] if runs_backwards(word.text) else word.text).encode("utf-16-be", "replace")
    # A glyph is half a unit wide, and a code has two bytes.
    matrix = (*(end - start) * 4 / max(len(codes), 1), *above - start, *start)
    return f"{' '.join(f'{value:.2f}' for value in matrix)} Tm <{codes.hex()}0020> Tj\n"


def _glyphless_font(pdf: pikepdf.Pdf, font: bytes) -> Dictionary:
    """Every character of any script is given the one empty glyph of this TrueType font."""
    name = Name("/GlyphLessFont")
    descriptor = Dictionary(
        Type=Name.FontDescriptor,
        FontName=name,
        FontFile2=pdf.make_stream(font),
        FontBBox=[0, 0, 500, 1000],
        Flags=5,
        Ascent=1000,
        Descent=-1,
        CapHeight=1000,
        ItalicAngle=0,
        StemV=80,
    )
    glyphs = Dictionary(
        Type=Name.Font,
        Subtype=Name.CIDFontType2,
        BaseFont=name,
        CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
        CIDToGIDMap=pdf.make_stream(b"\0\1" * 2**16),
        DW=500,
        FontDescriptor=pdf.make_indirect(descriptor),
    )
    return pdf.make_indirect(
        Dictionary(
            Type=Name.Font,
            Subtype=Name.Type0,
            BaseFont=name,
            Encoding=Name("/Identity-H"),
            DescendantFonts=[pdf.make_indirect(glyphs)],
            ToUnicode=pdf.make_stream(_TO_UNICODE.encode()),
        )
    )
