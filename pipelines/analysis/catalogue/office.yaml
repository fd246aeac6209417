# What offices write, publish and keep. __init__.py describes the format.
advertisement:
  by_look: true
  names: ad, advert, flyer, brochure, marketing
  also_titled: price_list, invitation
  titles: {en: "advertisement, special offer, grand opening", de: "Werbung, Sonderangebot, Prospekt",
    fr: "publicité, offre spéciale", es: "publicidad, oferta especial, rebajas",
    it: "pubblicità, offerta speciale", nl: "advertentie, reclame, uitverkoop"}
  words:
    en: free, save, coupon, buy one get one, try today, enjoy, limited time only, shop now, discover, introducing, new,
      best, win, prize, gift, bonus, special, discount, off, call now, visit us, order today, offer ends, join us, deal,
      while stocks last, exclusive, book now, follow us, learn more, quality, sign up, taste
    de: jetzt, gratis, sparen, Rabatt, nur für kurze Zeit, entdecken Sie, Aktion, Gutschein, neu, sichern Sie sich,
      solange der Vorrat reicht, besuchen Sie uns
    fr: profitez, gratuit, réduction, promotion, découvrez, nouveau, offert, jusqu'à, dans la limite des stocks
    es: gratis, descuento, promoción, descubre, ahorra, nuevo, solo por tiempo limitado, aprovecha, llama ahora
    it: gratis, sconto, promozione, scopri, risparmia, novità, solo per pochi giorni, approfitta, omaggio
    nl: gratis, korting, actie, ontdek, bespaar, nieuw, op is op, profiteer, bestel nu
email:
  by_look: true
  names: mail, e-mail
  titles: {en: e-mail message}
  words:
    en: Original Message, From, Sent, To, Cc, Subject, RE, FW, Fwd, Forwarded by, Importance High, Attachments, AM, PM,
      Monday, Tuesday, Wednesday, Thursday, Friday, reply, thanks, inbox, message, wrote, unsubscribe, gmail, outlook,
      fyi, let me know, hi, hello, sent from my, reply-to, intended recipient
    de: Von, Gesendet, An, Betreff, AW, WG, ursprüngliche Nachricht, schrieb, Hallo, viele Grüße, Anhang
    fr: De, Envoyé, À, Objet, TR, message d'origine, a écrit, bonjour, pièces jointes, message transféré
    es: De, Enviado el, Para, Asunto, RV, mensaje original, escribió, hola, saludos, datos adjuntos
    it: Da, Inviato, A, Oggetto, messaggio originale, ha scritto, ciao, buongiorno, allegati
    nl: Van, Verzonden, Aan, Onderwerp, oorspronkelijk bericht, schreef, hoi, groeten, bijlagen
memo:
  titles:
    en: memo, memorandum, interoffice memorandum, inter-office correspondence, internal memo, office memorandum,
      interoffice memo, internal correspondence
    de: Aktennotiz, Hausmitteilung, interne Mitteilung, Aktenvermerk, Vermerk
    fr: note de service, note interne, mémorandum
    es: memorando, memorándum, nota interna, comunicado interno
    it: nota interna, comunicazione interna, promemoria
    nl: memo, notitie, interne mededeling
  words:
    en: TO FROM DATE SUBJECT, distribution, cc, attachment, attached for your review, per your request, interoffice,
      intra-company, copies, confidential, listed below, advise, discussed, meeting, recommend, effective, all staff
    de: An Von Datum Betreff, Verteiler, an alle Mitarbeiter, zur Kenntnis
    fr: destinataires, émetteur, à l'ensemble du personnel, pour information, diffusion
    es: Para De Fecha Asunto, a todo el personal, para su conocimiento
    it: a tutto il personale, per conoscenza, si comunica che
    nl: Aan Van Datum Betreft, aan alle medewerkers, ter informatie
report:
  also_titled: presentation, budget, form
  titles:
    en: report, annual report, quarterly report, status report, monthly report, financial report, audit report,
      white paper, executive summary, sustainability report, inspection report, project report, market report,
      financial statements, balance sheet, income statement, case study, business plan
    de: Bericht, Jahresbericht, Geschäftsbericht, Quartalsbericht, Lagebericht, Prüfbericht, Abschlussbericht, Gutachten,
      Jahresabschluss, Statusbericht, Tätigkeitsbericht, Nachhaltigkeitsbericht
    fr: rapport, rapport annuel, rapport d'activité, rapport de gestion, rapport d'audit, livre blanc
    es: informe, informe anual, memoria anual, informe de gestión, informe trimestral, reporte
    it: relazione, relazione annuale, rapporto, relazione sulla gestione, bilancio d'esercizio, rapporto annuale
    nl: rapport, jaarverslag, verslag, kwartaalverslag, jaarrekening, eindrapport, voortgangsrapportage
  words:
    en: executive summary, table of contents, key findings, overview, introduction, recommendations, prepared by,
      highlights, revenue, growth, quarter, performance, outlook, results, analysis, compared with, fiscal year,
      shareholders, net income, year ended, securities and exchange commission, appendix, figure, conclusion
    de: Zusammenfassung, Inhaltsverzeichnis, Ergebnisse, Einleitung, Geschäftsjahr, Umsatz, im Vergleich zum Vorjahr,
      Ausblick, Empfehlungen, Entwicklung, Kennzahlen
    fr: synthèse, sommaire, résultats, chiffre d'affaires, exercice, perspectives, recommandations, faits marquants
    es: resumen ejecutivo, índice, resultados, conclusiones, recomendaciones, ejercicio, evolución, crecimiento
    it: sintesi, indice, risultati, conclusioni, raccomandazioni, esercizio, andamento, ricavi
    nl: samenvatting, inhoudsopgave, resultaten, conclusies, aanbevelingen, boekjaar, omzet, vooruitzichten
presentation:
  names: slides
  also_titled: report, agenda, press_release
  titles: {en: "presentation, investor presentation, pitch deck", de: "Präsentation, Vortrag", fr: présentation,
    es: presentación, it: presentazione, nl: presentatie}
  words:
    en: agenda, overview, objectives, strategy, key issues, next steps, recommendations, remarks by, speech, slide,
      good morning, ladies and gentlemen, thank you, goals, mission, opportunities, highlights, conference, outline,
      presented by, background, implications, vision, priorities, challenges, initiatives, workshop, seminar, speaker,
      talking points, welcome, lecture, introduction to, for immediate release
    de: Agenda, Überblick, Ziele, nächste Schritte, Folie, vielen Dank für Ihre Aufmerksamkeit, Referent
    fr: sommaire, objectifs, prochaines étapes, présenté par, merci de votre attention, enjeux
    es: agenda, objetivos, próximos pasos, presentado por, gracias por su atención, ponente
    it: agenda, obiettivi, prossimi passi, relatore, grazie per l'attenzione
    nl: agenda, doelstellingen, volgende stappen, spreker, bedankt voor uw aandacht
news_article:
  by_look: true
  names: news, newspaper
  also_titled: press_release, newsletter, report
  words:
    en: The Times, Post, Journal, Tribune, Herald, Daily News, Gazette, staff writer, staff reporter, correspondent,
      Associated Press, Reuters, he said, she said, spokesman said yesterday, officials say, continued on page,
      newspaper, editorial, opinion, according to, told reporters, last week, circulation, magazine, editor, critics,
      lawmakers, senator, congress, governor, government, court, judge, lawsuit, industry, analysts, percent, billion
    de: Zeitung, dpa, sagte, Sprecher, Redaktion, nach Angaben, am Montag, Regierung
    fr: journal, AFP, a déclaré, selon, porte-parole, rédaction, gouvernement
    es: diario, EFE, dijo, según, portavoz, redacción, gobierno
    it: quotidiano, ANSA, ha detto, secondo, portavoce, redazione, governo
    nl: krant, ANP, zegt, volgens, woordvoerder, redactie, kabinet
scientific_publication:
  by_look: true
  names: paper, scientific paper
  also_titled: report, scientific_report
  titles: {en: "research article, original article, original research, review article, short communication"}
  words:
    en: Journal of, Vol, pp, abstract, keywords, key words, introduction, received, accepted for publication, revised,
      reprinted from, copyright, Elsevier, Springer, Wiley, Department of, University, School of Medicine, et al, doi,
      materials and methods, corresponding author, reprint requests, this work was supported by, issn, proceedings,
      arxiv, preprint, we propose, in this paper, we show, cells, protein, patients, induced, evidence, studies, fig
    de: Zeitschrift für, Zusammenfassung, Schlüsselwörter, Einleitung, Universität, Institut für, Literatur
    fr: revue, résumé, mots-clés, université, laboratoire, cet article, bibliographie
    es: revista, resumen, palabras clave, universidad, este artículo, recibido, aceptado
    it: rivista, riassunto, parole chiave, università, dipartimento di, questo articolo
    nl: tijdschrift voor, samenvatting, trefwoorden, universiteit, dit artikel, literatuur
scientific_report:
  also_titled: report, medical
  titles: {en: "research report, progress report, final report, technical report, study report, test report",
    de: "Forschungsbericht, Versuchsbericht", fr: "rapport de recherche, rapport d'essai",
    es: "informe de investigación, informe de ensayo", it: "rapporto di ricerca, rapporto di prova",
    nl: onderzoeksrapport}
  words:
    en: project title, project number, project leader, period covered, objective, summary, results, conclusions, study,
      protocol, test article, sponsor, laboratory, experiment, samples were analyzed, method, procedure, table, mean,
      standard deviation, control, dose group, written by, research and development, determination, concentration,
      compound, rats, mice, exposure, assay, toxicity, investigator, measured, statistical, treated, chromatography
    de: Versuch, Proben, Messung, Labor, Methode, Konzentration, Standardabweichung
    fr: essai, échantillons, mesure, laboratoire, méthode, concentration, écart type
    es: ensayo, muestras, medición, laboratorio, método, concentración
    it: prova, campioni, misura, laboratorio, metodo, concentrazione
    nl: proef, monsters, meting, laboratorium, methode, concentratie
specification:
  by_look: true
  names: spec
  also_titled: form
  titles:
    en: specification, product specification, material safety data sheet, safety data sheet, technical data sheet,
      data sheet, technical specification, specifications
    de: Spezifikation, Datenblatt, Sicherheitsdatenblatt, technisches Datenblatt, Produktspezifikation
    fr: fiche technique, fiche de données de sécurité, spécification, cahier des charges
    es: ficha técnica, ficha de datos de seguridad, especificación, especificaciones técnicas
    it: scheda tecnica, scheda di sicurezza, scheda dati di sicurezza, specifica tecnica
    nl: specificatie, veiligheidsinformatieblad, technische fiche, productspecificatie
  words:
    en: spec no, hazardous ingredients, physical data, effective date, supersedes, revision, reason for change, target,
      minimum, maximum, tolerance, limits, length, width, weight, circumference, mm, density, part number, item code,
      drawing, requirements, test method, shall conform, boiling point, flash point, specific gravity, solubility,
      formula, storage, first aid, cas, composition, appearance, viscosity, moisture, thickness, diameter, nominal
    de: technische Daten, Abmessungen, Toleranz, Werkstoff, Dichte, Flammpunkt, Lagerung, Nennspannung
    fr: caractéristiques techniques, dimensions, tolérance, matériau, densité, point d'éclair, stockage
    es: características técnicas, dimensiones, tolerancia, material, densidad, almacenamiento
    it: caratteristiche tecniche, dimensioni, tolleranza, materiale, densità, stoccaggio
    nl: technische gegevens, afmetingen, tolerantie, materiaal, dichtheid, opslag
handwritten:
  by_look: true
  also_titled: memo, letter
file_folder:
  by_look: true
