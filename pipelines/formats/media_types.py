"""What a file is, by its content alone. Imports nothing heavy, so that intake can ask."""

import codecs
import mimetypes
import os
import re
import zipfile
from pathlib import Path
from typing import BinaryIO
from xml.parsers import expat

from pipelines.formats import tiff
from pipelines.formats.signed import is_signed_data

PDF = "application/pdf"
TIFF = "image/tiff"
JPEG = "image/jpeg"
PNG = "image/png"
GIF = "image/gif"
BMP = "image/bmp"
WEBP = "image/webp"
HEIC = "image/heic"
AVIF = "image/avif"
JPEG_2000 = "image/jp2"
EML = "message/rfc822"
MSG = "application/vnd.ms-outlook"
TNEF = "application/vnd.ms-tnef"
ZIP = "application/zip"
RTF = "application/rtf"
XML = "application/xml"  # an e-invoice or another business document; any other XML is UNKNOWN
SIGNED = "application/pkcs7-mime"  # any file inside its signature
TEXT = "text/plain"  # and CSV
HTML = "text/html"
OLE = "application/x-ole-storage"  # of Microsoft's, but encrypted or too damaged to tell what it is
UNKNOWN = "application/octet-stream"

_OPEN_XML = "application/vnd.openxmlformats-officedocument."
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument."
# By the entry or stream that each kind has.
_IN_ZIP = {
    "word/": _OPEN_XML + "wordprocessingml.document",
    "xl/": _OPEN_XML + "spreadsheetml.sheet",
    "ppt/": _OPEN_XML + "presentationml.presentation",
}
_IN_OLE = {
    "__properties_version1.0": MSG,
    "WordDocument": "application/msword",
    "Workbook": "application/vnd.ms-excel",
    "Book": "application/vnd.ms-excel",
    "PowerPoint Document": "application/vnd.ms-powerpoint",
    "EncryptedPackage": OLE,
}
_OPEN_DOCUMENTS = [_OPEN_DOCUMENT + kind for kind in ("text", "spreadsheet", "presentation", "graphics")]

MAIL = frozenset({EML, MSG, TNEF})
OFFICE = frozenset({RTF, *_IN_ZIP.values(), *_IN_OLE.values(), *_OPEN_DOCUMENTS}) - {MSG, OLE}
TNEF_SIGNATURE = b"\x78\x9f\x3e\x22"

_BUSINESS_NAMESPACES = re.compile(
    r"urn:oasis:names:specification:ubl:|urn:un:unece:uncefact:|urn:ferd:|.*/StandardBusinessDocumentHeader"
    r"|.*(fatturapa|agenziaentrate|facturae|ebinterface|crd\.gov\.pl|finvoice|isdoc|sat\.gob\.mx)",
    re.IGNORECASE,
)
# Lines of headers, the first of which may be a mailbox file's "From " line. One must be a mail's own.
_MAIL_HEADERS = re.compile(
    rb"(\xef\xbb\xbf)?\s*(From .*\n)?([!-9;-~]+:.*\n([ \t].*\n)*)*?"
    rb"(From:.*(\n[ \t].*)*@|(Received|Message-ID|Return-Path|Delivered-To|MIME-Version):)",
    re.IGNORECASE,
)

_SIGNATURES = {
    JPEG: rb"\xff\xd8\xff",
    PNG: rb"\x89PNG\r\n\x1a\n",
    TIFF: rb"II[*+]\0|MM\0[*+]",
    GIF: rb"GIF8[79]a",
    BMP: rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    WEBP: rb"RIFF....WEBP",
    AVIF: rb"....ftypavi[fs]",
    HEIC: rb"....ftyp(he[iv][cxms]|m[is]f1)",
    JPEG_2000: rb"\0\0\0\x0cjP  ",
    ZIP: rb"PK\x03\x04|PK\x05\x06",
    OLE: rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    TNEF: TNEF_SIGNATURE,
    RTF: rb"\{\\rtf",
    UNKNOWN: rb".{257}ustar",
}
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x19\x1c-\x1f]")
# Scripts, JSON, PostScript, keys, calendars and contact cards.
_NOT_FOR_PEOPLE = re.compile(rb'#!|@echo|\[?\s*\{\s*"|%!|-----BEGIN|BEGIN:V', re.IGNORECASE)
_HTML_TAG = re.compile(rb"<(!doctype html|html|body|table|div|p|br|h1)[\s>]", re.IGNORECASE)
# Less is more likely an error message that was saved in place of a file.
_FEWEST_WORDS, _FEWEST_CELLS = 6, 4
_PDF_HEADER = re.compile(rb".{0,1024}%PDF-", re.DOTALL)
_ZIP_END = b"PK\x05\x06"
# An Office file has far fewer entries. Reading a larger directory is left to the sandbox.
_LARGEST_OFFICE_DIRECTORY = 2**20
# What opens a piece of content, and the mark that must follow the last such piece.
_ENDINGS = {PDF: (b"obj", b"%%EOF"), JPEG: (b"\xff\xda", b"\xff\xd9"), PNG: (b"IDAT", b"IEND")}
_HEAD = 32768
_TAIL = 65536


def media_type(path: Path) -> str:
    """`UNKNOWN` for whatever is no document that we read."""
    with path.open("rb") as file:
        kind = _type_of(file.read(_HEAD))
        return _type_of_zip(path) if kind == ZIP else type_of_ole(file) if kind == OLE else kind


def is_born_digital(kind: str) -> bool:
    """Whether the pages are only a rendering of the file, which therefore cannot be cut into parts."""
    return kind in MAIL or kind in OFFICE or kind in (XML, SIGNED, TEXT, HTML)


def is_stand_in(name: str, kind: str) -> bool:
    """Whether this is text under a scan's name, as when a download saves an error page."""
    promised = mimetypes.guess_type(name)[0] or ""
    return kind in (TEXT, HTML) and (promised in (PDF, ZIP) or promised.startswith("image/"))


def zip_directory_size(path: Path) -> int:
    """In bytes, without reading it."""
    with path.open("rb") as file:
        tail = _tail(file)
    end = tail.rfind(_ZIP_END)
    if end >= 76 and tail.startswith(b"PK\x06\x06", end - 76):  # ZIP64
        return int.from_bytes(tail[end - 36 : end - 28], "little")
    return int.from_bytes(tail[end + 12 : end + 16], "little") if end >= 0 else 0


def looks_unfinished(path: Path) -> bool:
    """Whether the file is empty or lacks its end. Only a hint: some finished files end oddly."""
    with path.open("rb") as file:
        head = file.read(_HEAD)
        size = file.seek(0, os.SEEK_END)
        kind = _type_of(head)
        if kind in _ENDINGS:
            opening, ending = _ENDINGS[kind]
            tail = _tail(file)
            return tail.rfind(ending) <= tail.rfind(opening)
        if kind == ZIP:
            return _ZIP_END not in _tail(file)
        if kind == TIFF:
            return tiff.is_cut_short(file)
        return size == 0 or size < _declared_size(kind, head, file)


def _declared_size(kind: str, head: bytes, file: BinaryIO) -> int:
    if kind == BMP:
        return int.from_bytes(head[2:6], "little")
    if kind == WEBP:
        return int.from_bytes(head[4:8], "little") + 8
    end = 0
    if kind in (HEIC, AVIF, JPEG_2000):
        # A row of boxes, each led by its length; one under 8 stands for "all the rest".
        while (length := int.from_bytes(os.pread(file.fileno(), 4, end))) >= 8:
            end += length
    return end


def _tail(file: BinaryIO) -> bytes:
    file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL))
    return file.read()


def _type_of(head: bytes) -> str:
    for kind, start in _SIGNATURES.items():
        if re.match(start, head, re.DOTALL):
            return kind
    if is_signed_data(head):
        return SIGNED
    if _MAIL_HEADERS.match(head):
        return EML
    # Viewers accept stray bytes before a PDF's header, so an archive or a mail must be ruled out first.
    if _PDF_HEADER.match(head):
        return PDF
    return XML if _BUSINESS_NAMESPACES.match(_root_element(head)) else _type_of_text(head)


def _type_of_text(head: bytes) -> str:
    """Only the ASCII in it counts, so its character set need not be known."""
    is_wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = (
        head.decode("utf-16", "ignore").encode() if is_wide else head.removeprefix(codecs.BOM_UTF8)
    ).strip()
    if _CONTROL.search(text) or _NOT_FOR_PEOPLE.match(text):
        return UNKNOWN
    if text.startswith(b"<"):
        return HTML if _HTML_TAG.search(text) else UNKNOWN
    words = set(re.findall(rb"[\w\x80-\xff]{1,30}", text))
    return TEXT if len(words) >= (_FEWEST_CELLS if b"\n" in text else _FEWEST_WORDS) else UNKNOWN


def _root_element(head: bytes) -> str:
    """Its namespace and name, or nothing if this is no XML."""

    def found(name: str, _: object) -> None:
        raise StopIteration(name)

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = found
    try:
        parser.Parse(head.lstrip())
    except StopIteration as stop:
        return str(stop.value)
    except (expat.ExpatError, ValueError, LookupError):
        pass
    return ""


def _type_of_zip(path: Path) -> str:
    """Office files are ZIP files, as are the files of many other programs, which are no archives."""
    if zip_directory_size(path) > _LARGEST_OFFICE_DIRECTORY:
        return ZIP
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            if "mimetype" in names:
                with archive.open("mimetype") as entry:
                    declared = entry.read(100).decode("ascii").strip().removesuffix("-template")
                return declared if declared in OFFICE else ZIP if "asic" in declared else UNKNOWN
    except Exception:  # unpacking says what is wrong with it
        return ZIP
    if "[Content_Types].xml" in names:
        folders = {name[: name.find("/") + 1] for name in names}
        return next((kind for folder, kind in _IN_ZIP.items() if folder in folders), UNKNOWN)
    return UNKNOWN if "Index/Document.iwa" in names else ZIP


def type_of_ole(file: BinaryIO) -> str:
    from olefile import OleFileIO

    try:
        with OleFileIO(file) as ole:
            other = OLE if ole.parsing_issues else UNKNOWN
            return next((kind for stream, kind in _IN_OLE.items() if ole.exists(stream)), other)
    except Exception:
        return OLE
