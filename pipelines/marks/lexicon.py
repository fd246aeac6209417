"""The marks that a model knows, and how far from their samples a mark may lie and still be one of them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from pipelines.domain.arrays import Floats
from pipelines.domain.errors import UsageError

Indices = NDArray[np.intp]

# Towards equal variances, since there are usually fewer samples than features.
_SHRINKAGE = 0.3
FILE = "lexicon.safetensors"
# Raise this when the features change.
_FORMAT = "1"
# Handwriting varies so much that a stranger can lie within reach; but it lies as near to the middle of all
# marks as to any one of them.
_MOST_SHARE_OF_WAY_TO_MIDDLE = 0.88


@dataclass(frozen=True)
class Mahalanobis:
    whitening: Floats  # turns features into coordinates in which that distance is the plain one
    means: Floats  # of each class, in those coordinates

    @classmethod
    def fit(cls, features: Floats, classes: Indices) -> Self:
        """The classes count from 0 and share one covariance."""
        means = np.stack([features[classes == number].mean(axis=0) for number in range(classes.max() + 1)])
        deviations = features - means[classes]
        scale = deviations.std(axis=0) + 1e-9
        correlation = (deviations / scale).T @ (deviations / scale) / len(deviations)
        shrunk = (1 - _SHRINKAGE) * correlation + _SHRINKAGE * np.eye(len(scale))
        whitening = (np.linalg.inv(np.linalg.cholesky(shrunk)) / scale).T.astype(np.float32)
        return cls(whitening, means @ whitening)

    def distances(self, features: Floats) -> Floats:
        """Rows by classes."""
        points = features @ self.whitening
        return np.stack([np.linalg.norm(points - mean, axis=1) for mean in self.means], axis=1)


class MarkMatch(NamedTuple):
    label: str
    distance: float


@dataclass(frozen=True)
class Lexicon:
    labels: tuple[str, ...]
    classifier: Mahalanobis
    reach: float

    def match(self, features: Floats) -> MarkMatch | None:
        """The nearest mark, unless this is too unlike it."""
        means = self.classifier.means
        point = features @ self.classifier.whitening
        distances = np.linalg.norm(point - means, axis=1)
        bar = self.reach
        if len(means) > 1:
            bar = min(bar, _MOST_SHARE_OF_WAY_TO_MIDDLE * float(np.linalg.norm(point - means.mean(axis=0))))
        nearest = MarkMatch(self.labels[distances.argmin()], float(distances.min()))
        return nearest if nearest.distance <= bar else None

    def save(self, folder: Path) -> None:
        arrays = {name: np.ascontiguousarray(array) for name, array in vars(self.classifier).items()}
        card = {"format": _FORMAT, "labels": json.dumps(self.labels), "reach": str(self.reach)}
        folder.mkdir(parents=True, exist_ok=True)
        save_file(arrays, folder / FILE, card)

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            with safe_open(folder / FILE, "numpy") as file:
                card = file.metadata()
                classifier = Mahalanobis(file.get_tensor("whitening"), file.get_tensor("means"))
        except (OSError, SafetensorError) as error:
            raise UsageError(
                f"{folder} holds no model of marks. Make one with `scanroute train --vision polar-wavelet`."
            ) from error
        if card["format"] != _FORMAT:
            raise UsageError(f"The marks in {folder} are from another release; train them again.")
        return cls(tuple(json.loads(card["labels"])), classifier, float(card["reach"]))
