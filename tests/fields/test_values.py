"""Each usual way to print a value, and what must not be called sure."""

import math
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.domain.errors import UsageError
from pipelines.domain.fields import OwnField
from pipelines.domain.text import Box, line_of
from pipelines.fields.corrections import corrected
from pipelines.fields.reader import pages_to_read, read_fields
from tests.fields.pages import page, read
from tests.fields.test_choice import HEAD
from tests.fields.test_documents import BRITISH_INVOICE, GERMAN_INVOICE

seeded = settings(derandomize=True, max_examples=60, deadline=None)
IBAN = "DE89370400440532013000"


@pytest.mark.parametrize(
    ("printed", "value"),
    [
        ("1.234,56 €", "1234.56"),
        ("$1,234.56", "1234.56"),
        ("CHF 1'234.56", "1234.56"),
        ("1\u2019234.56", "1234.56"),
        ("1 234,56 EUR", "1234.56"),
        ("1\u202f234,56", "1234.56"),
        ("EUR1234,56", "1234.56"),
        ("1,23,456.00", "123456.00"),
        ("1.234.567 €", "1234567.00"),
        ("1.234,- €", "1234.00"),
        ("£300", "300.00"),
        ("-595,00 EUR", "-595.00"),
        ("\u2212595,00", "-595.00"),
        ("595,00-", "-595.00"),
        ("($595.00)", "-595.00"),
        ("595.00 CR", "-595.00"),
        ("1.234 €", "1234.00"),
        ("$1,234", "1234.00"),
    ],
)
def test_amounts(printed, value):
    assert read(f"Grand total:   {printed}")["total"] == value
    assert read(f"Grand total: {printed}")["total"] == value


@pytest.mark.parametrize(("net", "tax"), [("1.028,33", "205,67"), ("1,028.33", "205.67")])
def test_arithmetic_shows_what_a_mark_means(net, tax):
    assert read(f"Subtotal      {net}\nVAT 20%       {tax}\nGrand total   1.234 €")["total"] == "1234.00"


@seeded
@given(st.integers(1, 10**11), st.sampled_from([(".", ","), (",", "."), ("'", "."), (" ", ","), ("", ",")]))
def test_any_amount_in_any_notation(cents, marks):
    amount = Decimal(cents) / 100
    printed = f"{amount:,.2f}".translate(str.maketrans({",": marks[0], ".": marks[1]}))
    assert read(f"Total due   {printed}")["total"] == f"{amount:.2f}"


@pytest.mark.parametrize(
    "printed",
    [
        *("2026-03-21", "2026/3/21", "21.03.2026", "21. 3. 26", "21/03/2026", "03/21/26", "21-03-2026"),
        *(
            "21 March 2026",
            "March 21st, 2026",
            "Sat, 21-MAR-26",
            "21Mar2026",
            "21. März 2026",
            "21 mars 2026",
        ),
        *("21 de marzo de 2026", "21 marzo 2026", "21 maart 2026", "21 mrt. 2026", "20260321"),
    ],
)
def test_dates(printed):
    assert read(f"Invoice date:   {printed}")["date"] == "2026-03-21"


@seeded
@given(st.dates(date(1990, 1, 1), date(2060, 1, 1)), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d %b %y"]))
def test_a_sure_date_is_never_the_wrong_one(day, spelling):
    found = read(f"Invoice date: {day.strftime(spelling)}")["date"]
    is_ambiguous = "/" in spelling and day.month != day.day <= 12
    assert found.endswith("?") if is_ambiguous else found == day.isoformat()


@pytest.mark.parametrize(
    ("more", "value"),
    [
        ("Leeds LS1 4AB", "2026-04-03?"),
        ("Dayton, OH 45402", "2026-03-04"),
        ("Due date: 17/04/2026", "2026-04-03"),
        ("Due date: 04/17/2026", "2026-03-04"),
        ("Merci pour votre commande et le montant", "2026-04-03"),
    ],
)
def test_only_the_document_itself_settles_the_order_of_a_date(more, value):
    assert read(f"Date: 03/04/2026\n\n{more}")["date"] == value


@pytest.mark.parametrize(
    ("typed", "name", "value"),
    [
        ("IBAN: DE89 3704 0044 0532 0130 00 BIC COBADEFFXXX", "iban", IBAN),
        ("IBAN   DE89  3704  0044  0532  0130  00", "iban", IBAN),
        ("IBAN DE89 3704 0044 0532\n     0130 00", "iban", IBAN),
        ("IBAN:DE89 37O4 OO44 0532 0l30 00", "iban", IBAN),
        ("IBAN DE89 3704 0044 0532 0130 01", "iban", "DE89370400440532013001?"),
        (f"Wir buchen von Ihrem Konto {IBAN} ab.", "iban", None),
        ("USt-IdNr. DE811569860", "vat_id", "DE811569860?"),
        ("Net 100.00\nVAT 19.00\nTotal 191.00", "total", "191.00?"),
        ("Total   99.70\nCash   100.00\nChange   0.30", "total", "99.70"),
        ("Toronto ON M5V 2T6\nTotal $5.00", "currency", "CAD"),
        ("All amounts in CAD\nTotal $5.00", "currency", "CAD"),
        ("Total €5.00\n\n\nFor information: CHF 4.70", "currency", "EUR"),
    ],
)
def test_what_is_sure(typed, name, value):
    assert read(typed).get(name) == value


@pytest.mark.parametrize(
    ("typed", "name", "rivals"),
    [
        (f"IBAN {IBAN}\n\nIBAN NL91ABNA0417164300", "iban", {IBAN, "NL91ABNA0417164300"}),
        ("Invoice no. 17\n\nInvoice no. 18", "number", {"17", "18"}),
        (HEAD + "\nTotal   £1,000.00\n\n\nTotal   £1,700.00", "total", {"1000.00", "1700.00"}),
    ],
    ids=["accounts", "numbers", "totals"],
)
def test_neither_of_two_rivals_is_sure(typed, name, rivals):
    field = read_fields({1: page(typed)})[name]
    assert not field.sure and {field.value, *field.alternatives} >= rivals


@pytest.mark.parametrize("source", ["text", "ocr"])
def test_a_total_that_does_not_add_up_is_not_sure(source):
    assert read(GERMAN_INVOICE.replace("11.852,00", "17.852,00"), source=source)["total"] == "17852.00?"


def test_a_unit_is_no_sure_currency():
    assert read("Lager   BRL   2   40,00\nTotal   80,00").get("currency") in (None, "BRL?")


def test_a_person_who_heads_and_signs_a_letter_is_its_issuer():
    assert read("Clara Holt\n8 Orchard Way\nBath BA1 1AA\n~55\nClara Holt")["issuer"] == "Clara Holt"


def test_the_tax_on_a_receipt_is_the_sum_over_its_rates():
    typed = """
    SUMME         18,67
    %         Netto    Steuer
    A 19%     12,60      2,39
    B  7%      3,44      0,24
    """
    assert read(typed).items() >= {"total": "18.67", "tax": "2.63"}.items()


def test_a_letters_date_is_the_one_that_stands_alone():
    assert read("14 May 2026\n\nWe met your colleagues on 2 May 2026.")["date"] == "2026-05-14"


def test_ocr_needs_arithmetic_or_a_clear_reading():
    blurred = {"source": "ocr", "confidence": 0.7}
    found = read("Invoice No 17\nTotal 119.00", **blurred)
    assert found["total"] == "119.00?" and found.get("number") in (None, "17?")
    assert read("Subtotal  100.00\nVAT        19.00\nT0TAL     119.00", **blurred)["total"] == "119.00"
    assert "total" not in read("Subtotal  100.00\nVAT        19.00\nTOTAL", **blurred)


def test_a_value_has_its_page_and_its_own_box():
    fields = read_fields({3: page("Rechnung Nr. 5"), 4: page("Gesamtbetrag: 12,00 EUR")})
    total = fields["total"]
    assert (fields["number"].page, total.page, total.source) == (3, 4, "text")
    assert total.box == pytest.approx((0.18, 2 / 60, 0.23, 2.8 / 60), abs=1e-3)


def test_a_curled_photo_gives_what_the_flat_page_gives():
    def curled(box):
        rise = [0.06 * math.sin(3 * x) for x in (box.left, box.right)]
        return Box(box.left, box.top + min(rise), box.right, box.bottom + max(rise))

    flat = page(GERMAN_INVOICE, source="ocr")
    lines = [line_of(word._replace(box=curled(word.box)) for word in line.words) for line in flat.lines]
    found = read_fields({1: flat.model_copy(update={"lines": lines})})
    assert {name: field.value for name, field in found.items()} == read(GERMAN_INVOICE)


def test_a_long_document_is_read_at_both_ends():
    assert pages_to_read(range(1, 4)) == [1, 2, 3]
    assert pages_to_read(range(11, 111)) == [11, 12, 13, 14, 15, 108, 109, 110]


def epc(amount="EUR1481.40", iban="GB82WEST12345698765432"):
    return {1: [f"BCD\n002\n1\nSCT\n\nOakridge Tools\n{iban}\n{amount}\n\n\nINV-00731"]}


def test_a_payment_code_fills_gaps_and_casts_doubt():
    assert read("", barcodes=epc()) == {
        "total": "1481.40",
        "currency": "EUR",
        "iban": "GB82WEST12345698765432",
        "issuer": "Oakridge Tools",
    }
    assert read(BRITISH_INVOICE, barcodes=epc(""))["total"] == "1481.40"
    assert read(BRITISH_INVOICE, barcodes=epc("EUR9.00"))["total"] == "1481.40?"
    assert read(BRITISH_INVOICE, barcodes=epc(iban=IBAN))["iban"] == "GB82WEST12345698765432?"
    assert read("", barcodes=epc(iban=IBAN[:-1] + "1")) == read("", barcodes={1: ["", "BCD"]}) == {}


def test_a_swiss_qr_bill():
    payee = ["CH4431999123000889012", "S", "Alpstein AG", "Weg", "1", "9000", "St. Gallen", "CH", *[""] * 7]
    payer = ["S", "Reto Brunner", "Seeweg", "2", "8280", "Kreuzlingen", "CH"]
    rest = ["NON", "", "", "EPD", r"//S1/10/26\/17/11/260312/30/107787577"]
    code = "\r\n".join(["SPC", "0200", "1", *payee, "1949.75", "CHF", *payer, *rest])
    assert list(read("", barcodes={1: [code]}).values()) == [
        *("26/17", "2026-03-12", "1949.75", "CHF", "CH4431999123000889012", "CHE107787577"),
        *("Alpstein AG", "Reto Brunner"),
    ]


POLICY = {"after": ["policy number", "Versicherungsnummer"], "pattern": r"[A-Z]{2}-\d+"}


@pytest.mark.parametrize(
    ("field", "typed", "value"),
    [
        (POLICY, "Claim AB-1\nYour POLICY NUMBER is KV-4417, thank you", "KV-4417"),
        (POLICY, "Versicherungs-Nummer:      KV-4417      AB-1", "KV-4417"),
        (POLICY, "Claim number    Policy number    Agent\nAB-1            KV-4417          CD-2", "KV-4417"),
        (POLICY, "Policy number KV-1\n\nPolicy number KV-2", "KV-1?"),
        (POLICY, "Policy number XKV-4417", None),
        (POLICY, "Policy number: none\nClaim: AB-1", None),
        (POLICY, "KV-4417", None),
        ({"pattern": r"Ref (\d+)"}, "See Ref 77.", "77"),
        ({"after": "Kostenstelle"}, "Kostenstelle: Vertrieb Süd", "Vertrieb Süd"),
        ({"after": "Pruefer"}, "Prüfer      Lang", "Lang"),
        ({"after": "excess", "type": "amount"}, "Excess:   1.250,00 €", "1250.00"),
        ({"after": "valid until", "type": "date"}, "Valid until 3 May 2026", "2026-05-03"),
    ],
)
def test_own_fields(field, typed, value):
    assert read(typed, own={"own": OwnField(**field)}).get("own") == value


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("total", "1.234,50 €", "1234.50"),
        ("total", "-7", "-7.00"),
        ("date", "3.4.26", "2026-04-03"),
        ("iban", "de89 3704 0044 0532 0130 00", IBAN),
        ("currency", "€", "EUR"),
        ("issuer", "  Acme   GmbH ", "Acme GmbH"),
        ("due_date", " ", ""),
    ],
)
def test_a_reviewers_value_is_put_in_the_usual_form(name, typed, value):
    field = corrected(name, typed, {})
    assert (field.value, field.sure, field.source) == (value, True, "person")


@pytest.mark.parametrize(
    ("name", "typed", "message"),
    [
        ("total", "1.234", "two ways"),
        ("total", "12 or 13", "one amount"),
        ("date", "03/04/2026", "two ways"),
        ("date", "31.02.2026", "one date"),
        ("iban", IBAN[:-1] + "1", "check digits"),
        ("issuer", "a\0b", "plain text"),
        ("colour", "red", "no field"),
    ],
)
def test_a_reviewers_slip_is_refused(name, typed, message):
    with pytest.raises(UsageError, match=message):
        corrected(name, typed, {})


SCRAPS = [
    *(GERMAN_INVOICE + BRITISH_INVOICE).replace("~", "").split(),
    *"\n\n\n\n().,:-#%",
    "   ",
    "   ",
    "İ",
    "\u0663\u0664.\u0665\u0660",
    "²",
    "ß",
]


@settings(seeded, max_examples=150)
@given(st.lists(st.sampled_from(SCRAPS), max_size=60), st.sampled_from(["text", "ocr"]))
def test_no_page_makes_it_fail(scraps, source):
    fields = read_fields({1: page(" ".join(scraps), source)}, own={"own": OwnField(after="total")})
    assert all(field.value and 0 <= field.confidence < 1 for field in fields.values())
    assert all(Decimal(fields[name].value).is_finite() for name in ("total", "tax") if name in fields)
