import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipelines.analysis.catalogue import all_of, catalogue, kind_of
from pipelines.analysis.layout import PageLayout
from pipelines.analysis.titles import CLEAR, find_title
from pipelines.classifier.totals import total_is_negative
from tests.classifier.made_up import page_of


def layout_of(*rows):
    return PageLayout(
        1,
        page_of("Example Ltd", "1 Sample Road", "Anytown", *rows, "Thank you").model_copy(
            update={"source": "ocr"}
        ),
    )


def kinds_named(*rows):
    title = find_title(layout_of(*rows))
    return title.kinds if title.strength >= CLEAR else set()


def test_every_title_in_the_catalogue_names_its_kind():
    for kind in catalogue().values():
        assert {*kind.also_titled, *kind.includes} <= catalogue().keys()
        for title in all_of(kind.titles):
            assert kind.name in kinds_named((title.upper(), 1.8)), title


@pytest.mark.parametrize(
    ("rows", "kind"),
    [
        (["Stornorechnung", "Rechnung Nr. 2026-1"], "credit_note"),
        (["Invoice no. 7", "Invoice date 1.2.2026", ("Credit note", 1.4)], "credit_note"),
        (["Pro forma invoice No. 5"], "pro_forma_invoice"),
        ([("PRO FORMA", 2), ("INVOICE", 2)], "pro_forma_invoice"),
        ([("Pro forna invoice", 2)], "pro_forma_invoice"),
        ([("I N V O I C E", 1.5), "Delivery note 12", "Your order 44"], "invoice"),
        ([["Purchase order", "4711"], ("Invoice", 1.4)], "invoice"),
        ([("Ihre Bestellung", 1.6), "Auftragsbestaetigung"], "order_confirmation"),
        (["2. Mahnung zur Rechnung 17", "Rechnung Nr. 17"], "reminder"),
        (["Fattura n. 412/2026 - Sollecito di pagamento"], "reminder"),
        ([("INVOICE - SECOND NOTICE", 2), "Invoice no. 7"], "reminder"),
        (["Unsere Rechnung Nr. 17 - 2. Mahnung"], "reminder"),
        (["Objet : Facture n° FA2026-0771 impayée"], "reminder"),
        ([("Rechnung zu Proforma 12", 1.5)], "invoice"),
        ([("Invoice", 2), "Unpaid invoice amounts bear interest.", ["Credit note", "-5.00"]], "invoice"),
        (["Remittance advice", ["Invoice", "Date", "Amount", "Paid"]], "remittance_advice"),
    ],
)
def test_the_title_wins_over_mentions_of_other_documents(rows, kind):
    assert find_title(layout_of(*rows)).kinds == {kind}


@pytest.mark.parametrize(
    "row",
    ["Please see the attached invoice.", "Contact", "We have invoiced", "Your order 12"],
)
def test_a_mention_is_no_title(row):
    assert not kinds_named(row)


def test_a_page_that_calls_itself_two_things_has_no_clear_title():
    assert not kinds_named(("Delivery note", 1.5), "12 May", ("Purchase order", 1.5))


@pytest.mark.parametrize(
    ("rows", "negative"),
    [
        ([["Total TTC", "-120,00 €"]], True),
        (["Total (1,200.00)"], True),
        (["Gesamtbetrag 595,00- EUR"], True),
        (["Total discount -20.00", "Total - 80.00"], False),
        (["Total 80.00", "Amount due -5.00"], False),
        (["Total £1,000.00 (£1,200.00 incl. VAT)"], False),
        ([["Total", "EUR 100.00", "(USD 110.00)"]], False),
        ([["Summe Belastungen", "903,63"], ["Summe Zahlungen", "-903,63"]], False),
        ([["** Total", "1030.53", "-1030.53"]], False),
    ],
)
def test_a_total_is_negative_only_if_the_main_one_is(rows, negative):
    assert total_is_negative(layout_of(*rows)) == negative


@given(st.lists(st.tuples(st.text(max_size=40), st.floats(0, 5)), max_size=8))
def test_any_text_gives_a_strength_between_0_and_1(rows):
    assert 0 <= find_title(layout_of("Invoice", *rows)).strength <= 1


@pytest.mark.parametrize(
    ("label", "kind"),
    [
        ("Invoices", "invoice"),
        ("Rechnungen", "invoice"),
        ("CV", "resume"),
        ("bons de commande", "purchase_order"),
    ],
)
def test_a_class_is_known_by_its_name_in_any_language(label, kind):
    assert kind_of(label).name == kind
    assert kind_of("Finance") is None


def test_the_hints_of_a_class_are_not_those_of_one_trade():
    assert not any("cigarette" in word for kind in catalogue().values() for word in all_of(kind.words))
