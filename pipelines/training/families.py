"""Groups the examples that share a sender or a template, so that they are held out together."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from pipelines.classifier.scores import Indices
from pipelines.domain.arrays import Floats

# The cosines of two pages' looks and of their texts, above which they mostly share a template.
ALIKE_LOOKS, ALIKE_TEXTS = 0.55, 0.22
# Where that leaves a class too few families, its pages must be so many times more alike. A class that has too
# few even then is a fixed form, and the mail to come will share its template.
CUTS = (1, 1.5, 2, 2.5)
FEWEST_FAMILIES = 3


def find_families(similarity: Floats, truth: Indices, named: Sequence[str]) -> Indices:
    """A number for each example. Those that are `named` have their family already.

    `similarity` is in units of those cosines, so that pages above 1 belong together.
    """
    names = np.array(named)
    together = (names[:, None] == names) & (names != "")
    for label in np.unique(truth[truth >= 0]):
        own = np.flatnonzero((truth == label) & (names == ""))
        if len(own) < FEWEST_FAMILIES:
            continue
        distances = squareform(similarity.max() + 1 - similarity[np.ix_(own, own)], checks=False)
        tree = linkage(distances, "average")
        for least in CUTS:
            clusters = fcluster(tree, similarity.max() + 1 - least, "distance")
            if clusters.max() >= FEWEST_FAMILIES and np.bincount(clusters).max() <= 0.8 * len(own):
                together[np.ix_(own, own)] |= clusters[:, None] == clusters
                break
    return np.asarray(connected_components(together, directed=False)[1], np.intp)
