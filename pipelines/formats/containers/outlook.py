"""Outlook's own formats: .msg files, and the winmail.dat (TNEF) that it attaches to internet mail."""

import io
import logging
import struct
from datetime import UTC, datetime, timedelta
from typing import Any

import compressed_rtf
from olefile import OleFileIO
from striprtf.striprtf import rtf_to_text
from tnefparse import TNEF

from pipelines.formats.containers.message import Attachment, Body, Message, decoded
from pipelines.formats.containers.mime import sender_in

# Its warnings quote the mail.
logging.getLogger("tnefparse").setLevel(logging.CRITICAL)

# Property ids and types, from Microsoft's MS-OXPROPS.
_SUBJECT, _SENT_AT, _DISPLAY_TO, _HEADERS = 0x0037, 0x0039, 0x0E04, 0x007D
_SENDER_NAME, _SENDER_ADDRESSES = 0x0C1A, (0x5D02, 0x5D01, 0x0065, 0x0C1F)
_BODY, _RTF_BODY, _HTML_BODY = 0x1000, 0x1009, 0x1013
_CODE_PAGE, _HTML_CODE_PAGE = 0x3FFD, 0x3FDE
_FILE_CONTENT, _LONG_NAME, _SHORT_NAME, _MEDIA_TYPE, _CONTENT_ID = 0x3701, 0x3707, 0x3704, 0x370E, 0x3712
_ANSI, _UNICODE, _BINARY = 0x1E, 0x1F, 0x102
_TABLE, _OBJECT = "__properties_version1.0", "__substg1.0_3701000D"
# The bytes before the first property in that table, by what the properties belong to.
_OF_MAIL, _OF_FORWARDED_MAIL, _OF_ATTACHMENT = 32, 24, 8
_EPOCH, _NEVER = datetime(1601, 1, 1, tzinfo=UTC), 9 * 10**17  # Outlook writes the year 4501 for no date
# Any other code page is called windows-N.
_CHARSETS = {
    **{932: "shift_jis", 936: "gbk", 950: "big5", 866: "ibm866", 20866: "koi8-r", 21866: "koi8-u"},
    **{38598: "iso-8859-8-i", 51932: "euc-jp", 51949: "euc-kr", 54936: "gb18030", 65001: "utf-8"},
    **dict.fromkeys((50220, 50221, 50222), "iso-2022-jp"),
    **{28590 + part: f"iso-8859-{part}" for part in range(1, 16)},
}


class _Storage:
    """A mail or an attachment in a .msg file. A property that has no stream is empty (MS-OXMSG)."""

    def __init__(self, ole: OleFileIO, path: list[str], node: Any, offset: int, code_page: int = 0) -> None:
        self._ole, self._path = ole, path
        self.children = {child.name: child for child in node.kids}
        table = self.stream(_TABLE)[offset:]
        rows = struct.iter_unpack("<2xH4xQ", table[: len(table) // 16 * 16])
        self.numbers: dict[int, int] = dict(rows)
        # An attachment has no code page of its own.
        self.code_page = self._small(_CODE_PAGE) or code_page or self._small(_HTML_CODE_PAGE) or 1252
        self.html_code_page = self._small(_HTML_CODE_PAGE) or self.code_page

    def inner(self, name: str, offset: int) -> "_Storage":
        return _Storage(self._ole, [*self._path, name], self.children[name], offset, self.code_page)

    def stream(self, name: str) -> bytes:
        return bytes(self._ole.openstream([*self._path, name]).read()) if name in self.children else b""

    def binary(self, number: int, kind: int = _BINARY) -> bytes:
        return self.stream(f"__substg1.0_{number:04X}{kind:04X}")

    def text(self, number: int) -> str:
        wide = self.binary(number, _UNICODE).decode("utf-16-le", "replace")
        return (wide or decoded(self.binary(number, _ANSI), _charset(self.code_page))).rstrip("\0")

    def _small(self, number: int) -> int:
        return self.numbers.get(number, 0) & 0xFFFFFFFF


def _charset(code_page: int) -> str:
    return _CHARSETS.get(code_page, f"windows-{code_page}")


def read_msg(content: bytes) -> Message:
    with OleFileIO(io.BytesIO(content)) as ole:
        message = _message(_Storage(ole, [], ole.root, _OF_MAIL))
        message.cut_short = any("incomplete" in issue for _, issue in ole.parsing_issues)
    return message


def _message(mail: _Storage) -> Message:
    attached = sorted(name for name in mail.children if name.startswith("__attach_version1.0_#"))
    ticks = mail.numbers.get(_SENT_AT, 0)
    return Message(
        sender=_address(mail),
        sender_name=mail.text(_SENDER_NAME),
        to=mail.text(_DISPLAY_TO),
        subject=mail.text(_SUBJECT),
        sent_at=_EPOCH + timedelta(seconds=ticks // 10**7) if 0 < ticks < _NEVER else None,
        bodies=[_body(mail)],
        attachments=[_attachment(mail.inner(name, _OF_ATTACHMENT), name) for name in attached],
    )


def _address(mail: _Storage) -> str:
    """Inside Exchange, some of these hold a directory name in place of an address."""
    address = next((address for address in map(mail.text, _SENDER_ADDRESSES) if "@" in address), "")
    return address or sender_in(mail.text(_HEADERS))


def _body(mail: _Storage) -> Body:
    if html := decoded(mail.binary(_HTML_BODY), _charset(mail.html_code_page)) or mail.text(_HTML_BODY):
        return Body(html, is_html=True)
    if text := mail.text(_BODY):
        return Body(text)
    rtf = mail.binary(_RTF_BODY)
    return _rtf_body(compressed_rtf.decompress(rtf) if rtf else b"")


def _rtf_body(rtf: bytes) -> Body:
    return Body(rtf_to_text(rtf.decode("latin-1"), errors="replace").rstrip("\0"))  # type: ignore[no-untyped-call]


def _attachment(file: _Storage, storage_name: str) -> Attachment:
    name = file.text(_LONG_NAME) or file.text(_SHORT_NAME)
    if _OBJECT not in file.children:
        content = file.binary(_FILE_CONTENT)
        return Attachment(name, content, file.text(_MEDIA_TYPE).lower(), file.text(_CONTENT_ID))
    inner = file.inner(_OBJECT, _OF_FORWARDED_MAIL)
    if _TABLE in inner.children:
        return Attachment("", _message(inner))
    # An object in a rich text body: a PDF, an Office file, or a pasted picture.
    return Attachment(name, inner.stream("CONTENTS") or inner.stream("Package"), content_id=storage_name[-8:])


def read_tnef(content: bytes) -> Message:
    tnef = TNEF(content, do_checksum=False)
    if tnef.htmlbody or tnef.body:
        body = Body(_string(tnef.htmlbody or tnef.body, tnef.codepage), is_html=bool(tnef.htmlbody))
    else:
        body = _rtf_body(tnef.rtfbody or b"")
    facts = {item.name: item.data for item in (*tnef.msgprops, *tnef.mapiprops)}
    addresses = (_string(facts.get(number), tnef.codepage) for number in _SENDER_ADDRESSES)
    return Message(
        sender=next((address for address in addresses if "@" in address), ""),
        subject=_string(facts.get(_SUBJECT) or facts.get(TNEF.ATTSUBJECT), tnef.codepage),
        bodies=[body],
        attachments=[_tnef_attachment(attachment, tnef.codepage) for attachment in tnef.attachments],
        cut_short=_is_cut_short(content, tnef),
    )


def _is_cut_short(content: bytes, tnef: Any) -> bool:
    """The library reads the last attribute as far as it goes, whatever length it declares."""
    start = 6 + sum(item.length for item in tnef.objects[:-1])
    return bool(start + 11 + int.from_bytes(content[start + 5 : start + 9], "little") > len(content))


def _tnef_attachment(attachment: Any, codepage: str | None) -> Attachment:
    facts = {item.name: _string(item.data, codepage) for item in attachment.mapi_attrs}
    # The library's own `name` takes every code page for UTF-8.
    name = facts.get(_LONG_NAME) or _string(attachment._name, codepage)
    if hasattr(attachment, "embed"):
        return Attachment("", read_tnef(attachment.data))
    return Attachment(name, attachment.data, facts.get(_MEDIA_TYPE, "").lower(), facts.get(_CONTENT_ID, ""))


def _string(value: object, codepage: str | None) -> str:
    charset = _charset(int(codepage[2:])) if codepage and codepage.startswith("cp") else codepage
    text = decoded(value, charset) if isinstance(value, bytes) else value
    return text.rstrip("\0") if isinstance(text, str) else ""
