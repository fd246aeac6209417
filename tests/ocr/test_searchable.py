import shutil
import subprocess

import numpy as np
import pikepdf
import pypdfium2
import pytest
from PIL import Image

from pipelines.domain.options import Options
from pipelines.flow import searchable
from pipelines.flow.sandbox import Sandbox
from tests.support.pages import (
    SCAN,
    bilevel,
    encoded,
    image_object,
    look_alike,
    pdf_bytes,
    pdf_of,
    printed,
    scanned,
    sentences,
    written,
)

ROWS = ["Complaint from Jürgen Müller", *sentences(lines=7)]
A6, A4 = (105, 148), (210, 297)


def letter():
    return printed([(30, 60 + 50 * n, row[:45].strip()) for n, row in enumerate(ROWS)], (620, 874))


@pytest.fixture(scope="module")
def sandbox():
    box = Sandbox(Options().limits, 1)
    yield box
    box.close()


@pytest.fixture
def convert(sandbox, tmp_path):
    def convert(content):
        (tmp_path / "in").write_bytes(content)
        searchable.write(sandbox, Options(), tmp_path / "in", tmp_path / "out.pdf", 1, None)
        return (tmp_path / "out.pdf").read_bytes()

    return convert


def first_page(content):
    page = pypdfium2.PdfDocument(content)[0]
    return page, page.get_textpage().get_text_range().split()


def words_of(rows):
    return " ".join(row[:45] for row in rows).split()


@pytest.mark.parametrize(
    ("save", "millimetres"),
    [
        (lambda page: encoded(page, "JPEG", dpi=(150, 150)), A6),
        (lambda page: encoded(bilevel(page.resize((1240, 1748))), "TIFF", dpi=(300, 300)), A6),
        (lambda page: encoded(page, "PNG"), A4),
        (lambda page: encoded(page, "PDF", resolution=150), A6),
        (lambda page: encoded(page.rotate(90, expand=True), "PDF", resolution=75), A4),
    ],
)
def test_it_keeps_the_paper_size_and_the_look_and_carries_the_text(convert, save, millimetres):
    page, words = first_page(convert(save(letter())))
    assert [side / 72 * 25.4 for side in page.get_size()] == pytest.approx(millimetres, abs=1.5)
    assert look_alike(page.render(874 / page.get_height()).to_pil(), letter())
    assert words == words_of(ROWS)


def test_the_words_of_a_crooked_scan_lie_over_their_print(convert):
    crooked = letter().rotate(5, Image.Resampling.BICUBIC, fillcolor=255)
    page, _ = first_page(convert(encoded(crooked, "PNG", dpi=(72, 72))))
    marked = Image.new("L", crooked.size)
    marked.putpixel((36, 73), 255)  # the first letter
    [y], [x] = np.nonzero(np.asarray(marked.rotate(5)))
    left, bottom, right, top = page.get_textpage().get_charbox(0, loose=True)
    assert left < x < right and bottom < 874 - y < top


def test_a_scan_in_a_pdf_is_not_encoded_again_and_its_old_text_is_replaced(convert, tmp_path):
    layer = written(["Complaint from Jiirgen Miiller"] * 14, hidden=True)
    content = pdf_bytes(scanned(letter(), SCAN + layer))
    result = convert(content)
    assert first_page(result)[1] == words_of(ROWS)
    with pikepdf.open(tmp_path / "out.pdf") as pdf:
        assert pdf.pages[0].Resources.XObject.Scan.read_bytes() == letter().tobytes()
    assert convert(content) == result


def test_a_page_with_its_own_text_gains_only_the_words_in_its_pictures(convert, tmp_path):
    pdf = pdf_of("q 250 0 0 40 72 730 cm /Logo Do Q " + written(sentences()))
    pdf.pages[0].Resources.XObject.Logo = image_object(pdf, printed([(10, 10, "Northwind")], (250, 40)))
    assert first_page(convert(pdf_bytes(pdf)))[1] == [*" ".join(sentences()).split(), "Northwind"]
    with pikepdf.open(tmp_path / "out.pdf") as copy:
        assert not copy.open_metadata().pdfa_status  # its fonts are not embedded


@pytest.mark.skipif(not shutil.which("verapdf"), reason="verapdf is not on the PATH")
def test_the_copy_of_a_scan_is_valid_pdfa(convert, tmp_path):
    scans = [
        encoded(bilevel(letter()), "TIFF"),
        pdf_bytes(scanned(letter(), SCAN + written(["Complaint"] * 14, hidden=True))),
        encoded(letter().convert("CMYK"), "PDF", resolution=150),
    ]
    copies = [tmp_path / f"{number}.pdf" for number in range(len(scans))]
    for scan, copy in zip(scans, copies, strict=True):
        copy.write_bytes(convert(scan))
    page, words = first_page(copies[-1].read_bytes())
    assert words[:4] == ROWS[0].split() and page.get_width() / 72 * 25.4 == pytest.approx(A6[0], abs=1.5)
    report = subprocess.run(["verapdf", "--format", "text", *copies], capture_output=True, text=True).stdout
    assert [line.split()[::2] for line in report.splitlines()] == [["PASS", "2b"]] * len(scans)


def test_an_e_mail_becomes_a_page_with_its_text(convert):
    mail = b"From: a@example.org\r\nTo: b@example.org\r\nSubject: Order\r\n\r\nPlease send twelve boxes.\r\n"
    assert "Please send twelve boxes." in " ".join(first_page(convert(mail))[1])
