"""Whole documents in six languages and many layouts."""

import pytest

from pipelines.domain.record import Record
from pipelines.fields.reader import read_fields
from tests.fields.pages import page, read

GERMAN_INVOICE = """
                                                          Talblick Büromöbel GmbH
                                                          Am Hang 3
                                                          79098 Freiburg
~9
Talblick Büromöbel GmbH · Am Hang 3 · 79098 Freiburg

Nordlicht Maschinenbau GmbH                     Kundennummer:      10442
z. Hd. Frau Anna Meier                          Rechnungsnummer:   RE-2026-0417
Hafenstraße 12                                  Rechnungsdatum:    03.04.2026
20457 Hamburg                                   Lieferdatum:       30.03.2026
                                                Ihre Bestellung:   4500012345
                                                Ihre USt-IdNr.:    DE136695976
Rechnung

Pos.  Bezeichnung             Menge     Einzelpreis       Gesamt
1     Schreibtisch                8        1.200,00     9.600,00
2     Handbuch                   10           40,00       400,00
                               Summe netto             10.000,00
                               zzgl. 19 % USt.          1.824,00
                               zzgl. 7 % USt.              28,00
                               Gesamtbetrag          11.852,00 €

Zahlbar bis 17.04.2026 mit 2 % Skonto (237,04 €).
Zahlbar ohne Abzug bis 03.05.2026.
Geliefert an: Südwind Logistik AG, Bremen
~55
Talblick Büromöbel GmbH        Sparkasse Freiburg
USt-IdNr. DE 811 569 869       IBAN DE89 3704 0044 0532 0130 00
"""
BRITISH_INVOICE = """
Oakridge Tools plc                                              INVOICE
1 High Street
York YO1 7HH
sales@oakridge.example

Invoice to                          Deliver to
Nordlicht UK Ltd                    Harbour Depot Ltd
4 Mill Lane                         9 Dock Road
Leeds LS1 4AB                       Hull HU1 2AA

Invoice No.     Invoice Date     Due Date        Your Order No.
INV-00731       4th March 2026   3 Apr 2026      PO-5512

Description              Qty       Price        Total
Drill                      2      600.00     1,200.00
Bits                       1       34.50        34.50
                             Subtotal        1,234.50
                             VAT @ 20%         246.90
                             Total          £1,481.40
                             Less deposit      400.00
                             Balance due    £1,081.40
~56
VAT Reg. No. 980 7806 84     IBAN: GB82 WEST 1234 5698 7654 32
"""
FRENCH_INVOICE = """
Ateliers Morvan SARL
12, rue des Lilas
44000 Nantes
Tél. 02 40 00 00 00
                                          Boulangerie du Port SAS
                                          À l'attention de M. Paul Girard
                                          3 quai de la Fosse
                                          44100 Nantes

FACTURE N° FA 26-18 du 05/06/2026
N° de commande : C-7781
Date d'échéance : 1er juillet 2026

Désignation                  Qté      P.U. HT     Montant HT
Pétrin                         1     2 450,00       2 450,00
                              Total HT            2 450,00 €
                              TVA 20 %              490,00 €
                              Net à payer         2 940,00 €
~55
Ateliers Morvan SARL au capital de 10 000 €
N° TVA intracommunautaire : FR 40 303 265 045
IBAN FR14 2004 1010 0505 0001 3M02 606
"""
SPANISH_INVOICE = """
Suministros Almena, S.L.                       FACTURA
CIF: B58378431                                 Nº de factura: A/26/0093
Calle Mayor, 14                                Fecha de emisión: 7 de mayo de 2026
28013 Madrid                                   Vencimiento: 06/06/2026

Cliente:
Hostal Miramar, S.A.
NIF: A13585625
Avenida del Puerto, 2
46021 Valencia

Concepto              Cantidad       Precio       Importe
Toallas                    100         4,00        400,00
Sábanas                     50        12,00        600,00

Base imponible       % IVA       Cuota IVA       Total factura
1.000,00             21          210,00          1.210,00 €

IBAN: ES91 2100 0418 4502 0005 1332
"""
ITALIAN_INVOICE = """
Officine Bellandi S.r.l.
Via Emilia 41
40139 Bologna (BO)
P.IVA 00743110157
                                          Spett.le
                                          Cantine Rovere S.p.A.
                                          Corso Italia, 8
                                          37121 Verona (VR)

Fattura n. 58/2026 del 09/02/2026
Vs. ordine n. 771 del 20/01/2026

Descrizione             Quantità      Prezzo      Importo
Valvola                        4      125,00       500,00
                              Imponibile           500,00
                              IVA 22%              110,00
                              Totale documento   € 610,00
Scadenza: 11/03/2026
IBAN IT60 X054 2811 1010 0000 0123 456
"""
DUTCH_CREDIT_NOTE = """
Van Dalen Verpakkingen B.V.
Havenweg 7
3011 AB Rotterdam
www.vandalenverpakkingen.example

Bakkerij De Molen V.O.F.
T.a.v. de heer J. Smit
Dorpsstraat 21
1234 AB Laren

Creditnota
Creditnotanummer:    C2026-004
Datum:               2-3-2026
Betreft factuur:     2026-0099

Omschrijving             Aantal      Bedrag
Dozen retour                 10     100,00-
                  Totaal excl. btw  100,00-
                  Btw 21%            21,00-
                  Totaal incl. btw  € -121,00
~56
Btw-nummer: NL004495445B01      IBAN: NL91 ABNA 0417 1643 00
"""
SWISS_INVOICE = """
Alpstein Treuhand AG, Bahnhofstrasse 5, 9000 St. Gallen

Herr
Reto Brunner
Seeweg 2
8280 Kreuzlingen

St. Gallen, 12. März 2026

Rechnung Nr. 260312

Beratung                        CHF 12'000.00
MWST 8.1%                       CHF    972.00
Total                           CHF 12'972.--

CHE-107.787.577 MWST
"""
ORDER = """
Lakeside Clinics Inc.                           PURCHASE ORDER
200 Shore Drive                                 P.O. # 88213
Madison, WI 53703                               Date: 03/14/2026
                                                Required by: 04/01/2026
Vendor                        Ship To
Brightway Supply LLC          Lakeside Warehouse
17 Elm Street                 5 Depot Road
Dayton, OH 45402              Madison, WI 53704

Item          Qty      Unit price        Amount
Gloves        100            9.00        900.00
                        Subtotal         900.00
                        Shipping          25.00
                        Sales tax         49.50
                        TOTAL           $974.50
"""
DELIVERY_NOTE = """
Talblick Büromöbel GmbH - Am Hang 3 - 79098 Freiburg

Südwind Logistik AG
Am Kai 9
28195 Bremen

Lieferschein Nr. LS-5531                     Datum: 30.03.2026
Bestellnummer: 4500012345

Pos.   Artikel              Menge
1      Schreibtisch             8
       Gesamtmenge              8
"""
RECEIPT = """
        CORNER PANTRY SDN BHD
         12, JALAN MAWAR 3
      RECEIPT NO: 004417
23/05/2026 18:04
TEA              2 x 3.20      6.40
RICE                          12.62
TOTAL QTY                         3
TOTAL INCL. GST               19.02
ROUNDING                      -0.02
TOTAL                      RM 19.00
CASH                          50.00
CHANGE                        31.00
"""
LETTER = """
Weiß & Söhne OHG
Industriestraße 58

Nordlicht UK Ltd
Kundendienst
4 Mill Lane
Leeds LS1 4AB

Datum: 20.09.2026

Sehr geehrte Damen und Herren,
hiermit reklamieren wir die am 01.09.2026 gelieferte Maschine.
Ihr Monteur Jürgen Müller war unfreundlich.
Mit freundlichen Grüßen
Weiß & Söhne OHG
"""
STATEMENT = """
Riverbank Savings plc                           Statement
www.riverbanksavings.example                    Statement date: 31 May 2026
                                                Statement no. 41
Ms Clara Holt                                   IBAN: GB82 WEST 1234 5698 7654 32
8 Orchard Way
Bath BA1 1AA

Date           Details              Out         In       Balance
01 May 2026    Opening balance                           £900.00
04 May 2026    Rent              700.00                   200.00
28 May 2026    Salary                     2,000.00      2,200.00

Closing balance     £2,200.00
"""
NAMES = ("number", "date", "due_date", "total", "net", "tax", "currency", "iban", "vat_id", "order_number")
# In the order of NAMES, then the parties. A dash is a field that is not there, and ? follows an unsure one.
EXPECTED = {
    GERMAN_INVOICE: (
        "RE-2026-0417|2026-04-03|2026-05-03|11852.00|10000.00|1852.00|EUR"
        "|DE89370400440532013000|DE811569869|4500012345",
        "Talblick Büromöbel GmbH|Nordlicht Maschinenbau GmbH",
    ),
    BRITISH_INVOICE: (
        "INV-00731|2026-03-04|2026-04-03|1481.40|1234.50|246.90|GBP|GB82WEST12345698765432|980780684|PO-5512",
        "Oakridge Tools plc|Nordlicht UK Ltd",
    ),
    FRENCH_INVOICE: (
        "FA 26-18|2026-06-05|2026-07-01|2940.00|2450.00|490.00|EUR"
        "|FR1420041010050500013M02606|FR40303265045|C-7781",
        "Ateliers Morvan SARL|Boulangerie du Port SAS",
    ),
    SPANISH_INVOICE: (
        "A/26/0093|2026-05-07|2026-06-06|1210.00|1000.00|210.00|EUR|ES9121000418450200051332|B58378431|-",
        "Suministros Almena, S.L.|Hostal Miramar, S.A.",
    ),
    ITALIAN_INVOICE: (
        "58/2026|2026-02-09|2026-03-11|610.00|500.00|110.00|EUR|IT60X0542811101000000123456|00743110157|771",
        "Officine Bellandi S.r.l.|Cantine Rovere S.p.A.",
    ),
    DUTCH_CREDIT_NOTE: (
        "C2026-004|2026-03-02|-|-121.00|-100.00|-21.00|EUR|NL91ABNA0417164300|NL004495445B01|-",
        "Van Dalen Verpakkingen B.V.|Bakkerij De Molen V.O.F.",
    ),
    SWISS_INVOICE: (
        "260312|2026-03-12|-|12972.00|12000.00|972.00|CHF|-|CHE107787577|-",
        "Alpstein Treuhand AG|Reto Brunner",
    ),
    ORDER: (
        "88213|2026-03-14|-|974.50|900.00?|49.50|USD|-|-|88213",
        "Lakeside Clinics Inc.|Brightway Supply LLC",
    ),
    DELIVERY_NOTE: (
        "LS-5531|2026-03-30|-|-|-|-|-|-|-|4500012345",
        "Talblick Büromöbel GmbH|Südwind Logistik AG",
    ),
    RECEIPT: ("004417|2026-05-23|-|19.00|-|-|MYR|-|-|-", "CORNER PANTRY SDN BHD|-"),
    LETTER: ("-|2026-09-20|-|-|-|-|-|-|-|-", "Weiß & Söhne OHG|Nordlicht UK Ltd"),
    STATEMENT: (
        "41|2026-05-31|-|2200.00|-|-|GBP|GB82WEST12345698765432|-|-",
        "Riverbank Savings plc|Ms Clara Holt",
    ),
}


@pytest.mark.parametrize("typed", EXPECTED, ids=lambda typed: typed.split()[0])
def test_every_field_is_right(typed):
    values = zip((*NAMES, "issuer", "recipient"), "|".join(EXPECTED[typed]).split("|"), strict=True)
    assert read(typed) == {name: value for name, value in values if value != "-"}


def classed(label):
    return Record.model_construct(label=label, confidence=0.95)


def test_a_letter_does_not_take_the_number_of_the_invoice_that_it_cites():
    typed = """
        Talblick Ltd
    ~12
        Invoice no. 48213
        Dear Ms Meier, the desks arrived damaged, and we ask you to collect them.
    """
    assert read(typed, record=classed("invoice"))["number"] == "48213"
    assert read(typed, record=classed("letter")).get("number", "?").endswith("?")


def test_a_credit_note_keeps_its_own_number_and_not_that_of_the_cancelled_invoice():
    typed = """
        Invoice cancellation
        Number:                   GS-2026-007
        Cancels invoice no.:      RE-2026-0417
    """
    assert read(typed, record=classed("credit_note"))["number"].rstrip("?") == "GS-2026-007"


def test_the_sellers_number_on_a_confirmation_is_no_sure_order_number():
    typed = """
        Order confirmation
        Order no.:      AB-77120
        Your order      4500012345
    """
    found = read_fields({1: page(typed)}, record=classed("order_confirmation"))["order_number"]
    assert "4500012345" in (found.value, *found.alternatives)


def test_a_legal_form_that_ocr_misread_is_mended():
    misread = GERMAN_INVOICE.replace("Maschinenbau GmbH ", "Italia S.r.I.     ")
    assert read(misread, source="ocr")["recipient"] == "Nordlicht Italia S.r.l."
