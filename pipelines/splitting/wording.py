"""Words that show a page's place in its document, in English, German, French, Spanish, Italian and Dutch.

Each pattern is for text that has been through `folding.plain`, with one row of the page on each line.
"""

import re


def _any(*languages: str, start: str = r"\b", end: str = r"\b") -> re.Pattern[str]:
    return re.compile(f"{start}(?:{'|'.join(languages)}){end}", re.MULTILINE)


_ROW = r"^\W{0,3}"

SALUTATION = _any(
    r"dear|hello|hi \w+,|gentlemen|to whom it may",
    r"sehr ge\w+|liebe[rs]? \w+|guten tag|hallo",
    r"madame|monsieur|messieurs|mesdames|cher|chere|bonjour",
    r"estimad\w+|muy senor\w*|distinguid\w+|apreciad\w+|querid\w+|hola",
    r"gentil\w+|egregi\w*|spett\w*|buongiorno",
    r"geachte|beste \w+",
    start=_ROW,
    end=r"(?:\b.{0,40}$|.{0,70}[,:!]$)",
)
# The labels of a letter's, an e-mail's or a bill's head.
ADDRESSING = _any(
    r"(?:to|from|subject|re|sent|attn|attention|date) ?:|(?:bill|sold|ship|invoice|deliver)(?:ed)? to",
    r"y?our ref",
    r"(?:an|von|betreff|gesendet|datum) ?:|(?:ihr|unser) zeichen|kunden-?n|ansprechpartner|\w+adresse",
    r"(?:de|objet|envoye|client) ?:|[vn]os ref|facture a|adresse de",
    r"(?:para|asunto|fecha|cliente) ?:|facturar a",
    r"(?:da|oggetto|data) ?:|destinatario",
    r"(?:aan|van|betreft|onderwerp) ?:|kenmerk|klantn|t\.a\.v",
    end="",
)
FRONT_MATTER = _any(
    r"abstract|memorandum|for immediate release|by and between|entered into|certif(?:y|ies) that|omb no",
    r"zwischen|hiermit",
    r"entre les soussign\w+|d'une part",
    r"reunidos|de una parte",
    r"con la presente|si certifica",
    r"ondergetekenden?|hierbij",
)
SIGN_OFF = _any(
    r"sincerely|yours (?:faithfully|truly)|truly yours|regards|best wishes|respectfully|thank you for your",
    r"freundliche\w* gr\w+|(?:viele|beste|herzliche) gr\w+|hochachtungsvoll|vielen dank",
    r"cordialement|salutations|veuillez agreer|merci de votre",
    r"atentamente|saludos?|gracias por",
    r"saluti|cordialmente|grazie per",
    r"vriendelijke groet\w*|hoogachtend|bedankt voor",
)
SIGNATURE = _any(
    r"signature|signed|in witness whereof",
    r"unterschrift\w*|ort, datum",
    r"fait a|lu et approuve",
    r"firma|firmado|luogo e data",
    r"handtekening|voor akkoord",
)
TOTAL = _any(
    r"(?<!sub )(?<!sub-)total|(?:amount|balance) due|(?:closing|ending|new) balance|net pay",
    r"gesamt(?:betrag|summe)|(?:rechnungs|end|zahl|brutto|auszahlungs)betrag|summe",
    r"neuer (?:kontostand|saldo)",
    r"net a payer|nouveau solde|montant ttc",
    r"a pagar|saldo finale?",
    r"totale|da pagare",
    r"totaal\w*|te betalen|eindsaldo",
    end=r"\b.*\d",
)
CONTINUED = _any(
    r"continued|continuation|cont'd|(?:carried|brought) (?:forward|over)|carry over|next page",
    r"overleaf|turn over",
    r"(?:u|ii|ue)bertrag|fortsetzung|bitte wenden|n\w+chsten seite|folgeseite|umseitig|r\w+ckseite",
    r"a reporter|\(suite\)|suite page|page suivante|au verso|au dos",
    r"suma y sigue|suma anterior|continuacion\)|continua|al dorso",
    r"riporto|da riportare|segue|sul retro",
    r"vervolg|transporteren|z\.o\.z|volgende pagina|ommezijde",
    start=r"(?<!\w)",
    end=r"(?!\w)",
)
# The headings of pages that belong to the document before them.
TERMS = _any(
    r"(?:\w+ ){0,4}terms (?:and|&) conditions",
    r"(?:\w+ ){0,2}(?:terms|conditions) of (?:sale|business|purchase|delivery|trade)",
    r"(?:general|standard) (?:\w+ )?(?:terms|conditions)|privacy notice",
    r"(?:allgemeine )?[a-z, -]{0,40}(?:sch\w+fts|liefer\w*|kaufs|zahlungs|vertrags)bedingungen$|agb",
    r"allgemeine [a-z, -]{0,40}bedingungen|datenschutzhinweise|widerrufsbelehrung",
    r"conditions (?:generales|de vente)|cgv",
    r"condiciones (?:generales|de venta)|terminos y condiciones",
    r"condizioni (?:generali|di vendita)|termini e condizioni|informativa",
    r"algemene [a-z, -]{0,30}voorwaarden|\w+svoorwaarden$",
    start=_ROW,
)
ANNEX = _any(
    r"annex|appendix|schedule \w{1,3}|exhibit \w|attachment|addendum|(?:table of )?contents|references",
    r"important information|explanatory notes",
    r"anlage|anhang|inhalt\w*|\w*hinweise|erl\w+uterungen",
    r"conditions particulieres|annexe|sommaire|table des matieres",
    r"condiciones particulares|anexo|apendice|indice",
    r"allegato|appendice",
    r"bijlage|inhoud\w*|toelichting",
    start=_ROW,
)
ENCLOSURE = _any(
    r"enclos\w+|encl?|attached",
    r"anbei|anlagen?|beigef\w+|beiliegend\w*",
    r"ci-joint\w*|pieces? jointes?|p\.j",
    r"adjunt\w+",
    r"allegat[oi]|alleghiamo",
    r"bijlagen?|bijgaand|bijgevoegd\w*",
)
# A postcode with its town, or a street with its number.
ADDRESS = _any(
    r"\d{4,5} ?(?:[a-z]{2} )?[a-z]{3,}[a-z -]{0,20}$|[a-z]{2},? \d{5}(?:-\d{4})?$",
    r"[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}$",
    r"\d{1,5},? (?:\w+ ){0,3}(?:street|st|road|rd|avenue|ave|lane|drive|blvd|way|rue|boulevard)",
    r"p\.? ?o\.? box",
    r"(?:\w*(?:stra\w{1,2}e|str\.|weg|platz|allee|straat|laan|plein)|postfach|postbus) \d{1,4}",
    r"(?:via|viale|piazza|corso|calle|avenida|avda|plaza|paseo)\b[a-z .]{3,25},? \d{1,4}",
)
# The commonest words of each language that the others seldom use.
FUNCTION_WORDS = tuple(
    frozenset(words.split())
    for words in (
        "the and of to for with you your this that is are by from will be amount number",
        "der die das und mit von fur sie ist den dem zu auf wir ihre nicht betrag bitte",
        "le les des et du pour vous est dans sur une au par nous votre montant",
        "el los las y por para su que se con sus importe fecha",
        "il di che per della dei sono non gli alla delle importo",
        "het een van voor op met uw wij zijn niet aan btw bedrag",
    )
)
