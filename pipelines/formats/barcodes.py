"""QR codes and barcodes. Searching for the latter is slow, so it is done only where bars are seen."""

import re
from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray
from zxingcpp import Barcode, BarcodeFormat, BarcodeFormats, TextMode, read_barcodes

from pipelines.domain.arrays import Pixels
from pipelines.formats.scaling import cell_means

_QR, _BARS = BarcodeFormats(BarcodeFormat.QRCode), BarcodeFormats(BarcodeFormat.AllLinear)
_SIZES = (1, 2, 4)  # of a cell, for bars that are wider than one
_CELL = 10
_SMALLEST_BARCODE = np.ones((2, 8), np.uint8)  # in cells: about 4 by 14 mm
# Mean change from one pixel to the next across the bars, and the most along them as a share of that.
_LEAST_ACROSS, _MOST_ALONG = 16, 0.4
# What is darker than paper covers this share of a barcode, however faint, and less of a ruled table.
_PAPER, _LEAST_INK = 230, 0.33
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
    if min(pixels.shape) <= _CELL:
        return rows, columns
    # Changes are taken at full size: from afar, lines of text look like bars too.
    corner = pixels[:-1, :-1]
    changes = (cv2.absdiff(corner, moved) for moved in (pixels[:-1, 1:], pixels[1:, :-1]))
    cells = np.dstack([cell_means(one, _CELL) for one in (*changes, (corner < _PAPER).view(np.uint8))])
    for size in _SIZES:
        sideways, down, ink = cv2.split(cv2.blur(cells, (size, size), anchor=(0, 0))[::size, ::size])
        rows |= _stretched(_bands(size * sideways, size * down, ink), len(rows))
        columns |= _stretched(_bands(size * down.T, size * sideways.T, ink.T), len(columns))
    return rows, columns


def _bands(across: cv2.typing.MatLike, along: cv2.typing.MatLike, ink: cv2.typing.MatLike) -> Bands:
    barred = (cv2.blur(across, (2, 1)) > _LEAST_ACROSS) & (along <= _MOST_ALONG * across)
    cores = cv2.erode(barred.astype(np.uint8), _SMALLEST_BARCODE, borderValue=(0,))
    cores[cv2.blur(ink, _SMALLEST_BARCODE.shape[::-1]) <= _LEAST_INK] = 0
    return np.asarray(cv2.dilate(cores, np.ones((7, 1), np.uint8)).any(axis=1))


def _stretched(bands: Bands, length: int) -> Bands:
    return bands[np.arange(length) * len(bands) // length]


def _search(pixels: Pixels, rows: Bands, columns: Bands) -> list[Barcode]:
    found = read_barcodes(pixels, _QR, try_invert=False, text_mode=TextMode.Plain, return_errors=True)
    for axis, bands in enumerate((rows, columns)):
        if bands.any():
            strip = pixels.compress(_stretched(bands, pixels.shape[axis]), axis)
            strip = cv2.transpose(strip) if axis else strip
            found += read_barcodes(strip, _BARS, try_rotate=False, text_mode=TextMode.Plain)
    return found
