# The wording of deadlines in English, German, French, Spanish, Italian and Dutch.
# Each line is a regular expression for whole words in small letters, without accents.

# Before a date or a period: these alone make it a deadline.
limit: |
  no(?:t)? later than|at the latest|on or before|deadline|closing date|time limit|last (?:day|date)|(?:respond|reply|response|due) (?:by|date)
  spatestens|(?!kundigungs)\w*frist(?:ende|ablauf)?|stichtag|fallig\w*
  au plus tard|date limite|dernier delai|date butoir|delai|echeance
  a mas tardar|no mas tarde|fecha limite|plazo|como (?:maximo|muy tarde)|vencimiento
  non oltre|al piu tardi|termine|scadenza
  uiterlijk|uiterste|\w*termijn|ten laatste|vervaldatum
# Before a date: these make it a deadline in a sentence that asks for something.
until: |
  by|before|until|till|prior to|due(?: on)?
  bis|vor dem
  avant|d'ici|jusqu'au|pour le
  antes del?|hasta
  entro|prima del|fino al
  voor|tot(?: en met)?
# Before a period, likewise.
within: |
  within|in the next|you have|give you|allow you
  innerhalb|binnen|haben sie
  sous|dans les|dans (?:un|le)|d'ici|disposez
  dentro del?|en los proximos|dispone
  entro|ha
  heeft u|u heeft|u hebt
# These may stand between those words and the date.
filler: |
  the|of|on|is|a|at|for|this|ends|expires|will expire|close|business|end|noon|midday|midnight|[ap]\.? ?m|maximum|period|next|extended|to
  zum|am|den|dem|der|von|ist|zu|zur|endet|lauft|einschliesslich|ablauf|des|uhr|nachsten|einer|spatestens|zahlung|mehr
  le|la|l|au|du|de|d|un|est|fixee?|a|expire|maximum|maximal|imperatif|franc|h|paiement|reponse
  el|del|dia|proximo|es|finaliza|vence|las|horas|maximo|improrrogable|los|siguientes|pago
  il|di|e|giorno|ore|delle|perentorio|massimo|data|i|prossimi|pagamento
  op|van|een|uur|om|binnen|bis|within|entro|voor|by
  (?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di
  dimanche|lunes|martes|miercoles|jueves|viernes|sabado|domingo|(?:lune|marte|mercole|giove|vener)di|sabato|domenica
  (?:maan|dins|woens|donder|vrij|zater|zon)dag
# The reader is asked to act, may object, or is warned.
demand: |
  please|kindly|must|should|unless|fail\w*|requir\w+|request\w*|demand\w*|expect\w*|insist|ask|need\w*|ordered|shall|you (?:may|can|have)
  (?:do|does|have) not|not (?:receiv|hear)\w*|pay|payable|respond|submit|appeal\w*|object\w*|look forward|would like|want
  bitte\w*|\w*fordern?|\w*gefordert|aufforder\w+|muss\w*|sollte\w*|erwarte\w*|verlange\w*|gelegenheit|andernfalls|konnen sie|sie konnen
  \w+zu[a-z]{3,}en|zu (?:zahlen|uberweisen|begleichen|leisten|entrichten|erklaren|beseitigen|aussern|nehmen)|uberweisen sie|zahlen sie
  widerspruch|einspruch|klage|beschwerde|rechtsbehelf\w*|stellungnahme|zahlbar|haben sie
  veuillez|merci de|pri(?:e|ons|ee?s?)|demand\w+|devez|devrez|doi(?:t|vent)|invit\w+|demeure|a defaut|faute d\w*|sans reponse|disposez|pouvez
  recours|contest\w+|regler|payer|attend(?:s|ons)|exig\w+|remerci\w+
  rogamos|ruego|por favor|debe\w*|requ(?:er|ier)\w+|solicit\w+|instamos|podra|puede|dispone|concede\w*|recurso|alegaciones|sirvase|de no
  si no|abon\w+|espero
  preg\w+|invit\w+|intim\w+|diffid\w+|dev(?:e|ono)|dovra\w*|\w*chied\w+|vogli\w+|provveder\w+|ricorso|opposizione|in mancanza|in difetto
  puo|potra|tenut[oa]|pagare|attendo
  verzoek\w*|sommeer|sommeren|dient|moet\w*|graag|gelieve|vragen|vraag|kunt u|u kunt|bezwaar\w*|beroep|verwacht\w*|betaal|te (?:betalen|voldoen)
  heeft u|u heeft|u hebt|stuur|reageer
# The writer says what they will do, or what was due once. That binds no reader.
no_demand: |
  (?:we|i)(?: will|'ll| shall| aim to| expect to| hope to| usually| normally)(?! (?:\w+ )?(?:have|be forced|issue|take|commence|start|begin))
  (?:you (?:will|should) (?:receive|hear|get))|will be (?:refunded|credited|sent|delivered|processed)|(?:was|were) (?:to be|due)|valid
  (?:wir werden|werden wir) (?:uns|ihnen)|melden wir uns|wir melden uns|erhalten sie|sie erhalten|gultig
  nous (?:vous \w+rons|reviendrons)|vous recevrez|valable
  le (?:responderemos|contestaremos|enviaremos|informaremos)|recibira|valid[oa]
  (?:le|vi) (?:risponderemo|invieremo)|ricevera
  u (?:ontvangt|krijgt|hoort)|(?:ontvangt|krijgt|hoort) u|geldig
# A day on which the reader must appear.
hearing: |
  hearing|appear|attend|\w*verhandlung|\w*termin|geladen|audience|comparaitre|convoque\w*|vista|juicio|comparec\w+|udienza|comparire
  zitting|verschijnen
# After a period: it starts at some event.
counted_from: |
  of|from|after|following|nach|ab|seit|a compter|a partir|suivant|apres|desde|contados?|a contar|siguientes?|despues
  dal(?:la|l)?|dopo|decorrent[ei]|na|vanaf
# And that event is the letter, or its arrival.
this_letter: |
  this|letter|notice|receipt|receiving|service|served|today|above|hereof
  diese[smr]|zugang|erhalt|zustellung|bekanntgabe|\w*schreiben\w*|\w*bescheid\w*|heute
  presente?|reception|notification|signification|courrier|ce jour|cette
  est[ae]|recepcion|recibo|notificacion|siguiente
  ricevimento|ricezione|notific\w+|questa
  dagtekening|ontvangst|deze|dit|heden|verzending|bekendmaking|betekening
# A full stop after these ends no sentence.
abbreviations: |
  no|nr|art|abs|para|sec|ref|mr|mrs|ms|dr|st|ltd|co|inc|ca|bzw|ggf|gem|vgl|inkl|zzgl|ff|sr|sra|sig|avv|dhr|mevr|gg|max

units:
  hours: hours?|stunden|heures|horas|ore|uur
  working_days: (?:working|business) days?|(?:werk|arbeits)(?:tagen?|dagen)|jours ouvr\w+|dias (?:habiles|laborables)|giorni lavorativi
  days: (?:calendar |clear )?days?|(?:kalender)?(?:tagen?|dagen)|jours|dias|giorni|gg
  weeks: weeks?|wochen?|semaines?|semanas?|settiman[ae]|weken
  months: months?|monat(?:s|en?)?|mois|mes(?:es)?|mes[ei]|maand(?:en)?
# A period in one word, in days.
periods:
  fortnight: 14
  huitaine: 8
  quinzaine: 15
numbers:
  1: a|one|ein(?:e[rsm]?)?|une?|una|een|le
  2: two|zwei(?:er)?|deux|dos|due|twee
  3: three|drei(?:er)?|trois|tres|tre|drie
  4: four|vier|quatre|cuatro|quattro
  5: five|funf|cinq|cinco|cinque|vijf
  6: six|sechs|seis|sei|zes
  7: seven|sieben|sept|siete|sette|zeven
  8: eight|acht|huit|ocho|otto
  10: ten|zehn|dix|diez|dieci|tien
  14: fourteen|vierzehn|quatorze|catorce|quattordici|veertien
  15: fifteen|funfzehn|quinze|quince|quindici|vijftien
  20: twenty|zwanzig|vingt|veinte|venti|twintig
  21: twenty.one|einundzwanzig
  28: twenty.eight
  30: thirty|dreissig|trente|treinta|trenta|dertig
  40: forty|vierzig|quarante|cuarenta|quaranta|veertig
  60: sixty|sechzig|soixante|sesenta|sessanta|zestig
  90: ninety|neunzig|noventa|novanta|negentig
