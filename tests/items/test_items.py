from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.fields import FieldValue
from pipelines.domain.text import Box, PageText, TextWord, line_of
from pipelines.items.header import confirmed_by
from pipelines.items.reader import read_items
from tools.items.generate import generate

LETTER = 0.008


def page(*rows, columns=(0.55, 0.72, 0.9)):
    """Bars part a row's cells. The first starts at the margin, and the others end at their columns."""
    lines = []
    for number, row in enumerate(("Northwind Traders Ltd", "Invoice no. 4711", "", *rows)):
        top = 0.2 + 0.016 * number
        for cell, right in zip(row.split("|"), (None, *columns), strict=False):
            x, words = 0.08 if right is None else right - LETTER * len(cell), []
            for word in cell.split():
                words.append(TextWord(word, Box(x, top, x + LETTER * len(word), top + 0.012)))
                x += LETTER * (len(word) + 1)
            lines += [line_of(words)] if words else []
    return PageText(lines=lines, aspect=0.707, source="text")


def header(sure=True, confidence=0.8, **values):
    return {
        name: FieldValue(value=value, sure=sure, confidence=confidence, source="text")
        for name, value in values.items()
        if value
    }


def read(*pages, **values):
    return read_items(DocumentLayout(dict(enumerate(pages, 1))), header(**values))


def rows(items):
    return [(item.description, item.quantity, item.unit_price, item.amount) for item in items]


HEAD = "Description|Qty|Unit price|Amount"
INVOICE = page(
    HEAD,
    "Cartons, double wall, 600 x 400|400|2.00|800.00",
    "printed in 2 colours",
    "Stretch film|20|10.00|200.00",
    "",
    "||Net|1,000.00",
    "||VAT 20%|200.00",
    "||Total|1,200.00",
)


def test_a_table_with_a_wrapped_description_adds_up_to_the_net():
    table = read(INVOICE, net="1000.00", tax="200.00", total="1200.00")
    assert rows(table.items) == [
        ("Cartons, double wall, 600 x 400 printed in 2 colours", "400", "2.00", "800.00"),
        ("Stretch film", "20", "10.00", "200.00"),
    ]
    assert table.items_sure
    assert [tax.model_dump() for tax in table.taxes] == [
        {"rate": "20", "base": "1000.00", "amount": "200.00"}
    ]


@pytest.mark.parametrize("values", [{}, {"net": "1100.00", "total": "1320.00"}])
def test_a_table_that_does_not_add_up_is_given_but_is_not_sure(values):
    table = read(INVOICE, **values)
    assert (len(table.items), table.items_sure) == (2, False)


@pytest.mark.parametrize(("quantity", "is_sure"), [("1", True), ("", False)])
def test_a_gap_in_the_quantities_is_a_doubt_that_the_sum_cannot_settle(quantity, is_sure):
    items = ("Cartons|400|2.00|800.00", f"Pallet|{quantity}|50.00|50.00", "Stretch film|15|10.00|150.00")
    table = read(page(HEAD, *items, "", "||Total|1,000.00"), total="1000.00")
    assert (len(table.items), table.items_sure) == (3, is_sure)


def test_sums_that_are_carried_over_are_no_items():
    head = "Bezeichnung|Menge|Einzelpreis|Gesamt"
    first = page(head, "Winkel|10|4,50|45,00", "Pumpe|2|1.250,00|2.500,00", "||Übertrag|2.545,00")
    second = page(head, "||Übertrag|2.545,00", "Montage|3,5|80,00|280,00", "||Netto|2.825,00")
    table = read(first, second, net="2825.00")
    assert [(item.quantity, item.amount, item.page) for item in table.items] == [
        ("10", "45.00", 1),
        ("2", "2500.00", 1),
        ("3.5", "280.00", 2),
    ]
    assert table.items_sure


def test_discount_and_shipping_below_the_table_are_charges():
    goods = (HEAD, "Chair|4|50.00|200.00", "Desk|1|300.00|300.00", "", "||Subtotal|500.00")
    table = read(page(*goods, "||Discount 10%|50.00", "||Shipping|12.50", "||Total|462.50"), total="462.50")
    assert [item.amount for item in table.items] == ["200.00", "300.00"]
    assert [(row.description, row.amount) for row in table.charges] == [
        ("Discount 10%", "-50.00"),
        ("Shipping", "12.50"),
    ]
    assert table.items_sure and not table.taxes


def test_a_copy_in_the_same_file_does_not_double_the_rows():
    table = read(INVOICE, INVOICE, net="1000.00")
    assert (len(table.items), table.items_sure) == (2, True)


def test_a_delivery_note_has_quantities_and_no_amounts():
    table = read(page("Description|Part no.|Quantity|Unit", "Hose, 12 mm|80412|25|m", "Valve|77301|4|pcs"))
    assert rows(table.items) == [("Hose, 12 mm", "25", None, None), ("Valve", "4", None, None)]
    assert not table.items_sure


def test_each_rate_of_a_tax_table_is_given_with_its_base():
    taxes = ("Taux TVA|Base HT|Montant TVA|TTC", "20%|100,00|20,00|120,00", "5,5%|40,00|2,20|42,20")
    table = read(page(*taxes), tax="22.20")
    assert [(tax.rate, tax.base, tax.amount) for tax in table.taxes] == [
        ("20", "100.00", "20.00"),
        ("5.5", "40.00", "2.20"),
    ]


def test_a_letter_and_an_empty_page_have_no_items():
    letter = page("Dear Ms Tull,", "thank you for your 2 letters. Call us on 0113 496 0000 before 5 pm.")
    assert read(letter) == read(PageText(lines=(), aspect=0.7, source="ocr")) == ((), False, (), ())


@pytest.mark.parametrize(
    ("values", "confidence", "confirmed"),
    [
        ({"net": "1000.00", "tax": "200.00", "total": "1200.00"}, 0.8, True),
        ({"total": "1200.00", "tax": "200.00"}, 0.8, True),
        ({"net": "1000.00", "tax": "200.00", "total": "1200.00"}, 0.5, False),
        ({"net": "1000.00", "tax": "200.00", "total": "1300.00"}, 0.8, False),
        ({"total": "1000.00"}, 0.8, False),  # the net, taken for the total
    ],
)
def test_a_table_that_adds_up_makes_the_header_sure_only_where_all_agrees(values, confidence, confirmed):
    fields = header(False, confidence, **values)
    assert confirmed_by(read_items(DocumentLayout({1: INVOICE}), fields), fields)["total"].sure is confirmed


def test_most_generated_tables_that_the_tagger_has_not_seen_are_right_and_sure_ones_add_up():
    exact = 0
    for seed in range(10**6, 10**6 + 40):
        pages, truth = generate(seed)
        table = read_items(
            DocumentLayout(pages), header(**{name: truth[name] for name in ("net", "tax", "total")})
        )
        read_rows = [[item.quantity, item.amount] for item in table.items]
        true_rows = [[item["quantity"], item["amount"]] for item in truth["items"]]
        exact += numbers(read_rows) == numbers(true_rows)
        if table.items_sure:
            whole = sum(Decimal(row.amount) for row in (*table.items, *table.charges))
            total = Decimal(truth["total"])
            assert min(abs(whole - total), abs(whole + Decimal(truth["tax"] or 0) - total)) <= 1
    assert exact >= 34


def numbers(table):
    return [[Decimal(value) if value else None for value in row] for row in table]


CELLS = st.sampled_from(
    ["", "0", "1", "2 150,00", "1.250", "-3,5", "19%", "0%", "x2", "VAT", "Total", "Qty", "Discount"]
)


@settings(max_examples=60)
@given(st.lists(st.lists(CELLS, min_size=1, max_size=4).map("|".join), max_size=12))
def test_no_jumble_of_cells_breaks_the_reader(jumble):
    table = read(page(*jumble), total="1250", tax="0")
    assert len(table.items) + len(table.charges) <= len(jumble) + 2
