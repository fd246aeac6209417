"""Where UBL and CII keep each term of EN 16931.

Spaces divide alternative paths, the best one first. A plus joins what paths find: texts in a row, and numbers
as their sum. An empty path finds nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True, kw_only=True)
class Syntax:
    labels: Mapping[str, str]  # the class of each type code
    country: str = ""  # of a VAT id that names none
    invoices: str = ""  # where a file can hold several
    is_test: str = ""
    series: str = ""
    number: str
    type_code: str
    date: str
    due_date: str
    currency: str
    order_number: str
    buyer_reference: str = ""
    earlier_invoice: str
    notes: str
    attachments: str = ""
    # Sums
    net: str
    tax: str
    total: str
    withheld: str = ""
    prepaid: str = ""
    amount_due: str
    # Payment
    account: str
    payment_reference: str = ""
    terms: str = ""
    # The parties, and below each of them
    seller: str
    buyer: str
    payee: str = ""
    name: str
    address: str
    vat_id: str = ""
    tax_number: str = ""
    # The lines, and below each of them
    lines: str
    item: str
    quantity: str
    price: str
    price_basis: str = ""
    rate: str
    line_total: str
    is_withdrawn: str = ""
    line_adjustments: str
    # The allowances and charges of the whole invoice, and below each of them or of a line's
    adjustments: str
    is_charge: str = ""
    adjustment: str
    adjustment_rate: str = ""
    adjustment_reason: str = ""
    # The tax at each rate, and below each of them
    taxes: str = ""
    tax_rate: str = ""
    tax_base: str = ""
    tax_amount: str = ""
    # Or the paths of a base and its tax, with the rates that they can stand for
    tax_groups: Mapping[tuple[str, str], tuple[int, ...]] = field(default_factory=dict)


def labels(**codes: str) -> dict[str, str]:
    return {code: label for label, listed in codes.items() for code in listed.split()}


# Those of UNTDID 1001 that EN 16931 allows (BR-CL-01).
_TYPE_CODES = labels(
    invoice="71 80 82 84 102 130 202 203 204 211 218 219 295 326 331 380 382 383 384 385 386 387 388 389 390 "
    "393 394 395 456 457 471 472 473 500 501 527 553 575 623 633 751 780 817 870 875 876 877 935",
    credit_note="81 83 261 262 296 308 381 396 420 458 502 503 532",
    pro_forma_invoice="325",
)

UBL = Syntax(
    labels=_TYPE_CODES | {"": "invoice"},  # UBL itself asks for no code
    number="ID",
    type_code="InvoiceTypeCode CreditNoteTypeCode",
    date="IssueDate",
    due_date="DueDate PaymentMeans/PaymentDueDate",
    currency="DocumentCurrencyCode",
    order_number="OrderReference/ID",
    buyer_reference="BuyerReference",
    earlier_invoice="BillingReference/InvoiceDocumentReference/ID",
    notes="Note",
    attachments="AdditionalDocumentReference/Attachment/EmbeddedDocumentBinaryObject",
    net="LegalMonetaryTotal/TaxExclusiveAmount",
    tax="TaxTotal/TaxAmount",
    total="LegalMonetaryTotal/TaxInclusiveAmount LegalMonetaryTotal/PayableAmount",
    prepaid="LegalMonetaryTotal/PrepaidAmount",
    amount_due="LegalMonetaryTotal/PayableAmount",
    account="PaymentMeans/PayeeFinancialAccount/ID",
    payment_reference="PaymentMeans/PaymentID",
    terms="PaymentTerms/Note",
    seller="AccountingSupplierParty/Party",
    buyer="AccountingCustomerParty/Party",
    payee="PayeeParty",
    name="PartyLegalEntity/RegistrationName PartyName/Name",
    address="PostalAddress/StreetName PostalAddress/AdditionalStreetName PostalAddress/PostalZone "
    "PostalAddress/CityName PostalAddress/Country/IdentificationCode",
    tax_number="PartyTaxScheme/CompanyID",
    lines="InvoiceLine CreditNoteLine",
    item="Item/Name Item/Description Note",
    quantity="InvoicedQuantity CreditedQuantity",
    price="Price/PriceAmount",
    rate="Item/ClassifiedTaxCategory/Percent",
    price_basis="Price/BaseQuantity",
    line_total="LineExtensionAmount",
    line_adjustments="AllowanceCharge",
    adjustments="AllowanceCharge",
    is_charge="ChargeIndicator",
    adjustment="Amount",
    adjustment_reason="AllowanceChargeReason AllowanceChargeReasonCode",
    taxes="TaxTotal/TaxSubtotal",
    tax_rate="TaxCategory/Percent Percent",
    tax_base="TaxableAmount",
    tax_amount="TaxAmount",
)
UBL_CREDIT_NOTE = replace(UBL, labels=dict.fromkeys(UBL.labels, "credit_note"))


def _cii(document: str, transaction: str, header: str, line: str, sums: str, line_sums: str) -> Syntax:
    """ZUGFeRD 1 has the same structure under older names, and its drafts put dates one level higher."""
    agreement, settlement = (
        f"{transaction}/Applicable{header}{part}" for part in ("Agreement", "Settlement")
    )
    sums = f"{settlement}/{sums}"
    tax = f"Specified{line}Settlement/ApplicableTradeTax"
    due = f"{settlement}/SpecifiedTradePaymentTerms/DueDateDateTime"
    return Syntax(
        labels=_TYPE_CODES,
        is_test="*/TestIndicator/Indicator */TestIndicator",
        number=f"{document}/ID",
        type_code=f"{document}/TypeCode",
        date=f"{document}/IssueDateTime/DateTimeString {document}/IssueDateTime",
        due_date=f"{due}/DateTimeString {due}",
        currency=f"{settlement}/InvoiceCurrencyCode",
        order_number=f"{agreement}/BuyerOrderReferencedDocument/IssuerAssignedID "
        f"{agreement}/BuyerOrderReferencedDocument/ID",
        buyer_reference=f"{agreement}/BuyerReference",
        earlier_invoice=f"{settlement}/InvoiceReferencedDocument/IssuerAssignedID",
        notes=f"{document}/IncludedNote/Content",
        attachments=f"{agreement}/AdditionalReferencedDocument/AttachmentBinaryObject",
        net=f"{sums}/TaxBasisTotalAmount",
        tax=f"{sums}/TaxTotalAmount",
        total=f"{sums}/GrandTotalAmount",
        prepaid=f"{sums}/TotalPrepaidAmount",
        amount_due=f"{sums}/DuePayableAmount",
        account=f"{settlement}/SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount/IBANID",
        payment_reference=f"{settlement}/PaymentReference",
        terms=f"{settlement}/SpecifiedTradePaymentTerms/Description",
        seller=f"{agreement}/SellerTradeParty",
        buyer=f"{agreement}/BuyerTradeParty",
        payee=f"{settlement}/PayeeTradeParty",
        name="Name",
        address=" ".join(
            f"PostalTradeAddress/{part}"
            for part in ("LineOne", "LineTwo", "PostcodeCode", "CityName", "CountryID")
        ),
        tax_number="SpecifiedTaxRegistration/ID",
        lines=f"{transaction}/IncludedSupplyChainTradeLineItem",
        item="SpecifiedTradeProduct/Name SpecifiedTradeProduct/Description "
        "AssociatedDocumentLineDocument/IncludedNote/Content",
        quantity=f"Specified{line}Delivery/BilledQuantity",
        price=f"Specified{line}Agreement/NetPriceProductTradePrice/ChargeAmount",
        rate=f"{tax}/RateApplicablePercent {tax}/ApplicablePercent",
        line_total=f"Specified{line}Settlement/{line_sums}/LineTotalAmount",
        price_basis=f"Specified{line}Agreement/NetPriceProductTradePrice/BasisQuantity",
        line_adjustments=f"Specified{line}Settlement/SpecifiedTradeAllowanceCharge",
        adjustments=f"{settlement}/SpecifiedTradeAllowanceCharge "
        f"{settlement}/SpecifiedLogisticsServiceCharge",
        is_charge="ChargeIndicator/Indicator ChargeIndicator",
        adjustment="ActualAmount AppliedAmount",
        adjustment_reason="Reason Description ReasonCode",
        taxes=f"{settlement}/ApplicableTradeTax",
        tax_rate="RateApplicablePercent ApplicablePercent",
        tax_base="BasisAmount",
        tax_amount="CalculatedAmount",
    )


CII = _cii(
    document="ExchangedDocument",
    transaction="SupplyChainTradeTransaction",
    header="HeaderTrade",
    line="LineTrade",
    sums="SpecifiedTradeSettlementHeaderMonetarySummation",
    line_sums="SpecifiedTradeSettlementLineMonetarySummation",
)
ZUGFERD_1 = _cii(
    document="HeaderExchangedDocument",
    transaction="SpecifiedSupplyChainTradeTransaction",
    header="SupplyChainTrade",
    line="SupplyChainTrade",
    sums="SpecifiedTradeSettlementMonetarySummation",
    line_sums="SpecifiedTradeSettlementMonetarySummation",
)
