# Letters that a language model wrote, since few real ones are public. All senders are made up.
# By class and language. Each is "sender | subject | body", and many have no subject.
complaint:
  en:
    - "| | The washing machine that you delivered on 3 March leaked on the first day. Your engineer has failed to turn up twice, and I have spent hours on hold. I am extremely unhappy with the way I have been treated, and I want my money back within 14 days."
    - "Joinery Ltd | Order 55120 | For the third month running your delivery was short, and twelve of the panels were cracked. We had to stop work on site. This is simply not good enough. Please replace the goods at your own cost and tell us what you will do to prevent it happening again."
    - "| Complaint about my stay | I wish to complain about our room, which was dirty and had no hot water. When I raised it at reception, the manager was dismissive. I would like an explanation and a partial refund."
    - "| Account 448-221 | I have been charged twice for a service that I cancelled in May. I have phoned four times and was told each time that someone would call back. Nobody did. Unless this is corrected I shall refer the matter to the ombudsman."
    - "| | I have been a loyal customer for eleven years, so I am sorry to have to write. The repair took six weeks, not the five days quoted, and the fault came back at once. Your staff were unhelpful. I am very disappointed and hope that you will look into this."
  de:
    - "| | die am 4. Mai gelieferte Spülmaschine ist seit dem ersten Tag undicht. Ihr Techniker ist zweimal nicht erschienen, und in Ihrer Hotline hilft mir niemand. Ich bin sehr verärgert und verlange, dass Sie das Gerät bis Monatsende austauschen oder mir mein Geld erstatten."
    - "Metallbau GmbH | Ihre Lieferung vom 12. Juni | bei der Eingangskontrolle mussten wir feststellen, dass 40 der 200 Teile außerhalb der Toleranz liegen. Das ist bereits die dritte fehlerhafte Lieferung. Wir rügen diese Mängel und erwarten umgehend einwandfreien Ersatz."
    - "| Beschwerde über Ihren Kundendienst | hiermit möchte ich mich über das Verhalten Ihres Mitarbeiters beschweren. Ich wurde unfreundlich abgefertigt, und mein Anliegen ist bis heute nicht bearbeitet. Ich erwarte eine Entschuldigung."
    - "| Kundennummer 77120 | Sie haben mir erneut einen falschen Betrag abgebucht, obwohl ich Sie schon mehrmals darauf hingewiesen habe. Mit diesem Service bin ich überhaupt nicht zufrieden. Sollte sich nichts ändern, werde ich den Anbieter wechseln."
    - "| | seit drei Wochen fällt in meiner Wohnung die Heizung aus, und im Bad bildet sich Schimmel. Auf meine Anrufe haben Sie nicht reagiert. Dieser Zustand ist unzumutbar. Bitte beheben Sie den Mangel sofort, sonst mindere ich die Miete."
  fr:
    - "| | Le canapé livré le 6 avril est arrivé déchiré et taché. Malgré trois appels à votre service client, personne n'est venu le reprendre. Je suis très mécontente et vous demande de me rembourser sans délai."
    - "Menuiserie SARL | Commande 8841 | Nous constatons une nouvelle fois que votre livraison est incomplète et que plusieurs pièces sont abîmées. Ces retards répétés pénalisent nos chantiers. Nous attendons un remplacement à vos frais ainsi que des explications."
    - "| Réclamation concernant mon séjour | Je tiens à vous faire part de ma déception. La chambre était sale et bruyante, et l'accueil déplorable. J'espère un geste commercial de votre part."
    - "| Dossier 20-551 | Voilà deux mois que ma ligne est coupée et que vous continuez à me facturer. Cette situation est intolérable. Sans réponse de votre part, je saisirai le médiateur."
  es:
    - "| | El frigorífico que me entregaron el 9 de mayo no enfría. He llamado cinco veces y nadie me da una solución. Estoy muy descontenta con el trato recibido y les pido que me devuelvan el dinero."
    - "Talleres S.L. | Pedido 3312 | Por tercera vez su envío ha llegado tarde y con cajas rotas. Esta situación nos causa graves molestias con nuestros clientes. Exigimos la sustitución inmediata de la mercancía."
    - "| Queja por la atención recibida | Quiero expresar mi malestar por el comportamiento de su personal, que fue grosero y no resolvió nada. Espero una disculpa y una compensación."
    - "| Contrato 5520 | Me han vuelto a cobrar un servicio que di de baja en enero. Me parece inadmisible. Si no lo corrigen, acudiré a la oficina del consumidor."
  it:
    - "| | La lavatrice consegnata il 2 marzo perde acqua dal primo giorno. Ho telefonato più volte, ma nessun tecnico si è presentato. Sono molto deluso e chiedo la sostituzione o il rimborso."
    - "Officine S.r.l. | Ordine 771 | Dobbiamo purtroppo segnalare che la merce è arrivata ancora una volta in ritardo e in parte rotta. La situazione non è più tollerabile. Attendiamo la sostituzione a vostre spese."
    - "| Reclamo per disservizio | Desidero esprimere il mio disappunto per il trattamento ricevuto. Il personale è stato sgarbato e il problema non è stato risolto. Mi aspetto delle scuse."
    - "| Codice cliente 9031 | Mi avete addebitato due volte un servizio già disdetto. Trovo tutto ciò inaccettabile. In mancanza di risposta mi rivolgerò a un'associazione dei consumatori."
  nl:
    - "| | De bank die u op 7 april hebt bezorgd, is gescheurd. Ik heb al drie keer gebeld, maar er is nog steeds niemand langs geweest. Ik ben hier erg ontevreden over en wil mijn geld terug."
    - "Bouw B.V. | Order 6120 | Opnieuw was uw levering te laat en onvolledig, en een deel was beschadigd. Ons werk heeft daardoor stilgelegen. Dit vinden wij onacceptabel. Wij verwachten deze week vervanging."
    - "| Klacht over uw medewerker | Ik wil mijn ongenoegen uiten over de manier waarop ik ben behandeld. Uw medewerker was onbeleefd en heeft niets opgelost. Ik verwacht excuses."
    - "| Klantnummer 3381 | U hebt weer een verkeerd bedrag afgeschreven, terwijl ik dit al vaker heb gemeld. Ik ben zeer teleurgesteld. Lost u dit niet op, dan ga ik naar de geschillencommissie."
legal_letter:
  en:
    - "Solicitors LLP | | We have been instructed by the owner of the above premises. You have failed to carry out the repairs that the lease requires. If you do not confirm within 14 days that you will do so, our client will commence proceedings and seek its costs from you."
    - "Attorneys at Law | Unauthorized use of trademark | This firm represents the holder of the registered mark. Your use of it is likely to cause confusion and violates federal law. We demand that you cease and desist immediately. Nothing in this letter waives any of our client's rights or remedies."
    - "Law Office | Our client: your former employee | I have been retained regarding the termination of my client's employment, which was unlawful. My client is prepared to settle the claims before filing suit. Please forward this letter to your counsel and preserve all relevant records."
    - "Solicitors | Letter of claim | We act on behalf of the claimant, who was injured at your warehouse. Liability rests with you in negligence. Please pass this letter to your insurers and acknowledge it within 21 days, as the protocol requires."
    - "Legal LLP | | We refer to our earlier correspondence. Your client's position is denied. The sum of 18,400 remains due under the agreement, with statutory interest. We have instructions to accept service and to apply for summary judgment."
  de:
    - "Rechtsanwälte | | in vorbezeichneter Angelegenheit zeigen wir an, dass uns Ihre Vertragspartnerin mit der Wahrnehmung ihrer Interessen beauftragt hat. Wir fordern Sie auf, bis zum 20. Mai 14.200 Euro zu zahlen. Andernfalls werden wir unserer Mandantin raten, Klage zu erheben."
    - "Kanzlei für Markenrecht | Abmahnung | Sie verwenden auf Ihrer Internetseite ein Lichtbild meines Mandanten ohne Lizenz. Ich habe Sie aufzufordern, die beigefügte Unterlassungserklärung abzugeben und die Kosten meiner Beauftragung zu erstatten. Vollmacht liegt an."
    - "Rechtsanwältin, Fachanwältin für Arbeitsrecht | Ihre Kündigung vom 2. März | ich vertrete Ihren Arbeitnehmer. Die Kündigung ist unwirksam und wird nach § 174 BGB zurückgewiesen. Namens meines Mandanten mache ich die offenen Vergütungsansprüche geltend."
    - "Rechtsanwälte PartG mbB | Az. 214/26 | wir nehmen Bezug auf Ihr Schreiben. Die behaupteten Ansprüche bestehen weder dem Grunde noch der Höhe nach. Zur Vermeidung eines Rechtsstreits ist unsere Mandantschaft zu einem Vergleich bereit. Ihrer Antwort sehen wir binnen zwei Wochen entgegen."
    - "Anwaltskanzlei | | unser Mandant hat uns den Werkvertrag vorgelegt. Sie befinden sich seit dem 1. Juli in Verzug. Wir setzen Ihnen eine letzte Frist. Nach deren Ablauf werden wir ohne weitere Ankündigung gerichtliche Hilfe in Anspruch nehmen."
  fr:
    - "Avocat au barreau | | Je suis le conseil de votre cocontractant, qui m'a remis son dossier. Vous n'avez pas exécuté vos obligations. Je vous mets en demeure de régler 9 300 euros sous quinze jours, faute de quoi j'ai instruction de saisir le tribunal."
    - "Cabinet d'avocats | Mise en demeure | Notre cliente est titulaire de la marque que vous reproduisez. Ces agissements constituent une contrefaçon. Nous vous demandons d'y mettre fin. Vous pouvez transmettre la présente à votre avocat."
    - "Avocate à la cour | Affaire 26-114 | J'interviens dans l'intérêt de votre ancien salarié, qui conteste son licenciement. Mon client n'est pas opposé à une solution amiable. À défaut, j'engagerai une procédure devant le conseil de prud'hommes."
    - "SELARL d'avocats | | Nous représentons le bailleur des locaux. Les désordres engagent votre responsabilité sur le fondement de l'article 1231-1 du code civil. Notre client entend obtenir réparation de son préjudice par toutes voies de droit."
  es:
    - "Abogados | | Me dirijo a ustedes en nombre de mi cliente, que me ha encomendado la defensa de sus intereses. Les requiero para que abonen 7.400 euros en diez días. De lo contrario interpondré la correspondiente demanda."
    - "Despacho de abogados | Requerimiento extrajudicial | Nuestra representada es titular de la marca que ustedes utilizan sin autorización. Les instamos a cesar de inmediato, con reserva de cuantas acciones le correspondan."
    - "Abogada | Expediente 88/26 | Actúo como letrada de su antiguo trabajador, cuyo despido consideramos improcedente. Antes de acudir a los tribunales, mi mandante está dispuesto a alcanzar un acuerdo."
    - "Bufete | | Siguiendo instrucciones de nuestro cliente, damos por resuelto el contrato por incumplimiento, conforme al artículo 1124 del Código Civil, y les reclamamos los daños y perjuicios causados."
  it:
    - "Studio Legale | | Scrivo in nome e per conto della mia assistita, che mi ha incaricato di tutelare i suoi diritti. Vi intimo di pagare 6.800 euro entro quindici giorni. In mancanza agirò in giudizio senza altro avviso."
    - "Avvocati Associati | Diffida | La nostra cliente è titolare del marchio da Voi utilizzato. Vi diffidiamo dal proseguire tale condotta, con riserva di chiedere il risarcimento di tutti i danni."
    - "Avv. | Impugnazione del licenziamento | Il Vostro ex dipendente, che sottoscrive per conferimento del mandato, impugna il recesso in quanto illegittimo. La presente vale quale atto interruttivo della prescrizione."
    - "Studio Legale | Pratica 41/26 | Per incarico del mio cliente contesto il Vostro grave inadempimento ai sensi dell'art. 1454 c.c. Decorso inutilmente il termine, mi vedrò costretto a rivolgermi al Tribunale competente."
  nl:
    - "Advocaten | | Tot mij heeft zich uw opdrachtgever gewend met het verzoek zijn belangen te behartigen. Ik verzoek en zo nodig sommeer u binnen veertien dagen 8.100 euro te voldoen. Anders zal ik u dagvaarden."
    - "Advocatenkantoor | Sommatie | Cliënte is houdster van het merk dat u zonder toestemming gebruikt. U dient deze inbreuk te staken en gestaakt te houden. Cliënte behoudt zich alle rechten voor."
    - "Advocaat | Dossier 26.118 | Ik sta uw werknemer bij. Het ontslag is niet rechtsgeldig. Mijn cliënt houdt zich beschikbaar voor werk en maakt aanspraak op loon. Zo nodig wend ik mij tot de kantonrechter."
    - "Advocaten N.V. | | Namens onze cliënte stellen wij u aansprakelijk voor de schade die zij door uw wanprestatie lijdt. Wij raden u aan deze brief aan uw verzekeraar of raadsman door te sturen."
official_notice:
  en:
    - "HM Revenue & Customs | Check of your VAT return | I am checking your return for the last period. Please send the records listed below by 30 June. If you do not, I may issue a formal notice and charge a penalty. The enclosed factsheet explains your rights."
    - "Borough Council, Environmental Health | | An officer inspected your premises on 4 May and found contraventions of the Regulations. You must complete the works in the schedule within 28 days. You may appeal to the magistrates' court."
    - "Department of the Treasury, Internal Revenue Service | | We changed your tax return because the information we received does not match. As a result you owe 2,140 in tax, penalties and interest. If you do not agree, respond by the date shown. You have the right to petition the Tax Court."
    - "Police, Camera Enforcement Unit | | The vehicle below was recorded at 41 mph in a 30 mph limit. As its keeper you are required by law to identify the driver within 28 days. Failing to do so is a separate offence."
    - "State Department of Labor | Case 22-1904 | The Department has reviewed your application and determined that it is denied under section 12 of the Code. This determination becomes final unless you request a hearing in writing within 20 days."
    - "County Court | | A claim has been issued against you. The hearing is listed for 10 am on 14 September before a district judge. If you do not attend, an order may be made in your absence."
  de:
    - "Finanzamt | | für das Jahr 2025 liegt Ihre Steuererklärung noch nicht vor. Sie werden gebeten, diese bis zum 30. Juni einzureichen. Andernfalls können die Besteuerungsgrundlagen nach § 162 AO geschätzt und ein Zwangsgeld festgesetzt werden."
    - "Landkreis, Der Landrat, Bauaufsichtsamt | Anhörung nach § 28 VwVfG | bei einer Ortsbesichtigung wurde festgestellt, dass die Halle ohne Genehmigung genutzt wird. Ich beabsichtige, die Nutzung zu untersagen. Sie können sich binnen zwei Wochen äußern. Im Auftrag"
    - "Stadt, Ordnungsamt | | Ihnen wird zur Last gelegt, am 3. April mit dem Pkw im Halteverbot geparkt zu haben. Wegen dieser Ordnungswidrigkeit werden Sie verwarnt. Zahlen Sie nicht binnen einer Woche, wird ein Bußgeldverfahren eingeleitet."
    - "Deutsche Rentenversicherung | Betriebsprüfung nach § 28p SGB IV | die Prüfung hat eine Nachforderung von 4.120 Euro ergeben. Gegen diesen Bescheid können Sie innerhalb eines Monats nach seiner Bekanntgabe Widerspruch erheben."
    - "Amtsgericht | Geschäftsnummer 4 C 118/26 | in dem Rechtsstreit wird Ihnen die Klageschrift zugestellt. Auf Anordnung des Gerichts werden Sie aufgefordert, binnen einer Notfrist von zwei Wochen anzuzeigen, ob Sie sich verteidigen wollen. Justizangestellte"
    - "Polizeiinspektion | Vorgangsnummer 2026-4471 | in dem Ermittlungsverfahren wegen Diebstahls sollen Sie als Zeuge vernommen werden. Bitte erscheinen Sie am 9. Mai auf der Dienststelle und bringen Sie Ihren Ausweis mit. Polizeihauptkommissar"
  fr:
    - "Direction générale des finances publiques | | Votre déclaration de TVA ne nous est pas parvenue. Vous disposez de trente jours pour régulariser votre situation. À défaut, vous vous exposez à une taxation d'office et à une majoration de 40 %."
    - "Préfecture | Installation classée | L'inspection du 5 mars a relevé des manquements au code de l'environnement. J'envisage de prendre un arrêté à votre encontre. Vous pouvez présenter vos observations sous quinze jours. Pour le préfet et par délégation"
    - "URSSAF | | Un inspecteur du recouvrement se présentera dans votre entreprise le 12 juin afin de contrôler l'application de la législation de sécurité sociale. Vous pouvez vous faire assister du conseil de votre choix."
    - "République française, Mairie | Dossier PC 026-14 | Votre demande d'autorisation est refusée. Cette décision peut faire l'objet d'un recours devant le tribunal administratif dans un délai de deux mois."
  es:
    - "Agencia Tributaria | | En relación con su declaración del IVA se han detectado incidencias. Deberá aportar los libros registro en el plazo de diez días hábiles. La falta de atención puede constituir infracción tributaria."
    - "Ayuntamiento, Área de Urbanismo | Expediente 114/2026 | Por decreto de la Alcaldía se ha resuelto denegar la licencia solicitada. Contra este acto, que pone fin a la vía administrativa, cabe recurso de reposición en el plazo de un mes."
    - "Dirección General de Tráfico | | El vehículo del que es titular circulaba a 96 km/h en un tramo limitado a 70. Dispone de veinte días naturales para pagar la multa, formular alegaciones o identificar al conductor."
    - "Ministerio de Trabajo, Inspección Provincial | | Deberá comparecer en estas oficinas el 8 de mayo con los contratos y las nóminas de la plantilla. La incomparecencia se considerará obstrucción y podrá ser sancionada."
  it:
    - "Agenzia delle Entrate | | Dal controllo della dichiarazione sono emerse le irregolarità indicate nel prospetto. Può regolarizzare la posizione entro trenta giorni con sanzione ridotta. In caso contrario le somme saranno iscritte a ruolo."
    - "Comune, Settore Edilizia | Prot. 11820 | Ai sensi della legge 241/1990 si comunica l'avvio del procedimento per opere eseguite senza titolo. È possibile presentare memorie entro dieci giorni. Il dirigente"
    - "Comando di Polizia Locale | | Il veicolo a Lei intestato superava di 22 km/h il limite, in violazione dell'art. 142 del Codice della Strada. Entro sessanta giorni può pagare o proporre ricorso al Prefetto."
    - "INPS, Direzione provinciale | | Risultano non versati i contributi del secondo trimestre. Il presente atto ha valore di titolo esecutivo. È ammessa opposizione al Tribunale entro quaranta giorni dalla notifica."
  nl:
    - "Belastingdienst | | U hebt over het tweede kwartaal geen aangifte omzetbelasting gedaan. Daarom krijgt u een naheffing en een boete. Bent u het er niet mee eens, maak dan binnen zes weken bezwaar. De inspecteur"
    - "Gemeente, Afdeling Handhaving | Zaak 2026-771 | Onze toezichthouder heeft vastgesteld dat u zonder vergunning bouwt. Het college is van plan een last onder dwangsom op te leggen. U kunt binnen twee weken uw zienswijze geven."
    - "Centraal Justitieel Incassobureau | | Met uw voertuig is 14 km per uur te hard gereden. U moet de boete voor de vervaldatum betalen, anders wordt die verhoogd. U kunt in beroep gaan bij de officier van justitie."
    - "UWV | | Wij hebben uw aanvraag beoordeeld en wijzen die af, omdat u niet aan de wettelijke voorwaarden voldoet. Tegen deze beslissing kunt u een bezwaarschrift indienen."
letter:
  en:
    - "Ltd | We are moving | From 1 June our office will be at the address above. Our telephone numbers stay the same. Please update your records. We look forward to welcoming you there."
    - "Ltd | Your recent letter | Thank you for telling us about your experience. We are sorry that we let you down, and have passed your comments to the branch. Please accept the enclosed voucher."
    - "| | I am writing to give notice that I wish to end my membership on 31 December. Please confirm this in writing. Thank you for your help over the years."
    - "Inc | Prices for next year | Because the cost of materials has risen, our prices will go up by three percent in January. Orders placed before then are not affected. We value your business."
    - "Bank plc | | We are changing the terms of your account. The enclosed leaflet explains what is new. You do not need to do anything. If you have questions, please call us."
    - "| | I was delighted with the work that your team did last month, and wanted to say thank you. Could you send me your catalogue? I would be glad to recommend you."
  de:
    - "GmbH | Neue Anschrift | ab dem 1. Juni finden Sie uns in neuen Räumen. Bitte ändern Sie Ihre Unterlagen. Wir freuen uns auf die weitere gute Zusammenarbeit."
    - "AG | Ihre Nachricht vom 3. Mai | vielen Dank für Ihren Hinweis. Es tut uns leid, dass Sie warten mussten. Als kleine Aufmerksamkeit legen wir einen Gutschein bei."
    - "| | hiermit kündige ich meinen Vertrag fristgerecht zum Jahresende. Bitte bestätigen Sie mir den Eingang dieses Schreibens."
    - "KG | Preisanpassung | wegen gestiegener Rohstoffkosten passen wir unsere Preise zum 1. Januar an. Die neue Liste liegt bei. Wir danken für Ihr Verständnis."
    - "GmbH | | wie besprochen erhalten Sie anbei die Unterlagen zu unserem Projekt. Bitte senden Sie ein Exemplar unterschrieben zurück. Für Fragen bin ich gern für Sie da."
  fr:
    - "SARL | Changement d'adresse | Nous avons le plaisir de vous informer que nos bureaux déménagent le 1er juin. Nos numéros restent inchangés. Merci de mettre à jour vos fichiers."
    - "| | Je souhaite mettre fin à mon abonnement à son échéance. Je vous remercie de m'en adresser la confirmation."
    - "SAS | Nos tarifs | En raison de la hausse des matières premières, nos prix évolueront au 1er janvier. Nous vous remercions de votre confiance."
    - "SA | | Comme convenu, vous trouverez ci-joint les documents demandés. Nous regrettons le délai et restons à votre écoute pour tout renseignement."
  es:
    - "S.L. | Cambio de domicilio | Nos complace informarles de que el 1 de junio trasladamos nuestras oficinas. Les rogamos que actualicen sus datos."
    - "| | Deseo darme de baja como socio a final de año. Les agradecería que me lo confirmaran por escrito."
    - "S.A. | Nuevas tarifas | Debido al aumento de los costes, revisaremos nuestros precios en enero. Agradecemos su confianza."
    - "S.L. | | Tal como acordamos, le adjunto la documentación del proyecto. Lamentamos la espera. No dude en llamarme si tiene alguna pregunta."
  it:
    - "S.r.l. | Trasferimento della sede | Siamo lieti di informarVi che dal 1° giugno saremo nei nuovi uffici. Vi preghiamo di aggiornare i Vostri archivi."
    - "| | Desidero recedere dall'abbonamento alla prossima scadenza. Vi sarei grato di una conferma scritta."
    - "S.p.A. | Aggiornamento dei prezzi | A causa dell'aumento delle materie prime, da gennaio ritoccheremo i prezzi. Vi ringraziamo per la fiducia."
    - "S.r.l. | | Come d'accordo, Le invio in allegato i documenti del progetto. Ci scusiamo per l'attesa e siamo a Sua disposizione per ogni chiarimento."
  nl:
    - "B.V. | Wij verhuizen | Vanaf 1 juni vindt u ons op een nieuw adres. Wilt u dit in uw administratie aanpassen? Wij heten u daar graag welkom."
    - "| | Hierbij zeg ik mijn lidmaatschap op per 31 december. Graag ontvang ik een bevestiging."
    - "N.V. | Nieuwe prijzen | Door hogere kosten passen wij in januari onze prijzen aan. Wij danken u voor uw vertrouwen."
    - "B.V. | | Zoals afgesproken stuur ik u de stukken van het project. Excuses voor het wachten. Hebt u vragen, bel mij dan gerust."
reminder:
  en:
    - "Ltd | Invoice 20418 | According to our books the above invoice for 1,240.00 was due on 3 May and is still unpaid. Please arrange payment within seven days. If you have paid in the meantime, ignore this letter."
    - "Inc | Second reminder | We wrote to you about invoice 7731, which is now 45 days past due. A late fee has been added. Please remit the balance today to avoid suspension of your account."
  de:
    - "GmbH | Rechnung Nr. 4471 | leider konnten wir zu dieser Rechnung noch keinen Zahlungseingang verbuchen. Bitte überweisen Sie den offenen Betrag von 980,00 Euro bis zum 20. Mai. Haben Sie inzwischen gezahlt, ist dieses Schreiben gegenstandslos."
    - "KG | 2. Mahnung zur Rechnung 2026-118 | trotz unserer Erinnerung ist der Betrag weiterhin offen. Wir berechnen 5,00 Euro Mahngebühr und bitten um Ausgleich binnen sieben Tagen."
  fr:
    - "SARL | Facture n° 2214 | Sauf erreur, cette facture de 860,00 euros reste impayée à ce jour. Merci de procéder à son règlement. Si vous l'avez déjà fait, ne tenez pas compte de ce courrier."
    - "SAS | Facture n° 771 - Deuxième relance | Malgré notre rappel, votre compte présente un solde échu. Nous vous prions de régulariser sous huit jours pour éviter des pénalités de retard."
  es:
    - "S.L. | Factura 2026/88 | Según nuestros registros, esta factura de 640,00 euros sigue pendiente de pago. Les rogamos que la abonen cuanto antes. Si ya lo han hecho, ignoren este aviso."
    - "S.A. | Recordatorio de pago | La factura 412 venció el 3 de mayo y no hemos recibido su importe. Les agradeceremos que regularicen la deuda en siete días."
  it:
    - "S.r.l. | Fattura n. 118 | Da un controllo contabile la fattura di 720,00 euro risulta ancora insoluta. Vi preghiamo di provvedere al saldo. Se avete già pagato, non tenete conto della presente."
    - "S.p.A. | Fattura n. 52/2026 - Secondo sollecito | Nonostante il precedente avviso, l'importo scaduto non ci è pervenuto. Attendiamo il bonifico entro sette giorni."
  nl:
    - "B.V. | Factuur 26044 | Volgens onze administratie staat deze factuur van 540,00 euro nog open. Wilt u het bedrag binnen zeven dagen overmaken? Hebt u al betaald, dan kunt u deze brief negeren."
    - "N.V. | Tweede herinnering | De betalingstermijn van factuur 881 is verstreken. Wij verzoeken u het openstaande bedrag alsnog te voldoen, anders rekenen wij incassokosten."
