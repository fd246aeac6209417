"""Turns text into hashed terms, so that a model has a fixed size and holds no vocabulary."""

import re
import unicodedata
import zlib
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelines.analysis.catalogue import as_read

WORD = re.compile(r"[^\W\d_]{2,}")
TEXT_READERS = ("tfidf", "naive-bayes", "keywords", "none")
LONGEST_TEXT = 4000
PIECE_LENGTHS = (3, 4, 5)
# The most pages in each bin of page counts but the last.
PAGE_BINS = (1, 2, 4, 8, 16, 32)

Hashes = NDArray[np.uint32]


class Terms(NamedTuple):
    words: Hashes  # and pairs of words
    pieces: Hashes  # runs of characters, which survive the errors of OCR and keep punctuation
    facts: Hashes  # numbers about the document, each as the bin that it falls in


@dataclass(frozen=True)
class TextSpec:
    name: str = "tfidf"
    slots: int = 2**16
    synonyms: tuple[tuple[str, str], ...] = ()  # a phrase, and the term that stands for it
    version: int = 2  # version 1 keeps accents, and has hints for its own classes only

    def plain(self, text: str) -> str:
        text = " ".join(unicodedata.normalize("NFKC", text[:LONGEST_TEXT]).casefold().split())
        for phrase, term in self.synonyms:
            if phrase in text:
                text = term.join(re.split(rf"(?<!\w){re.escape(phrase)}(?!\w)", text))
        # People read the dictionary of keywords, so its words stay as they are written.
        return text if self.version == 1 or self.name == "keywords" else as_read(text)

    def terms(self, text: str, page_count: int | None = None) -> Terms:
        text = self.plain(text)
        words = WORD.findall(text)
        if self.name == "keywords":
            return Terms(hashed(words), hashed([]), hashed([]))
        pairs = map(" ".join, pairwise(words))
        counts_pages = self.name == "naive-bayes"
        facts = [f"pages:{bisect_left(PAGE_BINS, page_count)}"] if counts_pages and page_count else []
        return Terms(hashed([*words, *pairs]), _pieces(re.sub(r"\d", "0", f" {text} ")), hashed(facts))


def hashed(terms: Iterable[str]) -> Hashes:
    return np.array([zlib.crc32(term.encode()) for term in terms], np.uint32)


def _pieces(text: str) -> Hashes:
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32).astype(np.uint64)
    rolling, found = codes, []
    for length in range(2, max(PIECE_LENGTHS) + 1):
        rolling = (rolling[:-1] * np.uint64(1_000_003) + codes[length - 1 :]) * np.uint64(0x9E3779B97F4A7C15)
        if length in PIECE_LENGTHS:
            found.append(rolling >> np.uint64(32))
    return np.concatenate(found).astype(np.uint32)
