"""The model that training starts from: an empty one, or an earlier one with room for new classes."""

from dataclasses import replace

import numpy as np

from pipelines.classifier.heads import ImageHead, text_head_for
from pipelines.classifier.model import Model
from pipelines.classifier.profiles import Profile
from pipelines.classifier.scores import NONE, OutOfFold
from pipelines.classifier.terms import TextSpec
from pipelines.domain.arrays import Floats
from pipelines.training.block import Block
from pipelines.training.hints import build_hint_head, hint_names
from pipelines.vision.spec import VisionSpec


def untaught(block: Block, labels: list[str], vision: VisionSpec, text: TextSpec) -> Model:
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
