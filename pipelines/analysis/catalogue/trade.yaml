# The documents of buying and selling. They share their layout and most of their words, so the title decides
# between them. __init__.py describes the format.
invoice:
  trade: true
  titles:
    en: invoice, tax invoice, commercial invoice, sales invoice, vat invoice, service invoice, final invoice,
      gst invoice, customer invoice, vendor invoice, supplier invoice, purchase invoice, e-invoice, fee note,
      bill of supply, deposit invoice, freight invoice
    de: Rechnung, Schlussrechnung, Teilrechnung, Abschlagsrechnung, Anzahlungsrechnung, Handelsrechnung,
      Honorarrechnung, Sammelrechnung, Endrechnung, Honorarnote, Kostenrechnung, Faktura, Eingangsrechnung,
      Ausgangsrechnung, Monatsrechnung, Rechnungskopie, Dauerrechnung, Mietrechnung, Warenrechnung
    fr: facture, facture d'acompte, facture de solde, note d'honoraires, facture commerciale, facture client,
      facture fournisseur, facture de vente
    es: factura, factura de venta, factura comercial, factura electrónica, factura ordinaria, minuta de honorarios
    it: fattura, fattura di vendita, fattura accompagnatoria, fattura elettronica, fattura immediata,
      fattura differita, fattura di cortesia, parcella, fattura di acconto
    nl: factuur, verkoopfactuur, voorschotfactuur, eindfactuur, termijnfactuur, btw-factuur, inkoopfactuur,
      verzamelfactuur
    other: fatura, faktura vat, lasku, számla, nota fiscal
  against: not an invoice, not a tax invoice, not a vat invoice, ist keine Rechnung, n'est pas une facture,
    ne constitue pas une facture, no es una factura, non è una fattura, non costituisce fattura, is geen factuur,
    TD04
  words:
    en: invoice number, invoice no, invoice date, bill to, billed to, sold to, due date, amount due, balance due,
      total due, payment terms, net 30 days, please remit to, make checks payable to, due upon receipt, invoice total,
      please pay this amount, thank you for your business, for professional services rendered, payment is due within,
      bank transfer, late payment, subtotal, fees and disbursements, accounts payable, voucher, billing
    de: Rechnungsnummer, Rechnungsdatum, Rechnungsbetrag, Leistungsdatum, Leistungszeitraum, Zahlungsziel,
      zahlbar innerhalb von, ohne Abzug, Skonto, fällig am, bitte überweisen Sie den Betrag, Zahlungsbedingungen,
      stellen wir Ihnen in Rechnung, berechnen wir, Zahlbetrag, Rechnungssumme, vielen Dank für Ihren Auftrag
    fr: numéro de facture, date de facture, date de facturation, date d'échéance, net à payer, facturé à,
      conditions de règlement, pénalités de retard, indemnité forfaitaire pour frais de recouvrement,
      pas d'escompte, à régler avant le, mode de règlement, reste à payer
    es: número de factura, fecha de factura, fecha de vencimiento, total factura, total a pagar, facturar a,
      forma de pago, base imponible, fecha de expedición, transferencia bancaria, retención IRPF, datos de facturación
    it: numero fattura, data fattura, totale fattura, scadenza pagamento, totale da pagare, modalità di pagamento,
      imponibile, bonifico bancario, esigibilità IVA, codice destinatario, totale documento, imposta di bollo
    nl: factuurnummer, factuurdatum, vervaldatum, factuurbedrag, te betalen, betalingstermijn, debiteurnummer,
      gelieve binnen 30 dagen te betalen, onder vermelding van het factuurnummer, over te maken op, factuuradres
credit_note:
  trade: true
  titles:
    en: credit note, credit memo, credit memorandum, credit invoice, cancellation invoice, invoice cancellation,
      adjustment note, credit advice, refund note, tax credit note, corrective invoice, reversal invoice,
      invoice correction, sales credit note, credit adjustment, refund invoice, cancelled invoice
    de: Gutschrift, Stornorechnung, Rechnungskorrektur, Korrekturrechnung, Storno, Stornobeleg, Gutschriftsanzeige,
      Rechnungsstorno, Stornierung, Warengutschrift, Retourengutschrift, Stornogutschrift, kaufmännische Gutschrift,
      Rechnungsstornierung, Erstattungsbeleg
    fr: avoir, facture d'avoir, note de crédit, facture rectificative, facture d'annulation, annulation de facture,
      note d'avoir, facture avoir, avoir client, avoir sur facture
    es: nota de crédito, factura rectificativa, factura de abono, nota de abono, abono, factura de anulación,
      anulación de factura
    it: nota di credito, TD04 nota di credito, nota di accredito, nota credito, storno fattura, fattura di storno, nota di variazione
    nl: creditnota, creditfactuur, kredietnota, correctiefactuur, annuleringsfactuur, tegoednota
    other: faktura korygująca, kreditnota, kreditfaktura, dobropis, hyvityslasku, opravný daňový doklad
  # A buyer who bills himself for a supplier's goods also writes "Gutschrift".
  against: Gutschriftverfahren, Gutschriftsverfahren, Abrechnungsgutschrift, 14 Abs. 2 UStG, 14 Abs. 2 Satz 2 UStG,
    self-billing
  words:
    en: credit note number, credit date, total credit, amount credited, original invoice, reason for credit,
      returned goods, refund, remaining credit, credited to your account, against invoice, damaged, overcharge,
      we cancel our invoice, will be refunded, credits used
    de: Gutschriftsnummer, Gutschriftsbetrag, Gutschriftsdatum, schreiben wir Ihnen gut, wir stornieren, Retoure,
      Erstattung, ursprüngliche Rechnung, wird verrechnet, zu Ihren Gunsten, Rücksendung, erstatten wir
    fr: numéro d'avoir, montant de l'avoir, facture d'origine, à déduire, remboursement, retour de marchandise,
      en votre faveur, net à déduire, annule la facture, à votre crédit
    es: factura rectificada, motivo de la rectificación, importe abonado, devolución, a su favor, total abono,
      reembolso, factura original, total a devolver
    it: a storno della fattura, importo accreditato, reso merce, rimborso, a vostro credito, storno totale,
      storno parziale, errata fatturazione
    nl: creditnotanummer, creditbedrag, oorspronkelijke factuur, wordt verrekend, retour, terugbetaling,
      wij crediteren, te ontvangen, wordt teruggestort
self_billing:
  trade: true
  titles: {en: "self-billing invoice, self-billed invoice, self-bill invoice, recipient created tax invoice",
    de: Abrechnungsgutschrift, fr: autofacturation, es: autofactura, it: autofattura}
reminder:
  letter: true
  trade: true
  names: dunning, payment reminder
  titles:
    en: reminder, payment reminder, overdue notice, past due notice, final notice, final demand, dunning notice,
      dunning letter, overdue invoice, overdue account, late payment notice, demand for payment, overdue payment,
      reminder notice, reminder letter, second notice, collection notice, outstanding invoice, unpaid invoice,
      past due invoice, invoice reminder, notice of overdue payment, outstanding payment, overdue invoices
    de: Mahnung, Zahlungserinnerung, Mahnschreiben, Zahlungsaufforderung, Erinnerung, Kontoerinnerung
    fr: relance, rappel, lettre de relance, rappel de paiement, mise en demeure, relance de paiement, facture impayée,
      relance de facture, lettre de rappel, rappel de facture, avis d'impayé, factures impayées, rappel d'échéance
    es: recordatorio de pago, reclamación de pago, aviso de impago, requerimiento de pago, aviso de pago,
      factura vencida, recordatorio, reclamación de deuda, factura pendiente, aviso de vencimiento, factura impagada,
      carta de cobro
    it: sollecito, sollecito di pagamento, promemoria di pagamento, messa in mora, lettera di sollecito,
      fattura scaduta, fattura insoluta, diffida di pagamento
    nl: herinnering, betalingsherinnering, aanmaning, ingebrekestelling, sommatie, rappel, openstaande factuur
  words:
    en: our records show, remains unpaid, we have not yet received payment, overdue, past due, outstanding balance,
      please disregard this reminder, if you have already paid, days overdue, late fee, debt collection, legal action,
      may have escaped your attention, settle the amount, reminder fee
    de: keinen Zahlungseingang feststellen, Mahngebühr, Verzugszinsen, offener Betrag, überfällig, gegenstandslos,
      sicherlich übersehen, bereits bezahlt haben, Mahnstufe, offene Forderung, Inkasso, gerichtliches Mahnverfahren,
      noch nicht beglichen
    fr: sauf erreur de notre part, reste impayée, nous n'avons pas reçu votre règlement, régulariser votre situation,
      ne pas tenir compte de ce courrier, dans les plus brefs délais, retard de paiement, solde dû, contentieux
    es: pendiente de pago, no hemos recibido el pago, importe pendiente, vencida, intereses de demora,
      si ya ha realizado el pago, ignore este aviso, acciones legales, regularizar, a la mayor brevedad
    it: non risulta ancora pagata, insoluto, importo scaduto, interessi di mora, provvedere al saldo,
      qualora abbiate già provveduto, ritenere nulla la presente, vie legali, recupero crediti
    nl: nog geen betaling ontvangen, openstaand bedrag, aan uw aandacht ontsnapt, incassokosten, wettelijke rente,
      als niet verzonden beschouwen, inmiddels betaald, alsnog te voldoen, achterstallig, termijn is verstreken
pro_forma_invoice:
  trade: true
  titles:
    en: pro forma invoice, pro forma, invoice pro forma, pro forma tax invoice, preliminary invoice, draft invoice,
      pro forma commercial invoice
    de: Proformarechnung, Proforma, Rechnung Proforma, Rechnungsentwurf
    fr: facture pro forma, pro forma, facture provisoire
    es: factura proforma, proforma, prefactura
    it: fattura proforma, proforma, avviso di parcella, preavviso di fattura, proforma fattura
    nl: pro forma factuur, factuur pro forma, pro forma, conceptfactuur
  words:
    en: this is not a tax invoice, not a vat invoice, for customs purposes only, advance payment, proforma number,
      a final invoice will follow, no commercial value, country of origin, do not pay, prepayment
    de: keine Rechnung im Sinne des UStG, nur für Zollzwecke, berechtigt nicht zum Vorsteuerabzug, Vorkasse,
      ohne Handelswert, Ursprungsland
    fr: sans valeur comptable, ne constitue pas une facture, valeur pour la douane, paiement anticipé,
      facture définitive, pays d'origine
    es: sin validez fiscal, no es una factura, valor a efectos aduaneros, pago anticipado, factura definitiva,
      país de origen
    it: non costituisce fattura, non valido ai fini fiscali, fattura definitiva, pagamento anticipato,
      valore ai fini doganali
    nl: dit is geen factuur, geen btw-aftrek, alleen voor douanedoeleinden, vooruitbetaling, definitieve factuur
quote:
  trade: true
  titles:
    en: quote, quotation, estimate, price quote, sales quote, price quotation, sales quotation, cost estimate,
      price offer, offer, commercial offer, proposal, price proposal, budgetary quote, service quote, job estimate,
      repair estimate, commercial proposal, work estimate
    de: Angebot, Kostenvoranschlag, Offerte, Preisangebot, Kostenschätzung, Kostenangebot
    fr: devis, offre de prix, proposition commerciale, offre commerciale, devis estimatif, soumission, offre
    es: presupuesto, cotización, oferta, oferta comercial, propuesta económica, propuesta comercial
    it: preventivo, offerta, offerta commerciale, offerta economica, preventivo di spesa, quotazione
    nl: offerte, prijsopgave, prijsofferte, aanbieding, kostenraming, prijsvoorstel
  words:
    en: quote number, quotation no, quote date, valid until, valid for 30 days, we are pleased to quote, prepared for,
      expiry date, to accept this quote, estimated total, lead time, thank you for your enquiry, validity,
      prices are subject to change, customer acceptance, quoted by, estimate number
    de: Angebotsnummer, Angebotsdatum, gültig bis, bieten wir Ihnen an, vielen Dank für Ihre Anfrage, freibleibend,
      Angebotssumme, unterbreiten, Bindefrist, wir freuen uns auf Ihren Auftrag, Lieferzeit
    fr: numéro de devis, date du devis, valable jusqu'au, durée de validité, bon pour accord, suite à votre demande,
      date et signature, acompte à la commande, validité de l'offre
    es: número de presupuesto, válido hasta, validez de la oferta, aceptación del presupuesto, total presupuesto,
      plazo de entrega, nos complace ofrecerle, vigencia
    it: numero preventivo, validità dell'offerta, valido fino al, per accettazione, la nostra migliore offerta,
      totale preventivo, tempi di consegna, vostra gradita richiesta
    nl: offertenummer, offertedatum, geldig tot, voor akkoord, vrijblijvend, bedankt voor uw aanvraag,
      geldigheidsduur, bieden wij u aan, levertijd
purchase_order:
  trade: true
  names: po
  titles:
    en: purchase order, order, official order, local purchase order, standard purchase order, blanket order,
      supplier order, purchasing order, blanket purchase order
    de: Bestellung, Einkaufsbestellung, Bestellschein, Auftrag, Auftragserteilung, Lieferantenbestellung, Kaufauftrag
    fr: bon de commande, commande, commande fournisseur, commande d'achat, ordre d'achat
    es: orden de compra, pedido, pedido de compra, hoja de pedido, nota de pedido, orden de pedido, pedido a proveedor
    it: ordine di acquisto, ordine d'acquisto, ordine, ordine fornitore, ordine a fornitore, buono d'ordine
    nl: inkooporder, bestelbon, bestelling, aankooporder, inkoopopdracht, opdrachtbon
  words:
    en: po number, po date, vendor, supplier, ship to, deliver to, buyer, requisitioner, ship via, required by,
      please supply the following, authorized by, requested delivery date, must appear on all invoices,
      please confirm this order, purchasing department, order total, shipping terms
    de: Bestellnummer, Bestelldatum, hiermit bestellen wir, Lieferant, Einkäufer, Liefertermin, Einkaufsbedingungen,
      bitte bestätigen Sie, Lieferantennummer, Bestellwert, bitte liefern Sie an, gemäß Ihrem Angebot
    fr: numéro de commande, fournisseur, acheteur, date de livraison souhaitée, veuillez nous livrer,
      conditions générales d'achat, nous vous passons commande, à rappeler sur la facture
    es: número de pedido, proveedor, comprador, fecha de entrega solicitada, rogamos nos suministren,
      condiciones de compra, autorizado por, lugar de entrega
    it: numero ordine, fornitore, ufficio acquisti, consegna richiesta, vi ordiniamo, condizioni di acquisto,
      vogliate fornire, si prega di confermare
    nl: inkoopordernummer, leverancier, inkoper, gewenste leverdatum, hierbij bestellen wij, inkoopvoorwaarden,
      graag leveren, besteldatum
order_confirmation:
  includes: booking_confirmation
  trade: true
  titles:
    en: order confirmation, order acknowledgement, order acknowledgment, confirmation of order, sales order,
      sales order confirmation, purchase order confirmation, purchase order acknowledgement, order acceptance,
      sales confirmation, acknowledgement of order, order confirmed, sales order acknowledgement
    de: Auftragsbestätigung, Bestellbestätigung, Bestätigung Ihrer Bestellung, Auftragsannahme,
      Bestelleingangsbestätigung, Kundenauftrag
    fr: confirmation de commande, accusé de réception de commande, accusé de commande, confirmation de votre commande,
      commande client
    es: confirmación de pedido, confirmación del pedido, acuse de recibo de pedido, confirmación de orden,
      confirmación de su pedido, pedido de venta, pedido de cliente
    it: conferma d'ordine, conferma ordine, conferma dell'ordine, conferma di ordine, accettazione ordine,
      ordine cliente, ordine di vendita
    nl: orderbevestiging, opdrachtbevestiging, bestelbevestiging, bevestiging van uw bestelling, verkooporder
  words:
    en: thank you for your order, we confirm your order, we have received your order, expected delivery,
      estimated ship date, confirmed delivery date, your order number, will be dispatched, please check the details
    de: wir bestätigen Ihren Auftrag, vielen Dank für Ihre Bestellung, voraussichtlicher Liefertermin,
      Auftragsnummer, bestätigen wir wie folgt, Lieferwoche, Auftragswert
    fr: nous confirmons votre commande, merci pour votre commande, livraison prévue, nous accusons réception,
      sera expédiée, délai confirmé
    es: confirmamos su pedido, gracias por su pedido, entrega prevista, hemos recibido su pedido, será enviado
    it: confermiamo il vostro ordine, grazie per il vostro ordine, consegna prevista, abbiamo ricevuto, sarà spedito
    nl: wij bevestigen uw order, bedankt voor uw bestelling, verwachte leverdatum, in goede orde ontvangen,
      wordt verzonden
delivery_note:
  trade: true
  titles:
    en: delivery note, packing slip, packing list, dispatch note, despatch note, delivery order, delivery slip,
      delivery docket, delivery challan, shipping note, goods received note, proof of delivery, delivery receipt,
      despatch advice, dispatch advice, delivery ticket, packing note, advice note, shipping notice, pack slip,
      shipment sheet, shipping list, shipment notice, goods issue note
    de: Lieferschein, Packliste, Packzettel, Versandanzeige, Lieferavis, Warenbegleitschein, Versandschein
    fr: bon de livraison, bordereau de livraison, liste de colisage, bon d'expédition, bordereau d'expédition, fiche expédition, bulletin de livraison,
      avis d'expédition, bon de réception, note d'envoi
    es: albarán, albarán de entrega, nota de entrega, remito, guía de remisión, guía de despacho, nota de remisión,
      lista de empaque, albarán de venta
    it: documento di trasporto, DDT, bolla di consegna, bolla di accompagnamento, nota di consegna, buono di consegna
    nl: pakbon, leveringsbon, afleverbon, leverbon, paklijst, verzendnota, afleveringsbon, leveringsnota
  words:
    en: delivery note number, quantity delivered, quantity ordered, quantity shipped, received by, carrier,
      goods received in good condition, number of packages, gross weight, back order, tracking number, driver,
      delivery date, dispatched, cartons, pallets, consignee
    de: Lieferscheinnummer, gelieferte Menge, Ware ordnungsgemäß erhalten, Versandart, Packstücke, Spedition,
      Unterschrift Empfänger, Restmenge, wir liefern Ihnen, Gewicht, bleibt bis zur Bezahlung unser Eigentum
    fr: quantité livrée, quantité commandée, reçu le, transporteur, nombre de colis, reliquat, poids,
      signature du destinataire, marchandise reçue en bon état
    es: número de albarán, cantidad entregada, recibí conforme, transportista, bultos, peso, firma del receptor,
      mercancía recibida
    it: causale del trasporto, aspetto esteriore dei beni, numero colli, vettore, firma del destinatario,
      firma del conducente, trasporto a cura del, porto franco, peso lordo
    nl: pakbonnummer, aantal geleverd, aantal besteld, voor ontvangst, vervoerder, aantal colli, nalevering,
      gewicht, in goede staat ontvangen
remittance_advice:
  trade: true
  names: remittance
  titles:
    en: remittance advice, payment advice, remittance, remittance notice, payment notification, remittance statement,
      payment remittance, advice of payment, payment remittance advice, remittance advice note, payment advice note
    de: Zahlungsavis, Zahlungsmitteilung, Avis, Überweisungsavis, Zahlungsankündigung, Zahlungsanzeige,
      Regulierungsavis, Zahlungsaviso
    fr: avis de paiement, avis de virement, avis de règlement, lettre de règlement, bordereau de paiement,
      avis de versement, avis de remise
    es: aviso de pago, aviso de remesa, aviso de transferencia, notificación de pago, comunicación de pago,
      detalle de pago, liquidación de pago, carta de pago
    it: avviso di pagamento, avviso di bonifico, distinta di pagamento, notifica di pagamento, avviso di rimessa,
      comunicazione di pagamento, lettera di pagamento
    nl: betalingsspecificatie, betaalspecificatie, betalingsadvies, betaaladvies, betalingsbericht, betalingsavies
  words:
    en: we have paid the following invoices, payment date, payment reference, amount paid, total paid, discount taken,
      has been transferred to your account, bacs, eft, total remitted, your invoice, payee, supplier number, payment run
    de: folgende Rechnungen haben wir beglichen, wir haben überwiesen, Zahlungsbeleg, Zahlungsdatum, Skontoabzug,
      Überweisungsbetrag, Ihre Belegnummer, Kreditor, ausgeglichen
    fr: nous avons réglé les factures suivantes, montant réglé, date du virement, référence du paiement,
      en règlement de vos factures, total viré
    es: hemos pagado las siguientes facturas, importe pagado, fecha de pago, hemos ordenado una transferencia,
      referencia del pago, total transferido
    it: abbiamo disposto il pagamento, a saldo delle seguenti fatture, importo pagato, data valuta, totale bonificato,
      vostre fatture
    nl: de volgende facturen betaald, betaald bedrag, betaaldatum, hebben wij overgemaakt, crediteurnummer,
      betalingskenmerk
statement_of_account:
  trade: true
  titles:
    en: statement of account, statement, account statement, customer statement, supplier statement, vendor statement,
      open items, activity statement, statement of outstanding invoices
    de: Kontoauszug, Offene Posten, Offene-Posten-Liste, Saldenbestätigung, Kontoabstimmung, Saldenmitteilung,
      Debitorenauszug
    fr: relevé de compte, relevé de factures, relevé client, état de compte, situation de compte, relevé de compte client
    es: estado de cuenta, extracto de cuenta, relación de facturas, extracto de cliente
    it: estratto conto, estratto conto cliente, partite aperte, situazione contabile
    nl: rekeningoverzicht, openstaande posten, debiteurenoverzicht, saldo-overzicht, factuuroverzicht
  words:
    en: 30 days, 60 days, over 90 days, aged balance, invoice, inv, credit note, payment received, total outstanding,
      amount due, balance due, invoice no, invoiced amount, overdue, please remit, customer account, debit, credit
    de: offene Rechnungen, Belegnummer, Fälligkeit, Debitor, offener Saldo, Rechnung, Zahlung, Gutschrift, Kundennummer
    fr: factures échues, non échu, solde client, facture, règlement, avoir, lettrage
    es: facturas pendientes, saldo vencido, antigüedad, factura, cobro, abono
    it: scaduto, a scadere, saldo cliente, fattura, incasso, nota di credito
    nl: openstaand saldo, ouderdom, vervallen, factuur, betaling, creditnota
debit_note:
  trade: true
  titles: {en: "debit note, debit memo", de: "Belastungsanzeige, Belastungsnote", fr: note de débit,
    es: "nota de débito, nota de cargo", it: "nota di debito, nota di addebito", nl: debetnota}
request_for_quotation:
  trade: true
  titles:
    en: request for quotation, request for quote, request for proposal, invitation to tender, invitation to bid, rfq
    de: Anfrage, Preisanfrage, Angebotsanfrage, Ausschreibung
    fr: demande de devis, demande de prix, appel d'offres
    es: solicitud de presupuesto, solicitud de cotización, solicitud de oferta
    it: richiesta di preventivo, richiesta di offerta, richiesta d'offerta
    nl: offerteaanvraag, prijsaanvraag
price_list:
  trade: true
  titles: {en: "price list, rate card", de: Preisliste, fr: "liste de prix, grille tarifaire", es: lista de precios,
    it: "listino prezzi, listino", nl: prijslijst}
return_note:
  trade: true
  titles: {en: "return note, return authorization, return merchandise authorization, goods return note, return slip",
    de: "Retourenschein, Rücksendeschein, Rücklieferschein", fr: bon de retour, es: nota de devolución,
    it: modulo di reso, nl: "retourbon, retourformulier"}
