import numpy as np
import pytest
import zxingcpp
from PIL import Image, ImageDraw, ImageFilter
from typer.testing import CliRunner

from pipelines.domain.errors import UsageError
from pipelines.formats.barcodes import barcode_values
from pipelines.formats.separator import separator_sheet
from tests.support.pages import bilevel, encoded, read_pages, text_page
from workers.cli.main import app

SHEET = separator_sheet("PATCHT").convert("L").reduce(2)


def hiding(top, bottom):
    sheet = SHEET.copy()
    ImageDraw.Draw(sheet).rectangle((0, top, sheet.width, bottom), fill=255)
    return sheet


WAYS_TO_SCAN = {
    "clean": lambda sheet: encoded(sheet, "PDF"),
    "sideways": lambda sheet: encoded(sheet.rotate(90, expand=True), "JPEG"),
    "askew and upside down": lambda sheet: encoded(sheet.rotate(186, fillcolor=255), "JPEG"),
    "blurred at 75 dpi": lambda sheet: encoded(sheet.reduce(2).filter(ImageFilter.GaussianBlur(1)), "JPEG"),
    "faxed": lambda sheet: encoded(
        bilevel(sheet.resize((1728, 1146))), "TIFF", compression="group3", dpi=(204, 98)
    ),
}


@pytest.mark.parametrize("way", WAYS_TO_SCAN)
@pytest.mark.parametrize("hidden", [(440, 1010), (1110, 1390)], ids=["bars alone", "QR code alone"])
def test_either_code_of_the_separator_sheet_is_enough(read, hidden, way):
    [page] = read(WAYS_TO_SCAN[way](hiding(*hidden)))
    assert (page.barcodes, page.blank) == (("PATCHT",), False)


@pytest.mark.parametrize(
    ("kind", "scale"), [("Code39", 2), ("Code128", 2), ("Code128", 3), ("EAN13", 4), ("QRCode", 3)]
)
def test_a_small_label_on_a_full_page_is_read(read, kind, scale):
    code = zxingcpp.create_barcode("4006381333931", getattr(zxingcpp.BarcodeFormat, kind)).to_image(
        scale=scale
    )
    page = text_page(dpi=300)
    page.paste(Image.fromarray(np.array(code)), (1501, 81))
    assert read(encoded(page.rotate(1, Image.Resampling.BILINEAR, fillcolor=255), "JPEG"))[0].barcodes == (
        "4006381333931",
    )


def test_a_faint_label_is_read_beside_black_print(read):
    code = zxingcpp.create_barcode("4006381333931", zxingcpp.BarcodeFormat.Code128).to_image(scale=3)
    page = text_page(dpi=300)
    page.paste(Image.fromarray(np.maximum(code, 150)), (1501, 81))
    assert read(encoded(page, "PNG"))[0].barcodes == ("4006381333931",)


def test_a_ruled_table_is_not_drawn_again_as_if_it_were_bars():
    table = np.full((1750, 1240), 255, np.uint8)
    table[200:1500:20, 100:1100] = table[201:1500:20, 100:1100] = 0
    assert barcode_values(table, finer=pytest.fail) == ()


def test_a_page_of_text_has_no_barcodes(read):
    assert read(encoded(text_page(), "PNG"))[0].barcodes == ()


def test_a_separator_may_hold_any_printable_value(read):
    assert read(encoded(separator_sheet("Nächstes Dokument"), "PDF"))[0].barcodes == ("Nächstes Dokument",)
    with pytest.raises(UsageError):
        separator_sheet(" ")


def test_the_command_prints_the_sheet_for_the_configured_value(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scanroute.yaml").write_text("separators: [NEXT-DOC]")
    assert CliRunner().invoke(app, ["separator"]).exit_code == 0
    assert read_pages(tmp_path / "separator.pdf")[0].barcodes == ("NEXT-DOC",)


@pytest.mark.parametrize(
    ("number", "charset", "name"),
    [(1, "utf-8", "Łódź Müller"), (3, "iso-8859-2", "Łódź Sp. z o.o."), (6, "iso-8859-7", "Αθήνα")],
)
def test_a_payment_code_is_read_in_the_character_set_that_it_names(read, number, charset, name):
    text = f"BCD\n002\n{number}\nSCT\n\n{name}\nDE89370400440532013000\nEUR12.50"
    code = zxingcpp.create_barcode(text.encode(charset), zxingcpp.BarcodeFormat.QRCode)
    page = text_page()
    page.paste(Image.fromarray(np.array(code.to_image(scale=5))), (500, 800))
    assert read(encoded(page, "PNG"))[0].barcodes == (text,)
