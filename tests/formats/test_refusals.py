import io
import subprocess
import sys
import zipfile

import pikepdf
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from pipelines.domain.errors import Incomplete, Unreadable
from pipelines.formats.media_types import looks_unfinished, media_type
from tests.support.pages import bilevel, encoded, pdf_bytes, pdf_of, read_pages, text_page, text_page_as_heic

SMALL = text_page().reduce(4)
FILES = {
    "application/pdf": encoded([SMALL, SMALL], "PDF"),
    "image/tiff": encoded([bilevel(SMALL)] * 2, "TIFF", compression="group4"),
    "image/jpeg": encoded(SMALL, "JPEG"),
    "image/png": encoded(SMALL, "PNG"),
    "image/bmp": encoded(SMALL, "BMP"),
    "image/webp": encoded(SMALL, "WEBP"),
    "image/heic": text_page_as_heic(),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_whole_file_is_known_by_its_content_and_looks_finished(saved, kind):
    path = saved(FILES[kind], "no extension")
    assert (media_type(path), looks_unfinished(path)) == (kind, False)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
@pytest.mark.parametrize("kind", FILES)
def test_a_file_still_being_written_is_incomplete(saved, kind, share):
    path = saved(FILES[kind][: int(share * len(FILES[kind]))])
    assert looks_unfinished(path)
    with pytest.raises(Incomplete, match="cut short"):
        read_pages(path)


def test_half_a_linearized_pdf_is_incomplete_though_its_first_page_opens(read):
    whole = pdf_bytes(pikepdf.open(io.BytesIO(encoded([SMALL] * 4, "PDF"))), linearize=True)
    with pytest.raises(Incomplete):
        read(whole[: len(whole) // 2])


def test_an_empty_file_is_incomplete(saved):
    assert looks_unfinished(saved(b""))
    with pytest.raises(Incomplete, match="empty"):
        read_pages(saved(b""))


def zipped_pdf():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.pdf", FILES["application/pdf"])
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        b"BMW servicing, everywhere",
        b"%!PS-Adobe-3.0 EPSF-3.0",
        b"%PDF-1.4\n%%EOF",
        zipped_pdf(),
        pdf_bytes(pdf_of()),
    ],
    ids=["text", "PostScript", "header alone", "ZIP", "no pages"],
)
def test_what_is_not_a_document_is_called_that(read, content):
    with pytest.raises(Unreadable, match="not a document"):
        read(content)


def test_a_pdf_that_needs_a_password_says_so(read):
    with pytest.raises(Unreadable, match="needs a password"):
        read(pdf_bytes(pdf_of(""), encryption=pikepdf.Encryption(owner="x", user="y")))


@pytest.mark.parametrize("kind", ["application/pdf", "image/tiff"])
def test_the_limit_on_pages_is_exact(read, kind):
    assert len(read(FILES[kind], pages=2)) == 2
    with pytest.raises(Unreadable, match=r"limits\.pages"):
        read(FILES[kind], pages=1)


def test_a_file_over_the_size_limit_is_refused(read):
    with pytest.raises(Unreadable, match=r"limits\.megabytes"):
        read(FILES["image/bmp"], megabytes=0.01)


def test_too_many_pixels_are_refused_from_the_header_alone(read):
    header = encoded(Image.new("1", (20_000, 11_000)), "PNG", compress_level=1)[:100]
    with pytest.raises(Unreadable, match="220 megapixels"):
        read(header)


def test_a_missing_file_is_not_blamed_on_the_document(tmp_path):
    with pytest.raises(FileNotFoundError):
        read_pages(tmp_path / "gone.pdf")


def test_a_name_that_is_not_utf8_does_not_matter(saved):
    try:
        path = saved(FILES["application/pdf"], "caf\udce9.pdf")
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert len(read_pages(path)) == 2


@settings(derandomize=True, max_examples=80, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(sorted(FILES)),
    st.lists(st.tuples(st.integers(-300, 300), st.integers(0, 255)), min_size=1, max_size=4),
)
def test_a_damaged_file_gives_pages_or_a_reason(read, kind, changes):
    content = bytearray(FILES[kind])
    for place, value in changes:
        content[place] = value
    try:
        assert all(page.pixels.ndim == 2 for page in read(bytes(content), megapixels=3))
    except Unreadable as refusal:
        assert str(refusal).endswith(".")


def test_intake_can_ask_about_a_file_without_loading_a_decoder():
    check = "import sys, pipelines.formats.media_types; sys.exit(bool({'numpy', 'PIL'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
