"""The probability of each value that a field may have, from the model's scores."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import TextSpan
from pipelines.domain.arrays import Floats
from pipelines.fields.candidates import CHECK_FAILED, Candidate
from pipelines.fields.features import NOT_FOUND, NOT_PRINTED, Features, describe
from pipelines.fields.network import OUTPUTS, logits, with_known
from pipelines.system.locks import one_blas_thread

SHIPPED = Path(__file__).with_name("model")


class RankedValue(NamedTuple):
    value: str
    probability: float
    spans: list[TextSpan]  # where it is printed, the likeliest place first


class Ranking(NamedTuple):
    values: list[RankedValue]  # the likeliest first
    not_printed: float

    @property
    def best(self) -> RankedValue | None:
        """A doubtful value helps a reviewer more than an empty box, so "not printed" must lead clearly."""
        first = self.values[0] if self.values else None
        return first if first and 2 * first.probability > self.not_printed else None


class PlattScaling(NamedTuple):
    """Platt scaling, fitted on senders that were left out."""

    slope: float = 1
    intercepts: Mapping[str, float] = {}
    sure: float = 1  # from this confidence on, values reach the target precision

    def confidence(self, field: str, probability: float) -> float:
        return float(1 / (1 + np.exp(-self.slope * log_odds(probability) - self.intercepts.get(field, 0))))


def log_odds(probability: float) -> float:
    return float(np.log((probability + 1e-4) / (1 + 1e-4 - min(probability, 1))))


class FieldModel(NamedTuple):
    """Several networks, whose probabilities are averaged: one alone is too often sure and wrong."""

    tokens: NDArray[np.uint32]
    cues: NDArray[np.uint32]
    networks: Sequence[Mapping[str, Floats]]
    calibration: PlattScaling = PlattScaling()

    def rank(self, document: DocumentLayout, label: str | None = None) -> dict[str, Ranking]:
        """For each built-in field. `label` is the document's class, if that is known."""
        return self.rank_described(*describe(document, label)) if document.pages else {}

    def rank_described(self, candidates: list[Candidate], features: Features) -> dict[str, Ranking]:
        known = with_known(features, self.tokens, self.cues)
        with one_blas_thread():
            scores = np.stack([logits(weights, known) for weights in self.networks])
        rows = defaultdict(list)
        for row, candidate in enumerate(candidates):
            rows[candidate.type].append(row)
        return {
            field: _ranking(
                [candidates[row] for row in rows[kind]], scores[:, [*rows[kind], NOT_PRINTED, NOT_FOUND], at]
            )
            for at, (field, kind) in enumerate(OUTPUTS.items())
        }


def _ranking(candidates: list[Candidate], scores: Floats) -> Ranking:
    """A value's probability is the sum over the places where it is printed."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares = (odds / odds.sum(axis=1, keepdims=True)).mean(axis=0).tolist()
    prints = defaultdict(list)
    for row in sorted(range(len(candidates)), key=shares.__getitem__, reverse=True):
        prints[candidates[row].key].append(row)
    values = []
    for rows in prints.values():
        first, probability = candidates[rows[0]], sum(map(shares.__getitem__, rows))
        if CHECK_FAILED in first.cues:
            probability /= 2
        values.append(RankedValue(first.value, probability, [candidates[row].span for row in rows]))
    return Ranking(sorted(values, key=lambda value: -value.probability), shares[NOT_PRINTED])


@cache
def load_field_model(folder: Path = SHIPPED) -> FieldModel:
    vocabulary = load_file(folder / "vocabulary.safetensors")
    networks = [
        {name: weights.astype(np.float32) for name, weights in load_file(file).items()}
        for file in sorted(folder.glob("network-*.safetensors"))
    ]
    calibration = PlattScaling(**json.loads((folder / "calibration.json").read_bytes()))
    return FieldModel(vocabulary["tokens"], vocabulary["cues"], networks, calibration)
