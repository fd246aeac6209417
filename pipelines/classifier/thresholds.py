"""Chooses how confident the model must be to route a page, from the errors on out-of-fold pages.

The threshold for a target is the lowest at which the routed pages of all classes are expected to meet it.
It is raised for a class only where that class clearly misses the target: most classes have few pages, and
would be shut by a single error. Scans are misjudged more often than pages with text of their own, so each of
the two has its own thresholds.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pipelines.classifier.combiner import features_of, probabilities
from pipelines.classifier.scores import CONTRADICTION, IMAGE, NONE, SCANNED, Flags, Indices, OutOfFold
from pipelines.domain.arrays import Floats

OUT_OF_REACH = 2.0
CANDIDATES = np.asarray(1 - np.geomspace(0.45, 1e-4, 120), np.float32).round(4)
# No single page is routed whose chance of error is more than so many times the allowed one.
MOST_DOUBT = 6
# Other senders' mail may have so many standard deviations more, or fewer, errors than were counted.
MARGIN = 2
# Look and words would outweigh the title of a credit note from a sender whose invoices the model knows well.
# So a page is never routed as a class that it contradicts this surely.
CONTRADICTED = 0.7
# For the thresholds of scans, a page with text of its own counts so much, and the other way round.
OTHER_SOURCE = 0.05

Thresholds = dict[int, Floats]  # by stage, for each class


class Answers(NamedTuple):
    """The best class of each of many pages, at one stage."""

    label: Indices
    confidence: Floats
    contradicted: Flags

    @classmethod
    def of(cls, likely: Floats, scores: Floats) -> "Answers":
        pages, label = np.arange(len(likely)), likely[:, :NONE].argmax(axis=1)
        return cls(label, likely[pages, label], scores[pages, CONTRADICTION, label] >= CONTRADICTED)

    def routed(self, thresholds: Floats) -> Indices:
        """The class that each page is routed as, or NONE."""
        return np.where((self.confidence >= thresholds[self.label]) & ~self.contradicted, self.label, NONE)


class Outlook(NamedTuple):
    """What out-of-fold pages let one expect."""

    accuracy: float
    confidence: float
    routed: float
    unknown_routed: float | None  # of the pages of a class that was left out of training
    never_routed: tuple[int, ...]  # classes whose target is out of reach


class Calibration:
    def __init__(self, weights: Floats, groups: Indices, known: OutOfFold, unknown: OutOfFold) -> None:
        def answers(pages: OutOfFold, without: Indices | None) -> list[Answers]:
            text_alone = pages.scores[:, -1].copy()
            text_alone[:, IMAGE] = 0
            by_stage = [*zip(weights, pages.scores.swapaxes(0, 1), strict=True), (weights[-1], text_alone)]
            return [Answers.of(probabilities(w, features_of(s, groups), without), s) for w, s in by_stage]

        self._known, self._unknown = answers(known, None), answers(unknown, unknown.truth)
        self._truth, self._weights = known.truth, known.weights
        self._own_text = known.scores[:, 0, SCANNED, 0] == 0

    def thresholds(
        self, stages: Sequence[int], targets: Floats, may_stop: Flags, *, own_text: bool
    ) -> Thresholds:
        """`may_stop` says, by stage and class, where a page may leave the cascade early."""
        (*early, last), allowed = stages, np.asarray(1 - targets, np.float32)
        weights = self._weights * np.where(self._own_text == own_text, 1, OTHER_SOURCE).astype(np.float32)
        final = self._lowest(self._known[last], weights, self._known[last].label != self._truth, allowed)
        found, later = {last: final}, self._known[last].routed(final)
        for stage in early:
            # Stopping early may add half as many errors again. Those that reading on would repeat add none.
            label = self._known[stage].label
            added = (label != self._truth) & (label != later)
            own = self._lowest(self._known[stage], weights, added, np.divide(allowed, 2))
            found[stage] = np.where(may_stop[stage], np.maximum(own, final), np.float32(OUT_OF_REACH))
        return found

    def outlook(self, thresholds: Thresholds, for_own_text: Thresholds) -> Outlook:
        def mean(values: Flags | Floats) -> float:
            return float(weights @ values / max(weights.sum(), 1e-9))

        last, weights = self._known[max(thresholds)], self._weights * (self._truth != NONE)
        routed = np.where(self._own_text, *(_cascade(self._known, own) for own in (for_own_text, thresholds)))
        unknown = _cascade(self._unknown, thresholds)
        return Outlook(
            accuracy=mean(last.label == self._truth),
            confidence=mean(last.confidence),
            routed=mean(routed != NONE),
            unknown_routed=float(np.mean(unknown != NONE)) if len(unknown) else None,
            never_routed=tuple(np.flatnonzero(thresholds[max(thresholds)] == OUT_OF_REACH).tolist()),
        )

    def _lowest(self, answers: Answers, weights: Floats, wrong: Flags, allowed: Floats) -> Floats:
        """For each class, by the share of errors that it is `allowed`."""
        above = (answers.confidence >= CANDIDATES[:, None]) * (weights * ~answers.contradicted)
        # Half is what the confidences foretell, or two wrong labels among the surest would stop all mail.
        counted, foretold = above @ wrong, above @ (1 - answers.confidence)
        expected = (counted + MARGIN * np.sqrt(counted) + foretold + 1e-6) / (2 * above.sum(axis=1) + 1e-6)
        passing = np.maximum(expected, (1 - CANDIDATES) / MOST_DOUBT)[:, None] <= allowed
        members = np.eye(len(allowed), dtype=np.float32)[answers.label]
        errors, most = (above * wrong) @ members, allowed * (above @ members)
        clearly_misses = (errors - MARGIN * np.sqrt(errors) > most)[
            passing.argmax(axis=0), np.arange(len(allowed))
        ]
        passing &= ~clearly_misses | (errors <= most)
        # Even if all are right, 95% takes 19 pages and 99% takes 99.
        passing &= allowed * (len(self._truth) + 1) >= 1 - 1e-4
        return np.where(passing.any(axis=0), CANDIDATES[passing.argmax(axis=0)], np.float32(OUT_OF_REACH))


def _cascade(answers: Sequence[Answers], thresholds: Thresholds) -> Indices:
    """The first stage that routes a page decides it."""
    routed, *earlier = (answers[stage].routed(thresholds[stage]) for stage in sorted(thresholds)[::-1])
    for early in earlier:
        routed = np.where(early == NONE, routed, early)
    return routed
