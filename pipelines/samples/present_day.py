"""Made-up documents of trade in six languages. The starter has not learnt from these."""

from typing import NamedTuple

from pipelines.samples.phrases import Wording
from pipelines.samples.sheet import HEIGHT, Sheet, to_pdf


class Language(NamedTuple):
    company: str
    street: str
    fields: tuple[str, str, str]  # date, customer, and the invoice that is referred to
    columns: tuple[str, str, str]
    goods: tuple[str, ...]
    totals: tuple[str, str, str]


LANGUAGES = {
    "en": Language(
        "Ltd", "12 Sample Road", ("Date", "Customer no.", "Invoice no."), ("Description", "Qty", "Amount"),
        ("Copy paper", "Toner cartridge", "Desk lamp", "Freight"), ("Net", "VAT 20%", "Total"),
    ),
    "de": Language(
        "GmbH", "Musterstraße 12", ("Datum", "Kundennr.", "Rechnung Nr."), ("Bezeichnung", "Menge", "Betrag"),
        ("Kopierpapier", "Tonerkartusche", "Tischleuchte", "Fracht"), ("Netto", "USt. 20%", "Gesamtbetrag"),
    ),
    "fr": Language(
        "SARL", "12 rue de l'Exemple", ("Date", "N° client", "Facture n°"), ("Désignation", "Qté", "Montant"),
        ("Papier", "Cartouche", "Lampe de bureau", "Port"), ("Total HT", "TVA 20%", "Total TTC"),
    ),
    "es": Language(
        "S.L.", "Calle Ejemplo 12", ("Fecha", "Cliente", "Factura nº"), ("Concepto", "Cantidad", "Importe"),
        ("Papel", "Cartucho de tóner", "Lámpara", "Portes"), ("Base imponible", "IVA 20%", "Total"),
    ),
    "it": Language(
        "S.r.l.", "Via Esempio 12", ("Data", "Cliente", "Fattura n."), ("Descrizione", "Quantità", "Importo"),
        ("Carta", "Cartuccia toner", "Lampada", "Trasporto"), ("Imponibile", "IVA 20%", "Totale"),
    ),
    "nl": Language(
        "B.V.", "Voorbeeldweg 12", ("Datum", "Klantnr.", "Factuurnr."), ("Omschrijving", "Aantal", "Bedrag"),
        ("Papier", "Tonercassette", "Bureaulamp", "Vracht"), ("Subtotaal", "Btw 20%", "Totaal"),
    ),
}  # fmt: skip
# Each kind's title, in the order of the languages.
TITLES = {
    "invoice": "Invoice, Rechnung, Facture, Factura, Fattura, Factuur",
    "credit_note": "Credit note, Gutschrift, Avoir, Factura rectificativa, Nota di credito, Creditnota",
    "reminder": "Payment reminder, Mahnung, Relance, Recordatorio de pago, Sollecito, Aanmaning",
    "pro_forma_invoice": "Pro forma invoice, Proforma-Rechnung, Facture pro forma, Factura proforma, "
    "Fattura proforma, Pro-formafactuur",
    "quote": "Quotation, Angebot, Devis, Presupuesto, Preventivo, Offerte",
    "purchase_order": "Purchase order, Bestellung, Bon de commande, Pedido, Ordine di acquisto, Inkooporder",
    "order_confirmation": "Order confirmation, Auftragsbestätigung, Confirmation de commande, "
    "Confirmación de pedido, Conferma d'ordine, Orderbevestiging",
    "delivery_note": "Delivery note, Lieferschein, Bon de livraison, Albarán, Documento di trasporto, Pakbon",
    "remittance_advice": "Remittance advice, Zahlungsavis, Avis de paiement, Aviso de transferencia, "
    "Avviso di bonifico, Betalingsspecificatie",
}


def trade_pdf(kind: str, language: str, seed: int = 0, *, title: str | None = None, sign: int = 1) -> bytes:
    """All kinds share one layout and mention an invoice number, so that only the title tells them apart."""
    say, words = Wording(f"{kind} {language} {seed}"), LANGUAGES[language]
    sheet = Sheet(say.choice(("sans", "serif")), say.choice((10, 11)), say.randint(55, 70))
    sender = f"{say.choice(('Example', 'Specimen', 'Notional'))} {words.company}"
    sheet.line(sender, bold=True, scale=1.5)
    sheet.line(words.street, scale=0.9)
    sheet.skip(3)
    values = (say.day("%d.%m.2026"), say.randint(1000, 9999), f"2026-{say.randint(100, 999)}")
    recipient = (f"Placeholder {words.company}", words.street, "12345 Anytown")
    for line, field, value in zip(recipient, words.fields, values, strict=True):
        sheet.row((line, f"{field} {value}"), (0, 300))
    sheet.skip(3)
    title = title or TITLES[kind].split(", ")[list(LANGUAGES).index(language)]
    sheet.line(say.choice((title, title.upper())), bold=True, scale=say.choice((1.3, 1.6, 2)))
    sheet.skip()

    def money(amount: float) -> str:
        written = f"{sign * amount:.2f} EUR"
        return written if language == "en" else written.replace(".", ",")

    amounts = {goods: say.randint(900, 40000) / 100 for goods in say.sample(words.goods, 3)}
    sheet.row(words.columns, (0, 280, 380), bold=True)
    sheet.rule()
    for goods, amount in amounts.items():
        sheet.row((goods, str(say.randint(1, 9)), money(amount)), (0, 280, 380))
    sheet.rule()
    for name, share in zip(words.totals, (1, 0.2, 1.2), strict=True):
        sheet.row((name, money(share * sum(amounts.values()))), (280, 380), bold=share > 1)
    sheet.y = HEIGHT - sheet.margin
    sheet.line(f"{sender} - IBAN XX00 0000 0000 0000", scale=0.8)
    return to_pdf([sheet])
