import base64
from contextlib import suppress

import pytest
from cryptography.hazmat.primitives.serialization import Encoding
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from pipelines.domain.errors import Unreadable
from pipelines.formats.einvoice import read_einvoice
from tests.mail.files import eml, signed, zipped

ITALIAN, SPANISH, POLISH = (
    "IT60X0542811101000000123456",
    "ES9121000418450200051332",
    "PL61109010140000071219812874",
)


def xml(root, namespace, children):
    """Each child is a path with its text, or with a list of children. Only that list starts a new element."""

    def add(parent, pairs):
        for path, value in pairs:
            element, (*steps, last) = parent, path.split("/")
            for step in steps:
                found = element.find(step)
                element = etree.SubElement(element, step) if found is None else found
            element = etree.SubElement(element, last)
            if isinstance(value, list):
                add(element, value)
            else:
                element.text = value
        return parent

    return etree.tostring(add(etree.Element(f"{{{namespace}}}{root}"), children))


def fattura(numbers=("88/A",), kind="TD01"):
    def body(number):
        about = {"TipoDocumento": kind, "Divisa": "EUR", "Data": "2026-03-12", "Numero": number}
        line = {
            "Descrizione": "Boxes",
            "Quantita": "500.00",
            "PrezzoUnitario": "2.00",
            "PrezzoTotale": "1000.00",
        }
        rates = [("22.00", "600.00", "132.00"), ("10.00", "400.00", "40.00")]
        names = ("AliquotaIVA", "ImponibileImporto", "Imposta")
        return [
            ("DatiGenerali/DatiGeneraliDocumento", list(about.items())),
            ("DatiGenerali/DatiOrdineAcquisto/IdDocumento", "PO-7"),
            ("DatiBeniServizi/DettaglioLinee", list(line.items())),
            *(("DatiBeniServizi/DatiRiepilogo", list(zip(names, rate, strict=True))) for rate in rates),
            (
                "DatiPagamento/DettaglioPagamento",
                [("DataScadenzaPagamento", "2026-04-11"), ("IBAN", ITALIAN)],
            ),
        ]

    seller, buyer = (
        f"FatturaElettronicaHeader/{party}/DatiAnagrafici"
        for party in ("CedentePrestatore", "CessionarioCommittente")
    )
    header = [
        (f"{seller}/IdFiscaleIVA", [("IdPaese", "IT"), ("IdCodice", "01234567897")]),
        (f"{seller}/Anagrafica/Denominazione", "Seller"),
        (f"{buyer}/Anagrafica", [("Nome", "Ada"), ("Cognome", "Buyer")]),
    ]
    bodies = [("FatturaElettronicaBody", body(number)) for number in numbers]
    return xml(
        "FatturaElettronica", "http://ivaservizi.agenziaentrate.gov.it/docs/xsd/fatture/v1.2", header + bodies
    )


def facturae(numbers=("88",), more=()):
    def invoice(number):
        line = {"ItemDescription": "Boxes", "Quantity": "500.0", "UnitPriceWithoutTax": "2.000000"}
        totals = {"TotalGrossAmountBeforeTaxes": "1000", "TotalTaxOutputs": "172", "InvoiceTotal": "1172"}
        rates = [("22.00", "600.00", "132.00"), ("10.00", "400.00", "40.00")]
        names = ("TaxRate", "TaxableBase/TotalAmount", "TaxAmount/TotalAmount")
        return [
            (
                "InvoiceHeader",
                [("InvoiceNumber", number), ("InvoiceSeriesCode", "A"), ("InvoiceDocumentType", "FC")],
            ),
            ("InvoiceIssueData", [("IssueDate", "2026-03-12"), ("InvoiceCurrencyCode", "EUR")]),
            ("InvoiceIssueData/ReceiverTransactionReference", "PO-7"),
            *(("TaxesOutputs/Tax", list(zip(names, rate, strict=True))) for rate in rates),
            ("InvoiceTotals", list(totals.items())),
            ("Items/InvoiceLine", [*line.items(), ("GrossAmount", "1000.000000")]),
            ("PaymentDetails/Installment/InstallmentDueDate", "2026-04-11"),
            ("PaymentDetails/Installment/AccountToBeCredited/IBAN", SPANISH),
        ]

    header = [
        ("FileHeader/Batch/InvoicesCount", str(len(numbers))),
        ("Parties/SellerParty/TaxIdentification/TaxIdentificationNumber", "B12345674"),
        ("Parties/SellerParty/LegalEntity/CorporateName", "Seller"),
        ("Parties/BuyerParty/Individual", [("Name", "Ada"), ("FirstSurname", "Buyer")]),
    ]
    invoices = [("Invoices/Invoice", invoice(number)) for number in numbers]
    namespace = "http://www.facturae.gob.es/formato/Versiones/Facturaev3_2_2.xml"
    return xml("Facturae", namespace, [*header, *invoices, *more])


def ksef(kind="VAT", total="1172.00", line=()):
    sums = {
        "P_13_1": "600",
        "P_14_1": "138",
        "P_14_1W": "590",
        "P_13_2": "400",
        "P_14_2": "32",
        "P_15": total,
    }
    return xml(
        "Faktura",
        "http://crd.gov.pl/wzor/2025/06/25/13775/",
        [
            ("Podmiot1/DaneIdentyfikacyjne", [("NIP", "5250001233"), ("Nazwa", "Seller")]),
            ("Podmiot2/DaneIdentyfikacyjne/Nazwa", "Ada Buyer"),
            ("Fa", [("KodWaluty", "EUR"), ("P_1", "2026-03-12"), ("P_2", "FV/88"), *sums.items()]),
            ("Fa/RodzajFaktury", kind),
            ("Fa/FaWiersz", [("P_7", "Boxes"), ("P_8B", "500"), ("P_9A", "2"), ("P_11", "1000"), *line]),
            ("Fa/Platnosc/TerminPlatnosci/Termin", "2026-04-11"),
            ("Fa/Platnosc/RachunekBankowy/NrRB", POLISH[2:]),
            ("Fa/WarunkiTransakcji/Zamowienia/NrZamowienia", "PO-7"),
        ],
    )


SHARED = {
    "date": "2026-03-12",
    "due_date": "2026-04-11",
    "total": "1172.00",
    "net": "1000.00",
    "tax": "172.00",
    "currency": "EUR",
    "order_number": "PO-7",
    "issuer": "Seller",
    "recipient": "Ada Buyer",
}
SOUTH = [("22", "600.00", "132.00"), ("10", "400.00", "40.00")]
OWN = {
    fattura: ({"number": "88/A", "iban": ITALIAN, "vat_id": "IT01234567897"}, SOUTH),
    facturae: ({"number": "A88", "iban": SPANISH, "vat_id": "ESB12345674"}, SOUTH),
    ksef: (
        {"number": "FV/88", "iban": POLISH, "vat_id": "PL5250001233", "tax": "170.00"},
        [("23", "600.00", "138.00"), ("8", "400.00", "32.00")],
    ),
}
SIGNATURES = {
    "binary": signed,
    "base64": lambda content: base64.encodebytes(signed(content)),
    "base64 on one line": lambda content: base64.b64encode(signed(content)),
    "PEM": lambda content: signed(content, Encoding.PEM),
    "twice": lambda content: signed(signed(content)),
}


@pytest.mark.parametrize("build", OWN)
def test_each_syntax_gives_its_fields_items_and_taxes_and_shows_them(saved, text_of, build):
    invoice, (own, taxes) = read_einvoice(saved(build())), OWN[build]
    assert (invoice.label, invoice.values) == ("invoice", SHARED | own)
    assert invoice.items == [
        {"description": "Boxes", "quantity": "500", "unit_price": "2.00", "amount": "1000.00"}
    ]
    assert [(tax.rate, tax.base, tax.amount) for tax in invoice.table.taxes] == taxes
    text = text_of(build())
    assert all(shown in text for shown in (own["number"], own["vat_id"], "Boxes", "1172.00 EUR", "Ada Buyer"))


def test_a_credit_is_known_by_italys_code_and_by_polands_negative_correction(saved):
    correction = read_einvoice(saved(ksef("KOR", "-1172.00", [("StanPrzed", "1")])))
    assert read_einvoice(saved(fattura(kind="TD04"))).label == correction.label == "credit_note"
    assert correction.items[0]["amount"] == "-1000.00"


@pytest.mark.parametrize("signature", SIGNATURES)
def test_a_signed_invoice_is_read_and_keeps_its_signature_wherever_it_comes(
    saved, files_in, text_of, signature
):
    file = {"IT01234567897_00001.xml.p7m": (content := SIGNATURES[signature](fattura()))}
    assert files_in(eml(file)) == files_in(zipped(file)) == file
    assert read_einvoice(saved(content)).values["number"] == "88/A"
    assert "88/A" in text_of(content)


def test_a_signed_file_that_is_cut_short_says_so(text_of):
    with pytest.raises(Unreadable, match="cut short"):
        text_of(signed(fattura())[:900])


@pytest.mark.parametrize(
    ("content", "numbers", "is_signed"),
    [
        (fattura(["1", "2"]), ["1", "2"], False),
        (signed(fattura(["1", "2"])), ["1", "2"], True),
        (facturae(["1", "2"], [("Signature", "of the whole")]), ["A1", "A2"], True),
    ],
    ids=["FatturaPA", "p7m", "Facturae"],
)
def test_each_invoice_of_a_batch_is_a_document_that_carries_the_signed_original(
    saved, unpacked, content, numbers, is_signed
):
    members = unpacked(content).members
    assert [read_einvoice(member.path).values["number"] for member in members] == numbers
    assert {base64.b64encode(content) in member.path.read_bytes() for member in members} == {is_signed}
    assert read_einvoice(saved(content)) is None


SAMPLES = [fattura(), facturae(["1", "2"]), ksef(), signed(fattura())]


@given(
    st.integers(0, 3), st.lists(st.tuples(st.floats(0, 0.999), st.sampled_from(b"0.-9 A\x80")), max_size=3)
)
@settings(max_examples=100)
def test_a_damaged_invoice_gives_values_or_a_reason(saved, unpacked, text_of, sample, changes):
    content = bytearray(SAMPLES[sample])
    for place, value in changes:
        content[int(place * len(content))] = value
    with suppress(Unreadable):
        invoice = read_einvoice(saved(content))
        assert invoice is None or {"number", "total"} <= invoice.values.keys()
        assert unpacked(content).is_container or text_of(content)
