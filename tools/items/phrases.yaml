# What generated tables print. Bars part the choices.
en:
  description: Description|Item|Product|Details|Item description|Service|Particulars|Goods|Activity
  quantity: Qty|Quantity|Units|Hours|Qty.|Ordered|Shipped|Count|No. of units
  price: Price|Unit price|Rate|Unit cost|Each|Price per unit|Net price
  amount: Amount|Total|Line total|Net amount|Ext. price|Value|Net|Subtotal|Cost|Charges
  gross: Gross|Total incl. VAT|Gross amount|Total
  position: "#|No.|Pos|Line|Item|S.No"
  code: SKU|Code|Part no.|Item no.|Ref|HSN/SAC
  date: Date|Delivery|Due on
  unit: Unit|UOM
  units: pcs|ea|each|hrs|kg|box|m|days
  discount: Discount|Disc.|Rebate|Promotion
  tax: VAT|Tax|GST|Sales tax
  subtotal: Subtotal|Sub total|Goods value|Items total
  net: Net total|Total excl. VAT|Net|Subtotal|Total before tax
  total: Total|Total due|Grand total|Amount due|Invoice total|Balance due|To pay
  charge: Shipping|Freight|Delivery|Handling|Postage and packing|Carriage
  carried: Carried forward|Brought forward|Subtotal carried over|Balance c/f|Page total
  payment: Paid|Cash|Visa|Card|Deposit received|Previous balance|Change
  other: Invoice no.|Customer no.|Order|Phone|Account|Page|Terms|Weight|Payable within|Room|Contract
  goods: steel bracket cable hose valve filter paper toner chair desk lamp bolt washer pump seal carton pallet licence support repair
    consulting hosting design cleaning travel labour service delivery card blue large small heavy with for and set monthly coffee soup
de:
  description: Bezeichnung|Beschreibung|Artikel|Leistung|Produkt|Text|Position
  quantity: Menge|Anzahl|Anz.|Stück|Std.|Geliefert
  price: Einzelpreis|Preis|E-Preis|EP|Preis/Einheit|Stückpreis|Satz
  amount: Gesamt|Betrag|Gesamtpreis|Summe|Netto|G-Preis|Wert|EUR
  gross: Brutto|Gesamt brutto
  position: Pos.|Pos|Nr.
  code: Art.-Nr.|Artikelnummer|Material
  date: Datum|Liefertermin
  unit: Einheit|ME
  units: Stk|St.|Stück|Std|kg|m|Pal.|psch
  discount: Rabatt|Nachlass|Rab.
  tax: MwSt.|USt.|Umsatzsteuer|zzgl. MwSt.
  subtotal: Zwischensumme|Warenwert|Summe Positionen
  net: Nettobetrag|Summe netto|Netto|Gesamt netto
  total: Gesamtbetrag|Rechnungsbetrag|Endbetrag|Zu zahlen|Summe|Brutto
  charge: Versandkosten|Fracht|Verpackung|Porto
  carried: Übertrag|Übertrag von Seite 1|Zwischensumme|Vortrag
  payment: Bar|EC-Karte|Gegeben|Rückgeld|Anzahlung|Bereits bezahlt
  other: Rechnungsnr.|Kundennr.|Auftrag|Tel.|Konto|Seite|Lieferschein|Gewicht|Zahlbar in|Tisch
  goods: Winkel Kabel Schlauch Ventil Filter Papier Stuhl Lampe Schraube Pumpe Dichtung Karton Palette Lizenz Wartung Beratung Montage
    Anfahrt Reinigung verzinkt blau groß mit für und Satz Kaffee Suppe Lieferung
fr:
  description: Désignation|Description|Libellé|Article|Produit|Prestation
  quantity: Qté|Quantité|Qte|Nombre|Heures|Livré
  price: P.U. HT|Prix unitaire|PU|Prix|Tarif
  amount: Montant HT|Total HT|Montant|Total|Net HT
  gross: Total TTC|Montant TTC
  position: N°|Ligne|Pos.
  code: Réf.|Référence|Code
  date: Date|Livraison
  unit: Unité|U
  units: pce|u|h|kg|m|jours|Unités
  discount: Remise|Rem.|Réduction
  tax: TVA|Total TVA|Montant TVA
  subtotal: Sous-total|Total brut
  net: Total HT|Net HT|Montant HT
  total: Total TTC|Net à payer|Total|Montant TTC
  charge: Frais de port|Livraison|Emballage|Port
  carried: À reporter|Report|Sous-total à reporter
  payment: Acompte|CB|Espèces|Déjà réglé|Rendu
  other: Facture n°|Code client|Commande|Tél.|Compte|Page|Poids|Capital de|Paiement à
  goods: équerre câble tuyau vanne filtre papier chaise lampe vis pompe joint caisse palette licence entretien conseil pose déplacement
    nettoyage bleu grand avec pour et de café soupe
es:
  description: Descripción|Concepto|Artículo|Producto|Detalle
  quantity: Cantidad|Cant.|Uds.|Unidades|Horas
  price: Precio|Precio unitario|P. Unit.|Valor unitario
  amount: Importe|Total|Subtotal|Valor|Monto
  gross: Total con IVA|Total
  position: N.º|Item|Línea
  code: Código|Ref.|Cód.
  date: Fecha|Entrega
  unit: Unidad|UM
  units: ud|uds|h|kg|m|caja
  discount: Descuento|Dto.|Desc.
  tax: IVA|Cuota IVA|IGV
  subtotal: Subtotal|Suma|Importe bruto
  net: Base imponible|Neto|Subtotal
  total: Total|Total factura|Total a pagar|Importe total
  charge: Portes|Gastos de envío|Transporte
  carried: Suma y sigue|Suma anterior
  payment: Efectivo|Tarjeta|Entregado|Cambio|Anticipo
  other: Factura n.º|Cliente|Pedido|Tel.|Cuenta|Página|Peso|Bultos|Mesa
  goods: escuadra cable manguera válvula filtro papel silla lámpara tornillo bomba junta caja licencia mantenimiento montaje limpieza
    azul grande con para y de café sopa servicio
it:
  description: Descrizione|Articolo|Prodotto|Dettaglio
  quantity: Quantità|Q.tà|Qtà|Ore
  price: Prezzo|Prezzo unitario|Prezzo unit.
  amount: Importo|Totale|Imponibile|Valore
  gross: Totale ivato|Lordo
  position: N.|Riga|Pos.
  code: Codice|Cod. art.
  date: Data|Consegna
  unit: U.M.|UM
  units: pz|nr|ore|kg|m
  discount: Sconto|Sc.
  tax: IVA|Imposta|Totale IVA
  subtotal: Subtotale|Totale merce
  net: Imponibile|Totale imponibile|Netto
  total: Totale|Totale documento|Totale fattura|Netto a pagare
  charge: Spese di trasporto|Spedizione|Imballo
  carried: A riportare|Riporto
  payment: Contanti|Acconto|Resto|Pagamento elettronico
  other: Fattura n.|Cliente|Ordine|Tel.|Conto|Pagina|Peso|Colli|Tavolo
  goods: staffa cavo tubo valvola filtro carta sedia lampada vite pompa guarnizione scatola licenza manutenzione consulenza montaggio
    pulizia blu grande con per e di caffè zuppa
nl:
  description: Omschrijving|Artikel|Product|Beschrijving
  quantity: Aantal|Hoeveelheid|Uren|Geleverd
  price: Prijs|Stukprijs|Prijs per stuk|Tarief
  amount: Bedrag|Totaal|Totaal excl. btw|Subtotaal
  gross: Incl. btw|Totaal incl.
  position: Nr.|Pos.|Regel
  code: Artikelnr.|Code
  date: Datum|Levering
  unit: Eenheid|Eenh.
  units: st|stuks|uur|kg|m|doos
  discount: Korting|Kort.
  tax: Btw|BTW|Btw-bedrag
  subtotal: Subtotaal|Goederen
  net: Totaal excl. btw|Subtotaal|Netto
  total: Totaal|Te betalen|Totaal incl. btw|Factuurbedrag
  charge: Verzendkosten|Vracht|Bezorgkosten
  carried: Transport|Over te brengen|Overdracht
  payment: Contant|Pin|Reeds betaald|Wisselgeld|Aanbetaling
  other: Factuurnr.|Klantnr.|Order|Tel.|Rekening|Pagina|Gewicht|KvK|Tafel
  goods: beugel kabel slang klep filter papier stoel lamp schroef pomp pakking doos licentie onderhoud advies montage schoonmaak blauw
    groot met voor en van koffie soep
