"""Pages on which another value looks as good as the right one, and the user's own labels."""

import pytest
from pydantic import ValidationError

from pipelines.domain.fields import OwnField
from pipelines.domain.options import Options
from pipelines.fields.reader import read_fields
from tests.fields.pages import page, read
from tests.fields.test_documents import BRITISH_INVOICE, FRENCH_INVOICE, GERMAN_INVOICE

HEAD = """
Oakridge Tools plc                                              INVOICE
1 High Street
York YO1 7HH

Bill to:                                        Invoice No:      70419
Nordlicht UK Ltd                                Invoice Date:    15 May 2026
4 Mill Lane
Leeds LS1 4AB

Description              Qty       Price        Amount
Drill                      4      200.00        800.00
Bits                      10       20.00        200.00
"""
CHILEAN_INVOICE = """
Aguas del Maule S.A.                             R.U.T.: 76.123.456-0
Avenida Central 120                              FACTURA ELECTRÓNICA
Santiago, Chile                                  N° 88231

Fecha de emisión: 18 de junio de 2026

Detalle                  Cantidad       Precio        Valor
Bidón de agua                  30        2.350       70.500
                                  Monto neto       $ 70.500
                                  IVA 19%          $ 13.395
                                  Total            $ 83.895
"""
HOTEL_BILL = """
Hotel Alsterblick GmbH, Uferweg 4, 20459 Hamburg

Nordlicht Maschinenbau GmbH
Hafenstraße 12
10117 Berlin

Rechnung Nr. 508311                              Datum: 19.08.2026

Datum        Beschreibung                Belastung     Entlastung
18.08.26     Übernachtung                   535,00
19.08.26     Mastercard                                    535,00
                              Gesamt        535,00         535,00

MwSt.          Netto EUR      MwSt. EUR      Brutto EUR
7,00 %            500,00          35,00          535,00
"""


def values(typed, **how):
    return {name: value.rstrip("?") for name, value in read(typed, **how).items()}


def sums(*rows):
    return HEAD + "\n".join(f"{label:>40}{amount:>14}" for label, amount in rows)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (
            sums(
                *[("Subtotal", "£1,000.00"), ("VAT @ 20%", "£200.00"), ("Charges this month", "£1,200.00")],
                *[("Balance brought forward", "£3,150.00"), ("Total due", "£4,350.00")],
            ),
            {"total": "1200.00", "net": "1000.00", "tax": "200.00"},
        ),
        (HEAD + "\nTotal £1,000.00 (£1,200.00 incl. VAT)", {"total": "1200.00"}),
        (
            HEAD + "\n                     Total £1,000.00 (1,163.10 EUR)",
            {"total": "1000.00", "currency": "GBP"},
        ),
        (
            sums(("Subtotal", "1,000.00"), ("Total", "1,000.00 HRK"), ("Total (EUR)", "132.72 EUR")),
            {"total": "1000.00", "currency": "HRK"},
        ),
        (
            sums(("Net total", "1,000.00"), ("Total VAT", "200.00"), ("Gross", "1,200.00")),
            {"total": "1200.00", "tax": "200.00"},
        ),
        (CHILEAN_INVOICE, {"total": "83895.00", "tax": "13395.00", "currency": "CLP"}),
        (HOTEL_BILL, {"total": "535.00", "tax": "35.00", "net": "500.00"}),
        (HEAD.replace("70419", "2026\N{DIVISION SLASH}AB\N{DIVISION SLASH}0346"), {"number": "2026/AB/0346"}),
        (HEAD.replace("Bill to:", "Client  "), {"recipient": "Nordlicht UK Ltd"}),
    ],
    ids=[
        "brought forward",
        "gross aside",
        "converted",
        "two currencies",
        "tax",
        "pesos",
        "rate",
        "slashes",
        "caption",
    ],
)
def test_the_right_value_wins(typed, expected):
    found = values(typed)
    assert {name: found.get(name) for name in expected} == expected


def test_a_date_of_birth_or_of_joining_is_not_the_letters_date():
    typed = """
        Talblick Betriebskrankenkasse

        Frau Anna Meier                         Geburtsdatum:    14.02.1979
        Hafenstraße 12                          Mitglied seit:   01.10.2011
        20457 Hamburg

        Sehr geehrte Frau Meier,
        Ihre Karte gilt noch bis zum 30.09.2026.
    """
    assert "date" not in read(typed)


def test_a_doubtful_value_names_its_rivals_and_a_sure_one_none():
    doubtful = read_fields({1: page("Invoice no. 4417\n\nInvoice no. 4418")})["number"]
    assert not doubtful.sure and {doubtful.value, *doubtful.alternatives} == {"4417", "4418"}
    sure = read_fields({1: page(GERMAN_INVOICE)})["number"]
    assert sure.sure and not sure.alternatives and sure.confidence > doubtful.confidence


def test_the_person_in_the_recipients_address_is_named_too():
    assert read_fields({1: page(FRENCH_INVOICE)})["recipient"].names[0].endswith("Paul Girard")


@pytest.mark.parametrize(
    ("name", "label", "line", "value"),
    [
        ("number", "Vorgang", "Vorgang: V-2291 vom 02.03.2026", "V-2291"),
        ("number", "Vorgang", "Vorgang            V-2291", "V-2291"),
        ("date", "Buchungstag", "Buchungstag: 17.03.2026", "2026-03-17"),
        ("total", "Buchwert", "Buchwert:     1.234,50 €", "1234.50"),
        ("issuer", "Im Auftrag von", "Im Auftrag von: Südwind Logistik AG", "Südwind Logistik AG"),
        ("iban", "Treuhandkonto", "Treuhandkonto: NL91 ABNA 0417 1643 00", "NL91ABNA0417164300"),
        ("deadline", "Frist", "Frist: 30.04.2026", "2026-04-30"),
        ("number", "Vorgang", "Nichts dergleichen", "RE-2026-0417"),
    ],
)
def test_the_users_label_for_a_built_in_field_comes_first(name, label, line, value):
    typed = GERMAN_INVOICE.replace("~55", f"\n{line}\n~55")
    assert read(typed, own={name: OwnField(after=label)})[name] == value


def test_a_built_in_field_keeps_its_type():
    with pytest.raises(ValidationError, match="'total' is built in"):
        Options(fields={"total": {"after": "sum", "type": "date"}})


def test_a_page_full_of_numbers_is_still_read():
    rows = "\n".join("   ".join(f"{row * 7 + column},{column}0" for column in range(9)) for row in range(40))
    assert values(f"{BRITISH_INVOICE.partition('Description')[0]}\n{rows}")["number"] == "INV-00731"
