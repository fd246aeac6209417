"""The evidence on a page, as an array of sources by classes. The last column is for "none of these"."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pipelines.domain.arrays import Floats
from pipelines.domain.prediction import REGIONS

Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

SOURCES = range(8)
(
    IMAGE,  # the three heads' scores
    TEXT,
    HINTS,
    TITLE,  # the probability that the title names the class
    ALLOWED_TITLE,  # that it names another kind, whose title the class may bear
    CONTRADICTION,  # that the page says that it is not of the class
    NEGATIVE_TOTAL,  # 1 for a credit note's class, if the total is negative
    SCANNED,  # 1 for every class, if the text is from OCR
) = SOURCES
# The stages of the cascade: the image alone, then with one more region read at each.
STAGES = range(len(REGIONS) + 1)
LAST_STAGE = STAGES[-1]
# A page with text of its own starts at the last stage, but without the image. That spares the backbone.
TEXT_ALONE = -1
# The column, and the true class, of a page that is of none of the classes.
NONE = -1


@dataclass(frozen=True)
class OutOfFold:
    """The scores that pages got from heads that were not trained on them."""

    scores: Floats  # pages by stages by sources by columns
    truth: Indices
    family_sizes: Indices  # of each page: how many examples share its sender or template

    @classmethod
    def empty(cls, classes: int) -> Self:
        nobody = np.zeros(0, np.intp)
        return cls(np.zeros((0, len(STAGES), len(SOURCES), classes + 1), np.float32), nobody, nobody)

    @property
    def weights(self) -> Floats:
        """Near-identical pages tell less than as many different ones."""
        return np.asarray(1 / np.sqrt(self.family_sizes), np.float32)

    def __add__(self, other: Self) -> "OutOfFold":
        return OutOfFold(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def __getitem__(self, pages: slice | Flags | Indices) -> "OutOfFold":
        return OutOfFold(self.scores[pages], self.truth[pages], self.family_sizes[pages])


def without_own_class(held_out: OutOfFold) -> OutOfFold:
    """As a model that lacks each page's class would see it: that class's title and words speak for none."""
    scores, pages = held_out.scores.copy(), np.arange(len(held_out.truth))
    for source in (HINTS, TITLE):
        own = scores[pages, :, source, held_out.truth]
        scores[:, :, source, NONE] = np.maximum(scores[:, :, source, NONE], own)
    return OutOfFold(scores, held_out.truth, held_out.family_sizes)
