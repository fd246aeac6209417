"""Turns text into counts of hashed terms, so that a model has a fixed size and holds no vocabulary."""

import re
import unicodedata
import zlib
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

WORD = re.compile(r"[^\W\d_]{2,}")
LONGEST_TEXT = 6000

Slots = NDArray[np.int64]


@dataclass(frozen=True)
class TextSpec:
    name: str = "tfidf"
    slots: int = 2**15


def terms(text: str, slots: int) -> list[Slots]:
    """The slot of every term, for each kind of term."""
    text = unicodedata.normalize("NFKC", text[:LONGEST_TEXT])
    words = WORD.findall(text.lower())
    pairs = [" ".join(pair) for pair in pairwise(words)]
    hashes = np.array([zlib.crc32(term.encode()) for term in words + pairs], np.int64)
    letters = " ".join(re.sub(r"\d", "0", text.lower()).split())
    return [_pieces(f" {letters} " if letters else "", (3, 4, 5)) % slots, hashes % slots]


def _pieces(text: str, lengths: tuple[int, ...]) -> Slots:
    """A hash of every run of these many characters; they survive the errors of OCR better than words."""
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32).astype(np.uint64)
    rolling, found = codes, []
    for length in range(2, max(lengths) + 1):
        rolling = (rolling[:-1] * np.uint64(1_000_003) + codes[length - 1 :]) * np.uint64(0x9E3779B97F4A7C15)
        if length in lengths:
            found.append(rolling >> np.uint64(33))
    return np.concatenate(found).astype(np.int64)
