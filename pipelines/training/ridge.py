"""Ridge regression, which can say without refitting what it would answer had it not seen some rows."""

from collections.abc import Iterable

import numpy as np
from scipy import linalg, sparse

from pipelines.model.calibration import Indices
from pipelines.vision.spec import Floats

Rows = Floats | sparse.csr_array


def _products(left: Rows, right: Rows) -> Floats:
    products = left @ right.T
    return np.asarray(products.toarray() if sparse.issparse(products) else products, np.float32)


class Ridge:
    """Solved for one coefficient a row, as there are far fewer pages than features.

    The weights move from `start` only as far as the rows demand; a row with less slack demands more.
    """

    def __init__(self, rows: Rows, targets: Floats, slack: Floats, start: Floats) -> None:
        self._rows, self._start = rows, start
        self._inverse = linalg.inv(_products(rows, rows) + np.diag(slack), assume_a="pos")
        self._coefficients = self._inverse @ (targets - rows @ start)

    @property
    def weights(self) -> Floats:
        return np.asarray(self._start + self._rows.T @ self._coefficients, np.float32)

    def held_out(self, probes: Rows, *groupings: Iterable[tuple[Indices, Indices]]) -> list[Floats]:
        """Scores the probes once for each grouping, which pairs probes with the rows to leave out."""
        products = _products(probes, self._rows)
        seen = probes @ self._start + products @ self._coefficients
        influence = products @ self._inverse
        results = [seen.astype(np.float32) for _ in groupings]
        for scores, grouping in zip(results, groupings, strict=True):
            for asked, left_out in grouping:
                block = self._inverse[np.ix_(left_out, left_out)]
                scores[asked] -= influence[np.ix_(asked, left_out)] @ np.linalg.solve(
                    block, self._coefficients[left_out]
                )
        return results
