"""Text heads that follow from how much of each term each class has had. New pages just add to the totals."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from pipelines.classifier.heads import TextHead
from pipelines.classifier.keywords import Keywords, shared
from pipelines.classifier.model import Model
from pipelines.classifier.page_lines import text_at
from pipelines.classifier.scores import LAST_STAGE
from pipelines.classifier.terms import WORD, hashed
from pipelines.domain.arrays import Floats
from pipelines.training.example import Example
from pipelines.training.ridge import Grouping

SMOOTHING = 0.05
# Brings a clear case's sum of log odds to about 1, where the other heads have it.
NATS = 15

# From some terms' totals by class, and each class's total over all terms, to those terms' weights.
Weigh = Callable[[Floats, Floats], Floats]


def log_odds(totals: Floats, sizes: Floats) -> Floats:
    """Multinomial naive Bayes. Smoothing goes by a class's size, so that an unseen term favours none."""
    logs = np.log(totals * (sizes.mean() / np.maximum(sizes, 1e-9)) + SMOOTHING)
    return np.asarray((logs - logs.mean(axis=1, keepdims=True)) / NATS, np.float32)


def votes(totals: Floats, sizes: Floats) -> Floats:
    """A word votes for each class that has had a good share of it."""
    counts = np.rint(totals)
    return shared(counts / (counts.sum(axis=1, keepdims=True) + 1) > 0.18)


class Counting:
    def __init__(
        self, head: TextHead, rows: sparse.csr_array, members: Floats, learnt: Floats, *, weigh: Weigh
    ) -> None:
        self._rows, self._members, self._weigh = rows, members, weigh
        self._totals = head.centroids * learnt + rows.T @ members
        self._sizes = self._totals.sum(axis=0)

    @property
    def weights(self) -> Floats:
        return self._weigh(self._totals, self._sizes)

    def held_out(self, probes: sparse.csr_array, *groupings: Grouping) -> list[Floats]:
        results = [np.zeros((probes.shape[0], len(self._sizes)), np.float32) for _ in groupings]
        for scores, grouping in zip(results, groupings, strict=True):
            for asked, left_out in grouping:
                slots = np.unique(probes[asked].indices)
                gone, members = self._rows[left_out], self._members[left_out]
                totals = (self._totals[slots] - gone[:, slots].T @ members).clip(0)
                sizes = (self._sizes - gone.sum(axis=1) @ members).clip(0)
                scores[asked] = probes[asked][:, slots] @ self._weigh(totals, sizes)
        return results


def dictionary(model: Model, examples: Sequence[Example]) -> Keywords:
    """The words that have a weight in the hashed head, each with its class. Known words stay as they are."""
    texts = (
        model.text.plain(text_at(page.text, LAST_STAGE)) for example in examples for page in example.pages
    )
    words = sorted({word for text in texts for word in WORD.findall(text)})
    rows = model.text_head.weights[hashed(words) % model.text.slots]
    known = {word for word, _ in model.keywords}
    learnt = {
        (words[row], model.trained_labels[label])
        for row, label in np.argwhere(rows)
        if words[row] not in known
    }
    return model.keywords | learnt
