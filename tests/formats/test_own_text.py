import random

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipelines.domain.text import Box, PageText, TextLine
from pipelines.formats.pdf_lines import PageFrame, characters_of, printed_lines
from pipelines.formats.reading_order import in_reading_order
from tests.support.pages import pdf_bytes, pdf_of, sentences, written


def placed(*cells):
    return " ".join(f"BT /F 10 Tf {x} {792 - y} Td ({text}) Tj ET" for x, y, text in cells)


def test_each_cell_is_a_line_with_its_place_whatever_the_order_of_writing(read):
    cells = [(72, 100, "Total due"), (400, 100, "448.80"), (72, 120, "Tax"), (400, 120, "71.66")]
    [page] = read(pdf_bytes(pdf_of(placed(*reversed(cells)))))
    assert [line.text for line in page.own_text.lines] == [text for _, _, text in cells]
    assert page.text == "Total due 448.80\nTax 71.66"
    assert page.own_text.lines[1].box == pytest.approx((400 / 612, 91 / 792, 431 / 612, 102 / 792), abs=0.003)
    assert (page.own_text.aspect, page.unread) == (pytest.approx(612 / 792), None)


def test_columns_of_prose_are_read_one_after_the_other_between_their_heading_and_a_table(read):
    left, right = (
        [f"and the {side} column goes on in row {n}" for n in range(5)] for side in ("first", "other")
    )
    columns = [(x, 120 + 13 * n, row) for x, rows in ((72, left), (330, right)) for n, row in enumerate(rows)]
    cells = [(250, 80, "Terms of our annual contract"), *columns, (72, 300, "Total"), (330, 300, "12.00")]
    [page] = read(pdf_bytes(pdf_of(placed(*random.Random(0).sample(cells, len(cells))))))
    assert page.text.splitlines() == ["Terms of our annual contract", *left, *right, "Total 12.00"]


def test_a_table_of_long_cells_is_still_read_by_rows(read):
    rows = [(f"Service of the heating unit {n}", f"Done by our own staff {n}") for n in range(5)]
    cells = [
        (x, 120 + 13 * n, cell) for n, row in enumerate(rows) for x, cell in zip((72, 330), row, strict=True)
    ]
    assert read(pdf_bytes(pdf_of(placed(*cells))))[0].text.splitlines() == list(map(" ".join, rows))


def test_a_hyphenated_word_is_whole_and_a_hyphenated_name_or_number_keeps_its_hyphen(read):
    [page] = read(pdf_bytes(pdf_of(written(["This is confi-", "dential for Smith-", "Jones, PO-", "1234"]))))
    assert page.text == "This is confidential\nfor Smith-\nJones, PO-\n1234"


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_page_that_is_shown_sideways_keeps_its_exact_text_and_its_boxes(read, degrees):
    pdf = pdf_of(written(sentences()))
    [upright] = read(pdf_bytes(pdf))
    pdf.pages[0].Rotate = degrees
    [page] = read(pdf_bytes(pdf))
    assert page.text == upright.text
    assert page.own_text.lines[0].box == pytest.approx(upright.own_text.lines[0].box, abs=0.001)


def test_text_beyond_the_edge_of_the_page_is_left_out(read):
    assert (
        read(pdf_bytes(pdf_of(placed((72, 100, "Shown here"), (700, 100, "Cut off")))))[0].text
        == "Shown here"
    )


SHARE = st.floats(0, 1)
LINE = st.builds(
    lambda text, left, top, width, turned: TextLine(
        text, Box(left, top, left + width, top + 0.02), turned=turned
    ),
    st.sampled_from(["12", "and so it goes on", "Total"]),
    st.sampled_from([0.1, 0.4, 0.7]),
    SHARE,
    st.sampled_from([0, 0.25, 0.6]),
    st.sampled_from([0, 0, 0, 0, 90]),
)


@given(st.lists(LINE, max_size=40))
def test_ordering_loses_and_repeats_no_line_and_survives_json(lines):
    text = PageText(lines=in_reading_order(lines), aspect=0.7, source="text")
    assert sorted(text.lines) == sorted(lines)
    assert PageText.model_validate_json(text.model_dump_json()) == text


def test_a_page_that_is_set_loosely_keeps_its_words_whole():
    rows = ["Invoice 3857 of 31/07/2025", "Total due 763.57", *["Thank you for your order this month"] * 5]
    shown = (" -200 ".join(f"({letter})" for letter in row) for row in rows)
    stream = " ".join(f"BT /F 10 Tf 72 {700 - 20 * n} Td [{row}] TJ ET" for n, row in enumerate(shown))
    page = pypdfium2.PdfDocument(pdf_bytes(pdf_of(stream)))[0]
    characters = characters_of(layer := page.get_textpage())
    assert "3 8 5 7" in characters
    assert [line.text for line in printed_lines(layer, characters, PageFrame(page))] == rows
