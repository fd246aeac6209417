"""The numbers that sum up a model's results."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import auc, roc_curve

from pipelines.domain.frozen import Frozen
from pipelines.evaluation.results import Result

Interval = tuple[float, float]
Curve = list[tuple[float, float]]


class ClassFigures(Frozen):
    documents: int
    precision: float | None
    recall: float | None
    specificity: float | None
    f1: float | None
    auc: float | None
    auto_routed: float | None


class Comparison(Frozen):
    """McNemar's exact test: only documents that just one of the two got right count."""

    accuracy: float
    only_this_right: int
    only_other_right: int
    p_value: float


class Figures(Frozen):
    """Intervals are Wilson's, at 95%. A share of nothing is null."""

    documents: int
    unlabelled: int  # blank or unreadable; they count as wrong
    accuracy: float
    accuracy_interval: Interval | None
    auto_routed: float
    auto_precision: float | None
    auto_precision_interval: Interval | None
    calibration_error: float
    classes: dict[str, ClassFigures]
    confusion: dict[str, dict[str, int]]  # by true class, then by label
    against: Comparison | None = None


class Bin(NamedTuple):
    confidence: float
    accuracy: float
    documents: int


def figures_of(results: Sequence[Result], other: Sequence[Result] | None = None) -> Figures:
    right, routed = [r.right for r in results], [r.right for r in results if r.routed]
    labels = sorted({r.truth for r in results} | {r.label for r in results if r.label})
    gaps = sum(abs(b.accuracy - b.confidence) * b.documents for b in calibration_bins(results))
    return Figures(
        documents=len(results),
        unlabelled=sum(not r.guesses for r in results),
        accuracy=sum(right) / len(results),
        accuracy_interval=_interval(right),
        auto_routed=len(routed) / len(results),
        auto_precision=share_of(routed),
        auto_precision_interval=_interval(routed),
        calibration_error=gaps / len(results),
        classes={label: _class_figures(results, label) for label in labels},
        confusion={
            truth: Counter(r.label for r in results if r.truth == truth and r.label) for truth in labels
        },
        against=None if other is None else compare(results, other),
    )


def compare(results: Sequence[Result], other: Sequence[Result]) -> Comparison:
    right_there = {r.name for r in other if r.right}
    pairs = Counter((r.right, r.name in right_there) for r in results)
    wins, losses = pairs[True, False], pairs[False, True]
    return Comparison(
        accuracy=(pairs[True, True] + losses) / len(results),
        only_this_right=wins,
        only_other_right=losses,
        p_value=binomtest(wins, wins + losses).pvalue if wins + losses else 1.0,
    )


def calibration_bins(results: Sequence[Result]) -> list[Bin]:
    """One for each tenth of the range of confidence that has any documents."""
    bins = (
        [r for r in results if r.guesses and min(int(r.confidence * 10), 9) == tenth] for tenth in range(10)
    )
    return [
        Bin(sum(r.confidence for r in b) / len(b), sum(r.right for r in b) / len(b), len(b))
        for b in bins
        if b
    ]


def precision_curve(results: Sequence[Result]) -> Curve:
    """Precision against the share routed, were the most confident routed first."""
    right = np.cumsum([r.right for r in sorted(results, key=lambda r: -r.confidence)])
    return [(count / len(right), float(so_far) / count) for count, so_far in enumerate(right, 1)]


def roc(results: Sequence[Result], label: str) -> Curve:
    """A record keeps four guesses; any other class counts as having no confidence."""
    truth = [r.truth == label for r in results]
    if all(truth) or not any(truth):
        return []
    scores = [next((guess.confidence for guess in r.guesses if guess.label == label), 0) for r in results]
    false, true, _ = roc_curve(truth, scores)
    return list(zip(false.tolist(), true.tolist(), strict=True))


def _class_figures(results: Sequence[Result], label: str) -> ClassFigures:
    own = [r for r in results if r.truth == label]
    claimed = [r.right for r in results if r.label == label]
    found = [r.label == label for r in own]
    curve = roc(results, label)
    return ClassFigures(
        documents=len(own),
        precision=share_of(claimed),
        recall=share_of(found),
        specificity=share_of([r.label != label for r in results if r.truth != label]),
        f1=share_of(claimed + found),
        auc=auc(*zip(*curve, strict=True)) if curve else None,
        auto_routed=share_of([r.routed for r in own]),
    )


def share_of(flags: Sequence[bool]) -> float | None:
    return sum(flags) / len(flags) if flags else None


def _interval(flags: Sequence[bool]) -> Interval | None:
    if not flags:
        return None
    low, high = binomtest(sum(flags), len(flags)).proportion_ci(method="wilson")
    return float(low), float(high)


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"


def between(interval: Interval | None) -> str:
    return f"{interval[0]:.1%} to {interval[1]:.1%}" if interval else "nothing to measure"
