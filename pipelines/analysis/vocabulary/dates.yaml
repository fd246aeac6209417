# The labels of dates.
date:
  en: date, dated, dt
  de: datum
  es: fecha
  it: data
time:
  en: (and )?time
  de: (und )?(uhrzeit|zeit)
  fr: (et )?heure
  es: (y )?hora
  it: (e )?ora
# "Place and date"
before_date:
  en: place, and, no
  de: ort, und, nr
  fr: lieu, et
  es: lugar, y
  it: luogo, e
  nl: plaats, en
issued:
  en: >-
    issu(e|ed|ing)( date)?, (document|doc|voucher|transaction|purchase) date, tax point, date paid,
    submitted( on)?
  de: ausstellung*, ausgestellt, (beleg|dokument|dokumenten|brief) datum
  fr: d?emission, emise?, date du document, fait a .+ le$
  es: emision, expedicion, emitid(a|o)
  it: emissione, emess(a|o), data (del )?doc*
  nl: dagtekening, uitgifte*
due:
  en: >-
    due( date| on| by| before)?$, date due, pay(able|ment)? (by|before|until)$, payment deadline
  de: fa(e)?llig*, zahlbar*, zahlungs(ziel|termin|frist)
  fr: d?echeance, date limite, payable (avant |au )?le, date de reglement
  es: vencimientos?, vence, vto, fecha limite
  it: scadenz(a|e), scad
  nl: verval (datum|dag), uiterste betaal*, betalen voor
paying:
  en: pay*, due, remit*
  de: "*zahl*, *berweis*, begleich*"
  fr: regl*, paie*, prelev*
  es: pag(a|o|u)*
  nl: betal*, voldoe*, maken
until:
  en: by, before, until, than
  de: bis( zum)?, spatestens( am| zum)?
  fr: avant( le)?, tard le, jusqu au
  es: antes del?, hasta( el)?
  it: entro( il)?
  nl: voor, uiterlijk( op)?
early_payment:
  en: discount
  de: skonto
  fr: escompte
other:
  en: >-
    deliver*, ship*, dispatch*, despatch*, service, supply, period, birth, dob, expir*, valid*, arriv*,
    depart*, check (in|out), start*, end(ing)?, next, previous, last, print*, since, required, request*,
    effective, read(ing)?, until, from$, to$, contract
  de: >-
    liefer(?!schein)*, *leistung*, versand*, *zeitraum, geburt*, geb, gultig, anreise, abreise, druck*,
    *beginn, bis, ab$, schreiben, nachricht, vertrag*, skonto, valuta
  fr: livraison, livree?, prestation, naissance, prochaine?, periode, contrat
  es: entrega, envio, nacimiento, periodo, contrato
  it: consegna, nascita, spedizione
  nl: lever(?!bon)*, geboorte*, geldig
