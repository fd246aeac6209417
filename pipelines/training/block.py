"""Trains the heads on as many examples as fit in memory at once."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Protocol, TypeVar

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from pipelines.analysis.titles import CLEAR, find_title
from pipelines.classifier.heads import ImageHead, TextHead
from pipelines.classifier.model import Model
from pipelines.classifier.page_lines import OwnText, layout_at, text_at
from pipelines.classifier.profiles import Profile
from pipelines.classifier.scores import (
    IMAGE,
    LAST_STAGE,
    NONE,
    SCANNED,
    SOURCES,
    STAGES,
    TEXT,
    Flags,
    Indices,
)
from pipelines.classifier.terms import Terms, TextSpec
from pipelines.domain.arrays import Floats
from pipelines.training.counting import Counting, log_odds, votes
from pipelines.training.example import NO_CLASS, Example
from pipelines.training.ridge import Grouping, Rows, by_ridge, products

Head = TypeVar("Head", ImageHead, TextHead)
# The cosines of two pages' looks and of their texts, above which they mostly share a template.
ALIKE_LOOKS, ALIKE_TEXTS = 0.55, 0.22
# Where that leaves a class too few families, its pages must be so many times more alike. A class that has too
# few even then is a fixed form, and the mail to come will share its template.
CUTS = (1, 1.5, 2, 2.5)
FEWEST_FAMILIES = 3


class Learner(Protocol):
    @property
    def weights(self) -> Floats: ...

    def held_out(self, probes: Rows, *groupings: Grouping) -> list[Floats]: ...


# From the head so far, the new rows, their classes, and how many of each class were learnt before.
Method = Callable[[Any, Rows, Floats, Floats], Learner]

IMAGE_METHOD: Method = partial(by_ridge, alpha=0.4)
TEXT_METHODS: dict[str, Method] = {
    "tfidf": partial(by_ridge, alpha=0.3),
    "naive-bayes": partial(Counting, weigh=log_odds),
    "keywords": partial(Counting, weigh=votes),
}


class Block:
    """The heads are fitted on all its examples. Those `for_calibration` are also `tested` out of fold."""

    def __init__(self, examples: Sequence[Example], labels: Sequence[str], spec: TextSpec) -> None:
        pages = [page for example in examples for page in example.pages]
        lengths = [len(example.pages) for example in examples]
        classes = np.array([[NO_CLASS, *labels].index(example.label) - 1 for example in examples], np.intp)
        chosen = np.flatnonzero([example.for_calibration for example in examples])
        self.tested, self.truth = [examples[index] for index in chosen.tolist()], classes[chosen]
        # A generated page may be text alone.
        self._seen = np.array([bool(page.packed_features) for page in pages])
        self.features = np.stack([page.features for page in pages if page.packed_features])
        self.terms = [spec.terms(text_at(page.text, LAST_STAGE), page.page_count) for page in pages]
        self._page_classes = np.repeat(classes, lengths)
        self._page_owners = np.repeat(np.arange(len(examples)), lengths)
        self._chosen, self._first = chosen, (np.cumsum(lengths) - lengths)[chosen]
        first_pages = [pages[index] for index in self._first]
        self._terms = {
            stage: [spec.terms(text_at(page.text, stage), page.page_count) for page in first_pages]
            for stage in STAGES[1:-1]
        } | {LAST_STAGE: [self.terms[index] for index in self._first]}
        self._layouts = {stage: [layout_at(page.text, stage) for page in first_pages] for stage in STAGES[1:]}
        self._titles = {stage: list(map(find_title, layouts)) for stage, layouts in self._layouts.items()}

    def profiles(self, model: Model) -> list[Profile]:
        """Of each class's examples in this block."""
        profiles = [Profile()] * (len(model.trained_labels) + 1)
        for label, terms, title in zip(
            self.truth, self._terms[LAST_STAGE], self._titles[LAST_STAGE], strict=True
        ):
            hints = model.hint_head.scores(terms)
            profiles[label] += Profile(
                examples=1,
                titles=Counter(sorted(title.kinds) if title.strength >= CLEAR else ()),
                words={model.hint_names[hints.argmax()]: 1} if len(hints) else {},
            )
        return profiles[:NONE]

    def families(self, model: Model) -> Indices:
        """For each tested example, a number that it shares with those of the same sender or template."""
        looks = model.image_head.rows(self._first_features())
        similarity = looks @ looks.T / ALIKE_LOOKS
        if model.reads_text and self.tested:
            texts = text_rows(model.text_head, self._terms[LAST_STAGE])
            similarity = (similarity + products(texts, texts) / ALIKE_TEXTS) / (2 if looks.any() else 1)
        return find_families(similarity, self.truth, [example.family for example in self.tested])

    def teach(self, start: Model, families: Indices) -> tuple[ImageHead, TextHead, Floats]:
        """The heads, and each tested example's scores without its family, and without its whole class."""
        scores = np.zeros(
            (2, len(self.truth), len(STAGES), len(SOURCES), len(start.trained_labels) + 1), np.float32
        )
        scores[:, [not isinstance(example.pages[0].text, OwnText) for example in self.tested], :, SCANNED] = 1
        everything = np.ones(len(self._seen), np.bool_)

        rows = start.image_head.rows(self.features)
        image_head, learner = self._teach(start.image_head, rows, IMAGE_METHOD, start.examples, self._seen)
        probes = start.image_head.rows(self._first_features())
        by_image = np.array(learner.held_out(probes, *self._folds(families, self._seen)))
        scores[:, :, :, IMAGE, :NONE] = by_image[:, :, None]
        if not start.reads_text:
            return image_head, start.text_head, scores

        rows, method = text_rows(start.text_head, self.terms), TEXT_METHODS[start.text.name]
        text_head, learner = self._teach(start.text_head, rows, method, start.examples, everything)
        for stage, pages in self._terms.items() if self.tested else ():
            for number, terms in enumerate(pages):
                layout, title = self._layouts[stage][number], self._titles[stage][number]
                scores[:, number, stage] += start.kinds.scores(layout, title, start.hint_head.scores(terms))
            folds = self._folds(families, everything)
            scores[:, :, stage, TEXT, :NONE] = learner.held_out(text_rows(text_head, pages), *folds)
        return image_head, text_head, scores

    def _first_features(self) -> Floats:
        return np.asarray(self.features[(np.cumsum(self._seen) - 1)[self._first]])

    def _folds(self, families: Indices, used: Flags) -> tuple[Grouping, Grouping]:
        """By family and by class: the examples that are asked about, and the used pages that are left out."""
        owners, classes = self._page_owners[used], self._page_classes[used]
        by_family = [np.flatnonzero(families == family) for family in np.unique(families)]
        return (
            [(asked, np.flatnonzero(np.isin(owners, self._chosen[asked]))) for asked in by_family],
            [(np.flatnonzero(self.truth == c), np.flatnonzero(classes == c)) for c in np.unique(self.truth)],
        )

    def _teach(
        self, head: Head, rows: Rows, method: Method, before: Sequence[int], used: Flags
    ) -> tuple[Head, Learner]:
        members = (self._page_classes[used, None] == np.arange(len(before))).astype(np.float32)
        learnt = np.array(before, np.float32)
        learner = method(head, rows, members, learnt)
        centroids = (head.centroids * learnt + rows.T @ members) / np.maximum(learnt + members.sum(axis=0), 1)
        return replace(head, weights=learner.weights, centroids=centroids), learner


def text_rows(head: TextHead, pages: Sequence[Terms]) -> sparse.csr_array:
    slots, values = zip(*map(head.row, pages), strict=True)
    starts = np.cumsum([0, *map(len, slots)], dtype=np.int32)
    return sparse.csr_array(
        (np.concatenate(values), np.concatenate(slots, dtype=np.int32), starts),
        (len(pages), len(head.idf)),
    )


def find_families(similarity: Floats, truth: Indices, named: Sequence[str]) -> Indices:
    """Numbers the examples by sender or template, so that those of one are held out together.

    `named` gives the families that are known. `similarity` is scaled so that pages above 1 belong together.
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
