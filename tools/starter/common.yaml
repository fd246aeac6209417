# What documents of any kind say in each language, so that the language alone tells nothing about the class.
en:
  greeting: Dear Sir or Madam, Dear Mr Hale, Dear Ms Orr, Dear Sirs
  closing: Yours faithfully, Yours sincerely, Sincerely, Kind regards
  subject: "Re:, Subject:"
  address: Ltd, Inc, LLC, Street, Road, Avenue, Suite, London, New York, United Kingdom, Phone, Email, www, Page 1 of 1
  fields: Date, Reference, Customer, Account, Contact, Name, Address, Number, Customer no
  columns: Item, Description, Qty, Quantity, Unit, Unit price, Price, Discount, Amount, Code
  totals: Subtotal, VAT 20%, Tax, Shipping, Total
  references: Your order, PO number, Delivery note, Invoice no, Invoice date, Quote ref, Payment terms, Ship to, Bill to
  footer: Registered office, Company no, VAT no, Bank, IBAN, BIC, Terms and conditions apply
  goods: Office chair, Consulting, Steel bracket, Software licence, Cable, Installation, Paper, Transport, Maintenance
  prose: the, and, of, to, in, for, with, that, this, is, are, will be, we, you, your, our, have, as, on, by, from,
    any, all, not, information, company, service, year, time, following, new, please, questions, January, March, October
de:
  greeting: Sehr geehrte Damen und Herren, Sehr geehrter Herr Roth, Sehr geehrte Frau Lang
  closing: Mit freundlichen Grüßen, Freundliche Grüße
  subject: "Betreff:, Betr.:"
  address: GmbH, AG, KG, Straße, Weg, Postfach, Berlin, München, Hamburg, Deutschland, Telefon, E-Mail, Seite 1 von 1
  fields: Datum, Kundennummer, Ansprechpartner, Unser Zeichen, Name, Anschrift, Nummer, Bearbeiter
  columns: Pos, Bezeichnung, Beschreibung, Menge, Einheit, Einzelpreis, Rabatt, Gesamtpreis, Betrag, Artikelnummer
  totals: Zwischensumme, Nettobetrag, MwSt 19%, Umsatzsteuer, Gesamtbetrag
  references: Ihre Bestellung, Bestellnummer, Lieferschein, Rechnung Nr, Rechnungsdatum, Auftrag, Lieferdatum,
    Lieferanschrift, Zahlungsbedingungen, Sehr geehrte Damen und Herren, Mit freundlichen Grüßen
  footer: Geschäftsführer, Amtsgericht, HRB, USt-IdNr, Steuernummer, Bankverbindung, IBAN, BIC, Sitz der Gesellschaft
  goods: Bürostuhl, Beratung, Schrauben, Lizenz, Kabel, Montage, Papier, Versand, Wartung, Stück
  prose: der, die, das, und, in, zu, den, von, mit, für, ist, sind, wird, werden, wir, Sie, Ihre, unsere, nicht, auf,
    bei, nach, eine, diese, diesen, gegen, oder, haben, können, zahlen,
    werden Sie, bis zum, über, durch, des, im, Unternehmen, Jahr, folgende, bitte, Fragen, Januar, März, Oktober
fr:
  greeting: Madame, Monsieur, Madame Monsieur
  closing: Veuillez agréer nos salutations distinguées, Je vous prie de croire à ma considération distinguée, Cordialement
  subject: "Objet :, Concerne :"
  address: SARL, SAS, SA, rue, avenue, boulevard, Paris, Lyon, Cedex, France, Tél, Courriel, Page 1 sur 1
  fields: Date, Référence, Client, Code client, Contact, Nom, Adresse, Numéro
  columns: Réf, Désignation, Description, Qté, Quantité, Unité, Prix unitaire HT, Remise, Montant HT, TVA
  totals: Sous-total, Total HT, TVA 20%, Frais de port, Total TTC
  references: Votre commande, Bon de livraison, Facture n°, Date de facture, Devis n°, Adresse de livraison,
    Adresse de facturation, Conditions de paiement, Madame Monsieur
  footer: SIRET, RCS, au capital de, TVA intracommunautaire, IBAN, BIC, Siège social, APE
  goods: Chaise de bureau, Conseil, Vis, Licence, Câble, Installation, Papier, Transport, Entretien, Prestation
  prose: le, la, les, de, des, du, et, à, en, pour, dans, que, qui, est, sont, nous, vous, votre, notre, pas, sur, par,
    avec, une, cette, contre, plus, nous vous, je vous, être,
    société, année, suivant, merci, questions, janvier, mars, octobre
es:
  greeting: Estimados señores, Estimada señora, Muy señores míos
  closing: Atentamente, Un cordial saludo
  subject: "Asunto:, Ref.:"
  address: S.L., S.A., Calle, Avenida, Plaza, Madrid, Barcelona, España, Teléfono, Correo, Página 1 de 1
  fields: Fecha, Referencia, Cliente, Código de cliente, Contacto, Nombre, Dirección, Número, NIF
  columns: Código, Concepto, Descripción, Cantidad, Unidades, Precio unitario, Precio, Descuento, Importe
  totals: Subtotal, Base imponible, IVA 21%, Portes, Total
  references: Su pedido, Albarán, Factura nº, Fecha de factura, Presupuesto nº, Dirección de envío, Forma de pago,
    Estimado cliente
  footer: CIF, Inscrita en el Registro Mercantil, Tomo, Folio, IBAN, Domicilio social, protección de datos
  goods: Silla de oficina, Consultoría, Tornillos, Licencia, Cable, Instalación, Papel, Transporte, Mantenimiento
  prose: el, la, los, las, de, del, y, a, en, para, por, que, es, son, con, se, su, nuestro, no, una, al, como, este, esta,
    sobre, entre, usted, según, empresa,
    año, siguiente, gracias, consulta, enero, marzo, octubre
it:
  greeting: Gentili signori, Egregio signore, Gentile signora
  closing: Distinti saluti, Cordiali saluti
  subject: "Oggetto:"
  address: S.r.l., S.p.A., Via, Viale, Piazza, Milano, Roma, Italia, Tel, PEC, Pagina 1 di 1, Spett.le
  fields: Data, Riferimento, Cliente, Codice cliente, Contatto, Nome, Indirizzo, Numero, Codice fiscale
  columns: Codice, Articolo, Descrizione, Quantità, Q.tà, U.M., Prezzo unitario, Sconto, Importo, IVA
  totals: Subtotale, Imponibile, IVA 22%, Spese di trasporto, Totale
  references: Vostro ordine, Rif DDT, Fattura n, Data fattura, Offerta n, Destinazione merce, Pagamento, Gentile cliente
  footer: Partita IVA, REA, Capitale sociale, Registro imprese, IBAN, Banca, Sede legale
  goods: Sedia da ufficio, Consulenza, Viti, Licenza, Cavo, Installazione, Carta, Trasporto, Manutenzione
  prose: il, la, le, i, di, del, della, e, a, in, per, che, è, sono, con, si, vostro, nostro, non, una, al, da, questo,
    questa, come, alla, delle, essere, azienda,
    anno, seguente, grazie, domande, gennaio, marzo, ottobre
nl:
  greeting: Geachte heer, Geachte mevrouw, Geachte directie
  closing: Met vriendelijke groet, Hoogachtend
  subject: "Betreft:, Onderwerp:"
  address: B.V., N.V., straat, laan, weg, Postbus, Amsterdam, Utrecht, Antwerpen, Nederland, Telefoon, Pagina 1 van 1
  fields: Datum, Referentie, Klant, Klantnummer, Contactpersoon, Naam, Adres, Nummer, Kenmerk
  columns: Artikel, Omschrijving, Aantal, Eenheid, Prijs per stuk, Prijs, Korting, Bedrag, Btw
  totals: Subtotaal, Totaal excl btw, Btw 21%, Verzendkosten, Totaal incl btw
  references: Uw bestelling, Ordernummer, Pakbon, Factuurnummer, Factuurdatum, Offerte nr, Afleveradres,
    Betalingsvoorwaarden, Geachte heer mevrouw, Met vriendelijke groet
  footer: KvK, Btw-nummer, IBAN, BIC, Bank, algemene voorwaarden van toepassing
  goods: Bureaustoel, Advies, Schroeven, Licentie, Kabel, Installatie, Papier, Transport, Onderhoud
  prose: de, het, een, en, van, in, op, te, voor, met, dat, is, zijn, wordt, wij, u, uw, onze, niet, aan, bij, door, deze,
    tegen, naar, kunt, hebben, worden,
    bedrijf, jaar, volgende, graag, vragen, januari, maart, oktober
