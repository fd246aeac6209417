"""From a page's evidence to calibrated probabilities: a multinomial logistic regression for each stage.

"None of these" is one of its answers. It is learnt from pages of no class, and from each class's pages as
they are scored when that class is left out. A class's weights are the sum of those that all classes share,
those of its group and its own, so a class with few examples borrows from the others.
"""

import numpy as np

from pipelines.classifier.scores import CONTRADICTION, IMAGE, NONE, STAGES, TEXT, TITLE, Indices, OutOfFold
from pipelines.domain.arrays import Floats

# Documents of trade look and read alike, and so do letters.
PLAIN, TRADE, LETTER, NO_CLASS = GROUPS = range(4)
# What the weights usually come to, by feature and group. A small training set stays near these.
USUAL = np.array(
    [
        # plain, trade, letter, none
        (9.0, 4.5, 9.0, 0.0),  # image
        (15.0, 11.0, 12.0, 5.0),  # text
        (31.0, 34.0, 34.0, 45.0),  # hints
        (3.0, 4.5, 2.2, 2.0),  # title
        (1.2, 1.2, 1.2, 0.0),  # allowed title
        (-3.0, -3.5, -3.5, 0.0),  # contradiction
        (6.0, 6.0, 6.0, 0.0),  # negative total
        (0.0, 0.0, 0.0, 0.0),  # scanned
        (0.0, 2.0, 2.3, 0.0),  # the text score of the class's whole group
        (3.0, 4.0, 3.0, 0.0),  # the title, times what the rest of the group has of that
        (0.0, 0.0, 0.0, 2.8),  # constant
    ]
)
# The standard deviation of the prior on each feature's shared weight, and the others as shares of it.
SPREAD = np.array([3.0, 6.0, 10.0, 1.5, 1.0, 1.0, 0.5, 1.0, 1.0, 2.0, 2.0])
GROUP_SPREAD, OWN_SPREAD = 0.7, 0.6
# The pages whose class was left out count as much as so many others in all, but each as this much at most.
# The fewer examples a model has, the more mail it meets that is like none of them.
LEFT_OUT, MOST_FOR_LEFT_OUT = 70, 0.2
SATURATION = 6


def features_of(scores: Floats, groups: Indices) -> Floats:
    """From pages by sources by columns to pages by features by columns."""
    features = np.concatenate([scores, np.ones_like(scores[:, :3])], axis=1)
    # The heads' targets sum to 0 for a page of a class, and to -1 for a page of none.
    features[:, [IMAGE, TEXT], NONE] = -scores[:, [IMAGE, TEXT], :NONE].sum(axis=2)
    # A very high text score is little surer than a high one.
    features[:, TEXT] = np.arcsinh(SATURATION * features[:, TEXT]) / SATURATION
    # An invoice that mentions its order contradicts itself a little, and that means nothing.
    features[:, CONTRADICTION] **= 3
    alike = (groups[:, None] == groups) & np.isin(groups, (TRADE, LETTER))
    features[:, -3] = scores[:, TEXT] @ alike.astype(np.float32)
    features[:, -2] = scores[:, TITLE] * (features[:, -3] - features[:, TEXT])
    return features


def probabilities(weights: Floats, features: Floats, without: Indices | None = None) -> Floats:
    """`weights` are one stage's. `without` names, for each page, a class that cannot be chosen, or NONE."""
    logits = np.einsum("fc,nfc->nc", weights, features)
    if without is not None:
        logits[np.flatnonzero(without != NONE), without[without != NONE]] = -np.inf
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True), np.float32)


def fit_weights(known: OutOfFold, unknown: OutOfFold, groups: Indices) -> Floats:
    """By stage, feature and column. The `unknown` pages were scored without their classes."""
    both, count = known + unknown, len(known.truth)
    truth, without = both.truth.copy(), both.truth.copy()
    truth[count:], without[:count] = NONE, NONE
    left_out = min(LEFT_OUT / max(unknown.weights.sum(), 1e-9), MOST_FOR_LEFT_OUT)
    importance = np.concatenate([known.weights, unknown.weights * left_out], dtype=np.float32)
    by_stage = (features_of(both.scores[:, stage], groups) for stage in STAGES)
    return np.array([_fit(features, truth, without, importance, groups) for features in by_stage])


def _fit(features: Floats, truth: Indices, without: Indices, importance: Floats, groups: Indices) -> Floats:
    from scipy.optimize import minimize

    columns, pages = len(groups), len(truth)
    # As if one more page had gone wrong, so that a flawless handful does not give certainty.
    possible = (np.arange(columns) != without[:, None]).astype(np.float32)
    targets = (np.eye(columns, dtype=np.float32)[truth] * pages + possible / possible.sum(1)[:, None]) / (
        pages + 1
    )
    # A class that has no page here would only learn that it never occurs.
    own = np.diag(np.isin(np.arange(columns), truth % columns))
    basis = np.vstack([np.ones(columns), GROUP_SPREAD * (np.c_[GROUPS] == groups), OWN_SPREAD * own])

    def weights_of(values: Floats) -> Floats:
        departures = values.reshape(len(SPREAD), -1) @ basis
        return np.asarray(USUAL[:, groups] + SPREAD[:, None] * departures, np.float32)

    def loss_and_gradient(values: Floats) -> tuple[float, Floats]:
        likely = probabilities(weights_of(values), features, without)
        loss = -importance @ (targets * np.log(likely + 1e-30)).sum(axis=1, dtype=np.float64)
        slope = np.einsum("nc,nfc->fc", importance[:, None] * (likely - targets), features)
        return loss + values @ values / 2, (SPREAD[:, None] * slope @ basis.T).ravel() + values

    start = np.zeros(len(SPREAD) * len(basis))
    return weights_of(
        minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    )
