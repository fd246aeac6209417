import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from pipelines.classifier.heads import TextHead
from pipelines.classifier.terms import TextSpec
from pipelines.domain.options import Options
from pipelines.ocr.engines import engine_for
from pipelines.ocr.full_text import full_text
from pipelines.ocr.regions import Reading, already_read, excerpt, read_region, read_regions, text_of

FILLER = "the committee agreed that the work should go ahead as it had been planned"


def typed(lines, scale=1):
    """Each line is its place, its size and its text."""
    page = Image.new("L", (round(850 * scale), round(1100 * scale)), 255)
    for x, y, size, text in lines:
        ImageDraw.Draw(page).text((x * scale, y * scale), text, 0, ImageFont.load_default(size * scale))
    return page


def transcribe(page):
    return full_text(None, np.asarray(page), Options()).text


def found_on(page):
    return engine_for(Options()).find(np.asarray(page))


def crowded_page():
    body = [(80, 150 + 26 * row, 16, FILLER) for row in range(30)]
    return np.asarray(typed([(300, 60, 30, "Annual Report"), *body, (80, 930, 16, f"{FILLER} finally")]))


@pytest.mark.parametrize("scale", [1, 1.6])
def test_a_page_is_transcribed_row_by_row_at_any_size(scale):
    lines = [(300, 60, 30, "Invoice"), (80, 200, 16, "Customer number"), (600, 201, 16, "48213")]
    assert transcribe(typed(lines, scale)) == "Invoice\nCustomer number 48213"


def test_text_in_a_ruled_table_is_read():
    page = typed([(90, 204, 16, "Freight charges"), (410, 204, 16, "Amount")])
    for box in ((80, 198, 400, 260), (400, 198, 700, 260)):
        ImageDraw.Draw(page).rectangle(box, outline=0, width=2)
    assert transcribe(page) == "Freight charges Amount"


def test_a_quantity_that_stands_alone_is_read_in_its_row_and_a_speck_is_not():
    rows = [(200, "Copy paper", "7", "35.00"), (230, "Toner cartridge", "12", "480.00")]
    page = typed(
        [(x, y, 16, text) for y, *texts in rows for x, text in zip((80, 400, 600), texts, strict=True)]
    )
    ImageDraw.Draw(page).ellipse((300, 500, 310, 511), outline=0, width=2)
    assert transcribe(page) == "Copy paper 7 35.00\nToner cartridge 12 480.00"


def test_white_text_on_a_dark_band_is_transcribed_in_its_place():
    page = typed([(80, 40, 16, "Example Company"), (80, 300, 16, "Customer number")])
    ImageDraw.Draw(page).rectangle((60, 100, 790, 200), fill=50)
    ImageDraw.Draw(page).text((80, 130), "Overdue notice", 255, ImageFont.load_default(28))
    assert transcribe(page) == "Example Company\nOverdue notice\nCustomer number"


@pytest.mark.parametrize(("size", "grey"), [(48, 0), (90, 0), (40, 190)])
def test_a_huge_or_pale_title_is_among_the_headings_and_the_tallest_wherever_it_stands(size, grey):
    page = Image.fromarray(crowded_page())
    ImageDraw.Draw(page).text((80, 970), "INVOICE", grey, ImageFont.load_default(size))
    tallest = max(read_region(found_on(page), "headings").lines, key=lambda line: line.box.height)
    assert "INVOICE" in tallest.text and tallest.box.top > 0.88


def test_a_reading_that_was_stored_without_boxes_still_opens():
    stored = Reading.model_validate_json('{"region": "headings", "lines": [[0, 0, "Invoice"]], "last": true}')
    assert text_of([stored]) == "Invoice"


def test_the_heading_comes_first_and_no_line_is_read_twice():
    headings, body = read_regions(found_on(crowded_page()))
    assert text_of([headings]).startswith("Annual Report")
    assert not {line.order for line in headings.lines} & {line.order for line in body.lines}
    assert not headings.last and "finally" not in text_of([headings, body])
    whole = transcribe(crowded_page())
    assert len(whole.splitlines()) == 32 and whole.endswith("finally")


def test_a_page_that_was_read_in_full_gives_the_same_headings():
    lines = full_text(None, crowded_page(), Options()).lines
    [later, quick] = (
        read_region(found, "headings") for found in (already_read(lines), found_on(crowded_page()))
    )
    assert later.lines[0] == quick.lines[0] and abs(len(later.lines) - len(quick.lines)) <= 1


def test_the_full_text_reads_no_line_again_that_a_region_has_read(monkeypatch):
    page, recogniser, read = (
        typed([(80, 60, 20, "Read once"), (80, 200, 16, FILLER)]),
        engine_for(Options())._quick,
        [],
    )
    attempt = recogniser.attempt
    monkeypatch.setattr(recogniser, "attempt", lambda *given: read.append(given) or attempt(*given))
    assert text_of(read_regions(found_on(page))) == transcribe(page) == f"Read once\n{FILLER}"
    assert len(read) == 2


@pytest.mark.parametrize("shape", [(1, 1), (3, 4000), (4000, 3), (1100, 850)])
@pytest.mark.parametrize("grey", [0, 255])
def test_a_page_without_text_reads_as_nothing_and_ends_the_cascade(shape, grey):
    page = np.full(shape, grey, np.uint8)
    reading = read_region(found_on(page), "headings")
    assert (reading.lines, reading.last, transcribe(page)) == ((), True, "")


def test_of_a_long_own_text_as_much_is_kept_as_ocr_would_read():
    kept = excerpt("Annual Report\n" + f"{FILLER}\n" * 200)
    assert kept.startswith("Annual Report\n") and 500 < len(kept) < 1500


@given(st.text())
def test_any_text_becomes_a_row_of_unit_length_or_none(text):
    head = TextHead(np.ones(512, np.float32), np.zeros((512, 2)), np.zeros((512, 2)))
    slots, values = head.row(TextSpec().terms(excerpt(text)))
    assert np.linalg.norm(values) == pytest.approx(1 if len(slots) else 0, abs=1e-4)


def test_case_spacing_ligatures_digits_and_synonyms_make_no_difference():
    spec = TextSpec(synonyms=(("bill", "invoice"),))
    one, other = spec.terms("O\ufb03ce  BILL\nno 123, billed"), spec.terms("office invoice no 456, billed")
    assert all(map(np.array_equal, one, other))
    assert spec.plain("billed") == "billed"
