"""Makes a .doc, .xls or .ppt file show its saved values. No stream can change its size."""

import re
import struct
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from olefile import OleFileIO


def keep_saved_values(path: Path) -> None:
    with OleFileIO(str(path), write_mode=True) as ole:
        if ole.exists("Workbook"):
            ole.write_stream("Workbook", _workbook_values(ole.openstream("Workbook").read()))
        elif ole.exists(_SLIDES):
            ole.write_stream(_SLIDES, _slides_without_today(ole.openstream(_SLIDES).read()))
        elif ole.exists("WordDocument"):
            header = ole.openstream("WordDocument").read(0x280)
            version, flags = struct.unpack_from("<2xH6xH", header)
            name = "1Table" if flags & 0x200 else "0Table"
            # Word 97 or later, and not encrypted.
            if version >= 0xC1 and not flags & 0x100 and ole.exists(name):
                ole.write_stream(name, _document_values(header, ole.openstream(name).read()))


# From MS-DOC: where the header points to the fields of the body, margins, footnotes and text boxes.
_FIELD_TABLES = (0x11A, 0x122, 0x12A, 0x262, 0x272)
_FIELD_BEGIN, _QUOTE_FIELD = 0x13, 0x23
_LIVE_FIELD_TYPES = {0x15, 0x16, 0x17, 0x1D, 0x1F, 0x20, 0x3C, 0x44}


def _document_values(header: bytes, table: bytes) -> bytes:
    patched = bytearray(table)
    for pointer in _FIELD_TABLES:
        start, size = struct.unpack_from("<II", header, pointer)
        # A place of four bytes for each mark and one more, and then two bytes for each.
        for mark in range(start + size - max(size - 4, 0) // 3, min(start + size, len(table)) - 1, 2):
            if table[mark] & 0x1F == _FIELD_BEGIN and table[mark + 1] in _LIVE_FIELD_TYPES:
                patched[mark + 1] = _QUOTE_FIELD
    return bytes(patched)


# From MS-XLS.
_FORMULA, _FORMULA_TEXT, _NUMBER, _LABEL, _TRUTH_OR_ERROR = 0x06, 0x207, 0x203, 0x204, 0x205
# These may follow a formula's record: a shared formula, an array formula, and a result that is text.
_OF_A_FORMULA = (0x4BC, 0x221, _FORMULA_TEXT)
_CELL_FORMAT, _ENCRYPTED, _HEADER, _FOOTER = 0xE0, 0x2F, 0x14, 0x15
# How a formula starts if it is worked out at each opening, or stands in a record of its own.
_VOLATILE, _SHARED = b"\x19\x01", b"\x01"
# No built-in format has both a month's name and the time, so the time is not shown.
_SHORT_DATES, _DATE_WITH_MONTH_NAME = (b"\x0e\0", b"\x16\0"), b"\x0f\0"


def _workbook_values(stream: bytes) -> bytes:
    patched = bytearray(stream)
    for kind, at, data in _records(stream):
        if kind == _ENCRYPTED:
            break
        # Programs that cannot work out a formula save a result of zero.
        if kind == _FORMULA and (any(data[6:14]) or data.startswith((_VOLATILE, _SHARED), 22)):
            following = takewhile(lambda record: record[0] in _OF_A_FORMULA, _records(stream, at + len(data)))
            constant = _as_constant(data, {other: content for other, _, content in following})
            patched[at - 4 : at - 4 + len(constant)] = constant
        elif kind == _CELL_FORMAT and data[2:4] in _SHORT_DATES:
            patched[at + 2 : at + 4] = _DATE_WITH_MONTH_NAME
        elif kind in (_HEADER, _FOOTER):
            patched[at + 3 : at + len(data)] = re.sub(rb"&(\0?)[DTFZ]", rb" \1 ", data[3:])
    return bytes(patched)


def _as_constant(formula: bytes, following: dict[int, bytes]) -> bytes:
    """The start of a record that holds the saved result, and takes the room of the formula's records."""
    cell, result = formula[:6], formula[6:14]
    if not result.endswith(b"\xff\xff"):
        kind, value = _NUMBER, result
    elif _FORMULA_TEXT in following:
        kind, value = _LABEL, following[_FORMULA_TEXT]
    elif result[0] in (1, 2):
        kind, value = _TRUTH_OR_ERROR, bytes([result[2], result[0] - 1])
    else:  # it is empty, so it may never have been worked out
        return b""
    size = len(formula) + sum(4 + len(content) for content in following.values())
    return struct.pack("<HH", kind, size) + cell + value


def _records(stream: bytes, at: int = 0) -> Iterator[tuple[int, int, bytes]]:
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        yield kind, at + 4, stream[at + 4 : at + 4 + size]
        at += 4 + size


# From MS-PPT.
_SLIDES = "PowerPoint Document"
_DATE_FIELDS, _FOOTERS, _UNKNOWN = (0x0FF7, 0x1015), 0x0FDA, 0
_HAS_DATE, _IS_TODAY = 1, 2


def _slides_without_today(stream: bytes) -> bytes:
    """The file has no value for an automatic date, only an asterisk in its place."""
    patched, at = bytearray(stream), 0
    while at + 12 <= len(stream):
        version, kind, size = struct.unpack_from("<HHI", stream, at)
        if kind in _DATE_FIELDS:
            struct.pack_into("<H", patched, at + 2, _UNKNOWN)
        elif kind == _FOOTERS and stream[at + 10] & _IS_TODAY:
            patched[at + 10] &= ~(_HAS_DATE | _IS_TODAY)
        is_container = version & 0xF == 0xF
        at += 8 if is_container else 8 + size
    return bytes(patched)
