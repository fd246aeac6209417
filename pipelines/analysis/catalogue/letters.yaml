# Letters that cost money when they are missed. Many have no title, so their words say who writes, and what for.
# __init__.py describes the format.
official_notice:
  letter: true
  includes: penalty_notice, court_document
  names: official letter, government letter
  titles:
    en: notice of assessment, tax assessment, notice of determination, enforcement notice, penalty notice, official notice,
      notice of deficiency, notice of intent to levy, notice of audit, decision notice, improvement notice,
      notice of intended prosecution, compliance check, notice to file, abatement notice, notice of decision,
      late filing penalty, information notice, notice of proposed assessment, prohibition notice, jury summons
    de: Bescheid, Steuerbescheid, Gebührenbescheid, Bewilligungsbescheid, Genehmigungsbescheid, Widerspruchsbescheid,
      Ablehnungsbescheid, Beitragsbescheid, Gewerbesteuerbescheid, Einkommensteuerbescheid, Umsatzsteuerbescheid,
      Grundsteuerbescheid, Haftungsbescheid, Kostenbescheid, Leistungsbescheid, Änderungsbescheid, Zuwendungsbescheid,
      Feststellungsbescheid, Rückforderungsbescheid, Festsetzungsbescheid, Vorauszahlungsbescheid, Prüfungsanordnung,
      Anordnung, Ordnungsverfügung, Verfügung, Anhörung, Pfändungs- und Einziehungsverfügung, Vollstreckungsankündigung,
      Vorladung, Baugenehmigung, Auskunftsersuchen, Zwangsgeldandrohung
    fr: avis d'imposition, avis d'impôt, avis de mise en recouvrement, proposition de rectification, arrêté,
      avis de vérification, avis de contrôle, notification de décision, saisie administrative à tiers détenteur,
      lettre d'observations, avis de taxe foncière, avertissement-extrait de rôle, contrainte
    es: resolución, notificación, requerimiento, providencia de apremio, propuesta de liquidación, diligencia de embargo,
      liquidación provisional, trámite de audiencia, acuerdo de iniciación, notificación de resolución,
      expediente sancionador, acta de infracción
    it: avviso di accertamento, cartella di pagamento, ordinanza, avviso di addebito, comunicazione di irregolarità,
      intimazione di pagamento, avviso di liquidazione, provvedimento, avvio del procedimento, ordinanza ingiunzione,
      invito a comparire, avviso bonario
    nl: beschikking, aanslag, belastingaanslag, aanslagbiljet, voorlopige aanslag, besluit, dwangbevel,
      last onder dwangsom, beslissing op bezwaar, boetebeschikking, omgevingsvergunning, informatieverzoek
  words:
    en: HM Revenue & Customs, HMRC, Internal Revenue Service, Department of the Treasury, Department of Revenue, tax office,
      Companies House, borough council, city council, county council, Health and Safety Executive, Environment Agency,
      Information Commissioner, Pensions Regulator, inspector, authorised officer, compliance officer, enforcement officer,
      you are required to, you are hereby notified, notice is hereby given, you must comply, failure to comply,
      is an offence, you have the right to appeal, if you disagree with this decision, we may charge a penalty,
      under section, of the Act, Regulations, statutory, tribunal, prosecution, taxpayer, your tax return,
      within 30 days of the date of this notice, case reference, we have decided, inspection of your premises, levy
    de: Finanzamt, Landratsamt, Regierungspräsidium, Bezirksregierung, Bundesamt, Landesamt, Ordnungsamt, Hauptzollamt,
      Stadtverwaltung, Bezirksamt, Gewerbeaufsicht, Agentur für Arbeit, Jobcenter, Deutsche Rentenversicherung,
      Berufsgenossenschaft, Bundesanstalt, Polizeipräsidium, Behörde, Dezernat, Referat, Sachgebiet, Aktenzeichen,
      Kassenzeichen, Rechtsbehelfsbelehrung, Rechtsmittelbelehrung, gegen diesen Bescheid, nach Bekanntgabe,
      Widerspruch erhoben werden, zur Niederschrift, wird festgesetzt, ergeht folgender Bescheid, wird angeordnet,
      sofortige Vollziehung, Zwangsgeld, Säumniszuschlag, Verspätungszuschlag, Gelegenheit zur Stellungnahme,
      Sie sind verpflichtet, VwVfG, VwGO, SGB, Abgabenordnung, Außenprüfung, Postzustellungsurkunde, Im Auftrag,
      Verwaltungsgericht, Tenor, Begründung, Kosten des Verfahrens, Ihr Antrag wird
    fr: République française, Liberté Égalité Fraternité, direction générale des finances publiques, préfecture,
      le préfet, service des impôts, Trésor public, URSSAF, inspection du travail, ministère, l'administration,
      voies et délais de recours, recours gracieux, recours contentieux, tribunal administratif, vu le code, considérant,
      la présente décision, à compter de sa notification, livre des procédures fiscales, code général des impôts,
      majoration, vous disposez d'un délai, présenter vos observations, l'inspecteur, le comptable public, par délégation
    es: Agencia Tributaria, Ministerio, Ayuntamiento, Tesorería General de la Seguridad Social, Inspección de Trabajo,
      Delegación, Consejería, Diputación, número de expediente, recurso de reposición, recurso de alzada,
      contencioso-administrativo, contra la presente resolución, días hábiles, día siguiente al de la notificación,
      Ley General Tributaria, procedimiento administrativo, alegaciones, se le requiere, se le notifica, resuelve,
      obligado tributario, recargo de apremio, sede electrónica, código seguro de verificación, Real Decreto
    it: Agenzia delle Entrate, Riscossione, Comune di, Ministero, Prefettura, INPS, INAIL, Ispettorato del lavoro,
      Direzione provinciale, Guardia di Finanza, protocollo, responsabile del procedimento, il dirigente, il funzionario,
      avverso il presente provvedimento, è ammesso ricorso, entro 60 giorni dalla notifica, Corte di giustizia tributaria,
      contribuente, sanzioni amministrative, visto il decreto, ordina, dispone, iscrizione a ruolo, D.Lgs, D.P.R.
    nl: Belastingdienst, Gemeente, burgemeester en wethouders, Ministerie, UWV, Arbeidsinspectie, Omgevingsdienst,
      Provincie, FOD Financiën, de inspecteur, de heffingsambtenaar, aanslagnummer, zaaknummer, bezwaar maken,
      bezwaarschrift, binnen zes weken, bent u het niet eens met dit besluit, wij hebben besloten, dwangsom,
      Algemene wet bestuursrecht, zienswijze, verzuimboete, u bent verplicht, handhaving, toezichthouder, dagtekening
penalty_notice:
  letter: true
  names: parking fine, fine
  titles:
    en: penalty charge notice, parking ticket, parking charge notice, fixed penalty notice, notice of violation,
      parking citation, notice to owner, notice of infraction
    de: Bußgeldbescheid, Verwarnungsgeld, Verwarnung, Anhörungsbogen, Zeugenfragebogen, Anhörung im Bußgeldverfahren
    fr: avis de contravention, amende forfaitaire, forfait de post-stationnement
    es: notificación de denuncia, multa, boletín de denuncia
    it: verbale di contestazione, verbale di accertamento, verbale di violazione
    nl: verkeersboete, naheffingsaanslag, onmiddellijke inning
  words:
    en: vehicle, contravention, registration mark, offence, penalty, appeal, registered keeper, speed limit, police,
      Road Traffic Act, name of the driver, fixed penalty, penalty points
    de: Bußgeldstelle, Kennzeichen, Ordnungswidrigkeit, Tatort, Einspruch, zulässige Höchstgeschwindigkeit, Geldbuße,
      Ihnen wird vorgeworfen, Fahrzeugführer, Personalien, Fahrverbot, StVO, OWiG, Beweismittel, Halter
    fr: infraction, amende, immatriculation, excès de vitesse, vitesse retenue, désigner le conducteur, code de la route,
      officier du ministère public, retrait de points, requête en exonération
    es: infracción, matrícula, sanción, Dirección General de Tráfico, hecho denunciado, identificar al conductor,
      exceso de velocidad, pago con reducción, precepto infringido
    it: violazione, targa, sanzione, Polizia Locale, Codice della Strada, limite di velocità, dati del conducente,
      decurtazione punti, Giudice di Pace, trasgressore
    nl: overtreding, kenteken, boete, Centraal Justitieel Incassobureau, CJIB, maximumsnelheid, officier van justitie,
      administratiekosten, gedraging, feitcode
court_document:
  letter: true
  titles:
    en: summons, subpoena, court order, judgment, affidavit, writ, notice of hearing, memorandum opinion, claim form,
      writ of garnishment, attachment of earnings order
    de: Urteil, Beschluss, Ladung, Mahnbescheid, Vollstreckungsbescheid, Strafbefehl, Versäumnisurteil,
      Pfändungs- und Überweisungsbeschluss, Kostenfestsetzungsbeschluss, einstweilige Verfügung, Eröffnungsbeschluss
    fr: assignation, jugement, injonction de payer, ordonnance de référé, citation à comparaître, signification
    es: sentencia, citación, cédula de citación, cédula de emplazamiento, diligencia de ordenación
    it: sentenza, atto di citazione, decreto ingiuntivo, atto di pignoramento
    nl: dagvaarding, vonnis, exploot, proces-verbaal
  words:
    en: plaintiff, defendant, district court, county court, superior court, case no, it is ordered, petitioner,
      you are hereby summoned, clerk of the court, judge, the hearing will take place, default judgment
    de: Amtsgericht, Landgericht, Arbeitsgericht, Insolvenzgericht, Staatsanwaltschaft, in dem Rechtsstreit, Kläger,
      Beklagte, im Namen des Volkes, wird beschlossen, Geschäftsstelle, Urkundsbeamtin, Richter, Rechtspfleger,
      Termin zur mündlichen Verhandlung, beglaubigte Abschrift, Schuldnerin, Ermittlungsverfahren, Gerichtsvollzieher
    fr: tribunal judiciaire, tribunal de commerce, demandeur, défendeur, audience, le greffier, au nom du peuple français,
      conseil de prud'hommes, par ces motifs, commissaire de justice, huissier
    es: juzgado, demandante, demandado, primera instancia, procedimiento monitorio, administración de justicia, fallo,
      magistrado, comparecer, autos
    it: tribunale, attore, convenuto, udienza, il giudice, in nome del popolo italiano, cancelleria, ingiunge, ricorrente
    nl: rechtbank, eiser, gedaagde, kantonrechter, zitting, griffier, gerechtsdeurwaarder, in naam van de Koning
legal_letter:
  letter: true
  names: lawyer's letter, solicitor's letter
  titles:
    en: letter before claim, letter before action, letter of claim, cease and desist, demand letter, statutory demand,
      notice of breach, notice of default, notice of claim, pre-action letter, legal notice, litigation hold,
      notice of infringement, letter of demand, notice of intent to sue, without prejudice, notice of dispute
    de: Abmahnung, Anwaltsschreiben, Unterlassungserklärung, Klageschrift, Klage, Schriftsatz, Klageerwiderung,
      Vertretungsanzeige, Aufforderungsschreiben, Schadensersatzforderung, Forderungsschreiben, Vergleichsangebot,
      Kündigungsschutzklage
    fr: mise en demeure, lettre de mise en demeure, sommation, sommation de payer, lettre officielle
    es: burofax, requerimiento extrajudicial, reclamación extrajudicial, requerimiento previo, carta de cese
    it: diffida, diffida ad adempiere, costituzione in mora, messa in mora, atto di diffida, atto di precetto,
      diffida e messa in mora, invito alla negoziazione assistita
    nl: ingebrekestelling, sommatie, aansprakelijkstelling, sommatiebrief, stuiting van verjaring
  words:
    en: solicitors, attorneys at law, law offices, law firm, LLP, Esq, we act for, we are instructed, our client, my client,
      this firm represents, we represent, has retained, on behalf of our client, issue proceedings, legal proceedings,
      file suit, lawsuit, without further notice, breach of contract, damages, interest and costs, attorneys' fees,
      all rights are reserved, rights and remedies, pre-action protocol, independent legal advice, injunction,
      infringement, we hereby demand, written undertaking, Solicitors Regulation Authority, preserve all documents
    de: Rechtsanwalt, Rechtsanwältin, Rechtsanwälte, Kanzlei, Fachanwalt, PartG mbB, unsere Mandantin, unser Mandant,
      unserer Mandantschaft, meine Mandantin, meines Mandanten, namens und im Auftrag, namens und in Vollmacht,
      wir vertreten, zeigen wir an, rechtlichen Interessen, anwaltlich versichert, ordnungsgemäße Bevollmächtigung,
      fordern wir Sie auf, nach fruchtlosem Fristablauf, gerichtliche Schritte, Klage erheben, Schadensersatz,
      strafbewehrte Unterlassungserklärung, Kosten unserer Inanspruchnahme, Gegenstandswert, RVG, BGB,
      mit kollegialen Grüßen, ohne Anerkennung einer Rechtspflicht, Prozessbevollmächtigte, Anspruch
    fr: avocat, avocats, cabinet d'avocats, avocat au barreau, avocat à la cour, Maître, SELARL, ma cliente, mon client,
      notre cliente, en qualité de conseil, je suis le conseil de, m'a chargé de la défense de ses intérêts,
      je vous mets en demeure, sous huitaine, à défaut, saisir la juridiction compétente, dommages et intérêts,
      code civil, sous toutes réserves, votre conseil habituel, confrère, poursuites judiciaires, préjudice
    es: abogados, abogado, despacho, bufete, letrado, colegiado, mi cliente, nuestro cliente, mi representada, mi mandante,
      en nombre y representación de, le requerimos formalmente, plazo improrrogable, acciones judiciales,
      acciones legales oportunas, daños y perjuicios, incumplimiento contractual, intereses y costas, Código Civil,
      interrumpir la prescripción, sin más aviso, solución amistosa
    it: studio legale, avvocato, Avv., in nome e per conto, mio assistito, mia assistita, nostra assistita,
      mi ha conferito mandato, Vi invito e diffido, entro e non oltre, in difetto, adire le vie legali,
      autorità giudiziaria, risarcimento dei danni, inadempimento, con aggravio di spese, codice civile,
      interruzione della prescrizione, con ogni riserva, senza ulteriore avviso
    nl: advocaten, advocaat, advocatenkantoor, mijn cliënt, cliënte, namens cliënte, tot mij wendde zich,
      belangen te behartigen, sommeer ik u, stel ik u in gebreke, aansprakelijk, bij gebreke waarvan, rechtsmaatregelen,
      gerechtelijke procedure, kort geding, schadevergoeding, buitengerechtelijke kosten,
      onder voorbehoud van alle rechten, Burgerlijk Wetboek, toerekenbare tekortkoming, derdengelden
complaint:
  letter: true
  titles:
    en: complaint, letter of complaint, formal complaint, grievance, customer complaint, notice of defects,
      damage claim, warranty claim, complaint letter
    de: Beschwerde, Reklamation, Mängelrüge, Mängelanzeige, Beanstandung, Schadensanzeige, Schadensmeldung,
      Kundenbeschwerde, Dienstaufsichtsbeschwerde
    fr: réclamation, lettre de réclamation, plainte, contestation
    es: reclamación, queja, carta de reclamación, carta de queja, hoja de reclamaciones
    it: reclamo, lettera di reclamo, contestazione, denuncia di vizi, segnalazione di disservizio
    nl: klacht, klachtenbrief, klachtbrief, reclamatie
  words:
    en: I am writing to complain, complain, dissatisfied, dissatisfaction, disappointed, disappointment, unhappy,
      unacceptable, not acceptable, appalled, frustrated, poor service, poor quality, faulty, defective, arrived damaged,
      broken, stopped working, rude, still have not received, nobody has, several times, third time, I expect,
      full refund, money back, replacement, compensation, an apology, put this right, resolve this matter,
      ombudsman, trading standards, take my business elsewhere, inconvenience, was promised
    de: beschweren, reklamieren, beanstanden, rügen, unzufrieden, enttäuscht, verärgert, inakzeptabel, nicht akzeptabel,
      nicht hinnehmbar, Zumutung, mangelhaft, Mängel, defekt, beschädigt, leider musste ich feststellen,
      mussten wir feststellen, trotz mehrfacher, bis heute nicht, zum wiederholten Male, unfreundlich, ich erwarte,
      wir erwarten, Nachbesserung, Ersatzlieferung, Kaufpreis zurück, Entschädigung, Minderung, Abhilfe,
      Verbraucherzentrale, funktioniert nicht, Schaden
    fr: mécontentement, mécontent, insatisfaction, déçu, déception, inacceptable, inadmissible, me plaindre, je déplore,
      défectueux, endommagé, en panne, non conforme, malgré mes relances, à plusieurs reprises, toujours pas reçu,
      je constate, j'exige, remboursement intégral, remplacement, dédommagement, geste commercial, désagrément,
      médiateur, remédier à cette situation, nuisances
    es: quejarme, mi malestar, descontento, insatisfacción, decepcionado, indignación, inaceptable, inadmisible,
      defectuoso, dañado, averiado, no funciona, mal servicio, pésimo, trato recibido, en varias ocasiones,
      sigo sin recibir, exijo, devolución del importe, sustitución, compensación, oficina de consumo, una solución
    it: lamentare, disappunto, insoddisfazione, insoddisfatto, deluso, inaccettabile, disservizio, difettoso,
      danneggiato, non funziona, non conforme, scortese, nonostante i ripetuti solleciti, più volte,
      non ho ancora ricevuto, pretendo, chiedo il rimborso, sostituzione, indennizzo, disagio,
      associazione dei consumatori, sporgere reclamo
    nl: klacht indienen, klagen, ontevreden, ongenoegen, teleurgesteld, onacceptabel, onaanvaardbaar, defect, beschadigd,
      kapot, werkt niet, slechte service, onvriendelijk, meerdere keren, nog steeds niet, tot mijn verbazing,
      ik verwacht, geld terug, vervanging, vergoeding, passende oplossing, geschillencommissie, overlast
