"""Finds words in a text in spite of what print does to them, and says when OCR may have hidden them."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from enum import IntEnum
from functools import cache, cached_property

from rapidfuzz.distance import Levenshtein

from pipelines.domain.folding import plain, spelt_out, without_accents

# Chinese, Japanese and Thai put no space between words, so each of their characters stands alone.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[^\W_{_UNSPACED}]+|\S|\n")
_BROKEN_WORD = re.compile(r"(?<=\w)[-\u00ad][ \t]*\r?\n\s*")
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"))
# From how many characters on a term may be spaced otherwise, have other hyphens, or run over a line's end.
# A shorter one would be found by chance, in the neighbouring cells of a table.
_SPACED, _HYPHENATED, _WRAPPED = 5, 8, 12
# A word of this length seldom differs from another by one letter alone.
_LONG_WORD = 7
_LETTER_SPACED = re.compile(r"(?<!\S)(?:[^\W_] ){3,}[^\W_](?!\S)")
_GROUPED = re.compile(
    r"\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,}(?: [A-Z]?\d{1,3}\b)?"  # an IBAN
    r"|(?<![.,\d])\d{1,4}(?: \d{3,4}(?!\d))+"
)
_AROUND_A_DIGIT = re.compile(r"[OoIl|SsBZz]?\d[\dOoIl|SsBZz]*")
_BESIDE_A_LETTER = re.compile(r"(?<=[^\W\d])\d(?!\d)|(?<!\d)\d(?=[^\W\d])")
_AS_DIGITS = str.maketrans("OoIl|SsBZz", "0011155822")
_AS_LETTERS = str.maketrans("01582", "OISBZ")
_LOOK_ALIKES = str.maketrans("oilsbz", "011582")


class Presence(IntEnum):
    NO = 0
    DOUBTFUL = 1  # it is there if OCR misread a little
    YES = 2


class WordFinder:
    def __init__(self, text: str, doubtful_words: Collection[str] = ()) -> None:
        # A hyphen at a line's end may belong to the word or not.
        texts = {text, _BROKEN_WORD.sub("", text)}
        self._forms = {" ".join(["", *tokens, ""]) for text in texts for tokens in _spellings(text)}
        self._text, self._doubtful_words = text, doubtful_words

    def find(self, term: str) -> Presence:
        spellings = {tuple(token for token in tokens if token != "\n") for tokens in _spellings(term)}
        if any(
            _occurs(tokens, form, _is_code("".join(tokens))) for tokens in spellings for form in self._forms
        ):
            return Presence.YES
        misread = (self._looks_alike(term) or self._is_near_a_doubt("".join(term)) for term in spellings)
        return Presence.DOUBTFUL if any(misread) or any(map(self._is_torn, spellings)) else Presence.NO

    def _is_torn(self, tokens: tuple[str, ...]) -> bool:
        """By stray spaces, which a PDF's kerning can leave. It may also be two other words."""
        key = "".join(tokens)
        torn = re.compile(f" {' ?'.join(map(re.escape, key))} ")
        return len(key) >= _LONG_WORD and any(map(torn.search, self._forms))

    def _looks_alike(self, tokens: tuple[str, ...]) -> bool:
        """OCR is often sure of an O for a 0. Among short words, though, mail and mall both exist."""
        key = "".join(tokens)
        if len(key) < (_SPACED if _is_code(key) else _LONG_WORD):
            return False
        alike = tuple(token.translate(_LOOK_ALIKES) for token in tokens)
        return any(_occurs(alike, form, _is_code(key)) for form in self._alike_forms)

    def _is_near_a_doubt(self, key: str) -> bool:
        """Whether a few edits give the term, from a run of words whose sure ones are all part of it."""
        edits = 0 if len(key) < 4 else 1 if len(key) < 8 else 2 if len(key) < 16 else 3
        tokens, doubtful = self._tokens, self._doubtful_tokens
        for start in range(len(tokens) if edits and doubtful else 0):
            run, in_doubt = "", False
            for token in tokens[start : start + len(key)]:
                run, in_doubt = run + token, in_doubt or token in doubtful
                if len(run) > len(key) + edits or not (token in doubtful or token in key):
                    break
                if in_doubt and Levenshtein.distance(run, key, score_cutoff=edits) <= edits:
                    return True
        return False

    @cached_property
    def _alike_forms(self) -> list[str]:
        return [form.translate(_LOOK_ALIKES) for form in self._forms]

    @cached_property
    def _tokens(self) -> list[str]:
        return [token for token in _tokens(plain(self._text)) if token != "\n"]

    @cached_property
    def _doubtful_tokens(self) -> set[str]:
        return set(_tokens(plain(" ".join(self._doubtful_words))))


def printed_forms(text: str) -> set[str]:
    """For patterns: the text as it is, and with its accents, ligatures and spacing made plain."""
    simple = unicodedata.normalize("NFKC", text).translate(_DASHES)
    closed = _GROUPED.sub(_closed_up, _LETTER_SPACED.sub(_closed_up, simple))
    return {text, simple, closed, without_accents(closed), _spelt_out_in_any_case(closed)}


def misread_forms(text: str, doubtful_words: Collection[str]) -> set[str]:
    """For patterns: the text with the look-alikes in its doubtful words taken for digits, or for letters."""
    doubtful = set(doubtful_words)

    def changed(change: Callable[[str], str]) -> str:
        return re.sub(r"\S+", lambda word: change(word[0]) if word[0] in doubtful else word[0], text)

    # Between two digits, a letter is suspect however sure OCR was of it.
    forms = {re.sub(r"(?<=\d)[OoIl](?=\d)", _as_digits, text)}
    if doubtful:
        forms.add(changed(lambda word: _AROUND_A_DIGIT.sub(_as_digits, word)))
        forms.add(
            changed(lambda word: _BESIDE_A_LETTER.sub(lambda found: found[0].translate(_AS_LETTERS), word))
        )
    return {printed for form in forms - {text} for printed in printed_forms(form)}


def _as_digits(found: re.Match[str]) -> str:
    return found[0].translate(_AS_DIGITS)


def _closed_up(found: re.Match[str]) -> str:
    return found[0].replace(" ", "")


def _spelt_out_in_any_case(text: str) -> str:
    return re.sub("[äöüøåßæœ]", lambda found: spelt_out(found[0]), text, flags=re.IGNORECASE)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.translate(_DASHES))


def _spellings(text: str) -> Iterator[list[str]]:
    return map(_tokens, {plain(text), spelt_out(text)})


def _is_code(key: str) -> bool:
    return 2 * sum(map(str.isdigit, key)) >= len(key)


def _occurs(tokens: tuple[str, ...], form: str, is_code: bool) -> bool:
    """`form` has a space before and after each of its tokens."""
    return bool(_expression(tokens, is_code).search(form))


@cache
def _expression(tokens: tuple[str, ...], is_code: bool) -> re.Pattern[str]:
    """The term as it is written, run together, letter-spaced and, if a code or long, spaced in any way."""
    key = "".join(tokens)
    words = list(map(re.escape, tokens))
    ways = [r"\s+".join(words)]
    if len(key) >= _SPACED:
        ways.append(r"\s*".join(words))
        ways.append(" ".join(map(re.escape, key)))
    if len(key) >= _HYPHENATED and not is_code:
        ways.append(r"\s*(?:-\s*)?".join(re.escape(token) for token in tokens if token != "-"))
    if len(key) >= (_SPACED if is_code else _WRAPPED):
        gap = r"\s*" if len(key) >= _WRAPPED else " ?"
        if is_code and len(bare := re.sub("[-/]", "", key)) >= _HYPHENATED:
            key, gap = bare, f"{gap}(?:[-/]{gap})?"
        ways.append(gap.join(map(re.escape, key)))
    return re.compile(f" (?:{'|'.join(ways)}) ")
