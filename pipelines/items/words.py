"""Which groups of `words.yaml` a text has a word of."""

import re
from functools import lru_cache
from pathlib import Path

import yaml

from pipelines.domain.folding import plain

_LISTED: dict[str, str] = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())
GROUPS = tuple(_LISTED)
_PATTERNS = {
    group: re.compile("|".join(word[:-1] if word[-1] == "*" else f"^{word}$" for word in words.split()))
    for group, words in _LISTED.items()
}
# P.U. and T.V.A. are words.
_ABBREVIATION_DOT = re.compile(r"(?<=\b[a-z])\.(?=[a-z]\b)")
# OCR reads Totaal as Totaa1.
_DIGIT_FOR_LETTER = re.compile(r"(?<=[a-z]{2})1(?!\d)")


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+", _DIGIT_FOR_LETTER.sub("l", _ABBREVIATION_DOT.sub("", plain(text)))))


@lru_cache(maxsize=4096)
def groups_in(text: str) -> frozenset[str]:
    return frozenset().union(*map(_groups_of, words_of(text)))


@lru_cache(maxsize=16384)
def _groups_of(word: str) -> frozenset[str]:
    return frozenset(group for group, pattern in _PATTERNS.items() if pattern.search(word))
