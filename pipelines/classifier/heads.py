"""The linear heads. Each scores every class from one source: near 1 for a clear case, near 0 for no sign."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pipelines.classifier.terms import Hashes, Terms, TextSpec
from pipelines.domain.arrays import Floats

SIMHASH_BITS = 256
# How much words, runs of characters and facts count in a text's row.
SHARES = (0.7, 1.0, 1.0)
KEYWORDS = 10
# Keeps the first matching hint from counting for too much.
NO_MATCH = 0.003


def unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9), np.float32)


def simhash(slots: NDArray[np.intp], values: Floats) -> str:
    """The signs of a fixed random projection: rows that are alike differ in few of these bits."""
    coins = np.unpackbits(np.frombuffer(hashlib.shake_128().digest(slots.max(initial=0) // 8 + 1), np.uint8))
    sums = np.bincount(slots % SIMHASH_BITS, np.where(coins[slots], values, -values), SIMHASH_BITS)
    return np.packbits(sums > 0).tobytes().hex()


@dataclass(frozen=True)
class ImageHead:
    centre: Floats
    scale: Floats
    weights: Floats  # features by classes
    centroids: Floats  # the mean row of each class, which stands in for its pages when learning goes on

    def rows(self, features: Floats) -> Floats:
        return unit((features - self.centre) / self.scale)

    def scores(self, features: Floats) -> Floats:
        return self.rows(features) @ self.weights

    def simhash(self, features: Floats) -> str:
        slots = np.arange((len(features) // SIMHASH_BITS + 1) * SIMHASH_BITS)
        return simhash(slots, np.resize(self.rows(features), len(slots)))


@dataclass(frozen=True)
class TextHead:
    idf: Floats  # the inverse document frequency of each slot
    weights: Floats  # slots by classes
    centroids: Floats

    def row(self, terms: Terms) -> tuple[NDArray[np.intp], Floats]:
        """TF-IDF, as the slots that are not zero and their values."""
        row = np.zeros_like(self.idf)
        for kind, share in zip(terms, SHARES, strict=True):
            slots, counts = np.unique(kind % len(row), return_counts=True)
            row[slots] += share * unit((1 + np.log(counts)) * self.idf[slots])
        used = np.flatnonzero(row != 0)
        return used, unit(row[used])

    def scores(self, terms: Terms) -> Floats:
        slots, values = self.row(terms)
        return values @ self.weights[slots]


class KeywordHead(TextHead):
    def row(self, terms: Terms) -> tuple[NDArray[np.intp], Floats]:
        """One equal vote for each word that is among the highest by TF-IDF."""
        slots, counts = np.unique(terms.words % len(self.idf), return_counts=True)
        worth = counts * self.idf[slots]
        highest = np.argsort(-worth, kind="stable")[: min(KEYWORDS, np.count_nonzero(worth))]
        return slots[highest].astype(np.intp), np.ones(len(highest), np.float32)


def text_head_for(spec: TextSpec) -> type[TextHead]:
    return KeywordHead if spec.name == "keywords" else TextHead


@dataclass(frozen=True)
class HintHead:
    """Words that are known beforehand to be typical of a class, which a few dozen pages cannot teach."""

    words: Hashes  # sorted
    weights: Floats  # words by kinds
    usual: Floats  # each kind's score on an average page

    def find(self, words: Hashes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """For those of the words that are hints: their rows here, and their places among `words`."""
        rows = np.searchsorted(self.words, words)
        found = np.flatnonzero(np.searchsorted(self.words, words, side="right") > rows)
        return rows[found], found

    def scores(self, terms: Terms) -> Floats:
        rows, _ = self.find(np.unique(terms.words))
        matched = self.weights[rows].sum(axis=0) / np.sqrt(len(terms.words) + 20)
        return np.asarray(np.sqrt(matched + NO_MATCH) - self.usual, np.float32)
