# What generated documents print, by meaning and language. A language model wrote these.
# Semicolons part the phrases, and one that is listed twice is twice as common. `xx` mixes other languages.
# Braces hold a value, or the `noun` of a kind of document.

# Titles
invoice:
  en: Invoice; Invoice; Invoice; Invoice; Tax Invoice; Tax Invoice; Bill; Sales Invoice; Commercial Invoice; VAT Invoice; Inv.; Folio; Debit Note; Fee Note; Final Invoice; Service Invoice
  de: Rechnung; Rechnung; Rechnung; Rechnung; Schlussrechnung; Teilrechnung; Handelsrechnung; Honorarnote; Faktura; Rech.; Rg.; Re.; Abschlagsrechnung
  fr: Facture; Facture; Facture; Facture; Facture d'acompte; Note d'honoraires; Fact.; Facture client
  es: Factura; Factura; Factura; Factura electrónica; Factura de venta; Fra.; Factura simplificada; Boleta de venta
  it: Fattura; Fattura; Fattura; Fattura accompagnatoria; Fattura elettronica; Fattura di cortesia; Parcella; Fatt.; Fattura immediata
  nl: Factuur; Factuur; Factuur; Verkoopfactuur; Nota; Declaratie; Fact.
  xx: Faktura; Faktura VAT; Fatura; Račun; Lasku; Számla; Factură; Nota fiscal
pro_forma_invoice:
  en: Proforma Invoice; Pro forma invoice; Pro-Forma; PI
  de: Proformarechnung; Pro-forma-Rechnung
  fr: Facture proforma; Facture pro forma; Proforma
  es: Factura proforma; Proforma
  it: Fattura proforma; Proforma; Avviso di parcella
  nl: Proforma factuur; Pro forma
credit_note:
  en: Credit Note; Credit Note; Credit Memo; Credit; Credit Invoice; Adjustment Note; Refund; CN; Invoice cancellation
  de: Gutschrift; Gutschrift; Stornorechnung; Rechnungskorrektur; Korrekturrechnung; Storno
  fr: Avoir; Facture d'avoir; Facture avoir; Note de crédit
  es: Nota de crédito; Factura rectificativa; Abono; Nota de crédito electrónica
  it: Nota di credito; Nota di accredito; Nota credito
  nl: Creditnota; Creditfactuur
quote:
  en: Quote; Quotation; Quotation; Estimate; Proposal; Offer; Commercial proposal; Sales Quote
  de: Angebot; Angebot; Kostenvoranschlag; Offerte
  fr: Devis; Devis; Proposition commerciale; Offre de prix
  es: Presupuesto; Cotización; Cotización; Oferta; Proforma
  it: Preventivo; Offerta
  nl: Offerte; Prijsopgave
purchase_order:
  en: Purchase Order; Purchase Order; PO; P.O.; Order; Supplier Order
  de: Bestellung; Bestellung; Bestell; Auftrag; Lieferantenbestellung
  fr: Bon de commande; Commande; Commande fournisseur; BC
  es: Orden de compra; Pedido; Pedido de compra; OC
  it: Ordine; Ordine di acquisto; Ordine fornitore
  nl: Inkooporder; Bestelling; Bestelbon; Order
order_confirmation:
  en: Order Confirmation; Order Acknowledgement; Sales Order; Confirmation; Booking Confirmation; Booking; Order
  de: Auftragsbestätigung; Bestellbestätigung; Auftrag; Buchungsbestätigung; AB
  fr: Confirmation de commande; Accusé de réception; Commande
  es: Confirmación de pedido; Pedido; Confirmación de reserva
  it: Conferma d'ordine; Conferma ordine; Ordine cliente
  nl: Orderbevestiging; Opdrachtbevestiging; Order
delivery_note:
  en: Delivery Note; Packing Slip; Packing List; Delivery Order; Dispatch Note; Delivery Challan; Shipment; Delivery
  de: Lieferschein; Lieferschein; Packzettel; LS
  fr: Bon de livraison; Bordereau de livraison; BL; Bon d'expédition; Expédition; Fiche expédition
  es: Albarán; Nota de entrega; Guía de remisión; Alb.; Remito
  it: Documento di trasporto; DDT; D.D.T.; Bolla di consegna
  nl: Pakbon; Leveringsbon; Afleverbon
receipt:
  en: Receipt; Receipt; Sales Receipt; Cash Bill; Tax Invoice; Invoice; Check; Chk; Bill; Ticket; Official Receipt; Slip; Doc
  de: Quittung; Kassenbon; Beleg; Beleg; Bon; Rechnung; Rechnung; Kundenbeleg; Rech.
  fr: Ticket; Reçu; Note; Ticket de caisse; Facture
  es: Factura simplificada; Ticket; Recibo; Fra. Simp.; Factura
  it: Scontrino; Ricevuta; Documento commerciale; Documento; Ricevuta fiscale
  nl: Kassabon; Bon; Kwitantie; Rekening
reminder:
  en: Payment Reminder; Reminder; Overdue Notice; Final Reminder
  de: Mahnung; Zahlungserinnerung; 2. Mahnung; Letzte Mahnung
  fr: Relance; Rappel; Lettre de relance
  es: Recordatorio de pago; Reclamación de pago
  it: Sollecito di pagamento; Sollecito
  nl: Herinnering; Betalingsherinnering; Aanmaning
utility_bill:
  en: Bill; Electricity Bill; Statement; Invoice; Your energy bill; Water Bill; Billing
  de: Rechnung; Stromrechnung; Jahresabrechnung; Mobilfunk-Rechnung; Abrechnung
  fr: Facture; Facture d'électricité; Votre facture
  es: Factura; Factura de electricidad; Factura de gas
  it: Bolletta; Fattura; Bolletta energia elettrica
  nl: Factuur; Jaarafrekening; Jaarnota
bank_statement:
  en: Statement; Account Statement; Bank Statement; Statement of Account
  de: Kontoauszug; Auszug
  fr: Relevé de compte; Relevé
  es: Extracto; Estado de cuenta
  it: Estratto conto
  nl: Rekeningafschrift; Afschrift
payslip:
  en: Payslip; Earnings Statement; Salary Slip; Certificate of employment; Application form
  de: Gehaltsabrechnung; Lohnabrechnung; Bescheinigung
  fr: Bulletin de paie; Attestation
  es: Nómina; Certificado
  it: Busta paga; Certificato
  nl: Loonstrook; Verklaring

# Numbers
kind_number:
  en: "{noun} No.; {noun} No; {noun} #; {noun}#; {noun} Number; {noun} number; {noun} ID; {noun} Ref; {noun} Num; {noun} Nr; {noun} Nbr; {noun} N°; {noun} reference; {noun}"
  de: "{noun} Nr.; {noun}-Nr.; {noun}snummer; {noun}snummer; {noun}s-Nr.; {noun}snr.; {noun}s.-Nr.; {noun}nummer; {noun}nr.; {noun} Nummer; {noun}; {noun} #"
  fr: "{noun} N°; {noun} n°; N° {noun}; N° de {noun}; Numéro de {noun}; {noun} no; Réf. {noun}; {noun}; {noun} #; {noun} numéro"
  es: "{noun} Nº; Nº {noun}; Nº de {noun}; Número de {noun}; {noun} No.; Núm. {noun}; {noun} N°; {noun}; {noun} #; Nro. {noun}"
  it: "{noun} n.; {noun} N°; Numero {noun}; N. {noun}; {noun} nr.; {noun} numero; {noun}; Nr. {noun}"
  nl: "{noun}nummer; {noun}nummer; {noun}nr.; {noun} nr.; {noun} nummer; {noun}; {noun} #"
  xx: "{noun} nr; {noun} br.; {noun} n.º; Numer {noun}; {noun}nummer; Broj {noun}; {noun} č."
own_number:
  en: "No.; No; Number; #; Document No.; Document number; Doc No; Ref.; Reference; Voucher No.; N°"
  de: Nr.; Nummer; Belegnummer; Beleg-Nr.; Belegnr.; Dokumentnummer; Ref.
  fr: N°; Numéro; Réf.; Référence; N° de pièce; N° document
  es: Nº; Número; Nº documento; Folio; No.; Serie y número; Nro.
  it: N.; Numero; Numero documento; N. doc.; Nr.; Num.
  nl: Nr.; Nummer; Documentnummer; Referentie
order_number:
  en: "PO Number; P.O. No.; PO #; PO; Purchase Order; Your Order No.; Order No.; Order Number; Order ID; Order #; Customer PO; Your order; Order Ref; P.O./S.O. Number; Source; Buyer's Order No."
  de: Bestellnummer; Ihre Bestellung; Bestell-Nr.; Ihre Bestellnummer; Bestellung; Ihre Bestell-Nr.; Ihr Auftrag; Best.-Nr.; Ihre Auftragsnr.
  fr: N° de commande; Votre commande; Commande; Bon de commande; Réf. commande; Commande n°; Origine; V/Commande
  es: Nº de pedido; Su pedido; Pedido; Orden de compra; O/C
  it: Vs. ordine; Ordine n.; Numero ordine; Rif. ordine; Vostro ordine
  nl: Ordernummer; Uw ordernummer; Bestelnummer; Uw bestelling; Inkoopordernummer
other_number:
  en: >-
    Customer No.; Customer ID; Account Number; Account No.; Acct #; Client code; Contract No.; Project; Job No.; Tracking number; Room No.;
    Company No.; Reg. No.; Tax ID; EIN; GSTIN; PAN; Sort code; Routing number; Policy No.; Member ID; Vendor No.; Our ref; Payment reference;
    Terminal ID; Auth code; Card No.; Table; Cashier; Till; Meter No.; Serial No.; Transaction ID; Licence No.; Confirmation No.; Version; HSN; Cost centre
  de: >-
    Kundennummer; Kunden-Nr.; Kd.-Nr.; Debitorennr.; Steuernummer; St.-Nr.; HRB; BLZ; Konto-Nr.; Vertragsnummer; Projekt; Lieferantennummer;
    Mandatsreferenz; Gläubiger-ID; Zimmer; Unser Zeichen; Ihr Zeichen; Vorgang; Tisch; Kasse; Bediener; Terminal-ID; Trace-Nr.; TSE-Transaktion;
    Signaturzähler; Zählernummer; Leitweg-ID; Sendungsnummer; Filiale; Vertragskonto; Auftragsnummer; Verwendungszweck
  fr: Code client; N° client; Réf. client; SIRET; SIREN; RCS; Code APE; N° de contrat; N° de compte; Code banque; Dossier; Affaire; Caisse; Table; N° de suivi; RUM; ICE; Point de livraison
  es: Nº cliente; Código cliente; Cód. cliente; RUT; RUC; NIT; CUIT; RFC; Contrato; Cuenta; Mesa; Caja; CUPS; Habitación; CAE; Expediente; Tomo; Autorización
  it: Codice cliente; Cod. cliente; Codice fiscale; REA; Codice destinatario; CIG; CUP; Contratto; POD; ABI; CAB; Cassa; Tavolo; Commessa; Matricola
  nl: Klantnummer; Debiteurnummer; KvK; KvK-nummer; Relatienummer; Betalingskenmerk; Contractnummer; Project; Kassa; Tafel; Ons kenmerk; Transactie
cites:
  en: Original; Ref.; Against; Related; Correction; Cancels; Previous; Your
  de: zu; Bezug; Storno zu; Ursprüngliche; Ihre
  fr: Sur; Réf.; Correction; Annule; Votre
  es: Ref.; Rectifica; Documento que modifica; Su
  it: Rif.; Storno; Vs.
  nl: Betreft; Oorspronkelijke; Op; Uw

# Dates
kind_date:
  en: "{noun} Date; {noun} date; Date of {noun}; {noun} dated"
  de: "{noun}sdatum; {noun}sdatum; {noun}datum; {noun} vom; Datum der {noun}"
  fr: "Date de {noun}; Date {noun}; Date de la {noun}; Date du {noun}; {noun} du"
  es: "Fecha {noun}; Fecha de {noun}; Fecha de la {noun}"
  it: "Data {noun}; Data della {noun}; {noun} del"
  nl: "{noun}datum; Datum {noun}"
date:
  en: Date; Date; Date; Date; Dated; Issue Date; Date of issue; Issued; Issued on; Date issued; Document date; Tax point; Created; Date/Time; Billing date; Posting date
  de: Datum; Datum; Datum; Belegdatum; Ausstellungsdatum; Ausgestellt am; Erstellt am; Dokumentdatum
  fr: Date; Date; Date d'émission; Émise le; Date de facturation; Le; En date du; Établi le
  es: Fecha; Fecha; Fecha de emisión; Fecha emisión; Fecha de expedición; Emitida el
  it: Data; Data; Data documento; Data di emissione; Data emissione; Emessa il; Data doc.
  nl: Datum; Datum; Documentdatum; Dagtekening; Opgemaakt op
  xx: Data wystawienia; Datum; Data de emissão; Dato; Datum izdavanja; Päivämäärä
dated: {en: dated; of; from; -; /, de: vom; vom; /, fr: du; du; -, es: de; del; de fecha, it: del; del; in data, nl: van; d.d.}
due_date:
  en: Due Date; Due date; Due; Payment due; Date due; Pay by; Due by; Payable by; Due on; Please pay by; Payment due date; Payment deadline
  de: Fällig am; Fälligkeit; Fälligkeitsdatum; Zahlbar bis; Zahlungsziel; Zahlungstermin; Fällig bis
  fr: Échéance; Date d'échéance; Date limite de paiement; À régler avant le; Date de règlement; Date limite de règlement
  es: Vencimiento; Fecha de vencimiento; Fecha vto.; Fecha límite de pago; Vence; Fecha de cargo
  it: Scadenza; Data scadenza; Da pagare entro il; Scadenza pagamento; Scadenze
  nl: Vervaldatum; Te betalen voor; Uiterste betaaldatum; Vervaldag
  xx: Termin płatności; Förfallodatum; Data de vencimento; Datum dospijeća; Forfaldsdato; Eräpäivä
other_date:
  en: >-
    Delivery date; Ship date; Shipped; Service date; Date of supply; Arrival; Departure; Check-in; Check-out; Valid until; Expiry date; Expires; Start date;
    End date; Required by; Next reading; Last payment; Printed; Date of birth; Date of joining; Effective date; Paid on; Expected delivery; From; To; Pickup date
  de: >-
    Lieferdatum; Leistungsdatum; Liefertermin; Versanddatum; Anreise; Abreise; Gültig bis; Vertragsbeginn; Geburtsdatum; Eintritt; Druckdatum; Ihre Nachricht vom;
    Bezahlt am; Liefer-/Leistungsdatum; Ablesedatum; Valuta; Ihr Schreiben vom
  fr: Date de livraison; Livré le; Date de prestation; Valable jusqu'au; Date de fin de validité; Arrivée; Départ; Date de naissance; Prochaine facture; Payé le; Date d'entrée
  es: Fecha de entrega; Fecha de operación; Válido hasta; Llegada; Salida; Fecha de nacimiento; Fecha de alta; Próxima lectura; Fecha de envío
  it: Data consegna; Valido fino al; Arrivo; Partenza; Data di nascita; Data assunzione; Inizio trasporto; Data attivazione
  nl: Leverdatum; Afleverdatum; Geldig tot; Aankomst; Vertrek; Geboortedatum; In dienst; Betaald op; Verzenddatum
life_date:
  en: Date of birth; Born; Member since; Date of joining; Customer since; Employed since
  de: Geburtsdatum; geb. am; Mitglied seit; Eintrittsdatum; Kunde seit; Versichert seit
  fr: Date de naissance; Né le; Client depuis le; Date d'entrée
  es: Fecha de nacimiento; Fecha de alta; Antigüedad
  it: Data di nascita; Nato il; Cliente dal
  nl: Geboortedatum; Lid sinds; In dienst sinds
period:
  en: Period; Billing period; Service period; Statement period
  de: Leistungszeitraum; Zeitraum; Abrechnungszeitraum
  fr: Période; Période de facturation
  es: Periodo; Periodo de facturación
  it: Periodo; Periodo di fatturazione
  nl: Periode; Factuurperiode
months:
  en: January February March April May June July August September October November December
  de: Januar Februar März April Mai Juni Juli August September Oktober November Dezember
  fr: janvier février mars avril mai juin juillet août septembre octobre novembre décembre
  es: enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
  it: gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
  nl: januari februari maart april mei juni juli augustus september oktober november december

# Amounts
total:
  en: >-
    Total; Total; Total; Total; Total; Grand Total; Invoice Total; Total Amount; Total incl. {vat}; Total (inc. {vat}); Total including tax; Gross Total; Total {currency};
    Total ({currency}); Total Charges; Order Total; Total price; Gross amount; Total cost; Total with tax; Invoice amount; Total value; Total Sales (Inclusive of GST)
  de: >-
    Gesamtbetrag; Gesamt; Summe; Summe; Rechnungsbetrag; Gesamtsumme; Endbetrag; Bruttobetrag; Summe brutto; Gesamt brutto; Total; Betrag inkl. {vat}; Endsumme; Brutto;
    Gesamtpreis; Rechnungssumme; Summe {currency}; Bruttosumme; Gesamtbetrag inkl. {rate} {vat}; Total inkl. {vat}
  fr: Total TTC; Total TTC; Total TTC; Montant TTC; Total; Montant total TTC; Total général; Total TVAC; Total facture; Prix total TTC; Total {currency}
  es: Total; Total; Total factura; Importe total; Total {currency}; Total con IVA; Total (IVA incluido); Monto total; Total presupuesto; Valor total; Total general
  it: Totale; Totale; Totale documento; Totale fattura; Totale complessivo; Importo totale; Totale IVA inclusa; Totale {currency}; Totale bolletta; Totale ordine
  nl: Totaal; Totaal; Totaal incl. btw; Totaalbedrag; Factuurbedrag; Totaal inclusief btw; Factuurtotaal; Eindtotaal; Bedrag incl. btw
  xx: Razem; Ukupno; Totalt; Wartość brutto; Celkem; Yhteensä; I alt; Sveukupno; Valor total
due:
  en: Amount Due; Balance Due; Total Due; Total Amount Due; Amount payable; Total payable; To pay; Please pay; Net payable; Balance; Amount due ({currency}); Total to pay; Net amount payable
  de: Zu zahlen; Zahlbetrag; Zu zahlender Betrag; Offener Betrag; Restbetrag; Fälliger Betrag; Überweisungsbetrag; Saldo
  fr: Net à payer; Net à payer; Reste à payer; Total à payer; Montant dû; Solde dû; Montant à régler; Net à payer TTC
  es: Total a pagar; Importe a pagar; Pendiente; A pagar; Neto a pagar; Saldo
  it: Totale da pagare; Netto a pagare; Importo dovuto; Da pagare; Totale a pagare
  nl: Te betalen; Totaal te betalen; Te voldoen; Openstaand bedrag; Nog te betalen
  xx: Do zapłaty; Za platiti; Att betala; Total a pagar; K úhradě
net:
  en: Subtotal; Subtotal; Subtotal; Sub Total; Sub-total; Net; Net Total; Net amount; Total excl. {vat}; Total (net of tax); Total before tax; Taxable amount; Untaxed Amount; Total net; Total without taxes; Taxable value
  de: Nettobetrag; Summe netto; Zwischensumme; Netto; Gesamt netto; Nettosumme; Warenwert; Betrag ohne {vat}; Total exkl. {vat}; Nettoumsatz; Rechnungssumme ohne USt.; Gesamtbetrag netto
  fr: Total HT; Total HT; Sous-total; Montant HT; Total net HT; Base HT; Total hors taxes; Total HTVA; Sous-total HT; Net HT
  es: Base imponible; Subtotal; Base; Total neto; Monto neto; Total sin IVA; Importe neto; Op. gravada; Valor neto
  it: Imponibile; Totale imponibile; Subtotale; Totale netto; Totale IVA esclusa; Netto merce
  nl: Subtotaal; Totaal excl. btw; Bedrag excl. btw; Netto; Totaal exclusief btw; Grondslag
  xx: Wartość netto; Osnovica; Netto; Summa exkl. moms; Základ
vat:
  en: VAT; VAT; VAT; Tax; Tax; Sales Tax; GST; HST; IGST
  de: MwSt.; MwSt; USt.; USt; Umsatzsteuer; Mehrwertsteuer; MWST
  fr: TVA; TVA; T.V.A.
  es: IVA; IVA; I.V.A.; IGV; IGIC
  it: IVA; IVA; I.V.A.
  nl: btw; BTW; B.T.W.
  xx: VAT; PDV; Moms; IVA; DPH; ALV
tax_at_rate:
  en: "{vat} {rate}; {vat} ({rate}); {vat} @ {rate}; {rate} {vat}; Total {vat} {rate}; {vat} {rate} on {base}"
  de: "{vat} {rate}; zzgl. {rate} {vat}; {rate} {vat}; + {vat} {rate}; {rate} {vat} auf {base}; {vat} ({rate})"
  fr: "{vat} {rate}; {vat} ({rate}); Total {vat} {rate}; {vat} à {rate}; {vat} {rate} sur {base}"
  es: "{vat} {rate}; {vat} ({rate}); {rate} {vat}; Cuota {vat} {rate}"
  it: "{vat} {rate}; {vat} al {rate}; {vat} ({rate}); {vat} {rate} su {base}"
  nl: "{vat} {rate}; {rate} {vat}; {vat} {rate} over {base}"
tax:
  en: "{vat}; {vat}; Total {vat}; {vat} amount; Taxes; Total tax; {vat} total"
  de: "{vat}; {vat}-Betrag; Steuer; Steuerbetrag; Summe {vat}; zzgl. {vat}"
  fr: "{vat}; Total {vat}; Montant {vat}; Taxes; Total taxes"
  es: "{vat}; Cuota {vat}; Total {vat}; Impuestos; Cuota; Importe {vat}"
  it: "{vat}; Totale {vat}; Imposta; Totale imposte; Importo {vat}"
  nl: "{vat}; {vat}-bedrag; Totaal {vat}"
included:
  en: Includes; Incl.; Of which; Total includes; Included
  de: inkl.; davon; enthaltene; darin enthalten; Im Betrag enthalten
  fr: Dont; dont
  es: Incluye; Incluido
  it: di cui; Di cui
  nl: waarvan; Inclusief
discount:
  en: Discount; Less discount; Coupon; Total discount; Discount 10%
  de: Rabatt; Nachlass; abzgl. Rabatt; Gutschein
  fr: Remise; Remise globale; Escompte
  es: Descuento; Dto.; Retención IRPF
  it: Sconto; Ritenuta d'acconto
  nl: Korting
charge:
  en: Shipping; Shipping & Handling; Freight; Delivery; Service charge; Other; Tip; Packaging; Rounding; Insurance
  de: Versandkosten; Fracht; Porto; Verpackung; Mahngebühr; Zuschlag
  fr: Frais de port; Port HT; Livraison; Éco-participation; Timbre
  es: Gastos de envío; Portes; Recargo
  it: Spese di trasporto; Bollo; Spese incasso; Cassa previdenza
  nl: Verzendkosten; Administratiekosten; Toeslag
paid:
  en: Paid; Amount paid; Deposit; Less deposit; Payments; Payment received; Advance; Payments/Credits; Total paid
  de: Anzahlung; Bereits bezahlt; Bezahlt; abzgl. Anzahlung; Erhalten; Geleistete Zahlungen
  fr: Acompte; Déjà réglé; Payé; Acompte versé
  es: Pagado; Anticipo; A cuenta
  it: Acconto; Pagato; Importo pagato
  nl: Betaald; Aanbetaling; Reeds voldaan
tendered:
  en: Cash; Cash; Cash tendered; Visa; Mastercard; Card; Tender; Paid
  de: Bar; Gegeben; Geg. BAR; EC-Karte; Kartenzahlung; Betrag; Visa
  fr: Espèces; CB; Carte bancaire; Reçu
  es: Efectivo; Entregado; Tarjeta; Importe
  it: Contanti; Pagamento elettronico; Importo pagato
  nl: Contant; PIN; Betaald
change: {en: Change; Change due, de: Rückgeld; Zurück, fr: Rendu; Monnaie, es: Cambio; Devolución, it: Resto, nl: Wisselgeld; Terug}
earlier:
  en: Previous balance; Balance brought forward; Opening balance; Previous unpaid balance; Past due; Balance forward; Outstanding from earlier invoices
  de: Alter Saldo; Saldovortrag; Offene Posten; Übertrag; Alter Kontostand
  fr: Solde précédent; Ancien solde; Report; Solde antérieur
  es: Saldo anterior; Suma anterior; Deuda anterior
  it: Saldo precedente; Saldo iniziale; Riporto
  nl: Vorig saldo; Beginsaldo; Transport
current:
  en: Current charges; Charges this month; Total new charges; This invoice; Total for this period; New charges
  de: Aktuelle Rechnung; Betrag dieser Rechnung; Kosten in diesem Monat
  fr: Montant de cette facture; Total de la période
  es: Total de esta factura; Cargos del mes
  it: Totale di questa fattura; Totale del periodo
  nl: Totaal deze factuur; Kosten deze maand
with_tax:
  en: "{total} incl. {vat}; {total} including {vat}; {total} with tax"
  de: "{total} inkl. {vat}; brutto {total}"
  fr: "{total} TTC"
  es: "{total} con IVA"
  it: "{total} IVA inclusa"
  nl: "{total} incl. btw"
closing_balance:
  en: Closing balance; New balance; Ending balance; Account balance; Total account balance; Total outstanding
  de: Neuer Saldo; Neuer Kontostand; Endsaldo
  fr: Nouveau solde; Solde final
  es: Saldo final; Saldo actual
  it: Saldo finale; Nuovo saldo
  nl: Nieuw saldo; Eindsaldo
other_amount:
  en: Total quantity; Total weight; Total items; Total hours; You saved; Credit limit; Exchange rate; Minimum payment; Amount after due date; Total usage kWh; Points; Year to date
  de: Gesamtgewicht; Gesamtmenge; Anzahl Artikel; Skontobetrag; Stunden gesamt; Verbrauch kWh; Neuer Abschlag; Kurs
  fr: Poids total; Quantité totale; Nombre d'articles; Consommation kWh; Taux de change
  es: Peso total; Total artículos; Bultos; Consumo kWh; Tipo de cambio
  it: Peso lordo; Totale colli; Consumo kWh; Spesa annua
  nl: Totaal gewicht; Aantal artikelen; Verbruik kWh; Termijnbedrag
currency: {en: Currency, de: Währung, fr: Devise, es: Moneda; Divisa, it: Valuta; Divisa, nl: Valuta}

# Tables
position: {en: '#; No.; Item; Sr. No.; Pos; Line', de: Pos.; Nr., fr: N°; Ligne, es: Nº; Ítem, it: N.; Riga, nl: Nr.; Pos.}
article: {en: SKU; Item No.; Code; Part Number; Product ID, de: Art.-Nr.; Artikelnummer, fr: Réf.; Référence; Code, es: Código; Ref., it: Codice; Cod. articolo, nl: Artikelnr.; Code}
description:
  en: Description; Item; Product; Details; Particulars; Service
  de: Bezeichnung; Beschreibung; Artikel; Leistung
  fr: Désignation; Description; Libellé
  es: Descripción; Concepto; Detalle
  it: Descrizione; Prodotto
  nl: Omschrijving; Artikel
quantity: {en: Qty; Quantity; Hours; Units, de: Menge; Anzahl, fr: Qté; Quantité, es: Cantidad; Cant.; Uds., it: Quantità; Q.tà, nl: Aantal}
price: {en: Unit Price; Price; Rate, de: Einzelpreis; Preis; E-Preis, fr: Prix unitaire; P.U. HT, es: Precio; Precio unitario, it: Prezzo; Prezzo unitario, nl: Prijs; Stukprijs}
amount:
  en: Amount; Amount; Total; Line Total; Net; Total price; Subtotal
  de: Betrag; Gesamt; Gesamtpreis; Summe; Netto
  fr: Montant; Total HT; Montant HT; Total
  es: Importe; Total; Subtotal
  it: Importo; Totale
  nl: Bedrag; Totaal

# Parties
buyer:
  en: Bill To; Bill To; Billed to; Invoice to; Sold To; Customer; Client; Buyer; Billing Address; Customer Name; Guest; Invoice address; Customer details; Account holder; Purchaser; Client name; Guest name
  de: Rechnungsadresse; Rechnungsanschrift; Kunde; Rechnungsempfänger; Käufer; Auftraggeber; Gast; Gastname; Kundenname; Käufer/Leistungsempfänger
  fr: Client; Facturé à; Facturer à; Adresse de facturation; Acheteur; Doit; Titulaire du contrat
  es: Cliente; Facturar a; Datos del cliente; Dirección de facturación; Señor(es); Comprador; Titular
  it: Cliente; Intestatario; Fatturare a; Dati cliente; Cessionario/committente; Intestato a
  nl: Factuuradres; Klant; Factuur aan; Debiteur; Opdrachtgever
  xx: Nabywca; Kupac; Kund; Odběratel; Cliente
seller:
  en: Seller; Vendor; Supplier; Sold by; Service provider; Vendor name; Supplier details
  de: Verkäufer; Lieferant; Auftragnehmer
  fr: Vendeur; Fournisseur; Prestataire
  es: Proveedor; Vendedor; Datos del proveedor
  it: Fornitore; Cedente/prestatore
  nl: Leverancier; Verkoper
  xx: Sprzedawca; Prodavatelj; Dodavatel; Fornecedor
addressee:
  en: To; To; Recipient; Prepared for; Issued to; For; Attention; M/s
  de: An; Empfänger
  fr: Adressé à; Destinataire; À
  es: Para; Destinatario; Receptor
  it: Spett.le; Spett.le; Destinatario; Spettabile
  nl: Aan; Ontvanger
sender:
  en: From; From; Bill from; Issued by; Sender; Billed by
  de: Von; Absender; Rechnungssteller; Aussteller
  fr: Émetteur; De; Expéditeur
  es: Emisor; De; Datos del emisor
  it: Mittente; Da; Emittente
  nl: Van; Afzender
ship_to:
  en: Ship To; Ship To; Deliver to; Shipping Address; Delivery address; Consignee; Service address; Site
  de: Lieferadresse; Lieferanschrift; Warenempfänger; Lieferung an; Verbrauchsstelle
  fr: Adresse de livraison; Livré à; Lieu de livraison
  es: Dirección de entrega; Enviar a; Dirección de envío
  it: Destinazione merce; Luogo di consegna; Indirizzo di fornitura
  nl: Afleveradres; Verzendadres; Leveradres
payee:
  en: Remit To; Remittance address; Account name; Beneficiary; Payable to; Pay to
  de: Kontoinhaber; Zahlungsempfänger
  fr: Titulaire du compte; Bénéficiaire; Nom du propriétaire du compte
  es: Beneficiario; Titular de la cuenta
  it: Beneficiario; Intestato a
  nl: T.n.v.; Ten name van
name: {en: Name; Company; Company name, de: Name; Firma, fr: Nom; Société; Raison sociale, es: Nombre; Razón social, it: Denominazione; Ragione sociale, nl: Naam; Bedrijf}
address: {en: Address, de: Anschrift; Adresse, fr: Adresse, es: Dirección; Domicilio, it: Indirizzo; Sede, nl: Adres}
attention:
  en: "Attn:; Attn.; FAO; Attention:; c/o; Mr; Ms; Dr"
  de: z. Hd.; z.H. Herrn; z. Hd. Frau; Herr; Frau; Herrn
  fr: À l'attention de; M.; Mme; À l'attention de M.
  es: "A/A; Att.; Sr.; Sra.; Atención:"
  it: c.a.; Alla c.a.; Sig.; Dott.
  nl: T.a.v.; t.a.v. de heer; Dhr.; Mevr.
salutation: {en: Mr; Mrs; Messrs, de: Herrn; Frau; Firma; Herr, fr: Monsieur; Madame, es: Sr. D.; Señores, it: Spett.le; Egr. Sig.; Gentile Cliente, nl: De heer; Mevrouw}
department:
  en: Accounts Payable; Finance Department; Purchasing; Customer Service; Human Resources; Legal Department
  de: Buchhaltung; Einkauf; Kundendienst; Personalabteilung; Rechnungswesen
  fr: Service comptabilité; Service achats; Service clients
  es: Departamento de compras; Administración; Contabilidad
  it: Ufficio acquisti; Amministrazione
  nl: Crediteurenadministratie; Afdeling inkoop; Klantenservice
person:
  en: Salesperson; Contact; Buyer; Sales rep; Prepared by; Served by; Approved by; Requisitioner; Account manager; Director; Cashier
  de: Ansprechpartner; Bearbeiter; Geschäftsführer; Sachbearbeiter; Es bediente Sie; Vorstand
  fr: Contact; Commercial; Vendeur; Gérant; Votre interlocuteur
  es: Vendedor; Atendido por; Contacto; Agente
  it: Agente; Referente; Operatore
  nl: Contactpersoon; Behandeld door; Verkoper
remark:
  en: "Terms: Net 30; Payment terms: 14 days; Ship via: UPS Ground; Payment method: Bank transfer; Page: 1 of 1; Status: Paid; Incoterms: DAP; Carrier: DHL Express; Place of supply: Karnataka (29); Terms: Due on receipt"
  de: "Seite: 1 von 1; Zahlungsart: Überweisung; Versandart: DHL Paket; Zahlungsbedingungen: 30 Tage netto; Lieferbedingung: frei Haus; Zahlungsart: PayPal; Blatt: 1"
  fr: "Page: 1 / 1; Mode de règlement: Virement; Conditions de règlement: 30 jours fin de mois; Transporteur: Colissimo"
  es: "Página: 1 de 1; Forma de pago: Transferencia; Condiciones de pago: 30 días; Condición de venta: Contado; Giro: Comercio"
  it: "Pagina: 1; Pagamento: Bonifico bancario; Porto: Franco; Vettore: BRT; Causale: Vendita"
  nl: "Pagina: 1 van 1; Betaalwijze: iDEAL; Betalingstermijn: 14 dagen"
stamp:
  en: ORIGINAL; COPY; PAID; DRAFT; Duplicate; Original for Recipient; Page 1 of 1; Thank you; Welcome; Customer copy; Private and confidential; Your logo; Summary; Notes; Terms & Conditions; Authorised Signatory; Payment details
  de: KOPIE; Original; Seite 1 von 2; Vielen Dank; Herzlich willkommen; Einschreiben; Duplikat; Bankverbindung; Persönlich; Deutsche Post
  fr: DUPLICATA; Page 1/1; Merci de votre visite; Bienvenue; Lettre recommandée; Bon pour accord; Coordonnées bancaires
  es: ORIGINAL; COPIA; Gracias por su visita; Observaciones; Firma; Recibí conforme
  it: COPIA; Arrivederci e grazie; Raccomandata; Note; Firma
  nl: KOPIE; Bedankt en tot ziens; Opmerkingen; Handtekening
trade:
  en: Solutions; Services; Consulting; Logistics; Supplies; Engineering; Hotel; Restaurant; Systems; Trading; Foods; Energy; Media; Studio; Industries; Technologies; Construction; Pharmacy; Market; Cafe; Insurance; Motors; Enterprises; Store; University; Council; Water; Electric; Furniture
  de: Maschinenbau; Bau; Elektro; Logistik; Hotel; Handel; Software; Bürobedarf; Stadtwerke; Apotheke; Gasthaus; Bäckerei; Autohaus; Vertrieb; Druckerei; Versicherung; Kanzlei; Technik; Markt; Restaurant
  fr: Ateliers; Transports; Boulangerie; Cabinet; Conseil; Distribution; Énergie; Garage; Hôtel; Informatique; Menuiserie; Société; Brasserie
  es: Suministros; Distribuciones; Construcciones; Servicios; Transportes; Comercial; Restaurante; Talleres; Ferretería; Grupo; Bar
  it: Officine; Impianti; Studio; Trasporti; Ristorante; Energia; Forniture; Costruzioni; Albergo; Servizi
  nl: Bouw; Installatietechniek; Advies; Groothandel; Bakkerij; Transport; Drukkerij; Verpakkingen; Stichting; Hotel
legal_form:
  en: Ltd; Ltd.; Limited; Inc.; LLC; plc; Corp.; Corporation; Pvt Ltd; Pty Ltd; LLP; Co.; Sdn Bhd
  de: GmbH; GmbH; GmbH; GmbH & Co. KG; AG; KG; OHG; e.K.; UG (haftungsbeschränkt); GbR; e.V.; eG; SE
  fr: SARL; SAS; SA; S.A.R.L.; EURL; S.A.S.; SASU; SPRL
  es: S.L.; S.A.; SL; S.L.U.; S.A.S.; S.A. de C.V.; S.A.C.; Ltda.
  it: S.r.l.; S.p.A.; SRL; srl; S.n.c.; S.a.s.
  nl: B.V.; BV; N.V.; V.O.F.; bvba
  xx: Sp. z o.o.; d.o.o.; AB; Lda; ApS; Oy; s.r.o.; d.d.; OÜ
bank:
  en: Barclays Bank plc; HSBC; Bank of America; Wells Fargo; HDFC Bank; Lloyds Bank; State Bank of India; NatWest
  de: Sparkasse {city}; Volksbank {city} eG; Deutsche Bank AG; Commerzbank; Postbank; Raiffeisenbank {city}
  fr: BNP Paribas; Crédit Agricole; Société Générale; Banque Populaire; CIC {city}
  es: Banco Santander; CaixaBank; BBVA; Banco Sabadell
  it: Intesa Sanpaolo; UniCredit S.p.A.; Banca di {city}; Banco BPM
  nl: ING Bank N.V.; Rabobank; ABN AMRO
phone: {en: Phone; Tel; Tel.; Fax; Mobile; T; Ph, de: Telefon; Tel.; Fax; Mobil, fr: Tél.; Téléphone; Fax, es: Tel.; Teléfono; Tlf., it: Tel.; Telefono; Fax, nl: Tel.; Telefoon; T}
vat_id:
  en: VAT No.; VAT Reg. No.; VAT number; VAT ID; VAT Registration Number; VAT
  de: USt-IdNr.; USt-ID; UID; USt.-Id.-Nr.; Umsatzsteuer-ID; UID-Nr.; MWST-Nr.
  fr: N° TVA; TVA intracommunautaire; N° TVA intracom.; Numéro de TVA; TVA
  es: CIF; NIF; C.I.F.; N.I.F.; NIF/CIF
  it: P.IVA; Partita IVA; P.I.; C.F. e P.IVA
  nl: Btw-nummer; BTW nr.; Btw-id; BTW
  xx: NIP; OIB; Momsreg.nr; NIF; DIČ
your: {en: Your; Customer; Buyer, de: Ihre; Kunden, fr: Votre; Client, es: Su; Cliente, it: Vs.; Cliente, nl: Uw; Klant}

# Sentences
payment:
  en: >-
    Please pay {total} by {due_date}.; Payment is due by {due_date}.; Please quote {number} with your payment.; Make all checks payable to {issuer};
    Please transfer the amount to {iban} before {due_date}.; A discount of 2% ({small}) applies if paid by {other_date}.; Payment is due within 30 days.;
    Late payments incur a fee of {small}.; The amount will be debited from your account {their_iban} on {due_date}.; All amounts are in {currency}
  de: >-
    Bitte überweisen Sie {total} bis zum {due_date}.; Zahlbar ohne Abzug bis {due_date}.; Zahlbar bis {other_date} mit 2 % Skonto ({small}).; Zahlbar innerhalb von 14 Tagen.;
    Bitte geben Sie als Verwendungszweck {number} an.; Der Betrag wird am {due_date} von Ihrem Konto {their_iban} abgebucht.; Wir buchen von Ihrem Konto {their_iban} ab.;
    Bitte zahlen Sie auf unser Konto {iban}.; Alle Beträge in {currency}; Zahlbar innerhalb 30 Tagen netto bis {due_date}, 3% Skonto bis {other_date}
  fr: >-
    Merci de régler {total} avant le {due_date}.; Règlement par chèque à l'ordre de {issuer}; Indemnité forfaitaire pour frais de recouvrement : {small};
    Le montant sera prélevé le {due_date} sur votre compte {their_iban}.; Montants exprimés en {currency}; Merci d'utiliser la communication suivante : {number};
    Arrêtée la présente facture à la somme de {total}; Pas d'escompte pour paiement anticipé.
  es: >-
    Rogamos abonen {total} antes del {due_date}.; Pago por transferencia a la cuenta {iban}; El importe se cargará en su cuenta {their_iban} el {due_date}.;
    Indique el número {number} en el pago.; Importes expresados en {currency}
  it: >-
    Si prega di versare {total} entro il {due_date}.; Bonifico bancario su {iban}; L'importo sarà addebitato sul suo conto {their_iban} il {due_date}.;
    Imposta di bollo di {small} assolta in modo virtuale; Importi espressi in {currency}
  nl: >-
    Wij verzoeken u {total} voor {due_date} over te maken op {iban}; Gelieve te betalen onder vermelding van {number}.; Betaling binnen 14 dagen t.n.v. {issuer};
    Het bedrag wordt op {due_date} van uw rekening {their_iban} afgeschreven.; Alle bedragen in {currency}
sentence:
  en: >-
    Thank you for your business!; Thank you for your order {order_number} of {other_date}.; Thank you for choosing {issuer}; This quote is valid until {other_date}.;
    If you have any questions, please contact {person} on {phone}; Goods remain the property of {issuer} until paid.; Delivered to {third}, {city}; Powered by {third};
    For {issuer}; Our terms of {other_date} apply.; © {year} {issuer}. All rights reserved.; We refer to your letter of {other_date}.; Registered in England No. {code}
  de: >-
    Vielen Dank für Ihren Auftrag.; Wir danken für Ihre Bestellung {order_number} vom {other_date}.; Lieferung erfolgte am {other_date}.; Geliefert an {third}, {city};
    Das Leistungsdatum entspricht dem Rechnungsdatum.; Ihr {issuer} Team; Amtsgericht {city} HRB {code}; Gemäß § 19 UStG wird keine Umsatzsteuer berechnet.;
    Wir beziehen uns auf Ihr Schreiben vom {other_date}.; Vielen Dank für Ihren Einkauf bei {issuer}
  fr: >-
    Merci de votre confiance.; Suite à votre commande {order_number} du {other_date}; {issuer} au capital de {large}; TVA non applicable, art. 293 B du CGI;
    Offre valable jusqu'au {other_date}; Capital de {large} - SIRET {code}; Livré à {third}, {city}; Suite à votre courrier du {other_date}; Édité avec {third}
  es: >-
    Gracias por su confianza.; Según su pedido {order_number} de {other_date}; {issuer} inscrita en el Registro Mercantil de {city}, Tomo {code};
    Sus datos serán tratados por {issuer} conforme a la Ley Orgánica 3/2018; Oferta válida hasta el {other_date}; Entregado a {third}, {city}
  it: >-
    Grazie per la fiducia.; Rif. Vs. ordine n. {order_number} del {other_date}; Capitale sociale {large} i.v.; Operazione ai sensi dell'art. 1 L. 190/2014;
    Consegnato a {third}, {city}; In riferimento alla Vs. lettera del {other_date}
  nl: >-
    Bedankt voor uw bestelling bij {issuer}; Conform uw order {order_number} van {other_date}; Op al onze leveringen zijn de algemene voorwaarden van toepassing.;
    Geleverd aan {third}, {city}; Naar aanleiding van uw brief van {other_date}
demand:
  en: Please pay the outstanding amount of {total} by {due_date}.; Your account is overdue by {total}.
  de: Bitte überweisen Sie den offenen Betrag von {total} bis zum {due_date}.; Es steht noch ein Gesamtbetrag von {total} aus.
  fr: Nous vous prions de régler la somme de {total} avant le {due_date}.
  es: Le rogamos que abone el importe pendiente de {total} antes del {due_date}.
  it: La preghiamo di saldare l'importo di {total} entro il {due_date}.
  nl: Wij verzoeken u het openstaande bedrag van {total} voor {due_date} te voldoen.
dunning:
  en: Our invoice {cited} of {other_date} for {large} is still unpaid.; We have not received payment for invoice no. {cited} dated {other_date}.
  de: Unsere Rechnung Nr. {cited} vom {other_date} über {large} ist noch offen.; Zur Rechnung {cited} vom {other_date} fehlt Ihre Zahlung.
  fr: Notre facture n° {cited} du {other_date} de {large} reste impayée.
  es: Nuestra factura nº {cited} de {other_date} por {large} sigue pendiente.
  it: La fattura n. {cited} del {other_date} di {large} risulta non pagata.
  nl: Onze factuur {cited} van {other_date} van {large} staat nog open.
subject: {en: "Re:; Subject:; Your reference", de: "Betreff:; Betr.:; Ihr Schreiben", fr: "Objet :", es: "Asunto:", it: "Oggetto:", nl: "Betreft:"}
greeting:
  en: Dear Sir or Madam,; Dear {person},; Dear Customer,
  de: Sehr geehrte Damen und Herren,; Sehr geehrte Frau {person},; Guten Tag {person},
  fr: Madame, Monsieur,; Cher client,
  es: "Estimados señores:; Estimado cliente:"
  it: Gentile cliente,; Egregi signori,
  nl: Geachte heer, mevrouw,; Beste {person},
closing:
  en: Yours sincerely; Kind regards,; Sincerely,; Yours faithfully
  de: Mit freundlichen Grüßen; Freundliche Grüße
  fr: Cordialement,; Veuillez agréer nos salutations distinguées.
  es: Atentamente,; Un cordial saludo,
  it: Cordiali saluti; Distinti saluti
  nl: Met vriendelijke groet,; Hoogachtend,
place_and_date:
  en: "{date}; {date}; {city}, {date}"
  de: "{city}, {date}; {city}, den {date}; {date}"
  fr: "{city}, le {date}; Fait à {city}, le {date}; Le {date}"
  es: "{city}, {date}; En {city}, a {date}"
  it: "{city}, {date}; {city}, lì {date}"
  nl: "{city}, {date}; {date}"
