"""A PDF page's own text, where it can stand in for OCR."""

import ctypes
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as api
from numpy.typing import NDArray

from pipelines.domain.arrays import Pixels
from pipelines.domain.text import PageText
from pipelines.formats.pdf_hidden import Address, address_of, find_hidden, has_ink, switched_off
from pipelines.formats.pdf_lines import (
    UNMAPPED,
    PageFrame,
    characters_of,
    printed_lines,
    typed_lines,
    typed_texts,
)
from pipelines.formats.reading_order import in_reading_order, is_upright
from pipelines.formats.source import OwnText

# A page with fewer characters than this may only bear a stamp, and hold its real text as a picture.
_FULL_PAGE = 300
# A shape with more segments than a frame may be a letter.
_SEGMENTS_IN_A_LETTER, _SEGMENTS_IN_A_FRAME = 20, 6
_SAMPLED_CHARACTERS = 40
_WITHOUT_PRINT = (api.FPDF_ANNOT_LINK, api.FPDF_ANNOT_POPUP, api.FPDF_ANNOT_HIGHLIGHT)


def own_text(page: pdfium.PdfPage, draw: Callable[..., Pixels], shown: Pixels | None) -> OwnText | None:
    """Only what a person sees of it, but for a scanner's reading of a scan. `shown` is what `draw` gave."""
    layer, frame = page.get_textpage(), PageFrame(page)
    raw = characters_of(layer)
    if not _is_readable(layer, raw):
        return None
    pictured, drawn, texts = _objects(page)
    sample = _sample(raw)
    invisible = sum(is_hidden_text(api.FPDFText_GetTextObject(layer, index)) for index in sample)
    of_a_scan = pictured >= 0.5 and invisible > len(sample) / 2
    seen, typed = raw, list(typed_texts(page, frame))
    if not of_a_scan:
        shown = draw() if shown is None else shown
        typed = [(text, box) for text, box in typed if has_ink(shown, box)]
        hidden = find_hidden(layer, raw, frame, texts, shown, draw)
        if hidden.neighbours and hidden.objects:
            # Pdfium merges characters that share a place, so it must read the page without the hidden ones.
            with switched_off(texts.pop(address) for address in hidden.objects & texts.keys()):
                raw = characters_of(layer := page.get_textpage())
                hidden = find_hidden(layer, raw, frame, texts, shown, draw)
        seen = hidden.blanked(raw)
        # Some scanners put their reading beneath the picture.
        if pictured >= 0.9 and len(seen.split()) < 0.1 * len(raw.split()):
            of_a_scan, seen = True, raw
    characters = len("".join(seen.split()))
    if characters < _FULL_PAGE and characters < _FULL_PAGE * pictured + drawn.sum() / _SEGMENTS_IN_A_LETTER:
        return None
    lines = list(printed_lines(layer, seen, frame))
    covered = (*(line.box for line in lines), *(box for _, box in typed))
    lines += (line for text, box in typed for line in typed_lines(text, box, frame.aspect))
    if not lines:
        return None
    text = PageText.model_construct(  # validation would build each word again
        lines=in_reading_order(lines),
        aspect=frame.aspect,
        source="ocr" if of_a_scan else "text",
        fonts=() if of_a_scan else tuple(sorted({_font_name(layer, at) for at in _sample(raw)} - {""})),
    )
    # OCR reads whatever shows in the place of a word that was left out.
    has_gaps = seen != raw or _unmapped(layer, raw) or re.search(f"{UNMAPPED}{{3}}", raw)
    has_graphics = bool(pictured or (drawn > _SEGMENTS_IN_A_FRAME).any() or has_gaps or _is_annotated(page))
    return OwnText(
        text, born_upright=is_upright(lines) and pictured < 0.5, has_graphics=has_graphics, covered=covered
    )


def _sample(characters: str) -> range:
    return range(0, len(characters), len(characters) // _SAMPLED_CHARACTERS + 1)


def _unmapped(layer: pdfium.PdfTextPage, characters: str) -> int:
    return sum(api.FPDFText_HasUnicodeMapError(layer, index) == 1 for index in _sample(characters))


def _is_readable(layer: pdfium.PdfTextPage, characters: str) -> bool:
    return is_plausible(characters) and _unmapped(layer, characters) <= len(_sample(characters)) / 2


def _font_name(layer: pdfium.PdfTextPage, index: int) -> str:
    name = ctypes.create_string_buffer(128)
    api.FPDFText_GetFontInfo(layer, index, name, len(name), None)
    return name.value.decode("latin-1")


def is_hidden_text(part: object) -> bool:
    return bool(api.FPDFTextObj_GetTextRenderMode(part) == api.FPDF_TEXTRENDERMODE_INVISIBLE)


def is_plausible(text: str) -> bool:
    """False for what broken fonts and poor OCR leave: boxes, codes, loose letters, shifted alphabets."""
    characters = Counter("".join(text.replace("\0", "").split()))
    kinds: Counter[str] = Counter()
    for character, count in characters.items():
        kinds["C" if character in "\ufffd\u25a1" else unicodedata.category(character)[0]] += count
    readable = kinds["L"] + kinds["M"] + kinds["N"]
    # Leader dots and the lines of a form are no sign of junk.
    ruling = sum(characters[character] for character in "._-=*")
    if readable <= 0.6 * (characters.total() - ruling) or kinds["C"] > 0.1 * readable or "(cid:" in text:
        return False
    words = re.findall("[a-z]+", re.sub("[\0\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower())))
    letters = sum(map(len, words))
    if letters < max(20, kinds["L"] / 2):
        return True  # too few to judge, or another script
    vowels = len(re.findall("[aeiouy]", "".join(words)))
    return letters / len(words) > 2.2 and vowels / letters > 0.24


def _objects(page: pdfium.PdfPage) -> tuple[float, NDArray[np.int64], dict[Address, Any]]:
    """The share of the page under images, the number of segments in each drawn shape, and the texts."""
    area, segments, texts = 0.0, [], {}
    holders = [(page.raw, api.FPDFPage_CountObjects, api.FPDFPage_GetObject, 1.0)]
    for holder, count, get, scale in holders:
        for index in range(count(holder)):
            part = get(holder, index)
            kind = api.FPDFPageObj_GetType(part)
            if kind == api.FPDF_PAGEOBJ_TEXT:
                texts[address_of(part)] = part
            elif kind == api.FPDF_PAGEOBJ_PATH:
                segments.append(api.FPDFPath_CountSegments(part))
            elif kind == api.FPDF_PAGEOBJ_IMAGE:
                area += scale * _area_scale(part)
            elif kind == api.FPDF_PAGEOBJ_FORM:
                within = scale * _area_scale(part)
                holders.append((part, api.FPDFFormObj_CountObjects, api.FPDFFormObj_GetObject, within))
    return min(1.0, area / float(page.get_width() * page.get_height())), np.array(segments, np.int64), texts


def _area_scale(part: object) -> float:
    matrix = api.FS_MATRIX()
    api.FPDFPageObj_GetMatrix(part, matrix)
    return float(abs(matrix.a * matrix.d - matrix.b * matrix.c))


def _is_annotated(page: pdfium.PdfPage) -> bool:
    for index in range(api.FPDFPage_GetAnnotCount(page)):
        annotation = api.FPDFPage_GetAnnot(page, index)
        kind = api.FPDFAnnot_GetSubtype(annotation)
        api.FPDFPage_CloseAnnot(annotation)
        if kind not in _WITHOUT_PRINT:
            return True
    return False
