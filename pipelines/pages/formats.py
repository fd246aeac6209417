"""What a file is, by its content alone. Imports nothing heavy, so that intake can ask."""

import os
import re
from pathlib import Path

PDF = "application/pdf"
TIFF = "image/tiff"
JPEG = "image/jpeg"
PNG = "image/png"
GIF = "image/gif"
BMP = "image/bmp"
WEBP = "image/webp"
UNKNOWN = "application/octet-stream"

# The first match wins. Viewers accept stray bytes before a PDF's header, so that comes last:
# an archive that holds an uncompressed PDF is not one.
_SIGNATURES = {
    JPEG: rb"\xff\xd8\xff",
    PNG: rb"\x89PNG\r\n\x1a\n",
    TIFF: rb"II[*+]\0|MM\0[*+]",
    GIF: rb"GIF8[79]a",
    BMP: rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    WEBP: rb"RIFF....WEBP",
    "image/avif": rb"....ftypavi[fs]",
    "image/heic": rb"....ftyp(he[iv][cxms]|m[is]f1)",
    "image/jp2": rb"\0\0\0\x0cjP  ",
    UNKNOWN: rb"PK\x03\x04|.{257}ustar",
    PDF: rb".{0,1024}%PDF-",
}
_END_MARKERS = {PDF: b"%%EOF", JPEG: b"\xff\xd9", PNG: b"IEND"}
_WINDOW = 2048


def media_type(path: Path) -> str:
    """`UNKNOWN` for whatever is no document that we read."""
    with path.open("rb") as file:
        return _type_of(file.read(_WINDOW))


def looks_unfinished(path: Path) -> bool:
    """Whether the file is empty or lacks its end. Only a hint: some finished files end oddly."""
    with path.open("rb") as file:
        head = file.read(_WINDOW)
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - _WINDOW))
        tail = file.read()
    kind = _type_of(head)
    if kind in _END_MARKERS:
        return _END_MARKERS[kind] not in tail
    return size == 0


def _type_of(head: bytes) -> str:
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL)), UNKNOWN)
