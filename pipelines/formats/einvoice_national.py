"""Where the e-invoices of Italy, Spain and Poland keep each term. `einvoice_syntax` explains the paths."""

from dataclasses import replace

from pipelines.formats.einvoice_syntax import Syntax, labels

_BODY = "FatturaElettronicaBody"
_DOCUMENT = f"{_BODY}/DatiGenerali/DatiGeneraliDocumento"
_SUMMARY = f"{_BODY}/DatiBeniServizi/DatiRiepilogo"
_PAYMENT = f"{_BODY}/DatiPagamento/DettaglioPagamento"

FATTURA_PA = Syntax(
    labels=labels(
        invoice=" ".join(f"TD{n:02}" for n in (*range(1, 10), *range(16, 30))), credit_note="TD04 TD08"
    ),
    invoices=_BODY,
    number=f"{_DOCUMENT}/Numero",
    type_code=f"{_DOCUMENT}/TipoDocumento",
    date=f"{_DOCUMENT}/Data",
    due_date=f"{_PAYMENT}/DataScadenzaPagamento",
    currency=f"{_DOCUMENT}/Divisa",
    order_number=f"{_BODY}/DatiGenerali/DatiOrdineAcquisto/IdDocumento",
    earlier_invoice=f"{_BODY}/DatiGenerali/DatiFattureCollegate/IdDocumento",
    notes=f"{_DOCUMENT}/Causale",
    attachments=f"{_BODY}/Allegati/NomeAttachment",
    net=f"+{_SUMMARY}/ImponibileImporto",
    tax=f"+{_SUMMARY}/Imposta",
    total=f"{_DOCUMENT}/ImportoTotaleDocumento {_SUMMARY}/ImponibileImporto+{_SUMMARY}/Imposta",
    withheld=f"+{_DOCUMENT}/DatiRitenuta/ImportoRitenuta",
    amount_due=f"+{_PAYMENT}/ImportoPagamento",
    account=f"{_PAYMENT}/IBAN",
    payment_reference=f"{_PAYMENT}/CodicePagamento",
    seller="FatturaElettronicaHeader/CedentePrestatore",
    buyer="FatturaElettronicaHeader/CessionarioCommittente",
    name=".//Anagrafica/Denominazione .//Anagrafica/Nome+.//Anagrafica/Cognome",
    address="Sede/Indirizzo+Sede/NumeroCivico Sede/CAP Sede/Comune Sede/Nazione",
    vat_id="DatiAnagrafici/IdFiscaleIVA/IdPaese+DatiAnagrafici/IdFiscaleIVA/IdCodice",
    tax_number="DatiAnagrafici/CodiceFiscale",
    lines=f"{_BODY}/DatiBeniServizi/DettaglioLinee",
    item="Descrizione",
    quantity="Quantita",
    price="PrezzoUnitario",
    rate="AliquotaIVA",
    line_total="PrezzoTotale",
    line_adjustments="ScontoMaggiorazione",
    adjustments=f"{_DOCUMENT}/ScontoMaggiorazione",
    is_charge="Tipo",
    adjustment="Importo",
    adjustment_rate="Percentuale",
    taxes=_SUMMARY,
    tax_rate="AliquotaIVA",
    tax_base="ImponibileImporto",
    tax_amount="Imposta",
)

# Its amounts include the tax, which it need not state.
FATTURA_SEMPLIFICATA = replace(
    FATTURA_PA,
    total=f"+{_BODY}/DatiBeniServizi/Importo",
    tax=f"+{_BODY}/DatiBeniServizi/DatiIVA/Imposta",
    earlier_invoice=f"{_BODY}/DatiGenerali/DatiFatturaRettificata/NumeroFR",
    name="Denominazione Nome+Cognome */Denominazione */Nome+*/Cognome",
    vat_id="IdFiscaleIVA/IdPaese+IdFiscaleIVA/IdCodice",
    lines=f"{_BODY}/DatiBeniServizi",
    rate="DatiIVA/Aliquota",
    line_total="Importo",
)

_INVOICE = "Invoices/Invoice"
_HEADER, _TOTALS = f"{_INVOICE}/InvoiceHeader", f"{_INVOICE}/InvoiceTotals"
_INSTALMENT = f"{_INVOICE}/PaymentDetails/Installment"

FACTURAE = Syntax(
    labels=labels(invoice="FC FA AF"),
    country="ES",
    invoices=_INVOICE,
    series=f"{_HEADER}/InvoiceSeriesCode",
    number=f"{_HEADER}/InvoiceNumber",
    type_code=f"{_HEADER}/InvoiceDocumentType",
    date=f"{_INVOICE}/InvoiceIssueData/IssueDate",
    due_date=f"{_INSTALMENT}/InstallmentDueDate",
    currency=f"{_INVOICE}/InvoiceIssueData/InvoiceCurrencyCode FileHeader/Batch/InvoiceCurrencyCode",
    order_number=f"{_INVOICE}/InvoiceIssueData/ReceiverTransactionReference "
    f"{_INVOICE}/Items/InvoiceLine/ReceiverTransactionReference",
    earlier_invoice=f"{_HEADER}/Corrective/InvoiceNumber",
    notes=f"{_INVOICE}/AdditionalData/InvoiceAdditionalInformation {_INVOICE}/LegalLiterals/LegalReference",
    attachments=f"{_INVOICE}/AdditionalData/RelatedDocuments/Attachment/AttachmentDescription",
    net=f"{_TOTALS}/TotalGrossAmountBeforeTaxes",
    tax=f"{_TOTALS}/TotalTaxOutputs",
    total=f"{_TOTALS}/InvoiceTotal",
    withheld=f"{_TOTALS}/TotalTaxesWithheld",
    prepaid=f"{_TOTALS}/TotalPaymentsOnAccount",
    amount_due=f"{_TOTALS}/TotalExecutableAmount",
    account="FileHeader/FactoringAssignmentData/PaymentDetails/Installment/AccountToBeCredited/IBAN "
    f"{_INSTALMENT}/AccountToBeCredited/IBAN",
    payment_reference=f"{_INSTALMENT}/PaymentReconciliationReference",
    seller="Parties/SellerParty",
    buyer="Parties/BuyerParty",
    payee="FileHeader/FactoringAssignmentData/Assignee",
    name="LegalEntity/CorporateName Individual/Name+Individual/FirstSurname+Individual/SecondSurname",
    address=" ".join(
        f"{person}/*/{part}"
        for person in ("LegalEntity", "Individual")
        for part in ("Address", "PostCode", "Town", "PostCodeAndTown", "CountryCode")
    ),
    vat_id="TaxIdentification/TaxIdentificationNumber",
    lines=f"{_INVOICE}/Items/InvoiceLine",
    item="ItemDescription AdditionalLineItemInformation",
    quantity="Quantity",
    price="UnitPriceWithoutTax",
    rate="TaxesOutputs/Tax/TaxRate",
    line_total="GrossAmount",
    line_adjustments="DiscountsAndRebates/Discount Charges/Charge",
    adjustments=f"{_TOTALS}/GeneralDiscounts/Discount {_TOTALS}/GeneralSurcharges/Charge",
    adjustment="DiscountAmount ChargeAmount",
    adjustment_reason="DiscountReason ChargeReason",
    taxes=f"{_INVOICE}/TaxesOutputs/Tax",
    tax_rate="TaxRate",
    tax_base="TaxableBase/TotalAmount",
    tax_amount="TaxAmount/TotalAmount",
)

_UNTAXED = ("6", "6_1", "6_2", "6_3", "7", "8", "9", "10", "11")
# Each group of rates has a pair of elements of its own. The fifth is for any other country's rate.
_RATES = {"1": (23, 22), "2": (8, 7), "3": (5,), "4": (4, 3), "5": ()} | dict.fromkeys(_UNTAXED, (0,))

KSEF = Syntax(
    labels=labels(invoice="VAT KOR ZAL ROZ UPR KOR_ZAL KOR_ROZ"),
    country="PL",
    number="Fa/P_2",
    type_code="Fa/RodzajFaktury",
    date="Fa/P_1",
    due_date="Fa/Platnosc/TerminPlatnosci/Termin Fa/Platnosc/TerminyPlatnosci/TerminPlatnosci",
    currency="Fa/KodWaluty",
    order_number="Fa/WarunkiTransakcji/Zamowienia/NrZamowienia",
    earlier_invoice="Fa/DaneFaKorygowanej/NrFaKorygowanej",
    notes="Fa/PrzyczynaKorekty Fa/DodatkowyOpis/Wartosc Stopka/Informacje/StopkaFaktury",
    net="+".join(f"Fa/P_13_{group}" for group in _RATES),
    tax="+".join(f"Fa/P_14_{group}" for group in _RATES),
    total="Fa/P_15",
    amount_due="Fa/Rozliczenie/DoZaplaty",
    account="Fa/Platnosc/RachunekBankowyFaktora/NrRB Fa/Platnosc/RachunekBankowy/NrRB "
    "Fa/Platnosc/RachunekBankowy/NrRBPL",
    seller="Podmiot1",
    buyer="Podmiot2",
    name="DaneIdentyfikacyjne/Nazwa DaneIdentyfikacyjne/PelnaNazwa",
    address="Adres/AdresL1 Adres/AdresL2 Adres/KodKraju",
    vat_id="DaneIdentyfikacyjne/NIP DaneIdentyfikacyjne/KodUE+DaneIdentyfikacyjne/NrVatUE",
    lines="Fa/FaWiersz Fa/FaWiersze/FaWiersz",
    item="P_7",
    quantity="P_8B",
    price="P_9A P_9B",
    rate="P_12",
    line_total="P_11 P_11A",
    is_withdrawn="StanPrzed",
    line_adjustments="P_10",
    adjustments="Fa/Rozliczenie/Obciazenia Fa/Rozliczenie/Odliczenia",
    adjustment="Kwota .",
    adjustment_reason="Powod",
    tax_groups={(f"Fa/P_13_{group}", f"Fa/P_14_{group}"): rates for group, rates in _RATES.items()},
)
