"""Whether a mail's body only points to its attachments.

Such a body travels in their records, and any other is a document that is classified and routed. English,
German, French, Spanish, Italian and Dutch are known; a body in any other language is always a document.
"""

import re

_WORD = re.compile(r"[^\W\d_]{2,}")
_REFERENCE = re.compile(r"(?<!\S)(?=\S*\d)\S+")
_ADDRESS = re.compile(r"\S+@\S+|\w+://\S+|www\.\S+")
_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{4}[.!?])\s+|(?<=\d[.!?])\s+(?=[A-Z][a-z]+ [a-z])")
# A full stop after a capitalised word may only shorten it, as in "Ltd."
_STATEMENT_END = re.compile(r"[!?]$|\b[a-zäöüß]{2,}\.$")
_RUNS_ON = re.compile(r", +(?!dear|liebe|sehr)[a-z]{2}")
# A line that goes on in the next, where a mail program has wrapped it.
_WRAP = re.compile(r"(?<=[^\n]{55}[^\n.!?:])\n(?=[^\n])")


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(r"\b(" + "|".join(patterns) + ")", re.IGNORECASE)


_GREETING = _any_of(
    r"(dear|hello|hi|hey|good \w+|sehr geehrte\w*|liebe\w?|hallo|guten \w+|bonjour|madame|monsieur)\b",
    r"(estimad\w+|hola|buen[oa]s|gentile|buongiorno|spett|geachte|beste)\b",
)
_CLOSING = _any_of(
    r"regards|sincerely|faithfully|best wishes|cheers|best\W*$|thanks(,.*|\W*)$|thank you\W*$|danke?\W*$",
    r"gr(ü|ue|u)(ß|ss)|mfg\b",
    r"cordialement|salutations|saludo|atentamente|saluti|groet",
)
_POINTER = _any_of(
    r"attach|enclos|herewith|here('s| is| are)\b|anbei|anh[aä]ng|(in der|als|siehe) anlage",
    r"angeh[aä]ngt|beigef|beiliegend",
    r"(erhalten|senden|übersenden|schicken) (sie|wir ihnen)",
    r"ci-joint|pi[eè]ces? jointe|adjunt|allegat|bijlage|bijgaand",
)
_COURTESY = _any_of(
    r"thank(s| you)( very much)? for your (business|order|purchase|custom|trust)",
    r"any (further )?(questions|queries)",
    r"do not reply|automatically generated|generated automatically|sent from my|get outlook|acrobat|adobe",
    r"dank für ihre\w* (auftrag|bestellung|einkauf|vertrauen)|(bei|für) (weiteren? )?(rück)?fragen",
    r"automatisch (erstellt|generiert|erzeugt)|von meinem \w+ gesendet|merci de votre|pour toute question",
)
# What copiers write when they send a scan.
_COPIER = _any_of(
    r"e-?mail was sent from|scanned (from|using|by|with) ",
    r"multifunction|multifunktion|scan date|number of (images|pages)",
    r"device (name|model|location)|file (format|type)|resolution:|^location:|(reply|queries) to:|gerätename",
)
_SMALL_PRINT = _any_of(
    r"confidential|intended (solely|only|recipient)|in error|notify the sender|registered (in|office)|virus",
    r"before printing|privacy|unsubscribe|vertraulich|adressat|irrtümlich|unbefugte|geschäftsführ",
    r"amtsgericht|registergericht|handelsregister|sitz der|datenschutz",
    r"destinataire|confidencial|riservat|vertrouwelijk",
)
# What a sender must not have overlooked, however briefly it is put.
_NEWS = _any_of(
    r"chang|new (bank|account|address)|cancel|disput|complain|overdue|urgent|wrong|incorrect|damaged|refund",
    r"(do not|don't) pay|terminat|ignore|disregard|instead|replaces|but\b|however|because|p\.?s\b",
    r"approved|genehmigt|freigegeben|bezahlt|(un)?paid|legal|unless|otherwise|sonst\b",
    r"ändert|änderung|neue\w* (bank|konto|iban|adresse|anschrift)|kündig|storn|widerspr|reklam|beschwer",
    r"überfällig|dringend|falsch|beschädigt|ersetzt|aber\b|jedoch|weil\b|nouve|annul|résili|cambi|nuev|nuov|gewijzigd",
)

# The words of "please find attached the invoice for May". A sentence that needs others says more.
_USUAL_WORDS = frozenset(
    """
    invoice invoices bill statement receipt quote quotation credit document facture factura fattura factuur
    please kindly find see open attached attachment attachments enclosed herewith here is are as requested
    discussed agreed promised we us you me it they have has send sending sent am be can will the a an our
    your my this these that copy of for from to in on with by and no nr ref number dated latest monthly
    records file files reference information attention review perusal mail email format pdf order month last
    up note anbei anhang anlage anlagen angehängt beigefügt beiliegend erhalten finden senden übersenden
    schicken siehe sie wir ihnen ich sende der die das den dem des ein eine einen unser unsere unseren
    unserer ihr ihre ihren ihrer meine im als für vom von zu zur zum mit und wie gewünscht besprochen
    vereinbart bitte dieser aktuelle veuillez trouver trouverez vous nous prions je prie ci joint jointe
    jointes pièce pièces en le la les un une notre votre nos vos de du pour et ce comme convenu adjunto
    adjunta adjuntos adjuntamos encontrará enviamos remitimos se el los las una su sus nuestra nuestro del
    al para correspondiente allegato allegata alleghiamo inviamo trasmettiamo trova troverà si vi il lo
    nostra nostro vostra vostro di della per bijlage bijgaand vindt treft ontvangt sturen wij aan het onze
    uw van voor
    """.split()  # noqa: SIM905
)
_MOST_LETTERS = 5000
_MOST_OTHER_WORDS = 2  # enough to say what is attached, as in "signed contract"
_MOST_WORDS_OF_A_POINTER = 20
_MOST_WORDS_OF_A_GREETING = 6
_MOST_WORDS_OF_A_SIGNATURE_LINE = 6
_MOST_WORDS_OF_A_NAME = 2


def is_cover_note(text: str) -> bool:
    if len(text) > _MOST_LETTERS:
        return False
    signed = False
    for line in _WRAP.sub(" ", text.replace("\r", "")).splitlines():
        for sentence in _SENTENCE_END.split(_ADDRESS.sub("", line)):
            words = len(_WORD.findall(sentence))
            if signed and _SMALL_PRINT.search(sentence):
                continue
            if _NEWS.search(sentence) or _is_unspaced_script(sentence):
                return False
            if line.strip() == "--" or (words <= _MOST_WORDS_OF_A_GREETING and _CLOSING.search(sentence)):
                signed = True
            elif not _says_nothing(sentence, words, signed=signed):
                return False
    return True


def _says_nothing(sentence: str, words: int, *, signed: bool) -> bool:
    sentence = sentence.strip()
    is_statement = bool(_STATEMENT_END.search(sentence))
    if not words or (words <= _MOST_WORDS_OF_A_NAME and not is_statement and _is_capitalised(sentence)):
        return True
    if not is_statement and signed and words <= _MOST_WORDS_OF_A_SIGNATURE_LINE:
        return True
    if words <= _MOST_WORDS_OF_A_GREETING and _GREETING.match(sentence) and not _RUNS_ON.search(sentence):
        return True
    is_formula = _only_points(sentence) or _COURTESY.search(sentence) or _COPIER.search(sentence)
    return bool(is_formula) and words <= _MOST_WORDS_OF_A_POINTER


def _only_points(sentence: str) -> bool:
    """Besides the usual words and names, it has one short phrase for what is attached."""
    words = _WORD.findall(_REFERENCE.sub("", sentence))
    others = [
        place
        for place, word in enumerate(words)
        if word.lower() not in _USUAL_WORDS and not (place and word.istitle())
    ]
    is_one_phrase = not others or (others[0] > 0 and others[-1] - others[0] < _MOST_OTHER_WORDS)
    names = sum(word.istitle() for word in words[1:] if word.lower() not in _USUAL_WORDS)
    return bool(_POINTER.search(sentence)) and is_one_phrase and names <= _MOST_WORDS_OF_A_SIGNATURE_LINE


def _is_unspaced_script(sentence: str) -> bool:
    """Chinese, Japanese and Thai put no spaces between words, so their words cannot be counted."""
    return bool(re.search(r"[\u0e00-\u0e7f\u3040-\u9fff]{4}", sentence))


def _is_capitalised(sentence: str) -> bool:
    return all(word[0].isupper() for word in _WORD.findall(sentence))
