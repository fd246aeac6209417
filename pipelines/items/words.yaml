# Words that the tagger gets as cues, in English, German, French, Spanish, Italian and Dutch, without accents.
# One that ends in * matches wherever it stands in a word.

# Heads of columns
description: >-
  descri* designation* beschreibung* bezeichnung* omschrijving* libelle* item items article articles artikel articulo articolo
  produ* prodott* service services leistung* concepto* detail* detalle* dettaglio particulars goods prestation* dienst* text
  activity ware nature objet voce
quantity: >-
  qty qte qnte qt qta qnt qnty qua quant* menge* anzahl anz stuck stck stk cant* cdad ctd uds unidades aantal aant hoeveelheid units
  hours hrs stunden std heures horas ore uren days tage nb nbre nombre pcs pieces ordered shipped delivered geliefert* livre livree
  besteld geleverd consum* verbrauch* usage
price: >-
  price* unit rate cost each preis* einzel* ep vk prix pu puht unitaire* unitario* unit* precio* prezzo* prijs* tarif* stuksprijs satz
  taux per pvp
amount: >-
  amount* total* totaal* betrag* gesamt* summe* gp wert* montant* importe* importo* valor* value bedrag* extended ext extension
  charge charges line somme monto cargo belastung* debit premium
net: net netto* neto* nett ht htva puht excl* exkl* ex imponib* base hors zzgl taxable
gross: gross brut* ttc tvac incl* inkl* lordo
tax: >-
  tax taxes taxe vat gst cgst sgst igst hst pst qst tps tvq sst mwst ust must mehrwertsteuer* umsatzsteuer* steuer tva iva igv btw
  imposta impuesto* itbis itbms
discount: disc discount* rabatt* nachlass* skonto remise* rem reduction* descuento* dto dcto desc scont* korting* coupon* gutschein* savings
position: pos position no nr sl sr sn lfd ligne linea riga regel
code: code* codigo* codice* cod sku ref reference* referencia* art hsn sac part ean upc id nummer* number numero* size
date: date* datum* fecha* data period* zeitraum*
balance: balance saldo solde credits credit entlastung* abono* payments

# Rows that are no items
total: total* totaal* summe* gesamt* endbetrag* rechnungsbetrag* due payable payer pagar pagare betalen zahlen grand imponib* somme
subtotal: subtot* sub sous zwischensumme* zw parziale
carried: carry carried brought forward fwd ubertrag* uebertrag* vortrag* report reporter sigue suma anterior riporto riportare transport overdracht
payment: >-
  paid payment* cash card change tender* visa mastercard maestro amex eftpos debit deposit tip gratuity previous received bar ec karte*
  zahlung* bezahlt gegeben* ruckgeld* trinkgeld* girocard paye paiement* reglement* especes carte cb rendu acompte* pago pagado efectivo tarjeta*
  cambio entregado pagato pagamento* contant* resto acconto* betaald* betaling* pin wisselgeld round*
charge: >-
  shipping freight delivery postage handling carriage packaging packing surcharge* fee fees insurance versand* fracht* porto* verpackung*
  zuschlag* gebuhr* lieferkosten* port frais livraison* emballage* envio* portes transport* gastos flete* spedizione* trasporto* spese
  imballo* verzend* vracht* bezorg* toeslag*
contact: tel phone fax telef* mobile iban bic swift account konto* blz bank* siret page seite pagina box postfach street strasse* str rue suite

# What follows a quantity
unit: >-
  x pc pcs piece pieces ea each unit units st stk stck stuck stuks stuk pz pezzi nr un und uds ud u unite unites unidad unidades pce h hr hrs hour
  hours std stunden heure heures horas ore uur day days tag tage jour jours dia dias month months monat monate mois kg t m km l ltr liter litres kwh
  box boxes pack set pair pal psch pauschal forfait nos
