"""The two linear heads. Each maps its input to a row of unit length, and scores every class on that."""

from dataclasses import dataclass

import numpy as np

from pipelines.text.terms import WORD, Slots, terms
from pipelines.vision.spec import Floats


def unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9), np.float32)


@dataclass(frozen=True)
class ImageHead:
    centre: Floats
    scale: Floats
    weights: Floats  # features by classes

    def rows(self, features: Floats) -> Floats:
        return unit((features - self.centre) / self.scale)

    def scores(self, features: Floats) -> Floats:
        return self.rows(features) @ self.weights


@dataclass(frozen=True)
class TextHead:
    rarity: Floats  # the inverse document frequency of each slot
    weights: Floats  # slots by classes

    def row(self, text: str) -> tuple[Slots, Floats]:
        """The slots that are not zero, and their values."""
        row = np.zeros_like(self.rarity)
        for kind in terms(text, len(row)):
            slots, counts = np.unique(kind, return_counts=True)
            row[slots] += unit((1 + np.log(counts)) * self.rarity[slots])
        slots = np.flatnonzero(row)
        return slots, unit(row[slots])

    def scores(self, text: str) -> Floats:
        slots, values = self.row(text)
        return values @ self.weights[slots]

    def telling_words(self, text: str, label: int, count: int = 5) -> tuple[str, ...]:
        words = list(dict.fromkeys(WORD.findall(text.lower())))[:30]
        return tuple(sorted(words, key=lambda word: -self.scores(word)[label])[:count])
