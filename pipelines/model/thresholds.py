"""Finds the bars that a page must clear, by playing the whole cascade on held-out pages."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pipelines.model.calibration import Blends, Flags, Indices, Opinion, Trials
from pipelines.vision.spec import Floats

OUT_OF_REACH = 2.0
# Whatever the average comes to, no single page is routed with more than this many times the doubt allowed.
MOST_DOUBT = 8
# A page leaves the cascade early only with this share of the doubt that the last stage accepts.
EARLY_DOUBT = 0.35
# The share of pages of an unknown kind that may be routed, as a multiple of the errors allowed...
STRANGERS_ALLOWED = 1.5
# ...unless that would hold back more than this share of the known pages that could be routed.
MOST_HELD_BACK = 0.15


class Bars(NamedTuple):
    confidence: Floats  # for each class, at the last stage
    fit: float

    def needed(self, *, last: bool) -> Floats:
        return (
            self.confidence if last else np.maximum(self.confidence, 1 - (1 - self.confidence) * EARLY_DOUBT)
        )

    def cleared(self, opinion: Opinion, *, last: bool) -> Flags:
        confident = opinion.confidence >= self.needed(last=last)[opinion.label]
        return confident & (opinion.fit >= self.fit) & ~opinion.clash


def find_bars(
    blends: Blends,
    known: Trials,
    strangers: Trials,
    stages: Sequence[int],
    target: float,
    stricter: Mapping[int, float],
) -> Bars:
    """`strangers` were scored by heads that had seen no page of their class."""
    ours = _Rehearsal(known, [blends.opinion(known.scores[:, s], s) for s in stages])
    theirs = _Rehearsal(
        strangers, [blends.opinion(strangers.scores[:, s], s, without=strangers.truth) for s in stages]
    )
    options = [ours.lowest_bars(target, fit) for fit in ours.fits_to_try()]
    enough = (1 - MOST_HELD_BACK) * ours.routed(options[0])
    bars = min(
        (option for option in options if ours.routed(option) >= enough),
        key=lambda option: (
            max(theirs.routed(option), STRANGERS_ALLOWED * (1 - target)),
            -ours.routed(option),
        ),
    )
    for label, own_target in stricter.items():
        if own_target > target:
            bars.confidence[label] = ours.lowest_bars(own_target, bars.fit, label).confidence[label]
    return bars


class _Rehearsal:
    def __init__(self, trials: Trials, opinions: Sequence[Opinion]) -> None:
        self._truth, self._weights, self._opinions = trials.truth, trials.weights, opinions

    def fits_to_try(self) -> list[float]:
        """From a bar that any page like those of training clears, upwards."""
        last = self._opinions[-1]
        fits = last.fit[last.label == self._truth]
        if not len(fits):
            return [0.0]
        return [
            0.7 * float(np.quantile(fits, 0.05)),
            *np.quantile(fits, np.arange(0.05, 0.55, 0.025)).tolist(),
        ]

    def routed(self, bars: Bars) -> float:
        return float(self._weights @ (self._play(bars) >= 0)) / max(len(self._truth), 1)

    def lowest_bars(self, target: float, fit: float, label: int | None = None) -> Bars:
        """The target must hold over all classes and, where one is named, for that one too."""
        classes = self._opinions[0].chances.shape[1]
        for doubt in np.geomspace(min(MOST_DOUBT * (1 - target), 0.5), (1 - target) / 10, 60):
            bars = Bars(np.full(classes, 1 - doubt, np.float32), fit)
            answers = self._play(bars)
            own = answers == label
            if (
                self._surely_meets(target, answers)
                and (self._truth[own] == label).sum() >= target * own.sum()
            ):
                return bars
        return Bars(np.full(classes, OUT_OF_REACH, np.float32), fit)

    def _play(self, bars: Bars) -> Indices:
        """The class that each page is routed as, or -1."""
        answers = np.full(len(self._truth), -1)
        for opinion in reversed(self._opinions):
            answers = np.where(
                bars.cleared(opinion, last=opinion is self._opinions[-1]), opinion.label, answers
            )
        return answers

    def _surely_meets(self, target: float, answers: Indices) -> bool:
        """One more error than was seen must not spoil it, so a few lucky pages prove nothing."""
        right, routed = self._weights @ (answers == self._truth), self._weights @ (answers >= 0)
        return bool(right / (routed + 1) >= target)
