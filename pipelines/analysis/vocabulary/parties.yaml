# The labels of names and addresses. Each of the first seven is a whole label.
billed:
  en: >-
    (bill?|billed|invoice|invoiced|charge|credit) to, billed, invoice for,
    (billing|invoice|invoicing) (address|details|information)
  de: rechnungs(adresse|anschrift|empfanger), rechnung an
  fr: factur(e|ee|er) a, adresse de facturation
  es: factura(r|do)? a, (direccion|datos) de facturacion
  it: fattura(re|to) a, intestatario, intestat(o|a) a, indirizzo di fatturazione
  nl: factuuradres, factuur (aan|voor)
buyer:
  en: sold to, customer, client, buyer, purchaser, ordered by, guest, received from, payable by
  de: kunde, (kaufer|kaeufer)( leistungsempfanger)?, auftraggeber, besteller, leistungsempfanger, zahlbar durch
  fr: acheteur, payable par
  es: cliente, comprador
  it: committente, cessionario( committente)?, acquirente
  nl: klant, koper, afnemer, debiteur, opdrachtgever
seller:
  en: seller, vendor, supplier, sold by, merchant, service provider
  de: verkaufer, verkaeufer, lieferant, auftragnehmer, leistungserbringer
  fr: vendeur, fournisseur, prestataire
  es: proveedor, vendedor
  it: fornitore, venditore, cedente( prestatore)?
  nl: leverancier, verkoper
addressee:
  en: to, recipient, addressee, (issued|prepared|quote|quotation|order) (to|for), (service|account) for
  de: an, empfanger
  fr: destinataire, (adresse|envoye) a
  es: destinatario, para, receptor
  it: spett le, spettabile
  nl: aan, geadresseerde, ontvanger
sender:
  en: (bill |billed |invoice )?from, sender, issuer, issued by, billed by
  de: von, absender, rechnungs(steller|aussteller), aussteller
  fr: de, emetteur, expediteur
  es: emisor, remitente
  it: da, mittente, emittente
  nl: van, afzender
delivery:
  en: >-
    (ship|shipped|deliver|delivered|delivery) to, (shipping|delivery|service|site) (address|location),
    consignee
  de: >-
    liefer(adresse|anschrift|ort), (abweichender )?warenempfanger, lieferung an, geliefert an,
    versand(adresse| an)
  fr: livr(e|ee|er) a, (adresse|lieu) de livraison
  es: (enviar|entregar|enviado) a, direccion (de )?(envio|entrega)
  it: (luogo di )?destinazione( merce)?, (indirizzo|luogo) di (consegna|spedizione), spedire a
  nl: (af)?leveradres, verzendadres, geleverd aan
payee:
  en: >-
    (remit|remittance|pay|payment)( payments?)? (to|address), payee, beneficiary, account (holder|name),
    (please )?(make )?(all )?(checks? |cheques? )?payable to
  de: kontoinhaber, zahlungsempfanger, begunstigter
  fr: beneficiaire, titulaire( du compte)?, a l ordre de
  es: beneficiario, titular
  nl: ten name van, tnv, begunstigde
before_label:
  en: name of
  de: (informationen|angaben|daten) (zum|des)
  fr: nom du
  es: (datos|nombre) del?
  it: dati( del)?
after_label:
  en: name, details?, information, info, (and )?address, data, s
  de: daten, adresse, anschrift
  nl: gegevens, naam

# In a form, the label of the party's name.
name:
  en: (company |business |legal )?name, company, address
  de: (firmen)?name, firma, unternehmen, anschrift, adresse
  fr: nom, raison sociale, societe
  es: nombre, razon social
  it: nome, ragione sociale, denominazione
  nl: naam, bedrijf(snaam)?
street:
  en: >-
    street, st, road, rd, avenue, ave, lane, ln, drive, dr, way, boulevard, blvd, court, ct, place, pl,
    square, parkway, pkwy, highway, hwy, suite, ste, apt, floor, unit, building, box, lot
  de: "*(strasse|str|weg|platz|allee|gasse|ring|damm|ufer|chaussee|markt), postfach, ^am, ^an der, ^im"
  fr: rue, av, bd, chemin, route, impasse, quai, cours, bp, cs
  es: ^c, calle, avenida, avda, paseo, plaza, carrer, carretera, ctra, poligono, apartado
  it: via, viale, piazza, corso, largo, strada
  nl: "*(straat|laan|plein|gracht|kade|singel|dijk), postbus"
  other: rua, ul, jalan, jln
# A line that starts with one of these is no name.
starts_no_name:
  en: >-
    page, date, original, copy, duplicate, draft, paid, description, qty, quantity, price$, unit price, total, subtotal, terms,
    payment, details, item, iban, bic, swift, vat, tax, subject, re, dear, hello, hi, thanks?, welcome, your,
    by (post|email|hand), private (and )?confidential, confidential, licensee, formerly
  de: >-
    seite, blatt, datum, kopie, beschreibung, bezeichnung, menge, pos, ust, betreff, sehr geehrte*, liebe*,
    vielen, ihre?, einschreiben, personlich, vertraulich, per
  fr: copie, designation, quantite, objet, bonjour, chere?, votre, recommandee?, lettre
  es: pagina, fecha, copia, descripcion, asunto, estimad*
  it: descrizione, quantita, oggetto, gentil(e|i)$, raccomandata
  nl: omschrijving, betreft, geachte, beste, uw, aangetekend
# Nor is a line that holds one of these.
no_name:
  en: >-
    logo, template, powered by, account, balance, amount, summary, (no|number|id|date|due|address)$, ^(e mail|phone),
    ^(name|address|company|company name|contact|information)$
  de: nummer, nr$, datum$, ^(adresse|anschrift)$
  es: razon social
country:
  en: >-
    germany, france, spain, italy, (the )?netherlands, belgium, switzerland, austria, ireland, canada,
    australia, india, united (kingdom|states)( of america)?, usa?, uk
  de: deutschland, schweiz, osterreich
  fr: belgique, suisse
  es: espana
  it: italia
  nl: nederland, belgie
closing:
  en: yours, sincerely, (kind |best |with best |warm )?regards
  de: mit (freundlichen|besten), (freundliche|herzliche|viele) gr*
  fr: cordialement, .+ salutations
  es: atentamente, (un )?cordial saludo
  it: (cordiali|distinti) saluti
  nl: met vriendelijke, hoogachtend
bank:
  en: "*bank*"
  de: "*sparkasse, postfinance"
  fr: banque, credit (agricole|suisse|mutuel), paribas
  es: banco, caixa*
  it: banca
