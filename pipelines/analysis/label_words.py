"""Printed labels in one plain spelling, so that the vocabulary need not list every way to print them."""

import re
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from pipelines.analysis.vocabulary import all_words
from pipelines.domain.folding import plain

# OCR may get one letter of these wrong.
KEY_WORDS = (
    *("total", "subtotal", "invoice", "amount", "number", "receipt", "balance", "rounding", "change"),
    *("inclusive", "rechnung", "rechnungsbetrag", "gesamtbetrag", "endbetrag", "summe", "datum", "montant"),
)
# One letter away from a key word, not spelt out in the vocabulary, and right as they are.
REAL_WORDS = frozenset(("totali", "subtotale", "rechnungs"))
NUMBER_SIGN = re.compile(r"\bn ?°|#")
SPACED_LETTERS = re.compile(r"\b(?:[a-z] )+[a-z]\b")
DIGIT_IN_WORD = re.compile(r"(?<=[a-z])[01](?=[a-z]{2})")
LOST_SPACE = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]|[A-Z]{2})")
COMPOUND = re.compile(r"(?<=[a-z]{3})(?=(?:nummer|nr|datum|number)\b)|(?<=invoice|receipt)(?=(?:no|date)\b)")


@lru_cache(maxsize=4096)
def label_words(text: str, *, forgiving: bool = False) -> str:
    """Its Latin words, without case, accents, digits or punctuation: "N° T.V.A. :" gives "no tva"."""
    folded = NUMBER_SIGN.sub(" no ", plain(LOST_SPACE.sub(" ", text)))
    folded = DIGIT_IN_WORD.sub(lambda digit: "o" if digit[0] == "0" else "l", folded)
    words = " ".join(re.findall("[a-z]+", folded))
    words = COMPOUND.sub(" ", SPACED_LETTERS.sub(lambda letters: letters[0].replace(" ", ""), words))
    whole = _rejoined(words.split())
    return " ".join(map(_spelt_right, whole) if forgiving else whole)


def _rejoined(words: list[str]) -> list[str]:
    """Kerning can open a gap within a word."""
    known = all_words()
    whole: list[str] = []
    for word in words:
        if (
            whole
            and len(joined := whole[-1] + word) > 5
            and joined in known
            and not {word, whole[-1]} & known
        ):
            whole[-1] = joined
        else:
            whole.append(word)
    return whole


@lru_cache(maxsize=4096)
def _spelt_right(word: str) -> str:
    if len(word) < 4 or word in REAL_WORDS:
        return word
    if known := _by_shape().get(_shape(word)):
        return known
    slips = 0 if len(word) < 5 else 1 if len(word) < 12 else 2
    near = process.extractOne(word, KEY_WORDS, scorer=Levenshtein.distance, score_cutoff=slips)
    return str(near[0]) if near else word


def _shape(word: str) -> str:
    return word.replace("l", "i").replace("rn", "m")


@cache
def _by_shape() -> dict[str, str]:
    return {_shape(word): word for word in sorted(all_words())}
