"""QR codes and barcodes. Searching for the latter is slow, so it is done only where bars are seen."""

import re
from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray
from zxingcpp import Barcode, BarcodeFormat, BarcodeFormats, TextMode, read_barcodes

from pipelines.domain.arrays import Pixels
from pipelines.formats.scaling import cell_means, resize

_QR, _BARS = BarcodeFormats(BarcodeFormat.QRCode), BarcodeFormats(BarcodeFormat.AllLinear)
_SIZES = 3  # each half the last, for bars that are wider than a cell
_CELL = 10
_SMALLEST_BARCODE = np.ones((2, 8), np.uint8)  # in cells: about 4 by 14 mm
# Mean change from one pixel to the next across the bars, and the most along them as a share of that.
_LEAST_ACROSS, _MOST_ALONG = 16, 0.4
_PAYMENT_CHARSET = re.compile(rb"(?:BCD|SPC)\r?\n\d+\r?\n([1-8])\r?\n")
_EPC_CHARSETS = ("utf-8", *(f"iso-8859-{part}" for part in (1, 2, 4, 5, 7, 10, 15)))  # from 1, by EPC069-12

# For each row of the page, or each column, whether it crosses bars.
Bands = NDArray[np.bool]


def barcode_values(pixels: Pixels, finer: Callable[[], Pixels]) -> tuple[str, ...]:
    """`finer` gives the page at a higher resolution, for a code that is seen but too small to read."""
    rows, columns = _barred_lines(pixels)
    found = _search(pixels, rows, columns)
    if (found or rows.any() or columns.any()) and not any(code.valid for code in found):
        found = _search(finer(), rows, columns)
    # A payment code has several lines; other control characters have no place in a record.
    values = ("".join(c for c in _text(code) if c.isprintable() or c == "\n") for code in found if code.valid)
    return tuple(dict.fromkeys(values))


def _text(code: Barcode) -> str:
    """A payment code's third line names its character set, which the decoder would only guess."""
    named = _PAYMENT_CHARSET.match(code.bytes)
    return str(code.bytes.decode(_EPC_CHARSETS[int(named[1]) - 1], "replace") if named else code.text)


def _barred_lines(pixels: Pixels) -> tuple[Bands, Bands]:
    rows, columns = (np.zeros(length, bool) for length in pixels.shape)
    for _ in range(_SIZES):
        height, width = pixels.shape
        if min(height, width) <= _CELL:
            break
        corner = pixels[:-1, :-1]
        sideways = cell_means(cv2.absdiff(corner, pixels[:-1, 1:]), _CELL)
        down = cell_means(cv2.absdiff(corner, pixels[1:, :-1]), _CELL)
        rows |= _stretched(_bands(sideways, down), len(rows))
        columns |= _stretched(_bands(down.T, sideways.T), len(columns))
        pixels = resize(pixels, width // 2, height // 2)
    return rows, columns


def _bands(across: cv2.typing.MatLike, along: cv2.typing.MatLike) -> Bands:
    barred = (cv2.blur(across, (2, 1)) > _LEAST_ACROSS) & (along <= _MOST_ALONG * across)
    cores = cv2.erode(barred.astype(np.uint8), _SMALLEST_BARCODE, borderValue=(0,))
    return np.asarray(cv2.dilate(cores, np.ones((7, 1), np.uint8)).any(axis=1))


def _stretched(bands: Bands, length: int) -> Bands:
    return bands[np.arange(length) * len(bands) // length]


def _search(pixels: Pixels, rows: Bands, columns: Bands) -> list[Barcode]:
    found = read_barcodes(pixels, _QR, try_invert=False, text_mode=TextMode.Plain, return_errors=True)
    for image, bands in ((pixels, rows), (pixels.T, columns)):
        if bands.any():
            strip = np.ascontiguousarray(image[_stretched(bands, len(image))])
            found += read_barcodes(strip, _BARS, try_rotate=False, text_mode=TextMode.Plain)
    return found
