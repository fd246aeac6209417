"""Ridge regression, which can say without refitting what it would answer had it not seen some rows."""

from collections.abc import Iterable
from functools import partial
from typing import TypeAlias

import numpy as np
from scipy import linalg, sparse

from pipelines.classifier.heads import ImageHead, TextHead
from pipelines.classifier.scores import Indices
from pipelines.domain.arrays import Floats

Rows: TypeAlias = Floats | sparse.csr_array
# Pairs of probes and the rows that are to be left out for them.
Grouping = Iterable[tuple[Indices, Indices]]
DENSE_TERMS = 4096


def products(left: Rows, right: Rows) -> Floats:
    """Of each row on the left with each on the right."""
    if not (isinstance(left, sparse.csr_array) and isinstance(right, sparse.csr_array)):
        return np.asarray(left @ right.T, np.float32)
    # Most of the work is in the few terms that many pages share, and for those dense arithmetic is faster.
    by_use = np.argsort(-np.bincount(right.indices, minlength=right.shape[1]))
    common, rare = np.split(by_use, [DENSE_TERMS])
    dense = left[:, common].toarray() @ right[:, common].toarray().T
    return np.asarray(dense + (left[:, rare] @ right[:, rare].T).toarray(), np.float32)


class Ridge:
    """Solved for one coefficient a row, as there are far fewer pages than features.

    The weights move from `start` only as far as the rows demand; a row with a smaller alpha demands more.
    """

    def __init__(
        self, rows: Rows, targets: Floats, alpha: Floats, start: Floats, intercept: float = 0
    ) -> None:
        self._rows, self._start, self._intercept = rows, start, intercept
        self._inverse = linalg.inv(products(rows, rows) + intercept + np.diag(alpha), assume_a="pos")
        self._coefficients = self._inverse @ (targets - rows @ start)

    @property
    def weights(self) -> Floats:
        return np.asarray(self._start + self._rows.T @ self._coefficients, np.float32)

    def held_out(self, probes: Rows, *groupings: Grouping) -> list[Floats]:
        """Scores the probes once for each grouping."""
        kernel = products(probes, self._rows)
        seen = probes @ self._start + kernel @ self._coefficients
        influence = (kernel + self._intercept) @ self._inverse
        results = [seen.astype(np.float32) for _ in groupings]
        for scores, grouping in zip(results, groupings, strict=True):
            for asked, left_out in grouping:
                block = self._inverse[np.ix_(left_out, left_out)]
                scores[asked] -= influence[np.ix_(asked, left_out)] @ np.linalg.solve(
                    block, self._coefficients[left_out]
                )
        return results


def by_ridge(
    head: ImageHead | TextHead, rows: Rows, members: Floats, learnt: Floats, *, alpha: float
) -> Ridge:
    """`members` has a 1 for each row's class, and `learnt` counts the earlier examples of each class."""
    counts, even = members.sum(axis=0), 1 / len(learnt)
    # A page of a large class is given a larger alpha, or such a class would claim every doubtful page.
    typical = np.median(counts[counts > 0]) if counts.any() else 1
    crowding = np.sqrt(np.where(members.any(axis=1), members @ counts / typical, 1))
    # The pages that taught the head before are gone. Their centroids keep the answers that they have now.
    old = learnt > 0
    memory = head.centroids.T[old]
    stack = partial(sparse.vstack, format="csr") if sparse.issparse(rows) else np.vstack
    targets = np.vstack([members - even, memory @ head.weights - ~old * even])
    alphas = alpha * np.concatenate([crowding, 1 / np.minimum(learnt[old], 50)])
    # Centred rows sum to zero, so without an intercept a held-out row would leak through the others.
    intercept = float(isinstance(head, ImageHead) and not old.any())
    return Ridge(
        stack([rows, memory]), targets.astype(np.float32), alphas.astype(np.float32), head.weights, intercept
    )
