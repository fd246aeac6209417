import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from pipelines.domain.options import Limits
from pipelines.domain.record import Find, Outcome, PageExplanation, Part, Record
from pipelines.domain.result import DocumentResult
from pipelines.flow.finds import as_find
from pipelines.formats.document import open_document
from pipelines.formats.media_types import media_type
from pipelines.photos.cutouts import cut_out, picture_to_search, write_find
from pipelines.photos.quads import overlap, rectangle, snap
from pipelines.samples.generate import sample_page, sample_pdf
from tests.support.pages import text_page_as_heic

QUAD = np.array([(120, 60), (460, 90), (430, 520), (80, 480)], np.float32)
FIND = Find(corners=(QUAD / 600).tolist(), kind="page", confidence=1)
PAGE = np.asarray(sample_page("letter", dpi=40))
PICTURE = cv2.warpPerspective(
    PAGE, cv2.getPerspectiveTransform(rectangle(*PAGE.shape[::-1]), QUAD), (600, 600), borderValue=90
)


def test_overlap_is_intersection_over_union():
    square = rectangle(2, 2)
    others = square[::-1], square + np.float32([1, 0]), square + 5
    assert [overlap(square, other) for other in others] == pytest.approx([1, 1 / 3, 0])


@settings(max_examples=15)
@given(st.lists(st.floats(-20, 20), min_size=8, max_size=8))
def test_a_rough_outline_snaps_to_the_papers_edge(errors):
    assert np.abs(snap(PICTURE, QUAD + np.float32(errors).reshape(4, 2)) - QUAD).max() < 5


def test_an_outline_with_no_edge_near_it_stays():
    assert snap(np.full((600, 600), 200, np.uint8), QUAD) == pytest.approx(QUAD, abs=0.01)


def test_a_cut_out_is_the_page_with_no_desk_around_it():
    cut = cut_out(PICTURE, FIND)
    small = [cv2.resize(each, (24, 32), interpolation=cv2.INTER_AREA).ravel() for each in (cut, PAGE)]
    assert np.corrcoef(small)[0, 1] > 0.95
    assert min(cut[[0, -1]].mean(), cut[:, [0, -1]].mean()) > 240


@pytest.mark.parametrize("name", ["JPEG", "PNG", "TIFF", "PDF", "WEBP", "AVIF", "BMP", "GIF", "JPEG2000"])
def test_a_find_is_written_in_the_uploads_format_and_always_alike(name, tmp_path):
    upload, first, second = (tmp_path / each for each in ("upload", "first", "second"))
    Image.fromarray(PICTURE).convert("RGB").save(upload, name, resolution=300)
    for target in (first, second):
        write_find(upload, Limits(), FIND, target)
    assert (media_type(first), first.read_bytes()) == (media_type(upload), second.read_bytes())
    with open_document(first, Limits()) as document:
        assert np.asarray(document.picture(1)).mean() > 220


def test_a_find_in_a_heic_photo_is_written_as_jpeg(tmp_path):
    (tmp_path / "upload").write_bytes(text_page_as_heic())
    write_find(tmp_path / "upload", Limits(), FIND, tmp_path / "find")
    assert media_type(tmp_path / "find") == "image/jpeg"


def test_neither_a_file_of_several_pages_nor_a_pdf_with_text_is_searched(tmp_path):
    picture = Image.fromarray(PICTURE)
    picture.save(tmp_path / "one.pdf")
    picture.save(tmp_path / "two.pdf", save_all=True, append_images=[picture])
    (tmp_path / "text.pdf").write_bytes(sample_pdf("invoice"))
    searched = [file.name for file in tmp_path.iterdir() if picture_to_search(file, Limits()) is not None]
    assert searched == ["one.pdf"]


def result(**facts):
    return DocumentResult(
        record=Record(id="u", source="", sha256="", outcome=Outcome.REVIEW, reason="", **facts)
    )


def test_a_blank_find_does_not_take_the_place_of_the_next():
    blank = FIND.model_copy(update={"kind": "card"})
    both = Part(upload_id="u", number=1, of=0, first_page=1, last_page=2)
    found = result(pages=3, part=both, blank_pages=[1], explanation=[PageExplanation(page=2)])
    record = as_find(found, [blank, FIND, blank]).record
    assert (record.part.find, record.page_numbers, record.pages) == (FIND, range(1, 2), 1)


def test_where_every_find_is_blank_the_upload_stays_whole():
    record = as_find(result(pages=2, blank_pages=[1, 2]), [FIND, FIND]).record
    assert (record.part, record.pages) == (None, 1)
