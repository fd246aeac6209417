# What documents call themselves. A German or Dutch noun may also be a part of a compound.
credit_note:
  en: >-
    credit (note|memo|memorandum|invoice), credit(?= (no|number|date)\b), cn, adjustment note,
    invoice cancellation, cancellation invoice
  de: >-
    *gutschrifts?, storno(rechnungs?|beleg)?, rechnungskorrektur, korrekturrechnungs?,
    kaufmannische gutschrift
  fr: (facture d )?d?avoir, facture d annulation, note de credit
  es: nota (de )?(credito|abono), factura (rectificativa|de abono), abono
  it: nota (di )?(credito|accredito)
  nl: credit(nota|factuur)
confirmation:
  en: order (confirmation|acknowledge?ment), sales order
  de: (auftrags|bestell)bestatigungs?
  fr: confirmation de commande, accuse de reception
  es: confirmacion de pedido
  it: conferma (d |dell |di )?ordine
  nl: (order|opdracht)bevestigings?
delivery_note:
  en: >-
    (delivery|dispatch|despatch) (note|order|docket|slip|advice|challan), packing (slip|list),
    delivery(?= (no|number)\b)
  de: lieferscheins?
  fr: (bon|bordereau) de livraison, bl
  es: albaran( de entrega)?, nota de entrega
  it: documento di trasporto, ddt, bolla( di consegna)?
  nl: pakbon, (af)?lever(ings)?bon
reminder:
  en: (payment )?reminder, overdue notice
  de: "*mahnungs?, zahlungserinnerungs?"
  fr: rappel, relance
  es: recordatorio
  it: sollecito
  nl: (betalings)?herinnerings?, aanmanings?
invoice:
  en: (tax )?invoice, inv, bill(ing)?(?! (to|of|for|from|address)\b), (debit|fee) note
  de: "*rechnungs?, (rg|re)(?= (nr|datum)), rechn, honorarnote, faktura"
  fr: factur(e|ation), fact, note d honoraires
  es: factura( simplificada)?, fra
  it: fattura( accompagnatoria| elettronica| immediata)?, fatt, parcella
  nl: "*factuur"
receipt:
  en: receipt, rcpt, cash (bill|sales?)
  de: quittungs?, kassen(bon|beleg|zettel), bon(?! de)
  fr: ticket( de caisse)?, recu
  es: recibo
  it: scontrino, ricevuta, documento commerciale
  nl: kassabon, kwitantie
order:
  en: (purchase )?order, po( so)?
  de: bestell(ungs?)?, best(?= nr), auftrags?
  fr: (bon de )?commande, cde
  es: pedido, orden( de compra)?
  it: ordine( (d|di) acquisto)?
  nl: inkooporder, bestel(ling|bon)?, opdracht
quote:
  en: quot(ation|e), estimate, offer
  de: angebots?, kostenvoranschlag
  fr: devis
  es: presupuesto, cotizacion, oferta
  it: preventivo, offerta
  nl: offerte
statement:
  en: statement
  de: (konto)?auszugs?
  fr: releve( de compte)?
  es: extracto
  it: estratto( conto)?
  nl: (rekening)?afschrift
other:
  en: (remittance|payment) advice
  de: (zahlungs|uberweisungs)avis, avis
  fr: avis de (paiement|virement|reglement)
  es: aviso de pago
  it: avviso di (pagamento|bonifico)
  nl: betalings?(specificatie|advies)

# With one of these, a line that names a kind is a label and no title.
of_a_label:
  en: no, number, date, total, amount, address, to, by, ref*, your, period, terms, type
  de: nr, nummer, datum, *betrag, *summe, *adresse, *anschrift, ihre?
  fr: n, numero, votre
  es: fecha, su
  it: data, vs
  nl: uw

# Common words, which tell whether the day comes before the month.
english:
  en: >-
    the, and, of, to, for, your, you, invoice, receipt, amount, due, please, thank, bill, price, qty, number,
    payment, tax, order, from, cash, dear
not_english:
  de: und, der, die, fur, ihre, sie, rechnung, datum, betrag, menge, mwst, ust, summe, bitte, geehrte
  fr: et, le, les, du, pour, votre, vous, facture, montant, tva, ttc, prix, merci, quantite, commande, madame
  es: el, los, las, por, factura, fecha, importe, iva, precio, cantidad, gracias, pedido
  it: il, di, della, fattura, data, importo, totale, prezzo, quantita, grazie, ordine
  nl: het, een, van, voor, uw, factuur, bedrag, btw, totaal, prijs, aantal, geachte
