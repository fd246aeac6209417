"""Makes a calibrated model from examples: from nothing, or going on from a model whose pages are gone."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from operator import add
from typing import NamedTuple

import numpy as np

from pipelines.classifier.combiner import fit_weights
from pipelines.classifier.heads import KeywordHead
from pipelines.classifier.model import Model
from pipelines.classifier.scores import LAST_STAGE, NONE, Indices, OutOfFold, without_own_class
from pipelines.classifier.terms import TextSpec
from pipelines.domain.arrays import Floats
from pipelines.domain.errors import UsageError
from pipelines.training.block import Block, Head
from pipelines.training.counting import dictionary
from pipelines.training.example import NO_CLASS, Example
from pipelines.training.start import untrained, widened
from pipelines.vision.spec import VisionSpec

# Examples in memory at once. More are trained in blocks, whose heads are averaged.
BLOCK = 5500
# A model keeps the out-of-fold scores of so many pages, and of so many with their class left out.
MOST_KNOWN, MOST_UNKNOWN = 3200, 700
SUSPICIOUS = 0.9


class Suspect(NamedTuple):
    """An example that a model trained without it takes, with confidence, for another class."""

    name: str
    label: str
    seems: str
    confidence: float


Warn = Callable[[Suspect], object]


def fit(examples: Sequence[Example], vision: VisionSpec, text: TextSpec, warn: Warn | None = None) -> Model:
    labels = sorted({example.label for example in examples} - {NO_CLASS})
    if len(labels) < 2:
        raise UsageError("Training needs readable examples of at least two classes.")
    return _train(examples, labels, text, lambda block: untrained(block, labels, vision, text), warn)


def learn(model: Model, examples: Sequence[Example]) -> Model:
    """The examples may be of new classes. They must have been examined as the model's own were."""
    if not examples:
        return model
    labels = [
        *model.trained_labels,
        *sorted({example.label for example in examples} - {NO_CLASS, *model.trained_labels}),
    ]
    return _train(examples, labels, model.text, lambda block: widened(model, labels, block), None)


def with_families(examples: Sequence[Example], vision: VisionSpec, text: TextSpec) -> list[Example]:
    """Names the family of each that has none, so that near-identical ones can be kept in one fold."""
    labels, every = sorted({example.label for example in examples} - {NO_CLASS}), list(examples)
    names: dict[str, str] = {}
    for first in range(0, len(every), BLOCK):
        block = Block(every[first : first + BLOCK], labels, text)
        families = block.families(untrained(block, labels, vision, text))
        names |= {e.name: f"{first} {number}" for e, number in zip(block.tested, families, strict=True)}
    return [e.replace(family=e.family or names.get(e.name, "")) for e in every]


def _train(
    examples: Sequence[Example],
    labels: list[str],
    text: TextSpec,
    begin: Callable[[Block], Model],
    warn: Warn | None,
) -> Model:
    truth = [example.label for example in examples]
    for number, indices in enumerate(_blocks(truth), 1):
        chosen = [examples[index] for index in indices]
        block = Block(chosen, labels, text)
        if number == 1:
            start = begin(block)
            start = model = replace(start, profiles=tuple(map(add, start.profiles, block.profiles(start))))
        families = block.families(start)
        image_head, text_head, scores = block.teach(start, families)
        if number == 1:
            model = _calibrated(start, block, scores, np.bincount(families)[families])
        model = replace(
            model,
            image_head=_averaged(model.image_head, image_head, number),
            text_head=_averaged(model.text_head, text_head, number),
        )
        if isinstance(model.text_head, KeywordHead):
            model = replace(model, keywords=dictionary(model, chosen))
        if warn:
            for suspect in _suspects(model, block.tested, scores[0]):
                warn(suspect)
    added = Counter(truth)
    return replace(
        model, examples=tuple(n + added[label] for n, label in zip(start.examples, labels, strict=True))
    )


def _averaged(so_far: Head, newest: Head, count: int) -> Head:
    return replace(newest, weights=so_far.weights + (newest.weights - so_far.weights) / count)


def _blocks(truth: Sequence[str]) -> Iterator[list[int]]:
    """Each has a share of every large class, and the whole of every small one."""
    by_label: dict[str, list[int]] = {}
    for index in np.random.default_rng(0).permutation(len(truth)).tolist():
        by_label.setdefault(truth[index], []).append(index)
    sizes = np.array([len(members) for members in by_label.values()])
    quota = max((n for n in range(1, BLOCK) if np.minimum(sizes, n).sum() <= BLOCK), default=1)
    for first in range(0, sizes.max(), quota):
        yield [
            members[(first + step) % len(members)]
            for members in by_label.values()
            for step in range(min(quota, len(members)))
        ]


def _calibrated(start: Model, block: Block, scores: Floats, family_sizes: Indices) -> Model:
    by_family, by_class = (OutOfFold(own, block.truth, family_sizes) for own in scores)
    # Leaving out one class of two leaves nothing to choose from, and an old class cannot be unlearnt.
    is_new = np.array([*(count == 0 and len(start.examples) > 2 for count in start.examples), False])
    order = np.random.default_rng(0).permutation(len(block.truth))
    known = (start.known + by_family[order])[-MOST_KNOWN:]
    unknown = (start.unknown + without_own_class(by_class[order[is_new[block.truth[order]]]]))[-MOST_UNKNOWN:]
    return replace(
        start, weights=fit_weights(known, unknown, start.kinds.groups), known=known, unknown=unknown
    )


def _suspects(model: Model, examples: Sequence[Example], scores: Floats) -> Iterator[Suspect]:
    for example, own in zip(examples, scores[:, LAST_STAGE], strict=True):
        # An example is of one of the classes, so "none of these" is no answer here.
        likely = model.probabilities(own, LAST_STAGE)[:NONE]
        likely /= max(likely.sum(), 1e-9)
        if likely.max() >= SUSPICIOUS and (seems := model.trained_labels[likely.argmax()]) != example.label:
            yield Suspect(example.name, example.label, seems, float(likely.max()))
