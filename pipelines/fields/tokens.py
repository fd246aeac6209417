"""A short text as a bag of hashed tokens: its words, their parts, their pairs and their shapes."""

import re
from functools import lru_cache
from itertools import chain, pairwise
from zlib import crc32

from pipelines.domain.folding import plain

LOST_SPACE = re.compile(r"(?<=[a-z]{3})(?=[A-Z])")
SPACED_LETTERS = re.compile(r"\b(?:[^\W\d_] ){3,}[^\W\d_]\b|\b(?:[^\W\d_]\.){2,}(?:[^\W\d_]\b)?")
PIECE = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*|[#°º%:@/&€$£()+=|-]")
PART_LENGTH = 4
# Of a longer text, only so many pieces at each end count.
MOST_PIECES = 7


def hashed(token: str) -> int:
    return crc32(token.encode(errors="replace"))


@lru_cache(maxsize=8192)
def tokens_of(text: str) -> tuple[int, ...]:
    if not text.strip():
        return ()
    joined = SPACED_LETTERS.sub(lambda letters: re.sub("[ .]", "", letters[0]), LOST_SPACE.sub(" ", text))
    pieces = PIECE.findall(plain(joined))
    traits = [f"pieces {min(len(pieces), 12)}", f"case {_case(text)}", f"ends {_shape(text.rstrip()[-1])}"]
    if " " not in text:
        traits.append(f"shape {_shape(text)}")
    if len(pieces) > 2 * MOST_PIECES:
        pieces[MOST_PIECES:-MOST_PIECES] = []
    words = [_number_shape(piece) if piece[0].isdigit() else piece for piece in pieces]
    pairs = (f"{first[-6:]} {second[:6]}" for first, second in pairwise(["^", *words, "$"]))
    return (*map(hashed, (*traits, *pairs)), *chain.from_iterable(map(_word_tokens, words)))


def word_tokens(text: str) -> tuple[int, ...]:
    """Of a long text: each whole word once. They tell its language and its kind."""
    return tuple(
        map(hashed, dict.fromkeys(f"in {word}" for word in re.findall(r"[^\W\d_]{2,}", plain(text))))
    )


@lru_cache(maxsize=16384)
def _word_tokens(word: str) -> tuple[int, ...]:
    """The parts let a compound, or a word with a misread letter, resemble a known one."""
    marked = f"<{word[:24]}>"
    parts = (marked[at : at + PART_LENGTH] for at in range(len(marked) - PART_LENGTH + 1))
    return (hashed(marked), *map(hashed, parts if word.isalpha() and len(word) > 2 else ()))


@lru_cache(maxsize=4096)
def _number_shape(number: str) -> str:
    if re.search(r"[.,]\d\d$", number):
        return "9.9.99" if re.fullmatch(r"\d\d?\.\d\d?\.\d\d", number) else "9.99"
    return "2000" if re.fullmatch(r"(?:19|20)\d\d", number) else re.sub(r"\d", "9", number[:10])


@lru_cache(maxsize=4096)
def _shape(text: str) -> str:
    kinds = ("9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in text[:20])
    return re.sub(r"(.)\1\1+", r"\1\1\1", "".join(kinds))


def _case(text: str) -> str:
    if text.isupper() or text.islower():
        return "upper" if text.isupper() else "lower"
    return "title" if all(not word[0].islower() for word in text.split()) else "mixed"
