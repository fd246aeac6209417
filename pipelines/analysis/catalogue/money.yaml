# Documents about money, other than those of trade. __init__.py describes the format.
bank_statement:
  titles:
    en: bank statement, account statement, statement of account, statement, credit card statement, card statement,
      checking account statement, savings account statement, current account statement, transaction history,
      monthly statement, e-statement, statement of transactions, account activity
    de: Kontoauszug, Kreditkartenabrechnung, Umsatzübersicht, Bankauszug, Umsatzanzeige, Depotauszug, Finanzstatus
    fr: relevé de compte, relevé bancaire, extrait de compte, relevé d'opérations, relevé de comptes, relevé de carte
    es: extracto bancario, extracto de cuenta, estado de cuenta, movimientos de cuenta, extracto de movimientos, extracto
    it: estratto conto, estratto conto corrente, lista movimenti, estratto di conto corrente
    nl: rekeningafschrift, bankafschrift, rekeninguittreksel, afschrift, dagafschrift, rekeningoverzicht,
      transactieoverzicht
  words:
    en: opening balance, closing balance, beginning balance, ending balance, statement period, deposits, withdrawals,
      account number, sort code, paid in, paid out, money in, money out, balance brought forward, direct debit, atm,
      card payment, standing order, transactions, overdraft, interest paid, branch, checking, savings, debit, credit,
      available balance, account summary, minimum payment, credit limit, account holder, value date, transfer
    de: alter Kontostand, neuer Kontostand, Buchungstag, Wertstellung, Valuta, Soll, Haben, Lastschrift, Dauerauftrag,
      Kartenzahlung, Girokonto, Verwendungszweck, Überweisung, Saldo, Sparkasse, Volksbank, Dispositionskredit,
      Kontoinhaber, Auszug Nr, Geldautomat
    fr: ancien solde, nouveau solde, solde créditeur, date de valeur, débit, crédit, prélèvement, virement reçu,
      paiement par carte, retrait, compte courant, total des opérations, agence, titulaire, libellé
    es: saldo anterior, saldo final, saldo inicial, fecha valor, fecha operación, cargos, abonos, recibo domiciliado,
      cajero, cuenta corriente, titular, movimientos, oficina, compra con tarjeta, saldo disponible
    it: saldo iniziale, saldo finale, data valuta, data contabile, dare, avere, addebito, accredito, prelievo bancomat,
      conto corrente, movimenti, filiale, entrate, uscite, pagamento pos
    nl: beginsaldo, eindsaldo, vorig saldo, nieuw saldo, bijschrijvingen, afschrijvingen, betaalrekening, boekdatum,
      rentedatum, incasso, betaalautomaat, geldautomaat, tegenrekening, overboeking, rekeninghouder
utility_bill:
  also_titled: invoice, statement_of_account, bank_statement
  titles:
    en: utility bill, electricity bill, electric bill, gas bill, water bill, energy bill, phone bill, telephone bill,
      mobile bill, broadband bill, energy statement, utility statement, internet bill, gas and electricity bill,
      electricity account, water and sewer bill, electricity invoice, power bill, electricity statement
    de: Stromrechnung, Gasrechnung, Wasserrechnung, Jahresabrechnung, Verbrauchsabrechnung, Stromabrechnung,
      Nebenkostenabrechnung, Mobilfunkrechnung, Telefonrechnung, Heizkostenabrechnung, Jahresverbrauchsabrechnung,
      Betriebskostenabrechnung, Gasabrechnung, Energieabrechnung
    fr: facture d'électricité, facture de gaz, facture d'eau, facture d'énergie, facture de téléphone, facture mobile,
      facture de régularisation, facture internet
    es: factura de electricidad, factura de luz, factura de gas, factura de agua, recibo de luz, recibo de agua,
      factura de la luz, factura de teléfono
    it: bolletta, bolletta luce, bolletta gas, bolletta acqua, bolletta energia elettrica, fattura energia elettrica,
      conto telefonico
    nl: jaarafrekening, energierekening, jaarnota, waterrekening, energienota, energiefactuur, waterfactuur,
      eindafrekening, telefoonrekening
  words:
    en: meter reading, kwh, usage, billing period, service address, previous reading, current reading, electricity,
      natural gas, water, sewer, tariff, standing charge, meter number, consumption, therms, gallons, supply address,
      current charges, previous balance, energy, delivery charges, your bill, monthly plan, calls, data, broadband,
      power outage, emergency, bill date, average daily use
    de: Zählerstand, Zählernummer, Verbrauch, kWh, Abschlag, Arbeitspreis, Grundpreis, Abrechnungszeitraum, Stadtwerke,
      Lieferstelle, Strom, Erdgas, Abwasser, Netzentgelte, Stromsteuer, Vertragskonto, Tarif, Rufnummer, Marktlokation
    fr: consommation, kWh, relevé du compteur, abonnement, point de livraison, index, heures creuses, électricité,
      gaz naturel, puissance souscrite, assainissement, lieu de consommation, forfait, ligne, acheminement
    es: consumo, kWh, lectura del contador, potencia contratada, CUPS, periodo de facturación, dirección de suministro,
      energía, peaje de acceso, alquiler de equipos, lectura anterior, alcantarillado, impuesto eléctrico
    it: consumo, kWh, lettura, contatore, codice POD, PDR, fornitura, spesa per la materia energia, oneri di sistema,
      potenza impegnata, gas naturale, Smc, fascia, servizio idrico, canone
    nl: meterstand, verbruik, kWh, termijnbedrag, leveringsadres, netbeheerkosten, energiebelasting, stroom, gas,
      vastrecht, EAN-code, teruglevering, drinkwater, abonnement, leveringskosten
receipt:
  also_titled: invoice, ticket
  titles:
    en: receipt, sales receipt, payment receipt, cash receipt, official receipt, cash bill, cash sale, rent receipt,
      simplified tax invoice, donation receipt, tax receipt, e-receipt, purchase receipt, cash memo
    de: Quittung, Kassenbon, Kassenbeleg, Kassenzettel, Kundenbeleg, Bewirtungsbeleg, Kaufbeleg, Zahlungsbestätigung,
      Barverkauf
    fr: reçu, ticket de caisse, quittance, reçu de paiement, quittance de loyer, ticket client, justificatif de paiement
    es: recibo, factura simplificada, ticket de compra, comprobante de pago, recibo de pago, boleta de venta, tique
    it: scontrino, ricevuta, documento commerciale, ricevuta fiscale, scontrino fiscale, ricevuta di pagamento, quietanza
    nl: kassabon, kwitantie, betaalbewijs, kasticket, aankoopbewijs, ontvangstbewijs, betalingsbewijs
  words:
    en: cash, change, cashier, tendered, visa, mastercard, thank you for shopping, please come again, store, till,
      card ending, approved, auth code, amount paid, paid with, received from, receipt number, table, server, tip,
      items sold, terminal, payment method, date paid, customer copy, trip, fare
    de: Bar, Rückgeld, gegeben, Kasse, Summe EUR, vielen Dank für Ihren Einkauf, Bon Nr, Kartenzahlung, girocard,
      es bediente Sie, TSE, Betrag dankend erhalten, Pfand, Filiale, Terminal
    fr: espèces, rendu, caisse, carte bancaire, merci de votre visite, à bientôt, sans contact, articles, à conserver,
      reçu la somme de, magasin
    es: efectivo, cambio, entregado, caja, gracias por su compra, tarjeta, IVA incluido, le atendió, he recibido de,
      gracias por su visita
    it: contanti, resto, cassa, totale complessivo, di cui IVA, pagamento elettronico, arrivederci e grazie,
      di vendita o prestazione, importo pagato
    nl: contant, wisselgeld, kassa, pinnen, bedankt en tot ziens, kopie kaarthouder, statiegeld, u bent geholpen door,
      betaald, filiaal
cheque:
  names: check
  titles: {en: "cheque, cashier's check, bank draft, money order, official check", de: "Scheck, Verrechnungsscheck",
    fr: "chèque, chèque de banque", es: "cheque, pagaré", it: "assegno, assegno bancario, assegno circolare", nl: cheque}
  words:
    en: pay to the order of, dollars, or bearer, memo, authorized signature, void after 90 days, account payee, pay,
      rupees, only, or order, hundred, thousand, bank, payable at par, please sign above, not negotiable
    de: Scheck, Schecknummer, oder Überbringer, Betrag in Buchstaben, nur zur Verrechnung, Ausstellungsort,
      Unterschrift des Ausstellers
    fr: payez contre ce chèque, non endossable, somme en toutes lettres, à l'ordre de, payable en France
    es: páguese, cheque, al portador, a la orden de, la cantidad de, euros en letra
    it: a vista pagate, assegno, non trasferibile, all'ordine di, euro in lettere
    nl: cheque, aan toonder, of order, bedrag in letters
payslip:
  titles:
    en: payslip, pay stub, salary slip, earnings statement, pay statement, pay advice, wage slip, salary statement,
      statement of earnings, payroll statement, paycheck stub, wage statement, payroll slip, employee pay stub
    de: Gehaltsabrechnung, Lohnabrechnung, Entgeltabrechnung, Verdienstabrechnung, Lohnzettel, Bezügemitteilung,
      Abrechnung der Brutto-Netto-Bezüge, Lohn- und Gehaltsabrechnung, Entgeltnachweis, Gehaltsnachweis
    fr: bulletin de paie, bulletin de salaire, fiche de paie, bulletin de paye, fiche de salaire, décompte de salaire
    es: nómina, recibo de salarios, recibo de nómina, recibo de sueldo, liquidación de sueldo, boleta de pago,
      recibo individual justificativo del pago de salarios, hoja de salario
    it: busta paga, cedolino, cedolino paga, prospetto paga, libro unico del lavoro, cedolino stipendio
    nl: loonstrook, salarisstrook, salarisspecificatie, loonfiche, loonbrief, loonspecificatie, loonafrekening
  words:
    en: gross pay, net pay, deductions, earnings, pay period, pay date, employee id, year to date, ytd, basic salary,
      overtime, national insurance, tax code, paye, federal withholding, social security, medicare, pension, allowance,
      provident fund, hours, rate, employer, net salary, designation, take home, superannuation
    de: Gesamtbrutto, Nettoverdienst, Auszahlungsbetrag, Lohnsteuer, Kirchensteuer, Solidaritätszuschlag, Steuerklasse,
      Krankenversicherung, Rentenversicherung, Arbeitslosenversicherung, Pflegeversicherung, Personalnummer, Lohnart,
      Grundgehalt, Eintritt
    fr: salaire brut, net à payer avant impôt, net imposable, cotisations, salaire de base, part patronale,
      part salariale, CSG, retraite complémentaire, congés payés, convention collective, URSSAF, prélèvement à la source
    es: devengos, deducciones, salario base, líquido a percibir, total devengado, contingencias comunes, IRPF, trabajador,
      seguridad social, grupo de cotización, desempleo, pagas extraordinarias, antigüedad
    it: retribuzione, netto in busta, competenze, trattenute, INPS, IRPEF, TFR, ferie, paga base, contingenza,
      dipendente, qualifica, detrazioni, imponibile previdenziale
    nl: brutoloon, nettoloon, loonheffing, vakantiegeld, pensioenpremie, personeelsnummer, loonperiode, uurloon,
      heffingskorting, inhoudingen, werknemer, cumulatief, bedrijfsvoorheffing, RSZ
tax_form:
  names: tax
  also_titled: form, certificate, statement_of_account, bank_statement
  titles:
    en: tax return, income tax return, wage and tax statement, tax form, withholding certificate, vat return,
      request for taxpayer identification number, self assessment, notice of assessment, end of year certificate,
      miscellaneous income, nonemployee compensation, tax assessment, interest income, tax statement
    de: Einkommensteuererklärung, Steuererklärung, Umsatzsteuer-Voranmeldung, Lohnsteuerbescheinigung, Steuerbescheid,
      Einkommensteuerbescheid, Einkommensteuer, Umsatzsteuererklärung, Gewerbesteuererklärung, Steuerbescheinigung
    fr: déclaration des revenus, déclaration de revenus, avis d'impôt, avis d'imposition, déclaration de TVA
    es: declaración de la renta, impuesto sobre la renta de las personas físicas, autoliquidación,
      certificado de retenciones, impuesto sobre sociedades
    it: dichiarazione dei redditi, modello 730, certificazione unica, modello F24, dichiarazione IVA
    nl: aangifte inkomstenbelasting, belastingaangifte, jaaropgaaf, aangifte omzetbelasting, voorlopige aanslag,
      belastingaanslag, btw-aangifte
  words:
    en: internal revenue service, department of the treasury, omb no, taxpayer identification number, taxable income,
      federal income tax withheld, filing status, employer identification number, schedule, tax year, irs, payer's tin,
      recipient's tin, adjusted gross income, see instructions, hm revenue, dependents, wages tips, add lines, spouse
    de: Finanzamt, Steuernummer, Identifikationsnummer, Einkünfte, Veranlagung, steuerpflichtige Person, Anlage,
      Werbungskosten, Sonderausgaben, zu versteuerndes Einkommen, Festsetzung, Ehegatte, Vorsteuerbeträge,
      Bescheid, Gewerbesteuer, Körperschaftsteuer, Hebesatz, Vorauszahlungen, Rechtsbehelfsbelehrung
    fr: direction générale des finances publiques, numéro fiscal, revenu fiscal de référence, déclarant, foyer fiscal,
      impôt sur le revenu, traitements et salaires, nombre de parts
    es: agencia tributaria, modelo, ejercicio, declarante, base liquidable, cuota, rendimientos del trabajo,
      resultado de la declaración, contribuyente, casilla
    it: agenzia delle entrate, contribuente, periodo d'imposta, redditi, quadro, codice tributo, sostituto d'imposta,
      imposta lorda, familiari a carico
    nl: belastingdienst, burgerservicenummer, belastbaar inkomen, aanslagnummer, fiscale partner, aftrekposten,
      verzamelinkomen, belastingjaar, voorbelasting
insurance:
  also_titled: form, certificate, contract, quote
  titles:
    en: insurance policy, certificate of insurance, certificate of liability insurance, policy schedule, policy summary,
      declarations page, policy declarations, insurance certificate, explanation of benefits, insurance card,
      summary of benefits and coverage, claim form, insurance claim form, renewal notice, evidence of insurance,
      insurance product information document, certificate of motor insurance, loss notice, insurance identification card
    de: Versicherungsschein, Versicherungspolice, Schadenanzeige, Schadenmeldung, Versicherungsbestätigung,
      Nachtrag zum Versicherungsschein, Beitragsrechnung, Versicherungsnachweis
    fr: attestation d'assurance, contrat d'assurance, police d'assurance, déclaration de sinistre, constat amiable,
      conditions particulières, avis d'échéance
    es: póliza de seguro, póliza, certificado de seguro, condiciones particulares, parte de siniestro,
      declaración de siniestro
    it: polizza, polizza assicurativa, certificato di assicurazione, denuncia di sinistro, attestato di rischio,
      scheda di polizza, contratto di assicurazione
    nl: polisblad, verzekeringspolis, polis, verzekeringsbewijs, schadeformulier, schadeaangifte, verzekeringsattest
  words:
    en: policy number, insured, insurer, premium, coverage, deductible, policy period, policyholder, liability, claim,
      sum insured, excess, beneficiary, underwriter, limits, endorsement, each occurrence, bodily injury, copay,
      property damage, named insured, exclusions, cover, insurance company, effective date, member id
    de: Versicherungsnehmer, Versicherungsnummer, Versicherungssumme, Beitrag, Selbstbeteiligung, Versicherungsschutz,
      Haftpflicht, Versicherungsbeginn, Deckung, Schaden, Versicherer, versicherte Person, Versicherungsteuer
    fr: assuré, assureur, souscripteur, garanties, franchise, cotisation annuelle, sinistre, responsabilité civile,
      numéro de police, date d'effet, code des assurances
    es: asegurado, tomador, aseguradora, prima, coberturas, franquicia, siniestro, suma asegurada, garantías,
      responsabilidad civil, fecha de efecto
    it: assicurato, contraente, premio, massimale, franchigia, garanzie, sinistro, responsabilità civile, decorrenza,
      compagnia, somma assicurata
    nl: verzekeringnemer, verzekerde, polisnummer, premie, dekking, eigen risico, verzekerd bedrag, aansprakelijkheid,
      ingangsdatum, polisvoorwaarden, schade
budget:
  also_titled: report
  titles: {en: "budget, annual budget, operating budget, budget summary, budget proposal, budget report",
    de: "Budget, Haushaltsplan, Wirtschaftsplan, Finanzplan, Budgetplanung", fr: "budget, budget prévisionnel",
    es: "presupuesto anual, presupuesto de gastos", it: "budget, bilancio di previsione, bilancio preventivo",
    nl: "begroting, jaarbegroting"}
  words:
    en: actual, budget, variance, forecast, total expenses, expenditures, spending, revised estimate, estimated cost,
      year to date, fiscal year, quarter, Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec, salaries, benefits, travel,
      supplies, equipment, overhead, in thousands, increase, decrease, committed, projected, funds, allocation,
      contribution request, cost center, budgeted, accrual, reserve, capital, operating, prior year, funding,
      appropriation, depreciation, consultants, media, production, promotion
    de: Plan, Ist, Abweichung, Personalkosten, Sachkosten, Ausgaben, Einnahmen, Kostenstelle, Vorjahr, Ansatz
    fr: prévisionnel, réalisé, écart, dépenses, recettes, charges de personnel, exercice, subventions
    es: previsto, real, desviación, gastos, ingresos, partida, gastos de personal, ejercicio
    it: previsione, consuntivo, scostamento, spese, entrate, costi del personale, centro di costo
    nl: begroot, realisatie, verschil, uitgaven, inkomsten, personeelskosten, baten, lasten
