"""The files in a ZIP archive."""

import lzma
import shutil
import struct
import zipfile
import zlib
from pathlib import Path

from pipelines.domain.errors import Unreadable
from pipelines.formats import reasons

_ENCRYPTED, _UTF_8 = 0x1, 0x800  # among an entry's flags
_UNIX = 3


def open_zip(path: Path) -> zipfile.ZipFile:
    # Windows writes names in code page 437 or 850. The latter has all the former's Latin letters.
    return zipfile.ZipFile(path, metadata_encoding="cp850")


def entry_name(entry: zipfile.ZipInfo) -> str:
    """A folder's ends in a slash."""
    name = entry.orig_filename
    if not entry.flag_bits & _UTF_8:
        raw = name.encode("cp850")
        # macOS and Linux write UTF-8 without setting the flag that says so.
        if utf_8 := _unicode_path(entry.extra, raw) or (entry.create_system == _UNIX and raw):
            name = utf_8.decode(errors="replace")
    return name.replace("\\", "/")


def _unicode_path(extra: bytes, raw_name: bytes) -> bytes:
    """Info-ZIP's field 0x7075, unless the entry was renamed since (APPNOTE 4.6.9)."""
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == 0x7075 and field[:5] == struct.pack("<BI", 1, zlib.crc32(raw_name)):
            return field[5:]
    return b""


def extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path) -> None:
    """Writes at most the size that the entry declares. Raises Unreadable."""
    if entry.flag_bits & _ENCRYPTED:
        raise Unreadable(reasons.ENCRYPTED_ZIP)
    try:
        with archive.open(entry) as source, target.open("wb") as out:
            shutil.copyfileobj(source, out)
    except NotImplementedError:
        raise Unreadable(reasons.UNKNOWN_COMPRESSION) from None
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError):
        raise Unreadable(reasons.DAMAGED_CONTAINER) from None
