"""Trains a model from labelled files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pipelines.model.folder import save_model
from pipelines.model.heads import ImageHead, TextHead
from pipelines.model.model import Model
from pipelines.options import Options
from pipelines.pages.document import open_document
from pipelines.text.ocr import read_region
from pipelines.text.reading import REGIONS, text_of
from pipelines.text.terms import TextSpec
from pipelines.vision.backbones import load_backbone
from pipelines.vision.spec import Floats, VisionSpec
from pipelines.vision.wavelet import reduce_page


def train_folder(folder: Path, out: Path, vision: VisionSpec, text: TextSpec) -> Model:
    options = Options()
    backbone = load_backbone(vision, options)
    files = sorted(folder.glob("*/*"))
    features, texts = [], []
    for file in files:
        with open_document(file, options.limits) as document:
            pixels = document.page(1).pixels
        features.append(backbone.features([reduce_page(pixels, vision)])[0])
        regions = () if text.name == "none" else REGIONS
        texts.append(text_of(read_region(pixels, region, options.ocr_languages) for region in regions))
    return save_model(fit([file.parent.name for file in files], np.stack(features), texts, vision, text), out)


def fit(
    names: Sequence[str], features: Floats, texts: Sequence[str], vision: VisionSpec, text: TextSpec
) -> Model:
    labels, truth = np.unique(names, return_inverse=True)
    targets = np.eye(len(labels))[truth] - 1 / len(labels)
    image_head = ImageHead(features.mean(0), features.std(0) + 0.01, features)
    text_head = TextHead(np.ones(text.slots, np.float32), features)
    rows = np.zeros((len(texts), text.slots), np.float32)
    for row, words in zip(rows, texts, strict=True):
        slots, values = text_head.row(words)
        row[slots] = values
    weights, scores = [], []
    for side in (image_head.rows(features), rows):
        inverse = np.linalg.inv(side @ side.T + 0.4 * np.eye(len(side)))
        weights.append(side.T @ (inverse @ targets).astype("f"))
        scores.append(targets - inverse @ targets / np.diag(inverse)[:, None])
    sharpness = np.array([[7, 0], [5, 6], [5, 6]], np.float32)
    chances = np.exp(np.einsum("sk,knc->nsc", sharpness, scores))
    held_out = np.stack([chances.max(2) / chances.sum(2), chances.argmax(2) == truth[:, None]], axis=2)
    heads = replace(image_head, weights=weights[0]), replace(text_head, weights=weights[1])
    return Model(tuple(labels.tolist()), vision, text, *heads, sharpness, held_out)
