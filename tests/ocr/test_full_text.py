import shutil

import numpy as np
import onnx
import pytest
import yaml
from pikepdf import Dictionary, Name
from PIL import Image, ImageDraw

from pipelines.domain.errors import UsageError
from pipelines.domain.options import Options
from pipelines.ocr.engines import engine_for
from pipelines.ocr.full_text import full_text
from pipelines.ocr.ppocr_weights import find_weights
from pipelines.routing.terms import Presence, Words
from tests.support.pages import (
    SCAN,
    encoded,
    image_object,
    needs_languages,
    pdf_bytes,
    pdf_of,
    printed,
    read_pages,
    scanned,
    sentences,
    written,
)


def recognise(image, **options):
    return full_text(None, np.asarray(image), Options(**options))


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "file").write_bytes(content)
        [page] = read_pages(tmp_path / "file")
        return full_text(page.own_text, page.unread, Options())

    return read


def test_accented_latin_and_numbers_need_no_setting():
    rows = ["Jürgen Müller, Größe 42", "Société Générale à Besançon", "Zażółć señor 1.234,50 €", "legal fees"]
    text = recognise(printed([(40, 40 + 40 * n, row) for n, row in enumerate(rows)]))
    assert text.text.splitlines() == rows


def test_a_table_is_read_by_rows_with_a_line_and_a_box_for_each_cell():
    rows = [(60, "Copy paper", "7", "35.00"), (100, "Toner cartridge", "1", "480.00")]
    text = recognise(
        printed([(x, y, cell) for y, *row in rows for x, cell in zip((40, 400, 600), row, strict=True)])
    )
    assert text.text == "Copy paper 7 35.00\nToner cartridge 1 480.00"
    assert (len(text.lines), text.aspect, text.source) == (6, 2, "ocr")
    assert text.lines[3].words[1].box == pytest.approx((107 / 800, 0.255, 208 / 800, 0.315), abs=0.015)


@pytest.mark.parametrize("pitch", [24, 30, 40])
def test_a_column_of_ones_and_close_cells_are_each_read_in_their_row(pitch):
    cells = {40: "Cable", 300: "1", 400: "305.00", 505: "610.00"}
    text = recognise(printed([(x, 40 + pitch * row, cell) for row in range(8) for x, cell in cells.items()]))
    assert [line.text for line in text.lines] == [*cells.values()] * 8


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_print_in_any_direction_is_read_after_the_rest(degrees):
    page = printed([(40, 200, "Thank you for your order")])
    page.paste(printed([(5, 5, "Received 12 March")], (240, 40)).rotate(degrees, expand=True), (500, 20))
    text = recognise(page)
    assert [(line.text, line.turned) for line in text.lines] == [
        ("Thank you for your order", 0),
        ("Received 12 March", degrees),
    ]


def test_lines_keep_their_places_across_blank_paper_that_is_not_searched():
    tops = (40, 420, 450, 1300)
    page = printed([(40, top, f"Row {top}") for top in tops], (800, 1400))
    lines = recognise(page).lines
    assert [line.text for line in lines] == [f"Row {top}" for top in tops]
    assert [line.box.top * page.height for line in lines] == pytest.approx(tops, abs=10)


def test_light_print_on_a_band_is_read():
    band = printed([(40, 40, "Overdue notice")], (800, 110)).point(lambda grey: 305 - 0.98 * grey)
    page = printed([(40, 200, "Customer number")])
    page.paste(band)
    assert recognise(page).text == "Overdue notice\nCustomer number"


def test_a_blotted_word_makes_its_rule_doubtful_and_leaves_the_others_sure():
    page = printed([(40, 40, "This is a formal"), (240, 40, "grievance"), (40, 90, "Yours sincerely")])
    ImageDraw.Draw(page).ellipse((289, 44, 305, 64), fill=0)
    text = recognise(page)
    matches = [
        Words(any=word).match(text.text, text.doubtful_words) for word in ("grievance", "formal", "invoice")
    ]
    assert matches == [Presence.DOUBTFUL, Presence.YES, Presence.NO]


@pytest.mark.parametrize("shape", [(1, 1), (3, 4000), (4000, 3), (200, 150)])
def test_a_picture_without_print_has_no_text(shape):
    for grey in (0, 255):
        assert recognise(np.full(shape, grey, np.uint8)).text == ""


def test_words_in_a_picture_take_their_place_among_the_pages_own(read):
    pdf = pdf_of("q 250 0 0 40 72 730 cm /Logo Do Q " + written(sentences()))
    logo = printed([(10, 10, "Northwind Trading")], (250, 40))
    pdf.pages[0].Resources.XObject.Logo = image_object(pdf, logo)
    text = read(pdf_bytes(pdf))
    assert (text.text.splitlines(), text.source) == (["Northwind Trading", *sentences()], "text")
    assert text.lines[0].box[:2] == pytest.approx((82 / 612, 34 / 792), abs=0.01)


def test_a_note_and_a_stamp_are_read_once_and_a_hidden_note_is_not(read):
    pdf = pdf_of(written(sentences()))
    stamp = pdf.make_stream(
        b"BT /F 20 Tf 5 10 Td (PAID IN FULL) Tj ET",
        Subtype=Name.Form,
        BBox=[0, 0, 200, 40],
        Resources=pdf.pages[0].Resources,
    )
    note = {"Subtype": Name.FreeText, "DA": "/Helv 18 Tf 0 g"}
    pdf.pages[0].Annots = [
        Dictionary(**note, Contents="Approved for payment", Rect=[72, 180, 300, 220]),
        Dictionary(**note, Contents="Withdrawn", Rect=[72, 150, 300, 170], F=2),
        Dictionary(Subtype=Name.Stamp, AP=Dictionary(N=stamp), Rect=[72, 60, 272, 100]),
    ]
    assert read(pdf_bytes(pdf)).text.splitlines() == [*sentences(), "Approved for payment", "PAID IN FULL"]


def test_words_in_a_font_that_hides_its_characters_are_read_from_the_page(read):
    pdf = pdf_of(written(sentences()) + "BT /G 16 Tf 72 100 Td (Northwind Trading) Tj ET")
    codes = b"1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <21> <7E> <E021> endbfrange"
    fonts = pdf.pages[0].Resources.Font
    fonts.G = Dictionary(
        **{key[1:]: value for key, value in fonts.F.items()}, ToUnicode=pdf.make_stream(codes)
    )
    assert read(pdf_bytes(pdf)).text.splitlines() == [*sentences(), "Northwind Trading"]


def test_a_scanners_own_reading_gives_way_to_ours(read):
    scan = printed([(60, 60, "Complaint from Jürgen Müller")], (612, 792))
    layer = written(["Complaint from Jiirgen Miiller"] * 14, hidden=True)
    assert read(pdf_bytes(scanned(scan, SCAN + layer))).text == "Complaint from Jürgen Müller"


def test_a_blank_page_has_no_text(read):
    assert read(encoded(Image.new("L", (850, 1100), 255), "PNG")).text == ""


@pytest.mark.parametrize(
    ("languages", "engine", "row"),
    [
        ("eng+deu", "Distilled PP-OCR", "Gebühr für Straße and shipping"),
        ("mlt", "PP-OCR", "Grazzi ħafna għal kollox"),
        ("eng+rus", "Tesseract", "Оплата договора payment received"),
        ("heb", "Tesseract", "מכתב עבור שירותים רבים"),
    ],
)
def test_a_language_goes_to_the_fastest_engine_that_knows_its_letters(languages, engine, row):
    if engine == "Tesseract":
        needs_languages(*languages.split("+"))
    assert engine_for(Options(ocr_languages=languages)).name == engine
    assert recognise(printed([(40, 40, row)]), ocr_languages=languages).text == row


def test_weights_come_from_a_folder_with_their_characters_beside_them(tmp_path):
    for kind in ("det", "rec"):
        (tmp_path / f"small_{kind}").mkdir()
    shutil.copy(find_weights("det", None), tmp_path / "small_det/inference.onnx")
    model = onnx.load(find_weights("rec", None))
    swapped = model.metadata_props.pop().value.translate(str.maketrans("xo", "ox")).removesuffix("\n")
    onnx.save(model, tmp_path / "small_rec/inference.onnx")
    page = printed([(40, 40, "Post box")])
    with pytest.raises(UsageError, match=r"inference\.yml"):
        recognise(page, ocr_weights=tmp_path)
    listing = yaml.safe_dump({"PostProcess": {"character_dict": swapped.split("\n")}})
    (tmp_path / "small_rec/inference.yml").write_text(listing)
    assert recognise(page, ocr_weights=tmp_path).text == "Pxst bxo"


def test_a_folder_without_usable_weights_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"must hold one \.onnx file with 'det'"):
        engine_for(Options(ocr_weights=tmp_path / "missing"))
    (tmp_path / "det.onnx").write_text("not a network")
    with pytest.raises(UsageError, match="cannot be read"):
        engine_for(Options(ocr_weights=tmp_path))
    for name in ("det.onnx", "rec.onnx"):
        shutil.copy(find_weights("rec", None), tmp_path / name)
    with pytest.raises(UsageError, match="cannot be run"):
        engine_for(Options(ocr_weights=tmp_path))
