"""Ward's hierarchical clustering. A large pile is clustered by a sample, which the other documents join.

Ward's method did better than average linkage on kinds that the model does not know.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from pipelines.classifier.scores import Indices
from pipelines.clustering.features import Traits, vectors
from pipelines.training.ridge import products

MOST_GROUPS = 40
# The clustering needs memory for every pair of documents in the sample.
SAMPLE = 2000
# Clusters that are closer than this stay together, even if more groups are allowed.
SAME_KIND = 2.2
# Clusters become one group, whatever their senders, if this share of each calls itself the same.
TITLED = 0.9
# So that one common kind does not use up all groups, the tree is cut into up to this many times as many.
FINER = 4
LONGEST_NAME = 40
# A shorter word is mostly an article, and Windows reserves `con`, `nul` and a few like them.
SHORTEST_WORD = 4
RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
# The mean confidence at which a group is named after the model's guess.
LIKELY = 0.55


class Group(NamedTuple):
    name: str
    members: list[int]  # places in the pile, the most typical first


def find_groups(documents: Sequence[Traits], most: int = MOST_GROUPS) -> list[Group]:
    """The largest group comes first."""
    if not documents:
        return []
    rows = vectors(documents)
    sample = np.random.default_rng(0).permutation(len(documents))[:SAMPLE]
    titles, cuts = [documents[place].title for place in sample], _ward(rows[sample], most)
    clusters, group_of = next(
        (cut, joined) for cut in cuts if len(set(joined := _joined_by_title(cut, titles))) <= most
    )
    shares = np.eye(len(group_of), dtype=np.float32)[clusters] / np.bincount(clusters)
    centres = sparse.csr_array(shares.T, dtype=np.float32) @ rows[sample]
    closeness = (rows @ centres.T).toarray()
    # Squared distances, but for a term that is the same along each row.
    nearest = (centres.power(2).sum(axis=1) - 2 * closeness).argmin(axis=1)
    nearest[sample] = clusters

    by_group: dict[int | str, list[int]] = {}
    for place in np.argsort(-closeness[np.arange(len(nearest)), nearest], kind="stable").tolist():
        by_group.setdefault(group_of[nearest[place]], []).append(place)
    groups = sorted(by_group.values(), key=lambda members: (-len(members), members))
    names = suggested_names([[documents[member] for member in members] for members in groups])
    return [Group(name, members) for name, members in zip(names, groups, strict=True)]


def _ward(rows: sparse.csr_array, most: int) -> Iterator[Indices]:
    """Each row's cluster, for one cut through the tree after another. The finest comes first."""
    if rows.shape[0] < 2:
        yield np.zeros(1, np.intp)
        return
    kernel = products(rows, rows)
    squared = (kernel.diagonal() + kernel.diagonal()[:, None] - 2 * kernel).clip(0)
    tree = linkage(np.sqrt(squareform(squared, checks=False)), "ward")
    for height in np.unique([0, *tree[:, 2]][-FINER * most :]).clip(SAME_KIND):
        yield fcluster(tree, height, "distance") - 1


def _joined_by_title(clusters: Indices, titles: Sequence[str | None]) -> list[int | str]:
    """Each cluster's group: the title that its documents share, or else its own number."""
    return [
        common_kind([titles[place] for place in np.flatnonzero(clusters == number).tolist()], TITLED)
        or number
        for number in range(clusters.max() + 1)
    ]


def suggested_names(groups: Sequence[Sequence[Traits]]) -> Iterator[str]:
    """By the documents' titles, else by a confident model, else by typical words, else by any guess."""
    seen_in = Counter(word for group in groups for document in group for word in document.words)
    total = sum(map(len, groups))
    for group in groups:
        yield (
            common_kind([document.title for document in group], 0.6)
            or _likely_class(group, LIKELY)
            or "_".join(_typical_words(group, seen_in, total))[:LONGEST_NAME]
            or _likely_class(group, 0)
            or "group"
        )


def common_kind(titles: Sequence[str | None], share: float) -> str | None:
    ((title, count),) = Counter(titles).most_common(1)
    return title if count >= share * len(titles) else None


def folder_name(name: str) -> str:
    """Only letters, digits and underscores, so that it means the same to every file system and shell."""
    plain = "_".join(re.findall(r"[^\W_]+", name))[:LONGEST_NAME].rstrip("_")
    return plain if plain and not RESERVED.fullmatch(plain) else "group"


def _likely_class(group: Sequence[Traits], least: float) -> str | None:
    sums: dict[str, float] = {}
    for guess in (guess for document in group for guess in document.guesses):
        sums[guess.label] = sums.get(guess.label, 0) + guess.confidence
    best = max(sums, key=sums.__getitem__, default=None)
    return best if best and sums[best] >= least * len(group) else None


def _typical_words(group: Sequence[Traits], seen_in: Counter[str], total: int) -> list[str]:
    """The two that most of the group has, and few other documents."""
    own = Counter(word for document in group for word in document.words if len(word) >= SHORTEST_WORD)
    common = [word for word, count in own.items() if count >= max(2, len(group) / 2)]
    return sorted(common, key=lambda word: -own[word] * math.log(total / seen_in[word]))[:2]
