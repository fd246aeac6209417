"""The model that training starts from: an empty one, or an earlier one with room for new classes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from pipelines.analysis.catalogue import all_of, catalogue, kind_of
from pipelines.classifier.heads import HintHead, ImageHead, text_head_for
from pipelines.classifier.model import Model
from pipelines.classifier.profiles import Profile
from pipelines.classifier.scores import NONE, OutOfFold
from pipelines.classifier.terms import WORD, Hashes, Terms, TextSpec, hashed
from pipelines.domain.arrays import Floats
from pipelines.training.block import Block
from pipelines.vision.spec import VisionSpec

# Brings a clear case to about the score at which the other heads have it.
SCALE = 0.1
# Within a phrase, a shorter word is mostly an article or a preposition, and counts only with its neighbour.
SHORTEST_WORD = 4


def untrained(block: Block, labels: list[str], vision: VisionSpec, text: TextSpec) -> Model:
    """The maps from features and terms to rows are set here, once, and stay as the model goes on learning."""
    spread, idf = block.features.std(axis=0), _idf(block, text)
    for_image, for_text = (np.zeros((size, len(labels)), np.float32) for size in (len(spread), len(idf)))
    names = hint_names(labels) if text.name == "tfidf" else ()
    return Model(
        trained_labels=tuple(labels),
        examples=(0,) * len(labels),
        profiles=(Profile(),) * len(labels),
        vision=vision,
        text=text,
        image_head=ImageHead(
            block.features.mean(axis=0), spread + spread.mean() / 20 + 1e-3, for_image, for_image
        ),
        text_head=text_head_for(text)(idf, for_text, for_text),
        hint_head=build_hint_head(names, text, block.terms),
        hint_names=names,
        weights=for_image[:0],
        known=OutOfFold.empty(len(labels)),
        unknown=OutOfFold.empty(len(labels)),
    )


def widened(model: Model, labels: list[str], block: Block) -> Model:
    """With a column for each new class, which says nothing yet."""
    added = len(labels) - len(model.trained_labels)

    def wider(array: Floats) -> Floats:
        return np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, added)])

    def with_room(held_out: OutOfFold) -> OutOfFold:
        return replace(held_out, scores=np.insert(held_out.scores, [NONE] * added, 0, axis=-1))

    image, text = model.image_head, model.text_head
    idf = np.where(text.idf > 0, text.idf, _idf(block, model.text))
    return replace(
        model,
        trained_labels=tuple(labels),
        examples=model.examples + (0,) * added,
        profiles=model.profiles + (Profile(),) * added,
        image_head=replace(image, weights=wider(image.weights), centroids=wider(image.centroids)),
        text_head=replace(text, idf=idf, weights=wider(text.weights), centroids=wider(text.centroids)),
        known=with_room(model.known),
        unknown=with_room(model.unknown),
        version="unsaved",
        folder=None,
    )


def _idf(block: Block, text: TextSpec) -> Floats:
    slots = text.slots if text.name != "none" else 1
    used = [np.unique(np.concatenate(terms) % slots) for terms in block.terms]
    seen_on = np.bincount(np.concatenate(used), minlength=slots)
    idf = (1 + np.log((len(used) + 1) / (seen_on + 1))).astype(np.float32)
    if text.name == "keywords":
        # Or names and misread words would fill every page's ten places.
        idf[seen_on < np.clip(len(used) / 100, 2, 8)] = 0
    return np.asarray(idf)


def hint_names(labels: Sequence[str]) -> tuple[str, ...]:
    """Every kind has a column, since another kind's words show that a page is of none of the classes."""
    return (*catalogue(), *(label for label in labels if not kind_of(label)))


def build_hint_head(names: Sequence[str], spec: TextSpec, pages: Sequence[Terms]) -> HintHead:
    """From the catalogue's words for each kind and the classes' names, weighted by their IDF in `pages`."""
    by_name = [_hints_for(name, spec) for name in names]
    words = np.unique(np.concatenate([hashed([]), *by_name]))
    listed = np.zeros((len(words), len(names)), np.float32)
    for column, own in enumerate(by_name):
        listed[np.searchsorted(words, own), column] = 1
    unweighted = HintHead(words, listed, np.zeros(len(names), np.float32))
    seen_on = np.bincount(
        np.concatenate([unweighted.find(np.unique(page.words))[0] for page in pages]), minlength=len(words)
    )
    idf = 1 + np.log((len(pages) + 10) / (seen_on + 1))
    worth = SCALE * (idf / idf.max(initial=1)) ** 2 / np.sqrt(listed.sum(axis=1))
    raw = HintHead(words, (listed * worth[:, None]).astype(np.float32), unweighted.usual)
    return HintHead(words, raw.weights, np.mean([raw.scores(page) for page in pages], axis=0))


def _hints_for(name: str, spec: TextSpec) -> Hashes:
    kind = catalogue().get(name)
    phrases = [*all_of(kind.titles), *all_of(kind.words)] if kind else [name, name.removesuffix("s")]
    terms = []
    for words in (WORD.findall(spec.plain(phrase)) for phrase in phrases):
        terms += [word for word in words if len(word) >= SHORTEST_WORD or len(words) == 1]
        terms += map(" ".join, pairwise(words))
    return hashed(terms)
