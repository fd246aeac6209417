import pytest

from pipelines.domain.errors import Unreadable
from pipelines.domain.items import LineItem, TaxLine
from pipelines.domain.options import Limits
from pipelines.formats.document import open_document
from pipelines.formats.einvoice import read_einvoice
from pipelines.formats.einvoice_check import disagreement
from pipelines.formats.media_types import UNKNOWN, media_type
from tests.mail.files import IBAN, OTHER_IBAN, cii, factur_x, pdf, ubl, with_files

VALUES = {
    "number": "RE-4711",
    "date": "2026-12-01",
    "due_date": "2026-12-31",
    "total": "1190.00",
    "tax": "190.00",
    "currency": "EUR",
    "iban": IBAN,
    "vat_id": "DE123456789",
    "order_number": "PO-7",
    "issuer": "Müller Verpackung GmbH",
    "recipient": "Example Trading Ltd",
}
PEPPOL = b'<StandardBusinessDocument xmlns="http://www.unece.org/cefact/namespaces/StandardBusinessDocumentHeader">'
FORMS = {
    "CII": cii(),
    "UBL": ubl(),
    "Factur-X": factur_x(),
    "Peppol envelope": PEPPOL + b"<StandardBusinessDocumentHeader/>" + ubl() + b"</StandardBusinessDocument>",
    "UTF-16": ubl().decode().encode("utf-16"),
    "Latin-1": cii().decode().replace("UTF-8", "ISO-8859-1").encode("latin-1"),
    "byte order mark and comment": b"\xef\xbb\xbf<!--" + b"licence " * 900 + b"-->" + ubl(),
}


@pytest.mark.parametrize("form", FORMS)
def test_class_and_fields_come_from_the_xml(saved, form):
    invoice = read_einvoice(saved(FORMS[form]))
    assert (invoice.label, invoice.values) == ("invoice", VALUES)


def with_details(content):
    """Adds a line that is priced by the hundred and has an allowance, a net amount and a tax rate."""
    if b"CrossIndustry" not in content:
        allowance = "<AllowanceCharge><ChargeIndicator>{}</ChargeIndicator><AllowanceChargeReason>{}"
        allowance += "</AllowanceChargeReason><Amount>50</Amount></AllowanceCharge>"
        added = {
            "</Item>": f"<InvoicedQuantity>8000.00</InvoicedQuantity>{allowance.format('false', 'Loyalty')}"
            "<LineExtensionAmount>950</LineExtensionAmount>"
            "<Price><PriceAmount>12.5</PriceAmount><BaseQuantity>100</BaseQuantity></Price>",
            "</OrderReference>": allowance.format("true", "Freight"),
            "<LegalMonetaryTotal>": "<TaxExclusiveAmount>1000</TaxExclusiveAmount>",
            "<TaxTotal>": "<TaxSubtotal><TaxableAmount>1000</TaxableAmount><TaxAmount>190</TaxAmount>"
            "<TaxCategory><Percent>19.00</Percent></TaxCategory></TaxSubtotal>",
        }
    else:
        allowance = (
            "<SpecifiedTradeAllowanceCharge><ChargeIndicator><Indicator>{}</Indicator></ChargeIndicator>"
        )
        allowance += "<ActualAmount>50</ActualAmount><Reason>{}</Reason></SpecifiedTradeAllowanceCharge>"
        added = {
            "</SpecifiedTradeProduct>": "<SpecifiedLineTradeAgreement><NetPriceProductTradePrice>"
            "<ChargeAmount>12.5</ChargeAmount><BasisQuantity>100</BasisQuantity></NetPriceProductTradePrice>"
            "</SpecifiedLineTradeAgreement><SpecifiedLineTradeDelivery><BilledQuantity>8000.00</BilledQuantity>"
            "</SpecifiedLineTradeDelivery>"
            f"<SpecifiedLineTradeSettlement>{allowance.format('false', 'Loyalty')}"
            "<SpecifiedTradeSettlementLineMonetarySummation><LineTotalAmount>950</LineTotalAmount>"
            "</SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement>",
            "</InvoiceCurrencyCode>": allowance.format("true", "Freight")
            + "<ApplicableTradeTax><CalculatedAmount>190</CalculatedAmount><BasisAmount>1000</BasisAmount>"
            "<RateApplicablePercent>19.00</RateApplicablePercent></ApplicableTradeTax>",
            "</GrandTotalAmount>": "<TaxBasisTotalAmount>1000</TaxBasisTotalAmount>",
        }
    for mark, more in added.items():
        content = content.replace(mark.encode(), (mark + more).encode())
    return content


@pytest.mark.parametrize("form", ["CII", "UBL"])
def test_items_taxes_a_price_by_the_hundred_and_allowances_are_read_and_shown(saved, text_of, form):
    content = with_details(FORMS[form])
    invoice, text = read_einvoice(saved(content)), text_of(content)
    assert invoice.values["net"] == "1000.00"
    assert invoice.table == (
        (LineItem(description="Stretchfolie", quantity="8000", unit_price="0.125", amount="950.00"),),
        True,
        (TaxLine(rate="19", base="1000.00", amount="190.00"),),
        (LineItem(description="Freight", amount="50.00"),),
    )
    for shown in ("12.50", "per 100", "Allowance (Loyalty) 50.00", "Charge (Freight) 50.00 EUR"):
        assert shown in text


def test_a_draft_of_zugferd_1_gives_its_values(saved):
    content = cii().decode()
    for new, old in {
        "CrossIndustryInvoice:100": "CBFBUY:5",
        "CrossIndustryInvoice": "Invoice",
        "ExchangedDocument": "HeaderExchangedDocument",
        "r:SupplyChain": "r:SpecifiedSupplyChain",
        "HeaderTrade": "SupplyChainTrade",
        "HeaderMonetary": "Monetary",
        '<DateTimeString format="102">': "",
        "</DateTimeString>": "",
    }.items():
        content = content.replace(new, old)
    assert read_einvoice(saved(content.encode())).values == VALUES


def test_peppols_word_for_no_order_is_no_order_number(saved):
    assert "order_number" not in read_einvoice(saved(ubl().replace(b"PO-7", b"NA"))).values


TEST = cii().replace(
    b"<r:ExchangedDocument>",
    b"<r:ExchangedDocumentContext><TestIndicator><Indicator>true</Indicator></TestIndicator>"
    b"</r:ExchangedDocumentContext><r:ExchangedDocument>",
)


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b'<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"/>', "lacks"),
        (cii(total="much"), "(total)"),
        (cii(code=220), "no invoice"),
        (ubl().replace(b"</DueDate>", b"</DueDate><InvoiceTypeCode>310</InvoiceTypeCode>"), "no invoice"),
        (TEST, "only a test"),
    ],
    ids=["empty", "no total", "order", "offer", "test"],
)
def test_xml_that_does_not_show_itself_an_invoice_goes_to_a_person(saved, content, why):
    assert read_einvoice(saved(content)) is None
    with open_document(saved(content), Limits()) as document:
        assert why in document.caution


def test_a_pdf_whose_xml_is_only_a_test_goes_to_a_person(saved):
    invoice = read_einvoice(saved(with_files(pdf("Invoice"), {"factur-x.xml": TEST})))
    assert "only a test" in disagreement(invoice, "RE-4711 1190.00", {})


@pytest.mark.parametrize("content", [cii(code=381), ubl("CreditNote"), cii(code=384, total="-595")])
def test_a_credit_note_is_known_by_its_code_its_root_or_its_total(saved, content):
    assert read_einvoice(saved(content)).label == "credit_note"


def test_an_account_number_that_is_no_iban_is_not_given_as_one(saved):
    assert "iban" not in read_einvoice(saved(cii(iban="0532013000"))).values


@pytest.mark.parametrize("form", ["CII", "UBL"])
def test_the_rendering_shows_what_a_clerk_needs(text_of, form):
    text = text_of(FORMS[form])
    for shown in ("RE-4711", "Müller Verpackung GmbH", "Stretchfolie", "1190.00 EUR", "2026-12-31"):
        assert shown in text


def test_a_long_invoice_runs_over_pages_and_loses_no_line(text_of):
    text = text_of(ubl(lines=120))
    assert (text.count("\f"), text.count("Stretchfolie")) == (2, 120)


def test_a_scanners_xml_is_no_document_but_an_order_is_one_for_a_person(saved):
    assert media_type(saved(b"<Invoice><Scanner>7</Scanner></Invoice>")) == UNKNOWN
    order = saved(ubl("Order"))
    with open_document(order, Limits()) as document:
        assert "a person should look at it" in document.caution
    assert read_einvoice(order) is None


def test_a_pdf_that_only_carries_some_invoice_is_no_e_invoice(saved):
    assert read_einvoice(saved(with_files(pdf("Reminder"), {"copy of the invoice.xml": cii()}))) is None


def test_a_damaged_e_invoice_says_so(saved):
    with pytest.raises(Unreadable, match="damaged or cut short"):
        read_einvoice(saved(cii()[:-99]))


def test_entities_are_not_expanded(saved):
    secret = saved(b"the secret")
    doctype = f'<!DOCTYPE Invoice [<!ENTITY file SYSTEM "{secret.as_uri()}">]>'.encode()
    with pytest.raises(Unreadable, match="entities"):
        read_einvoice(saved(doctype + ubl(number="&file;")))


@pytest.mark.parametrize(
    ("printed", "wrong"),
    [
        ({}, None),
        ({"number": "RE 4711", "total": "1,190.00", "iban": f"{OTHER_IBAN} or {IBAN}"}, None),
        ({"total": "1 190", "iban": "on request"}, None),
        ({"number": "RE-47110"}, "number"),
        ({"total": "11.190,00"}, "total"),
        ({"total": "1.190,50"}, "total"),
        ({"iban": OTHER_IBAN}, "IBAN"),
    ],
)
def test_xml_and_printed_page_are_compared(saved, text_of, printed, wrong):
    content = factur_x(**printed)
    reason = disagreement(read_einvoice(saved(content)), text_of(content), {})
    assert f"disagree on the {wrong}." in reason if wrong else reason is None


def test_the_account_that_a_direct_debit_is_taken_from_is_no_disagreement(saved):
    text = f"RE-4711 Gesamt 1.190,00. Wir buchen den Betrag von Ihrem Konto {OTHER_IBAN} ab."
    assert disagreement(read_einvoice(saved(factur_x())), text, {}) is None


def test_a_total_that_is_printed_only_as_another_sum_disagrees(saved):
    invoice, text = read_einvoice(saved(factur_x())), "RE-4711 Netto 1.190,00 Gesamt 1.416,10"
    assert "total" in disagreement(invoice, text, {"total": "1416.10"})
    assert disagreement(invoice, text, {"total": "990.00"}) is None  # the amount due
