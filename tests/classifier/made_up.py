"""Examples with known statistics: each class is a cloud of features and a bag of words."""

import zlib

import numpy as np

from pipelines.classifier.terms import TextSpec
from pipelines.domain.text import Box, PageText, TextLine
from pipelines.ocr.regions import Line, Reading
from pipelines.training.example import Example, SeenPage, predict_example
from pipelines.training.fit import fit
from pipelines.vision.spec import VisionSpec

LABELS = ("ash", "birch", "cedar", "elm", "fir", "oak")
SIZE = 300


def own_random(name):
    return np.random.default_rng(zlib.crc32(name.encode()))


def look_of(label):
    return own_random(label).normal(size=SIZE).astype(np.float32)


def words_of(label):
    return ["".join(word) for word in own_random(label).choice(list("abcdefghiklmnoprstuvw"), (30, 6))]


def readings(words):
    half = len(words) // 2
    return (
        Reading(region="headings", lines=(Line(0, 0, " ".join(words[:half])),)),
        Reading(region="body", lines=(Line(1, 1, " ".join(words[half:])),), last=True),
    )


def page_of(*rows):
    """Each row is a text, a text and its size, or a list of the texts in its cells."""
    lines, top = [], 0.05
    for row in rows:
        cells, size = (
            ([row[0]], row[1]) if isinstance(row, tuple) else (row if isinstance(row, list) else [row], 1)
        )
        lines += [
            TextLine(cell, Box(n / 5, top, n / 5 + 0.15, top + size / 70)) for n, cell in enumerate(cells)
        ]
        top += size / 55
    return PageText(lines=tuple(lines), aspect=0.7, source="text")


def examples(labels=LABELS, count=40, seed=0, clarity=0.16):
    """At the usual clarity, neither look nor words alone get much more than four in five right."""
    made = []
    for label in labels:
        random, own, common = own_random(f"{label} {seed}"), words_of(label), words_of("common")
        for number in range(count):
            features = clarity * look_of(label) + random.normal(size=SIZE)
            words = [random.choice(own if random.random() < clarity else common) for _ in range(8)]
            page = SeenPage.of(features, readings(words))
            made.append(Example(label=label, name=f"{label} {seed} {number}", pages=(page,)))
    return made


def trained(made):
    return fit(made, VisionSpec(name="thumbnail"), TextSpec(slots=2**13))


def judged(model, made, options):
    """For each example: whether it was right, whether it was routed, and the confidence."""
    judgements = [predict_example(model, example, options) for example in made]
    right = np.array([j.label == example.label for j, example in zip(judgements, made, strict=True)])
    return right, np.array([j.sure for j in judgements]), np.array([j.confidence for j in judgements])
