"""Turns the networks' probabilities into true ones, and finds the confidence from which a value is sure."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from pipelines.domain.fields import comparable
from pipelines.fields.network import OUTPUTS
from pipelines.fields.ranking import PlattScaling, Ranking, log_odds
from tools.fields.real import RealDocument

TARGET_PRECISION = 0.98


class Verdict(NamedTuple):
    """On one field of a document that the model had not learnt."""

    family: str
    field: str
    printed: bool
    probability: float | None  # of the value that was given, if one was
    right: bool


def verdicts(document: RealDocument, rankings: Mapping[str, Ranking]) -> Iterator[Verdict]:
    for field in document.truth.keys() & OUTPUTS.keys():
        best, true = (
            rankings[field].best,
            {comparable(value, OUTPUTS[field]) for value in document.truth[field]},
        )
        right = best is not None and comparable(best.value, OUTPUTS[field]) in true
        yield Verdict(document.family, field, bool(true), best.probability if best else None, right)


def calibrate(left_out: Sequence[Verdict]) -> PlattScaling:
    given = [one for one in left_out if one.probability is not None]
    fields = sorted({one.field for one in given})
    # The scale of the columns keeps each field's intercept near the common one.
    inputs = [
        [log_odds(one.probability or 0), *(0.3 * (one.field == field) for field in fields)] for one in given
    ]
    right, weights = np.array([one.right for one in given]), _weights(given)
    fitted = LogisticRegression().fit(inputs, right, sample_weight=weights)
    slope, *own = fitted.coef_[0].tolist()
    intercepts = {
        field: round(float(fitted.intercept_[0]) + 0.3 * shift, 3)
        for field, shift in zip(fields, own, strict=True)
    }
    confidences = fitted.predict_proba(inputs)[:, 1]
    order = np.argsort(-confidences)
    precision = np.cumsum((weights * right)[order]) / np.cumsum(weights[order])
    sure = confidences[order][np.flatnonzero(precision >= TARGET_PRECISION)[-1]]
    return PlattScaling(round(slope, 3), intercepts, round(float(sure), 3))


def _weights(some: Sequence[Verdict]) -> NDArray[np.float64]:
    """A family weighs as the square root of its size."""
    sizes = Counter((one.family, one.field) for one in some)
    return np.array([sizes[one.family, one.field] ** -0.5 for one in some])


def summary(left_out: Sequence[Verdict], calibration: PlattScaling) -> str:
    lines = [f"Sure from a confidence of {calibration.sure}. In cross-validation:"]
    for field in (*calibration.intercepts, "all"):
        own = [one for one in left_out if field in (one.field, "all")]
        sure = [
            one.right
            for one in own
            if one.probability and calibration.confidence(one.field, one.probability) >= calibration.sure
        ]
        printed = [one.right for one in own if one.printed]
        lines.append(
            f"{field}: {sum(printed)} of {len(printed)} right; {sum(sure)} of {len(sure)} sure ones right"
        )
    return "\n".join(lines)
