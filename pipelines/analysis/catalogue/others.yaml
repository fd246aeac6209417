# Kinds that the starter does not route. Knowing their titles keeps them from being routed as something else,
# and helps a model that has such a class. __init__.py describes the format.
agenda:
  titles: {en: "agenda, meeting agenda, programme", de: Tagesordnung, fr: ordre du jour, es: orden del día,
    it: ordine del giorno, nl: agenda}
  words: {en: "call to order, welcome, any other business, coffee break, lunch, session, room"}
minutes:
  titles: {en: "minutes, meeting minutes, minutes of meeting, minutes of the meeting, meeting notes", de: "Protokoll,
    Sitzungsprotokoll, Besprechungsprotokoll, Niederschrift", fr: "procès-verbal, compte rendu de réunion",
    es: "acta, acta de reunión", it: "verbale, verbale di riunione", nl: "notulen, vergaderverslag"}
  words: {en: "attendees, present, apologies, action items, motion, seconded, carried, adjourned, next meeting, chair",
    de: "Teilnehmer, anwesend, entschuldigt, Beschluss, TOP, Protokollführer", fr: "présents, excusés, séance, délibération",
    es: "asistentes, acuerdos, se levanta la sesión", it: "presenti, assenti, delibera, seduta",
    nl: "aanwezig, afwezig, actiepunten, rondvraag"}
ticket:
  titles: {en: "boarding pass, ticket, e-ticket, itinerary, travel itinerary, admission ticket, electronic ticket",
    de: "Bordkarte, Fahrkarte, Fahrschein, Eintrittskarte, Online-Ticket, Reiseplan", fr: "carte d'embarquement, billet,
    itinéraire", es: "tarjeta de embarque, billete, itinerario", it: "carta d'imbarco, biglietto",
    nl: "instapkaart, vervoerbewijs, toegangsbewijs"}
  words: {en: "passenger, flight, gate, seat, departure, arrival, boarding time, baggage, terminal, platform, admit one",
    de: "Fluggast, Flug, Sitzplatz, Abfahrt, Ankunft, Gleis", fr: "passager, vol, siège, départ, arrivée, voiture",
    es: "pasajero, vuelo, asiento, salida, llegada", it: "passeggero, volo, posto, partenza, arrivo",
    nl: "passagier, vlucht, stoel, vertrek, aankomst"}
power_of_attorney:
  titles: {en: "power of attorney, last will and testament", de: "Vollmacht, Testament, Vorsorgevollmacht",
    fr: "procuration, testament", es: "poder notarial, testamento", it: "procura, delega", nl: "volmacht, testament"}
waybill:
  titles: {en: "bill of lading, air waybill, waybill, consignment note, shipping label, customs declaration",
    de: "Frachtbrief, Konnossement, Zollanmeldung", fr: "lettre de voiture, connaissement", es: "carta de porte,
    conocimiento de embarque", it: "lettera di vettura, polizza di carico", nl: "vrachtbrief, cognossement"}
  words: {en: "shipper, consignee, port of loading, port of discharge, vessel, container, freight prepaid, notify party"}
timesheet:
  titles: {en: "timesheet, time card, attendance sheet, duty roster, timetable", de: "Stundenzettel, Stundennachweis,
    Arbeitszeitnachweis, Dienstplan, Stundenplan, Fahrplan", fr: "feuille de temps, feuille de présence, emploi du temps",
    es: "registro de jornada, parte de horas, horario", it: "foglio presenze, foglio ore, orario",
    nl: "urenstaat, urenregistratie, rooster"}
  words: {en: "Mon Tue Wed Thu Fri, start time, end time, break, total hours, week ending, supervisor",
    de: "Montag Dienstag Mittwoch, Beginn, Ende, Pause, Stunden", fr: "lundi mardi mercredi, début, fin, heures",
    es: "lunes martes miércoles, entrada, salida, horas", it: "lunedì martedì mercoledì, entrata, uscita, ore",
    nl: "maandag dinsdag woensdag, begin, einde, uren"}
expense_claim:
  titles: {en: "expense claim, expense report, expense claim form, travel expense report", de: "Reisekostenabrechnung,
    Spesenabrechnung, Auslagenerstattung", fr: note de frais, es: "nota de gastos, hoja de gastos", it: nota spese,
    nl: "onkostendeclaratie, onkostennota, declaratieformulier"}
  words: {en: "mileage, meals, lodging, reimbursement, purpose of trip, receipts attached, claimant"}
leave_request:
  titles: {en: "leave request, leave application, holiday request, vacation request, time off request, leave request form",
    de: Urlaubsantrag, fr: demande de congé, es: solicitud de vacaciones, it: richiesta ferie, nl: verlofaanvraag}
mandate:
  titles: {en: "direct debit mandate, sepa direct debit mandate, direct debit instruction", de: "SEPA-Lastschriftmandat,
    Einzugsermächtigung", fr: mandat de prélèvement, es: orden de domiciliación, it: mandato di addebito, nl: machtiging}
work_order:
  titles: {en: "work order, job sheet, service order, repair order, change order, purchase requisition",
    de: "Arbeitsauftrag, Reparaturauftrag", fr: "ordre de travail, fiche d'intervention", es: orden de trabajo,
    it: ordine di lavoro, nl: werkbon}
termination:
  titles: {en: "notice of termination, letter of resignation, notice of cancellation, resignation", de: Kündigung,
    fr: "résiliation, lettre de démission", es: "carta de despido, baja voluntaria", it: "disdetta, dimissioni",
    nl: opzegging}
invitation:
  titles: {en: "invitation, you are invited", de: Einladung, fr: "invitation, convocation", es: invitación, it: invito,
    nl: uitnodiging}
newsletter:
  titles: {en: newsletter, de: Rundbrief, fr: lettre d'information, es: boletín informativo, it: notiziario,
    nl: nieuwsbrief}
job_description:
  titles: {en: "job description, job posting, vacancy", de: "Stellenbeschreibung, Stellenausschreibung, Stellenangebot",
    fr: "offre d'emploi, fiche de poste", es: oferta de empleo, it: offerta di lavoro, nl: "vacature, functieomschrijving"}
  words: {en: "responsibilities, we are looking for, you will, qualifications, we offer, how to apply, full time"}
transcript:
  titles: {en: "transcript, academic transcript, report card, syllabus, mark sheet, exam paper", de: "Notenspiegel,
    Notenübersicht", fr: relevé de notes, es: expediente académico, it: pagella, nl: cijferlijst}
  words: {en: "semester, credits, grade, course code, student id, office hours, assignments, marks"}
policy_document:
  titles: {en: "privacy policy, privacy notice, code of conduct, standard operating procedure", de: "Datenschutzerklärung,
    Hausordnung", fr: "politique de confidentialité, règlement intérieur", es: política de privacidad,
    it: informativa privacy, nl: privacyverklaring}
patent:
  titles: {en: "united states patent, patent application, european patent application, patent application publication",
    de: "Patentschrift, Offenlegungsschrift", fr: demande de brevet}
  words: {en: "inventor, assignee, claims, prior art, embodiment, filed, references cited, drawing sheets"}
booking_confirmation:
  titles: {en: "booking confirmation, reservation confirmation, appointment confirmation", de: "Buchungsbestätigung,
    Reservierungsbestätigung, Terminbestätigung", fr: confirmation de réservation, es: confirmación de reserva,
    it: "conferma di prenotazione, conferma prenotazione", nl: "boekingsbevestiging, reserveringsbevestiging"}
  words: {en: "booking reference, confirmation number, cancellation policy, your booking, your reservation",
    de: "Buchungscode, Buchungsnummer, Ihre Buchung, Stornierungsbedingungen", fr: "votre réservation, annulation",
    es: "su reserva, localizador", it: "la tua prenotazione, codice di prenotazione", nl: "uw boeking, boekingsnummer"}
manual:
  titles:
    en: user manual, user guide, instruction manual, quick start guide, installation guide, operating instructions,
      owner's manual, handbook, leaflet, information leaflet, fact sheet, tutorial, flowchart, workflow, data sheet,
      frequently asked questions, safety instructions
    de: Bedienungsanleitung, Gebrauchsanweisung, Betriebsanleitung, Handbuch, Montageanleitung, Anleitung, Merkblatt,
      Leitfaden, Datenblatt, Informationsblatt, Dokumentation
    fr: mode d'emploi, manuel d'utilisation, notice d'utilisation, guide utilisateur, guide pratique, fiche technique,
      tutoriel, dépliant
    es: manual de usuario, manual de instrucciones, guía de usuario, guía rápida, ficha técnica, folleto
    it: manuale d'uso, istruzioni per l'uso, manuale utente, guida rapida, scheda tecnica, opuscolo
    nl: handleiding, gebruiksaanwijzing, stappenplan, informatieblad
  words:
    en: press the button, warning, caution, step 1, step 2, troubleshooting, do not, the device, install, settings,
      battery, click, select, make sure, for example, should be, how to, this guide, tip, voltage, screen, file, menu
    de: drücken Sie die Taste, Gerät, Sicherheitshinweise, Schritt, klicken Sie, wählen Sie, Einstellungen, Achtung,
      zum Beispiel, Abbildung, Datei, Spannung
    fr: appuyez sur, appareil, consignes de sécurité, cliquez sur, sélectionnez, étape, paramètres, par exemple, fichier,
      écran, utilisateur, logiciel
    es: pulse el botón, aparato, advertencia, haga clic, seleccione, paso, configuración, por ejemplo, archivo, pantalla
    it: premere il tasto, apparecchio, avvertenze, fare clic, selezionare, impostazioni, ad esempio, schermata, utente
    nl: druk op de knop, apparaat, waarschuwing, klik op, selecteer, stap, instellingen, bijvoorbeeld, bestand, scherm
menu:
  titles: {en: "menu, lunch menu, dinner menu, wine list, recipe", de: "Speisekarte, Getränkekarte, Speiseplan,
    Mittagskarte, Wochenkarte", fr: "carte des vins, recette", es: "menú del día, carta de vinos", it: "menù, ricetta",
    nl: "menukaart, weekmenu, afhaalmenu, wijnkaart"}
  words:
    en: starters, mains, desserts, served with, salad, chicken, sauce, cheese, ingredients, tablespoon, oven, soup, grilled,
      homemade, vegetarian, vegan, garlic, onions, tomato, mushrooms, allergens, fries, roasted
    de: Vorspeisen, Hauptgerichte, Salat, Zutaten, Suppe, hausgemacht, vegetarisch, Tomaten, Zwiebeln, Knoblauch, Schinken,
      Käse, Kartoffeln, Beilagen, Allergene, Champignons, gebraten
    fr: entrées, plats, desserts, fromage, salade, fait maison, poulet, sauce, légumes, crème, jambon, oignons, saumon
    es: entrantes, postres, ensalada, casero, pollo, salsa, queso, jamón, cebolla, patatas, a la plancha, raciones
    it: antipasti, primi, secondi, dolci, contorni, pizza, pomodoro, mozzarella, prosciutto, basilico, funghi, insalata,
      salame, origano, al forno
    nl: voorgerechten, hoofdgerechten, nagerechten, soep, salade, huisgemaakt, kip, saus, kaas, groenten, frietjes,
      geserveerd met, per persoon, aardappelen
press_release:
  titles: {en: "press release, news release, for immediate release", de: "Pressemitteilung, Presseinformation",
    fr: communiqué de presse, es: "nota de prensa, comunicado de prensa", it: comunicato stampa, nl: persbericht}
exercise:
  titles: {en: "exercise, exercise sheet, homework, worksheet, lecture notes, problem set", de: "Übungsblatt, Übung,
    Klausur, Arbeitsblatt, Hausarbeit", fr: "exercice, travaux dirigés, travaux pratiques", es: "ejercicios, examen",
    it: "esercizi, esercitazione", nl: "oefeningen, tentamen, werkblad"}
  words: {en: "problem 1, solution, explain, calculate, show that, lecture, points, let x, theorem",
    de: "Aufgabe, Lösung, berechnen Sie, zeigen Sie, Vorlesung, Punkte, Sommersemester, Wintersemester",
    fr: "exercice 1, montrer que, calculer, corrigé, énoncé", es: "ejercicio 1, calcule, demuestre, solución, asignatura",
    it: "esercizio 1, calcolare, dimostrare, soluzione, lezione", nl: "opgave, bereken, toon aan, uitwerking, college"}
