# Documents about people and agreements. __init__.py describes the format.
contract:
  also_titled: letter, policy_document
  titles:
    en: contract, agreement, employment contract, service agreement, non-disclosure agreement, lease agreement,
      tenancy agreement, terms and conditions, memorandum of understanding, master services agreement, lease, addendum,
      license agreement, purchase agreement, contract of employment, statement of work, terms of service, amendment,
      confidentiality agreement, data processing agreement, loan agreement
    de: Vertrag, Arbeitsvertrag, Mietvertrag, Kaufvertrag, Vereinbarung, Dienstleistungsvertrag, Rahmenvertrag,
      Werkvertrag, Geheimhaltungsvereinbarung, Darlehensvertrag, Allgemeine Geschäftsbedingungen, Wartungsvertrag,
      Aufhebungsvertrag, Beratervertrag, Liefervertrag, Lizenzvertrag, Vertraulichkeitsvereinbarung
    fr: contrat, contrat de travail, contrat de location, bail, convention, accord de confidentialité, avenant,
      contrat de prestation de services, conditions générales de vente
    es: contrato, contrato de trabajo, contrato de arrendamiento, acuerdo, convenio, acuerdo de confidencialidad,
      contrato de prestación de servicios, contrato de compraventa
    it: contratto, contratto di lavoro, contratto di locazione, accordo, scrittura privata, accordo di riservatezza,
      convenzione, contratto di fornitura
    nl: overeenkomst, arbeidsovereenkomst, huurovereenkomst, koopovereenkomst, contract, algemene voorwaarden,
      geheimhoudingsovereenkomst, overeenkomst van opdracht, huurcontract, dienstverleningsovereenkomst
  words:
    en: this agreement, by and between, the parties, hereinafter, whereas, hereby agree, shall, term and termination,
      governing law, in witness whereof, effective date, obligations, confidential information, entered into, clause,
      landlord, tenant, indemnify, written notice, herein, now therefore, definitions, party, breach, pursuant to
    de: zwischen, nachfolgend genannt, Vertragsparteien, Vertragsgegenstand, wird folgender Vertrag geschlossen,
      Kündigungsfrist, Laufzeit, verpflichtet sich, Gerichtsstand, salvatorische Klausel, Schriftform, Auftragnehmer,
      Auftraggeber, Vermieter, Mieter, Arbeitnehmer, Haftung
    fr: entre les soussignés, ci-après dénommé, il a été convenu ce qui suit, les parties, article, objet du contrat,
      d'une part, d'autre part, résiliation, s'engage à, fait en deux exemplaires, le présent contrat, bailleur, durée
    es: reunidos, de una parte, de otra parte, en adelante, exponen, cláusulas, las partes, el presente contrato,
      primera, segunda, arrendador, se obliga a, duración, resolución, capacidad legal
    it: tra le parti, di seguito, premesso che, si conviene e si stipula, articolo, oggetto del contratto, durata,
      recesso, foro competente, il presente contratto, si impegna a, locatore, conduttore
    nl: de ondergetekenden, hierna te noemen, partijen, komen het volgende overeen, in aanmerking nemende, artikel,
      opzegtermijn, deze overeenkomst, toepasselijk recht, verhuurder, opdrachtgever, in tweevoud, looptijd
certificate:
  titles:
    en: certificate, certificate of completion, certificate of achievement, diploma, certificate of attendance,
      certificate of appreciation, certificate of participation, birth certificate, certificate of incorporation,
      certificate of registration, certificate of conformity, certificate of origin, certificate of analysis,
      certificate of calibration, certificate of compliance, marriage certificate
    de: Zertifikat, Urkunde, Bescheinigung, Teilnahmebescheinigung, Zeugnis, Geburtsurkunde, Teilnahmebestätigung,
      Diplom, Prüfungszeugnis, Konformitätserklärung
    fr: certificat, attestation, diplôme, attestation de formation, certificat de réussite, acte de naissance
    es: certificado, diploma, constancia, certificado de asistencia, certificación, certificado de aprovechamiento
    it: certificato, attestato, attestato di partecipazione, diploma, attestato di frequenza, attestazione
    nl: certificaat, getuigschrift, diploma, bewijs van deelname, oorkonde, attest
  words:
    en: this is to certify that, has successfully completed, is hereby awarded, presented to, in recognition of,
      this certifies that, awarded to, course, date of issue, certificate number, hereby certify, conferred,
      has been assessed, requirements of, registrar, instructor, seal, proudly, training
    de: hiermit wird bescheinigt, erfolgreich teilgenommen, wird verliehen, hiermit bestätigen wir, bestanden,
      ausgestellt am, Lehrgang, erfolgreich abgeschlossen, die Anforderungen erfüllt
    fr: certifie que, atteste que, a suivi avec succès, décerné à, pour servir et valoir ce que de droit, délivré le
    es: certifica que, hace constar, ha superado, se otorga a, para que conste, se expide el presente, ha completado
    it: si certifica che, si attesta che, ha frequentato, conferito a, ha superato, rilasciato a, con esito positivo
    nl: hierbij verklaart, met goed gevolg, heeft deelgenomen aan, uitgereikt aan, succesvol afgerond, behaald
id_document:
  names: id, id card, identity
  titles:
    en: passport, identity card, driver license, driver's license, driving licence, identification card,
      residence permit, national identity card, permanent resident card, social security card, passport card
    de: Personalausweis, Reisepass, Führerschein, Aufenthaltstitel, Identitätskarte
    fr: carte nationale d'identité, passeport, permis de conduire, titre de séjour, carte d'identité
    es: documento nacional de identidad, pasaporte, permiso de conducción, permiso de residencia, licencia de conducir,
      cédula de identidad
    it: carta d'identità, carta di identità, passaporto, patente di guida, permesso di soggiorno
    nl: identiteitskaart, paspoort, rijbewijs, verblijfsdocument
  words:
    en: surname, given names, nationality, date of birth, place of birth, sex, date of expiry, date of issue, dob, exp,
      issuing authority, holder's signature, passport no, height, eyes, class, restrictions, document number, republic
    de: Bundesrepublik Deutschland, Geburtsname, Vornamen, Geburtstag, Geburtsort, Staatsangehörigkeit, gültig bis,
      Augenfarbe, Größe, Behörde
    fr: république française, nom, prénoms, nationalité, date de naissance, lieu de naissance, sexe, taille,
      date d'expiration, signature du titulaire
    es: apellidos, nombre, nacionalidad, fecha de nacimiento, sexo, validez, reino de España, num soporte, DNI
    it: repubblica italiana, cognome, nome, cittadinanza, luogo e data di nascita, sesso, statura, scadenza,
      ministero dell'interno
    nl: koninkrijk der Nederlanden, naam, voornamen, nationaliteit, geboortedatum, geboorteplaats, geslacht, lengte,
      documentnummer, datum van afgifte
medical:
  names: medical record
  also_titled: form, report, certificate
  titles:
    en: medical report, discharge summary, prescription, lab report, laboratory report, medical certificate, sick note,
      statement of fitness for work, referral letter, pathology report, radiology report, patient record, fit note,
      medical record, clinical summary, lab results, progress note, medical history, doctor's note, visit summary,
      consultation note, operative report, history and physical, blood test results, complete blood count,
      doctor's excuse, medical excuse, work excuse, return to work note, sick leave, sickness absence
    de: Arztbrief, Arbeitsunfähigkeitsbescheinigung, Befundbericht, Laborbefund, Entlassungsbericht, Befund, Attest,
      ärztliches Attest, Krankmeldung, Überweisungsschein, Entlassungsbrief, ärztliche Bescheinigung, Krankschreibung
    fr: ordonnance, certificat médical, avis d'arrêt de travail, arrêt de travail, compte rendu d'hospitalisation,
      résultats d'analyses, compte rendu de consultation, feuille de soins, compte rendu opératoire
    es: informe médico, receta médica, informe de alta, parte de baja, certificado médico, historia clínica,
      parte médico de baja, informe clínico, análisis clínicos, justificante médico
    it: referto, certificato medico, lettera di dimissione, ricetta medica, certificato di malattia, cartella clinica,
      referto medico, esami di laboratorio
    nl: ontslagbrief, verwijsbrief, medische verklaring, doktersattest, ziektebriefje, medisch verslag, doktersverklaring,
      laboratoriumuitslag, ziekmelding
  words:
    en: patient name, diagnosis, physician, medication, date of birth, hospital, clinic, symptoms, treatment, mg, tablet,
      reference range, specimen, allergies, blood pressure, history of present illness, chief complaint, mrn, admitted,
      unfit for work, examination, hemoglobin, impression, findings, daily, doctor, follow up, vital signs,
      please excuse, was seen in our office, under my care, may return to work, illness, off sick, not fit for work
    de: Patient, Diagnose, Anamnese, Therapie, Medikation, Krankenkasse, arbeitsunfähig seit, Facharzt, Klinik, Praxis,
      Referenzbereich, Untersuchung, Erstbescheinigung, stationär, ICD-10, Dr med,
      krankgeschrieben, erkrankt
    fr: patient, diagnostic, médecin, traitement, antécédents, comprimé, examen clinique, hôpital, docteur,
      valeurs de référence, état de santé, matin et soir
    es: paciente, diagnóstico, médico, tratamiento, antecedentes, exploración, hospital, colegiado, comprimidos,
      incapacidad temporal, valores de referencia, motivo de consulta
    it: paziente, diagnosi, medico, terapia, anamnesi, esame obiettivo, ospedale, prognosi, compresse,
      valori di riferimento, azienda sanitaria, ricovero
    nl: patiënt, diagnose, huisarts, behandeling, anamnese, medicatie, ziekenhuis, lichamelijk onderzoek,
      arbeidsongeschikt, referentiewaarden, voorgeschiedenis, klachten, ziek, bedrijfsarts
resume:
  by_look: true
  titles: {en: "curriculum vitae, resume, cv, biographical sketch", de: "Lebenslauf, tabellarischer Lebenslauf",
    fr: curriculum vitae, es: "currículum vitae, currículum, hoja de vida", it: curriculum vitae, nl: curriculum vitae}
  words:
    en: education, work experience, professional experience, employment history, skills, languages, profile, summary,
      references available, bachelor, master, university, college, degree, year conferred, field of study, present,
      achievements, certifications, projects, linkedin, github, interests, internship, honors, awards, memberships,
      selected publications, assistant professor, postdoctoral fellow, positions held, marital status, career,
      principal investigator, graduated, gpa, developed, managed, led, volunteer, technical skills
    de: Berufserfahrung, Ausbildung, Studium, Kenntnisse, Sprachen, persönliche Daten, Praktikum, Abitur, Muttersprache,
      beruflicher Werdegang, Weiterbildung, Familienstand, Hobbys, fließend
    fr: expérience professionnelle, formation, compétences, langues, centres d'intérêt, stage, baccalauréat, licence,
      langue maternelle, courant, profil
    es: experiencia laboral, experiencia profesional, formación académica, idiomas, habilidades, datos personales,
      prácticas, grado en, nativo, aptitudes
    it: esperienza lavorativa, esperienze professionali, istruzione e formazione, competenze, lingue, laurea,
      madrelingua, informazioni personali, tirocinio
    nl: werkervaring, opleiding, vaardigheden, talen, persoonlijke gegevens, stage, moedertaal, cursussen, heden, hobby's
letter:
  letter: true
  names: correspondence
  also_titled: memo, contract, insurance, complaint, termination
  titles: {en: "cover letter, letter of recommendation, offer letter, letter", de: "Anschreiben, Brief",
    fr: "lettre de motivation, lettre", es: "carta de presentación, carta", it: "lettera di presentazione, lettera",
    nl: "sollicitatiebrief, motivatiebrief"}
  words:
    en: Dear Mr, Dear Dr, Dear Ms, Dear Mrs, Dear Sir or Madam, Gentlemen, Sincerely, Yours sincerely, Very truly yours,
      Cordially, Yours faithfully, thank you for your letter, enclosed please find, enclosure, I am writing to,
      I look forward to hearing from you, kind regards, best regards, we appreciate your interest, respectfully,
      do not hesitate to contact, to whom it may concern, pleased, grateful, hope, on behalf of, regret, best wishes
    de: Sehr geehrte Damen und Herren, Sehr geehrter Herr, Sehr geehrte Frau, Mit freundlichen Grüßen, Ihr Schreiben vom,
      wir möchten Sie informieren, für Rückfragen stehen wir zur Verfügung, Ihr Zeichen, hiermit, ich bitte Sie,
      teilen wir Ihnen mit, Anlagen
    fr: Madame Monsieur, veuillez agréer, salutations distinguées, je vous prie, suite à votre courrier, objet,
      nous avons le plaisir, je me permets, cordialement, je reste à votre disposition
    es: Estimado señor, Estimada señora, Muy señores míos, atentamente, me dirijo a usted, un cordial saludo,
      le comunicamos, quedo a su disposición, por la presente, le saluda
    it: Gentile signora, Egregio signore, Spettabile, distinti saluti, cordiali saluti, con la presente, oggetto,
      in attesa di un riscontro, Le comunichiamo, restiamo a disposizione
    nl: Geachte heer, Geachte mevrouw, met vriendelijke groet, hoogachtend, naar aanleiding van uw brief, betreft,
      hierbij delen wij u mee, ons kenmerk, ik zie uw reactie tegemoet, bijlage
form:
  also_titled: questionnaire, request_for_quotation, timesheet, expense_claim, leave_request, mandate,
    work_order, return_note
  titles:
    en: form, application form, registration form, request form, application, order form, consent form, fax cover sheet,
      enrollment form, authorization form, application for employment, facsimile transmission, checklist
    de: Formular, Antrag, Anmeldeformular, Antragsformular, Anmeldung, Aufnahmeantrag, Bestellformular,
      Einverständniserklärung, Personalfragebogen
    fr: formulaire, formulaire de demande, formulaire d'inscription, bulletin d'inscription, fiche d'inscription,
      bulletin d'adhésion, fiche de renseignements
    es: formulario, solicitud, formulario de inscripción, impreso de solicitud, hoja de inscripción
    it: modulo, modulo di richiesta, modulo di iscrizione, domanda di iscrizione, modulo di adesione
    nl: formulier, aanvraagformulier, inschrijfformulier, aanmeldformulier, bestelformulier
  words:
    en: please print, complete and return this form, first name, last name, address, city, state, zip, telephone,
      signature, approved by, requested by, check one, if applicable, for office use only, applicant, yes no, section,
      number of pages including cover, please tick, block capitals, comments, remarks, initials, fill in, submit,
      routing slip, requisition, department, I declare that, middle initial
    de: bitte ausfüllen, Zutreffendes bitte ankreuzen, in Druckbuchstaben, Name Vorname, Straße Hausnummer, PLZ Ort,
      Ort Datum Unterschrift, Antragsteller, ja nein, Angaben zur Person, ich beantrage
    fr: à remplir, cochez la case, en majuscules, nom prénom, code postal, fait à, signature du demandeur, oui non,
      cadre réservé, cerfa, je soussigné
    es: rellene, marque con una X, en mayúsculas, nombre y apellidos, código postal, firma del solicitante, sí no,
      datos del solicitante, a cumplimentar
    it: compilare, barrare la casella, in stampatello, il sottoscritto, nato a, residente in, chiede, luogo e data,
      firma del richiedente
    nl: invullen, aankruisen wat van toepassing is, in blokletters, achternaam, voorletters, postcode en woonplaats,
      handtekening, ja nee, aanvrager
questionnaire:
  also_titled: form
  titles: {en: "questionnaire, survey, customer survey, feedback form, evaluation form", de: "Fragebogen, Umfrage,
    Kundenbefragung", fr: "questionnaire, enquête de satisfaction, sondage", es: "cuestionario, encuesta",
    it: "questionario, sondaggio", nl: "vragenlijst, enquête"}
  words:
    en: strongly agree, somewhat agree, disagree, don't know, circle one, check all that apply, how many, how often,
      how would you rate, which of the following, do you, have you ever, would you, interviewer, respondent, skip to,
      terminate, read list, excellent, very good, fair, poor, very likely, satisfied, your opinion, other specify,
      please answer the following questions, male female, screener, rating, prefer, never, sometimes, always, household
    de: wie zufrieden sind Sie, trifft zu, trifft nicht zu, sehr zufrieden, wie oft, weiß nicht, Ihre Meinung
    fr: êtes-vous satisfait, tout à fait d'accord, pas du tout, très satisfait, votre avis, à quelle fréquence
    es: totalmente de acuerdo, en desacuerdo, muy satisfecho, con qué frecuencia, su opinión, cómo valora
    it: quanto è soddisfatto, molto d'accordo, per niente, abbastanza, con quale frequenza, la sua opinione
    nl: hoe tevreden bent u, helemaal mee eens, oneens, zeer tevreden, hoe vaak, uw mening
