"""A lexicon from a few samples of each mark, and from variants of them."""

from collections import Counter
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from pipelines.domain.arrays import Pixels
from pipelines.domain.errors import UsageError
from pipelines.formats.scaling import as_pixels
from pipelines.marks.lexicon import Lexicon, Mahalanobis
from pipelines.vision.polar import ink_of, polar_view
from pipelines.vision.spec import VisionModel
from pipelines.vision.wavelet_packets import PolarWavelet

FOLDS = 3
# Variants make up the samples of each mark to about this many.
_ROWS_A_MARK = 100
# The share of the variants that must match. They vary more than real stamps, so more would confuse words.
_SHARE_WITHIN_REACH = 0.75
_SIDE = 240  # of the square that a variant is drawn in
_STRETCH = 0.05


class Samples:
    """The features of each sample and of its variants, which are left out of a fold together."""

    def __init__(self, marks: Sequence[tuple[Pixels, str]], reader: VisionModel | None = None) -> None:
        self.counts = dict(sorted(Counter(label for _, label in marks).items()))
        if few := [label for label, count in self.counts.items() if count < FOLDS]:
            raise UsageError(
                f"Each mark needs at least {FOLDS} samples. There are fewer of {', '.join(few)}."
            )
        self.labels = tuple(self.counts)
        marks = sorted(marks, key=lambda mark: mark[1])
        reader, random = reader or PolarWavelet(), np.random.default_rng(0)
        rows = []
        for pixels, label in marks:
            variants = (variant(pixels, random) for _ in range(_ROWS_A_MARK // self.counts[label]))
            rows.append(reader.features([polar_view(each) for each in (pixels, *variants)]))
        self.features = np.concatenate(rows)
        self._owners = np.repeat(np.arange(len(marks)), [len(own) for own in rows])
        self.classes = np.array([self.labels.index(label) for _, label in marks])[self._owners]
        self.is_real = np.diff(self._owners, prepend=-1) > 0

    def folds(self) -> Iterator[tuple[NDArray[np.bool], Mahalanobis]]:
        """The rows that are left out, and the classifier of the rest."""
        for out in (self._owners % FOLDS == fold for fold in range(FOLDS)):
            yield out, Mahalanobis.fit(self.features[~out], self.classes[~out])

    def lexicon(self) -> Lexicon:
        own_distances = [
            classifier.distances(self.features[out])[np.arange(out.sum()), self.classes[out]]
            for out, classifier in self.folds()
        ]
        reach = np.quantile(np.concatenate(own_distances), _SHARE_WITHIN_REACH)
        return Lexicon(self.labels, Mahalanobis.fit(self.features, self.classes), float(reach))


def variant(pixels: Pixels, random: np.random.Generator) -> Pixels:
    """Stretched, slanted, bolder or thinner, and unevenly inked. The features see to angle and size."""
    ink = ink_of(pixels)
    left, top, width, height = cv2.boundingRect(ink)
    scale = 0.8 * _SIDE / max(width, height, 1)
    shape = scale * (np.eye(2) + random.normal(0, _STRETCH, (2, 2)))
    move = np.column_stack([shape, _SIDE / 2 - shape @ (left + width / 2, top + height / 2)])
    moved = cv2.warpAffine(cv2.GaussianBlur(ink, (0, 0), 0.5 / scale), move, (_SIDE, _SIDE))
    pressure = cv2.resize(random.normal(0, 20, (6, 6)), (_SIDE, _SIDE)) + random.uniform(80, 150)
    return as_pixels(255 * (cv2.GaussianBlur(moved, (0, 0), 1.2) < np.maximum(pressure, 30)))
