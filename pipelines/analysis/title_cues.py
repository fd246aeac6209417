"""How a mention of a title is worded and set, as named numbers of about 0 to 1."""

import math
import re
from collections.abc import Sequence
from statistics import median

from pipelines.analysis.catalogue import is_trade
from pipelines.analysis.layout import LayoutLine

Cues = dict[str, float]

# Type of this size, where the usual is 1, stands out.
LARGE = 1.3
# Capitals are this much wider than small letters.
CAPITALS = 0.35
# These cite an invoice, often by its very title.
CITING = frozenset({"credit_note", "debit_note", "reminder", "pro_forma_invoice", "remittance_advice"})
# Invoices cite these.
CITED = frozenset({"purchase_order", "order_confirmation", "delivery_note", "quote", "contract"})


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NUMBER_SIGNS = _words("# no nr n num number nummer numero nro id ref")
SUBJECT_WORDS = _words("re subject betreff betr objet concerne asunto oggetto betreft onderwerp")
# These may stand beside a title and change nothing.
FILLERS = _words(
    "copy original duplicate kopie duplikat copie duplicata copia sample page seite pagina of von vom de du "
    "del van di dated st nd rd th first second third final last friendly urgent erste zweite dritte letzte "
    "freundliche premiere deuxieme derniere dernier premier er ere e eme primer primero segundo ultimo primo "
    "secondo eerste tweede laatste"
)
# After a title, these make it the label of a field.
FIELD_WORDS = _words(
    "date datum fecha data address adresse to total amount value period terms type status currency qty "
    "quantity details reference due by from time balance line lines item items code price summary "
    "information info is"
)
# Before a title, these make it a reference to another document.
REFERRING_WORDS = _words(
    "for against per on to with ref reference related customer cust client buyer zu zur zum laut gemass "
    "gegen im bezug sur selon suivant segun vs ns rif volgens date fecha data total totale montant importe "
    "no n numero not keine this please see"
)
POSSESSIVES = _words(
    "your our ihre ihr unsere unser votre notre su tu nuestra nuestro vostro vostra tua uw je onze"
)
_NEUTRAL = FILLERS | NUMBER_SIGNS | SUBJECT_WORDS


def type_sizes(lines: Sequence[LayoutLine], source: str) -> dict[LayoutLine, float]:
    """Where the page's usual line has 1."""
    usual_height = median(line.height for line in lines) if lines else 1
    sizes = {line: line.height / usual_height for line in lines}
    if source != "ocr" or not lines:
        return sizes
    # The height of a line's ink depends on its letters, so their mean width says more about their size.
    widths = {
        line: (line.right - line.left) / (len(line.text) + CAPITALS * sum(map(str.isupper, line.text)))
        for line in lines
    }
    usual_width = median(widths.values()) or 1
    # What is misread as a few letters may be any width.
    return {
        line: size**0.3 * min(max(widths[line] / usual_width, size / 1.6), size * 1.6) ** 0.7
        for line, size in sizes.items()
    }


def cues_of(
    kinds: frozenset[str],
    before: list[str],
    title: list[str],
    after: list[str],
    line: LayoutLine,
    size: float,
) -> Cues:
    """The three lists are the line's tokens."""
    text = line.text.strip()
    words_before, words_after = (
        sum(len(word) > 1 and word.isalpha() and word not in _NEUTRAL for word in words)
        for words in (before, after)
    )
    numbered = any(word in NUMBER_SIGNS or word.isdigit() for word in after[:2])
    has_value = any(re.match(r":|\S*\d", cell.text) for cell in line.to_the_right[:1])
    is_label = size < LARGE and (has_value or numbered or text.endswith(":"))
    is_invoice, is_citing, is_cited = "invoice" in kinds, bool(kinds & CITING), bool(kinds & CITED)
    return {
        "mention": 1,
        "size": math.log(min(max(size, 0.7), 2.5)),
        "large": size > LARGE,
        "down": line.top,
        "lower_half": line.top > 0.5,
        "capitals": text.isupper(),
        "length": min(len("".join(title)) / 15, 1),
        "alone": not (words_before or words_after or is_label),
        "any_word_before": words_before > 0,
        "words_before": min(words_before / 4, 1),
        "words_after": min(words_after / 4, 1),
        "subject": bool(SUBJECT_WORDS.intersection(before[:1])),
        "referred_to": bool(REFERRING_WORDS.intersection(before[-2:])),
        "possessive": bool(POSSESSIVES.intersection(before)),
        "field": bool(FIELD_WORDS.intersection(after[:1])),
        "sentence": (text.endswith((".", ",")) and not is_label) or text[0].islower(),
        "in_table": size < LARGE and len(line.row) > 3,
        "label": is_label,
        "invoice": is_invoice,
        "invoice_label": is_invoice and is_label,
        "citing": is_citing,
        "citing_label": is_citing and has_value,
        "trade": any(map(is_trade, kinds)),
        "cited": is_cited,
        "cited_label": is_cited and is_label,
    }
