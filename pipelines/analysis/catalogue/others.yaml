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
booking_confirmation:
  titles: {en: "booking confirmation, reservation confirmation, appointment confirmation", de: "Buchungsbestätigung,
    Reservierungsbestätigung, Terminbestätigung", fr: confirmation de réservation, es: confirmación de reserva,
    it: "conferma di prenotazione, conferma prenotazione", nl: "boekingsbevestiging, reserveringsbevestiging"}
  words: {en: "check-in, check-out, nights, guests, room type, booking reference, cancellation policy",
    de: "Anreise, Abreise, Nächte, Gäste, Zimmer", fr: "arrivée, départ, nuits, chambre", es: "entrada, noches, habitación",
    it: "arrivo, notti, camera, ospiti", nl: "inchecken, nachten, kamer, gasten"}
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
manual:
  titles: {en: "user manual, user guide, instruction manual, quick start guide, installation guide, operating instructions,
    owner's manual, handbook", de: "Bedienungsanleitung, Gebrauchsanweisung, Betriebsanleitung, Handbuch,
    Montageanleitung", fr: "mode d'emploi, manuel d'utilisation, notice d'utilisation", es: "manual de usuario,
    manual de instrucciones", it: "manuale d'uso, istruzioni per l'uso, manuale utente", nl: "handleiding,
    gebruiksaanwijzing"}
  words: {en: "press the button, warning, step, troubleshooting, do not, the device, install, settings, battery",
    de: "drücken Sie die Taste, Gerät, Sicherheitshinweise, Schritt", fr: "appuyez sur, appareil, consignes de sécurité",
    es: "pulse el botón, aparato, advertencia", it: "premere il tasto, apparecchio, avvertenze",
    nl: "druk op de knop, apparaat, waarschuwing"}
menu:
  titles: {en: "menu, lunch menu, dinner menu, wine list", de: "Speisekarte, Getränkekarte, Speiseplan",
    fr: carte des vins, es: menú del día, it: menù, nl: menukaart}
  words: {en: "starters, mains, desserts, served with, salad, chicken, sauce, cheese, ingredients, tablespoon, oven",
    de: "Vorspeisen, Hauptgerichte, Salat, Zutaten", fr: "entrées, plats, desserts, fromage", es: "entrantes, postres,
    ensalada", it: "antipasti, primi, secondi, dolci", nl: "voorgerechten, hoofdgerechten, nagerechten"}
invitation:
  titles: {en: "invitation, you are invited", de: Einladung, fr: "invitation, convocation", es: invitación, it: invito,
    nl: uitnodiging}
press_release:
  titles: {en: "press release, news release, for immediate release", de: Pressemitteilung, fr: communiqué de presse,
    es: "nota de prensa, comunicado de prensa", it: comunicato stampa, nl: persbericht}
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
