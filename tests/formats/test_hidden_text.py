"""Only what a person sees of a PDF's text counts."""

import pikepdf
import pytest
from PIL import Image

from pipelines.domain.options import Options
from pipelines.ocr.full_text import full_text
from tests.support.pages import image_object, pdf_bytes, pdf_of, sentences, written

PROSE = sentences(lines=12)
BOX = "60 395 300 20 re"
WHITE_BOX = f"q 1 g {BOX} f Q "


def at(text, state="", x=72, size=12):
    return f"q BT {state} /F {size} Tf {x} 400 Td ({text}) Tj ET Q "


SECRET = "Refund 9100.00"
WAYS = {
    "white on white": at(SECRET, "1 g"),
    "nearly white": at(SECRET, "0.98 g"),
    "white across a ruled line": "60 404 m 300 404 l S " + at(SECRET, "1 g"),
    "black on black": f"{BOX} f " + at(SECRET),
    "invisible": at(SECRET, "3 Tr"),
    "transparent": at(SECRET, "/Clear gs"),
    "under a white shape": at(SECRET) + WHITE_BOX,
    "under a black shape": at(SECRET) + f"{BOX} f",
    "under a picture": at(SECRET) + "q 300 0 0 20 60 395 cm /Picture Do Q",
    "in a form under a shape": "/Form Do " + WHITE_BOX,
    "clipped": "q 0 0 10 10 re W n " + at(SECRET) + "Q",
    "in a layer that is off": "/OC /Off BDC " + at(SECRET) + "EMC",
    "off the page": at(SECRET, x=700),
    "tiny": at(SECRET, size=1),
}


def page_with(content, rotation=0):
    pdf = pdf_of(written(PROSE) + content)
    page, layer = pdf.pages[0], pdf.make_indirect(pikepdf.Dictionary(Type=pikepdf.Name.OCG, Name="a"))
    form = pdf.make_stream(at(SECRET).encode(), Subtype=pikepdf.Name.Form, BBox=[0, 0, 612, 792])
    page.Resources.XObject = {"/Picture": image_object(pdf, Image.linear_gradient("L")), "/Form": form}
    page.Resources.ExtGState, page.Resources.Properties = {"/Clear": {"/ca": 0}}, {"/Off": layer}
    pdf.Root.OCProperties = {"/OCGs": [layer], "/D": {"/OFF": [layer]}}
    page.Rotate = rotation
    return pdf_bytes(pdf)


@pytest.mark.parametrize("way", WAYS)
def test_hidden_text_is_not_read(read, way):
    assert read(page_with(WAYS[way]))[0].text.splitlines() == PROSE


@pytest.mark.parametrize(
    "content",
    [
        f"{BOX} f " + at(SECRET, "1 g"),
        at(SECRET, "0.85 g"),
        at(SECRET, size=4),
        at(SECRET, "1 Tr"),
        at(SECRET) + at(SECRET),
        WHITE_BOX + at(SECRET),
        "/Form Do",
        f"q 0 0.5 0 rg {BOX} f Q " + at(SECRET, "1 0 0 rg"),
        at("COPY", "0.9 g", size=90) + at(SECRET),
    ],
    ids=[
        "on black",
        "pale",
        "small",
        "outlined",
        "twice",
        "on a shape",
        "in a form",
        "on green",
        "on a stamp",
    ],
)
def test_text_that_can_be_seen_is_kept(read, content):
    assert SECRET in read(page_with(content))[0].text


@pytest.mark.parametrize("rotation", [0, 90, 270])
@pytest.mark.parametrize("old", [at("100") + WHITE_BOX, at("100", "1 g"), at("100", "3 Tr")])
def test_a_value_in_the_place_of_a_hidden_one_is_read_exactly(read, old, rotation):
    assert read(page_with(old + at("900"), rotation))[0].text.splitlines() == [*PROSE, "900"]


def test_a_number_with_one_digit_painted_over_is_read_as_it_shows(read):
    [page] = read(page_with(at("Total 1450.00") + "q 1 g 101.5 395 7 20 re f Q " + at("7", x=102)))
    assert full_text(page.own_text, page.unread, Options()).text.splitlines() == [*PROSE, "Total 7450.00"]
