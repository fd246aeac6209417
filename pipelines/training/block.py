"""Trains the heads on as many examples as fit in memory at once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from scipy import sparse

from pipelines.model.calibration import HINTS, IMAGE, SOURCES, STAGES, TEXT, Flags, Indices
from pipelines.model.heads import ImageHead, TextHead
from pipelines.model.model import Model, text_at
from pipelines.text.terms import Terms, TextSpec
from pipelines.training.example import NO_CLASS, Example
from pipelines.training.ridge import Ridge, Rows
from pipelines.vision.spec import Floats

Head = TypeVar("Head", ImageHead, TextHead)

SLACK = {IMAGE: 0.4, TEXT: 0.3}


class Block:
    def __init__(self, examples: Sequence[Example], labels: Sequence[str], spec: TextSpec) -> None:
        pages = [page for example in examples for page in example.pages]
        lengths = [len(example.pages) for example in examples]
        self.truth = np.array([[NO_CLASS, *labels].index(example.label) - 1 for example in examples], np.intp)
        self.features = np.stack([page.features for page in pages])
        self.terms = [spec.terms(text_at(page.text)) for page in pages]
        self._owner = np.repeat(np.arange(len(examples)), lengths)
        self._first = np.cumsum(lengths) - lengths
        self._terms_by_stage = [
            [spec.terms(text_at(example.pages[0].text, stage)) for example in examples]
            for stage in STAGES[1:-1]
        ] + [[self.terms[first] for first in self._first]]

    def teach(self, start: Model) -> tuple[ImageHead, TextHead, Floats]:
        """The heads, and each example's scores: had it been left out, and had its whole class been."""
        scores = np.zeros((2, len(self.truth), len(STAGES), len(SOURCES), len(start.labels)), np.float32)
        everyone = np.arange(len(self.truth))
        alone = [(everyone[[index]], self._pages_of(everyone == index)) for index in everyone]
        by_class = [
            (everyone[own], self._pages_of(own)) for own in (self.truth == np.unique(self.truth)[:, None])
        ]

        rows = start.image_head.rows(self.features)
        image_head, ridge = self._teach(start.image_head, rows, SLACK[IMAGE], start.examples)
        scores[:, :, :, IMAGE] = np.array(ridge.held_out(rows[self._first], alone, by_class))[:, :, None]
        if not start.reads_text:
            return image_head, start.text_head, scores

        text_head, ridge = self._teach(
            start.text_head, text_rows(start.text_head, self.terms), SLACK[TEXT], start.examples
        )
        for stage, terms in enumerate(self._terms_by_stage, 1):
            scores[:, :, stage, TEXT] = ridge.held_out(text_rows(text_head, terms), alone, by_class)
            scores[:, :, stage, HINTS] = [start.hint_head.scores(page) for page in terms]
        return image_head, text_head, scores

    def _pages_of(self, chosen: Flags) -> Indices:
        return np.flatnonzero(chosen[self._owner])

    def _teach(self, head: Head, rows: Rows, slack: float, learnt: Sequence[int]) -> tuple[Head, Ridge]:
        members = (self.truth[self._owner, None] == np.arange(len(learnt))).astype(np.float32)
        counts, before = members.sum(axis=0), np.array(learnt, np.float32)
        # The pages that taught the head before are gone. Their centroids keep the answers that they have now.
        old = np.flatnonzero(before)
        memory = head.centroids.T[old]
        remembered = memory @ head.weights - (before == 0) / len(learnt)
        # A page of a large class is given more slack, or such a class would claim every doubtful page.
        crowding = np.sqrt(
            np.append(counts / np.median(counts[counts > 0] if counts.any() else 1), 1)[
                self.truth[self._owner]
            ]
        )
        ridge = Ridge(
            sparse.vstack([rows, sparse.csr_array(memory)], format="csr")
            if sparse.issparse(rows)
            else np.vstack([rows, memory]),
            np.vstack([members - 1 / len(learnt), remembered]).astype(np.float32),
            (slack * np.concatenate([crowding, 1 / np.minimum(before[old], 50)])).astype(np.float32),
            head.weights,
        )
        centroids = (head.centroids * before + rows.T @ members) / np.maximum(before + counts, 1)
        return replace(head, weights=ridge.weights, centroids=centroids), ridge


def text_rows(head: TextHead, pages: Sequence[Terms]) -> sparse.csr_array:
    slots, values = zip(*map(head.row, pages), strict=True)
    starts = np.cumsum([0, *map(len, slots)], dtype=np.int32)
    return sparse.csr_array(
        (np.concatenate(values), np.concatenate(slots, dtype=np.int32), starts),
        (len(pages), len(head.rarity)),
    )
