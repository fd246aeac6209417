# The labels of numbers and codes.
number:
  en: no, number, num, nbr, n
  de: nr, nummer
  es: numero, nro
code:
  en: id, ref, reference, code
  de: referenz
of:
  fr: de, de la, d, du
  es: del
  it: di, della, dell
  nl: van
document:
  en: document, doc, voucher
  de: beleg, dokument(en)?
  fr: piece
  es: documento, nota
weak:
  en: (our )?ref(erence)?( no)?, (trans|transaction|trn|txn|slip) (no|id)
  de: (unsere? )?(referenz|zeichen), aktenzeichen, geschaftszeichen, vorgangs (nr|nummer)
  fr: (notre|nos) ref*
  es: (nuestra )?referencia, folio
  it: (ns )?rif, prot(ocollo)?( n)?
  nl: (ons )?kenmerk
# Before a kind of document, these point to another one.
another:
  en: original, orig, previous, related, preceding, against, for, to, on, of, ref, cancel*, replac*
  de: zur?, bezug*, storniert*, stornieren, ersetzt, ursprung*, vorherige, vorausgegangene
  fr: sur, pour, origine, annule*, remplace*
  es: rectifica, rectificada, anula*
  it: rif, annull*, storn*
  nl: betreft, oorspronkelijke
customers:
  en: your, customer, client, buyer
  de: ihre?, kunden?, kaufers?, *empfanger
  fr: votre, vos, acheteur
  es: su, cliente
  it: vs, vostro
  nl: uw, klant, afnemer
sellers:
  en: our, work, job, seller, supplier, vendor
  de: unsere?, auftrags?
  fr: notre
  nl: ons, onze
their_reference:
  en: (your|customer|buyer|client) ref(erence)?( no)?
  de: ihre? (referenz|zeichen)
  fr: (votre|vos) ref*
  es: su ref*
  it: vs rif*
  nl: uw (ref*|kenmerk)
# Between a document's number and its date.
dated:
  en: dated, of, on, from, dd
  de: vom, von, am
  fr: du, le
  es: de, del
  nl: van

vat_id:
  en: vat( (id|no|reg*|number))?, gstin, gst (reg*|no|id), abn$
  de: ust (id*|nr), umsatzsteuer (id*|nummer), uid( nr)?, mwst (nr|nummer)
  fr: tva, intracom*
  es: nif, cif
  it: p iva, partita iva, pi$, iva$
  nl: btw*, ondernemings nummer
direct_debit:
  en: your account, direct debit, debited
  de: ihre(m|s)? kontos?, abgebucht, abbuch*, *lastschrift*, mandat*, eingezogen, zahlungspflichtig*
  fr: votre compte, prelev*
  es: su cuenta, domicilia*
  it: addebit*
  nl: uw rekening, incasso, afgeschreven
currency:
  en: currency
  de: "*wahrung, *waehrung"
  fr: devise, monnaie
  es: moneda, divisa
  it: valuta
  nl: munteenheid
