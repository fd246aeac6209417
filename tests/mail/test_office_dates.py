"""Dates that PowerPoint and old Excel files would fill in on the day that they are opened."""

import io
import re
import struct
import zipfile

from tests.mail.files import open_document_file, xlsx, zipped
from tests.mail.test_office import MARCH_4, converted_to, needs_libreoffice

pytestmark = needs_libreoffice
PRESENTATION = 'xmlns:p="urn:oasis:names:tc:opendocument:xmlns:presentation:1.0"'


def slide(text):
    """Its footer shows the date of the day."""
    return open_document_file(
        "presentation",
        f'<p:date-time-decl {PRESENTATION} p:name="d" p:source="current-date"/>'
        f'<draw:page {PRESENTATION} p:use-date-time-name="d">'
        '<draw:frame svg:width="25cm" svg:height="5cm" svg:x="1cm" svg:y="1cm">'
        f"<draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame></draw:page>",
    )


def test_an_open_document_slide_shows_only_the_saved_date(text_of):
    assert text_of(slide("Offer of <text:date>04.03.2021</text:date>")) == "Offer of 04.03.2021"


def test_a_pptx_slide_shows_the_saved_dates(text_of, tmp_path):
    package = zipfile.ZipFile(io.BytesIO(converted_to("pptx", tmp_path, slide("Offer of <text:date/>"))))
    saved_value = rb'(type="datetime.*?<a:t>)[^<]*'
    files = {
        name: re.sub(saved_value, rb"\g<1>04.03.2021", package.read(name)) for name in package.namelist()
    }
    assert text_of(zipped(files)).splitlines() == ["Offer of 04.03.2021", "04.03.2021"]


def test_a_ppt_slide_has_no_saved_date_and_does_not_show_todays(text_of, tmp_path):
    content = converted_to("ppt", tmp_path, slide("Offer of <p:date-time/>"))
    # LibreOffice writes a link to the footer's date at character 9, where PowerPoint writes a date field.
    link, field = (kind + b"\x0f\x04\0\0\0\x09\0\0\0" for kind in (b"\xf8", b"\xf7"))
    assert content.count(link) == 1
    assert text_of(content.replace(link, field)) == "Offer of *"


def test_an_xls_text_that_is_made_from_todays_date_stays_as_saved(text_of, tmp_path):
    cells = ('<c><f>"Bonn, "&amp;TEXT(TODAY(),"dd.mm.yyyy")</f></c>', "<c><v>42</v></c>")
    content = converted_to("xls", tmp_path, xlsx(*cells))
    content = re.sub(rb"(?<=Bonn, )\d\d\.\d\d\.\d{4}", b"04.03.2021", content)
    assert text_of(content).splitlines()[:2] == ["Bonn, 04.03.2021", "42"]


def test_an_xls_formula_that_several_cells_share_stays_as_saved(text_of, tmp_path):
    formulas = ("TODAY()", '"Bonn, "&amp;TEXT(TODAY(),"dd.mm.yyyy")', "TODAY()&lt;50")
    cells = (f'<c s="{int(formula == "TODAY()")}"><f>{formula}</f></c>' for formula in formulas for _ in "ab")
    content = converted_to("xls", tmp_path, xlsx(*cells))
    assert len(re.findall(rb"\xbc\x04.\0.\0.\0\0\0", content, re.DOTALL)) == 3, "no formula is shared"
    today = re.search(rb"\x06\0\x1b\0{5}[\x0f-\x20]\0(.{8})", content, re.DOTALL)[1]
    content = content.replace(today, struct.pack("<d", MARCH_4))
    content = re.sub(rb"(?<=Bonn, )\d\d\.\d\d\.\d{4}", b"04.03.2021", content)
    content = content.replace(b"\x01\0\0\0\0\0\xff\xff", b"\x01\0\x01\0\0\0\xff\xff")
    content = re.sub(rb"(?<=\xe0\0\x14\0..)\xa5\0", b"\x0e\0", content)
    assert text_of(content).splitlines()[:6] == 2 * ["4-Mar-21"] + 2 * ["Bonn, 04.03.2021"] + 2 * ["1"]


def test_an_xls_date_with_a_time_does_not_put_the_month_first(text_of, tmp_path):
    content = converted_to("xls", tmp_path, xlsx(f'<c s="1"><v>{MARCH_4}.5</v></c>'))
    # LibreOffice writes out a format of its own, where Excel gives the number 22.
    content = re.sub(rb"(?<=\xe0\0\x14\0..)\xa5\0", b"\x16\0", content)
    assert text_of(content).splitlines()[0] == "4-Mar-21"
