# The labels of amounts.
total:
  en: total*, ttl, tot, sum
  de: gesamt*, *summe, insgesamt
  fr: totaux, somme
  es: suma
  it: totale
  nl: totaal*
amount:
  en: amount, amt
  de: "*betrag"
  fr: montant
  es: importe
  it: importo
  nl: "*bedrag"
# These add nothing to "total".
filler:
  en: in, sales?, price, cost, value, charges?, your
  de: preis, wert
  fr: en, de, prix
  es: precio
  nl: prijs
gross:
  en: >-
    grand total, gross, (invoice|order|bill|final|credit|credit note|po) (total|amount|value),
    total (invoice|order|bill|credit|po), (gross|invoiced) amount
  de: >-
    brutto*, *brutto, (rechnungs|end|gutschrifts?|auftrags|bestell)(end|gesamt)?(betrag|summe|total|wert)
  fr: ttc, tvac, total (general|du document), (total|montant) (de la |de votre )?facture
  es: gran total, total (de la )?(factura|documento|pedido|albaran)
  it: totale (della )?(complessivo|ordine|fattura|documento)
  nl: factuur(bedrag|totaal), eind(totaal|bedrag), totaal factuur*
due:
  en: >-
    (amount|amt|total|balance|payment|now) (now )?(due|payable|owing), to pay, please pay, pay this amount,
    due (amount|payable|for payment), payable amount, nett? payable, (new|closing|ending) balance
  de: >-
    zahl(ungs)?betrag, zu zahlen*, zu uberweisen*, uberweisungsbetrag, restbetrag, (falliger|offener) betrag,
    neuer (saldo|kontostand), endsaldo
  fr: a payer, a regler, (montant|total|solde|restant) du$, nouveau solde, preleve
  es: a pagar, saldo final
  it: (a|da) pagare, dovuto, nuovo saldo, saldo finale
  nl: te betalen, te voldoen, nieuw saldo, eindsaldo
net:
  en: >-
    sub total*, nett?, ex, excl*, total excl*, before, pre tax, without, taxable, line total, tax basis
  de: zwischen(summe|total), *netto*, exkl*, ohne, *basis*, warenwert, position*, bemessung*
  fr: sous total, ht, htva, hors, base
  es: neto, sin, imponible
  it: imponibile, senza, esclus*
  nl: subtotaal, zonder, grondslag
tax:
  en: (total )?(vat|gst|tax|taxes)( amount| amt)?, (c|s|i)gst, hst, pst, qst, sst
  de: (ust|mwst|mw st|mws)( betrag)?, *steuer(n|betrag|summe)?
  fr: tva, taxe, tps, tvq
  es: iva, igic, impuestos?, cuota
  it: impost(a|e)
  nl: btw( bedrag)?, omzetbelasting
including:
  en: inc, incl*, total incl*, with, after tax
  de: inkl*, mit, einschl*
  fr: compris*
  es: con
  it: compres(a|o)
  nl: met
# "Of which VAT"
contained:
  en: includes, included in, of which
  de: enthalt*, davon, darin
  fr: dont
  it: di cui
  nl: waarvan
discount:
  en: discounts?, disc, coupon, allowances?
  de: "*rabatt*, nachlass, abschlage?"
  fr: remises?
  es: descuentos?, dto, retencion, irpf
  it: scont(o|i), ritenuta
  nl: korting
after:
  en: after, less
  de: nach
  fr: apres
  es: despues
  it: dopo
  nl: na
rounding:
  en: round*, rnd, adj*
  de: rundung*
  fr: arrondi
  es: redondeo
  it: arrotond*
  nl: afrond*
paid:
  en: >-
    cash, tender*, paid, received, prepa(id|yment), deposit, visa, master( card)?, amex, maestro, card,
    debit$, paypal, ^payments?$
  de: bar, barzahlung, gegeben, geg, gezahlt*, bezahlt*, anzahlung*, erhalten, *karte*, girocard, ec
  fr: especes, cb, carte, acomptes?, regle, paye
  es: efectivo, tarjeta, entregado, pagado, anticipo
  it: contant(e|i), pagato, acconto, bancomat, elettronico
  nl: contant, pin(nen)?, betaald, voldaan
change:
  en: change
  de: ru(e)?ck(geld|gabe), zuruck, wechselgeld
  fr: rendu, monnaie
  es: cambio
  it: resto
  nl: wisselgeld, terug
# Counts, rates and earlier balances.
other:
  en: >-
    qty, quantity, weight, kwh, kg, hours, points, savings?, saved, capital, previous, last, prior, opening,
    beginning, forward, past due, minimum, limit, year, ytd, unit, tel, fax, phone, rate$, suggest*, if paid,
    after due, late
  de: >-
    anzahl, *menge, stuck*, *gewicht, *stunden, punkte, gespart, *kapital, ubertrag, *vortrag, alter, skonto*,
    einzel*
  fr: quantite, poids, ancien, precedente?, report, unitaire
  es: cantidad, peso, anterior, unitario
  it: quantita
  nl: aantal, vorig*
