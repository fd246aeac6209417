"""Sound mail and ZIP files, as programs really write them."""

import base64
import codecs
import io
import struct
import zipfile
import zlib

import pytest

from tests.mail.files import compound_file, eml, outlook, pdf

BILL = pdf("Invoice 1")
THAI = "ใบแจ้งหนี้"


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("=?utf-8?q?M=C3=BCller=2C_Hans?= <hans@example.com>", "Müller, Hans"),
        ("=?utf-8?q?B=C3=BCro_=40_M=C3=BCller?=\r\n <hans@example.com>", "Büro @ Müller"),
        ("=?utf-8?q?=3Cbank=40example=2Eorg=3E?= <hans@example.com>", "<bank@example.org>"),
        ('"Müller, Hans" <Hans@Example.com>', "Müller, Hans"),
        ("Müller, Hans <hans@example.com>", "Hans"),
        ("hans@example.com (Hans)", "Hans"),
        (f"=?windows-874?b?{base64.b64encode(THAI.encode('cp874')).decode()}?= <hans@example.com>", THAI),
    ],
)
def test_a_sender_is_parsed_before_it_is_decoded(unpacked, header, name):
    content = eml({"a.pdf": BILL}, "We are moving.").replace(b"billing@example.com", header.encode())
    bill, body = unpacked(content).members
    for mail in (bill.mail, unpacked(body.path.read_bytes()).mail):
        assert (mail.sender, mail.sender_name) == ("hans@example.com", name)


@pytest.mark.parametrize("encoding", [b"base64 ", b"BASE64 (a comment)", b"\r\n base64"])
def test_an_attachment_is_decoded_however_its_encoding_is_written(files_in, encoding):
    assert files_in(eml({"a.pdf": BILL}).replace(b"base64", encoding)) == {"a.pdf": BILL}


@pytest.mark.parametrize(
    ("charset", "codec", "text"),
    [
        ("windows-874", "cp874", THAI),
        ("iso-8859-8-i", "iso-8859-8", "חשבונית"),
        ("iso-8859-1", "cp1252", "5 €"),
        ("gb2312", "gbk", "發票"),
        ("unknown-8bit", "utf-8", "Grüße"),
    ],
)
def test_a_body_is_read_in_its_character_set(text_of, charset, codec, text):
    head = f"From: a@example.com\nContent-Type: text/plain; charset={charset}\n\n"
    assert text_of(head.encode() + text.encode(codec)).endswith(text)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_uuencoded_file_in_the_body_is_an_attachment(unpacked, line_end):
    file = codecs.encode(BILL, "uu").replace(b"<data>", b"7731.pdf")
    content = (b"From: a@example.com\n\nSee attached.\n\n" + file).replace(b"\n", line_end)
    (bill,) = unpacked(content).members
    assert (bill.name, bill.path.read_bytes(), bill.mail.note) == ("7731.pdf", BILL, "See attached.")


@pytest.mark.parametrize(
    "header", [b"Date: 1 Jan 99999999999999 00:00", b"Content-Disposition: inline; filename*"]
)
def test_an_odd_header_does_not_make_a_mail_damaged(files_in, header):
    assert files_in(header + b"\r\n" + eml({"a.pdf": BILL})) == {"a.pdf": BILL}


def test_what_an_html_body_does_not_display_is_not_read(text_of):
    head = b"From: a@example.com\nContent-Type: text/html\n\n"
    assert text_of(head + b'<p>Total <b style="display: none">9</b>5<p hidden>Paid').endswith("Total 5")


@pytest.mark.parametrize(
    ("row", "name", "expected"),
    [
        (struct.pack("<HH12x", 0x1F, 0x0E04), b"a.pdf", "a.pdf"),  # a property with no stream
        (struct.pack("<HH4xQ", 3, 0x3FDE, 38598), "חשבון.pdf".encode("iso-8859-8"), "חשבון.pdf"),
        (struct.pack("<HH4xQ", 3, 0x3FFD, 1251), "Счёт.pdf".encode("cp1251"), "Счёт.pdf"),
        (struct.pack("<HH4xQ", 0x40, 0x39, 2**63 - 1), "März.pdf".encode("cp1252"), "März.pdf"),
    ],
)
def test_an_outlook_file_is_read_in_its_code_page_whatever_its_properties(files_in, row, name, expected):
    mail = outlook({"": BILL})
    mail["__properties_version1.0"] += row
    mail["__attach_version1.0_#00000000"]["__substg1.0_3707001E"] = name
    assert files_in(compound_file(mail)) == {expected: BILL}


@pytest.mark.parametrize(
    ("raw", "checked", "expected"),
    [
        ("Счёт.pdf".encode("cp866"), "Счёт.pdf".encode("cp866"), "Счёт.pdf"),
        (b"renamed.pdf", b"before.pdf", "renamed.pdf"),
        ("Søren São Müller.pdf".encode("cp850"), None, "Søren São Müller.pdf"),
    ],
)
def test_a_name_from_windows_is_read_as_it_was_typed(files_in, raw, checked, expected):
    file, entry = io.BytesIO(), zipfile.ZipInfo("?" * len(raw))
    entry.create_system = 0
    if checked:
        field = struct.pack("<BI", 1, zlib.crc32(checked)) + "Счёт.pdf".encode()
        entry.extra = struct.pack("<HH", 0x7075, len(field)) + field
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(entry, BILL)
    assert files_in(file.getvalue().replace(b"?" * len(raw), raw)) == {expected: BILL}
