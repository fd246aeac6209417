"""`train --vision polar-wavelet`: a folder that serves under `marks:`, and as a model of cut-out marks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pipelines.classifier.combiner import fit_weights
from pipelines.classifier.folder import save_model
from pipelines.classifier.heads import ImageHead
from pipelines.classifier.model import Model
from pipelines.classifier.scores import IMAGE, NONE, SOURCES, STAGES, OutOfFold
from pipelines.classifier.terms import TextSpec
from pipelines.domain.arrays import Pixels
from pipelines.domain.errors import Unreadable, UsageError
from pipelines.domain.options import Limits, Options
from pipelines.flow.sandbox import Sandbox
from pipelines.formats.document import open_document
from pipelines.formats.scaling import PAGE
from pipelines.marks.learning import Samples
from pipelines.marks.lexicon import Mahalanobis
from pipelines.training.labelled import LabelledFile
from pipelines.vision.polar import ink_of
from pipelines.vision.spec import MARKS, VisionSpec


def train_marks(files: Sequence[LabelledFile], out: Path, options: Options) -> Iterator[str]:
    """Yields what there is to tell the user."""
    marks = []
    with Sandbox(options.limits, 1) as sandbox:
        for label, name in files:
            try:
                if label is None:
                    raise Unreadable("It lies in no mark's folder.")
                marks.append((sandbox.run(_read_sample, Path(name), options.limits), label))
            except (Unreadable, OSError) as error:
                yield f"Skipped {name}: {error}"
    if not marks:
        raise UsageError("There is no readable sample of any mark.")
    samples = Samples(marks)
    lexicon = samples.lexicon()
    lexicon.save(out)
    yield f"Trained on {len(marks)} samples of {', '.join(samples.labels)}: {out}."
    if len(samples.labels) > 1:
        model = save_model(_as_model(samples, lexicon.classifier), out)
        yield f"On held-out samples, {model.outlook(options).accuracy:.0%} were right."


def _read_sample(path: Path, limits: Limits) -> Pixels:
    with open_document(path, limits) as document:
        pixels = document.draw(1, PAGE)
    if not ink_of(pixels).any():
        raise Unreadable("There is no ink on it.")
    return pixels


def _as_model(samples: Samples, classifier: Mahalanobis) -> Model:
    """The usual model, with the classifier for its head, and calibrated on the folds."""
    # Imported here, so that the sandbox does not load SciPy to read a sample.
    from pipelines.training.example import Example, SeenPage
    from pipelines.training.fit import fit

    features, truth = samples.features[samples.is_real], samples.classes[samples.is_real]
    examples = [
        Example(label=samples.labels[number], pages=(SeenPage.of(row, ()),))
        for row, number in zip(features, truth, strict=True)
    ]
    usual = fit(examples, VisionSpec(MARKS), TextSpec("none"))
    scores = np.zeros((len(truth), len(STAGES), len(SOURCES), len(samples.labels) + 1), np.float32)
    for out, blind in samples.folds():
        asked = out[samples.is_real]
        scores[asked, :, IMAGE, :NONE] = _head(blind, samples).scores(features[asked])[:, None]
    known = OutOfFold(scores, truth, np.ones_like(truth))
    weights = fit_weights(known, known[:0], usual.kinds.groups)
    return replace(
        usual, image_head=_head(classifier, samples), weights=weights, known=known, unknown=known[:0]
    )


def _head(classifier: Mahalanobis, samples: Samples) -> ImageHead:
    """With one covariance for all classes, the nearest mean is the one with the highest linear score."""
    middle = classifier.means.mean(axis=0)
    means = classifier.means - middle
    # A row of features sums to 1, so a constant can be added to every weight in place of a bias.
    weights = classifier.whitening @ means.T - means @ middle - (means**2).sum(axis=1) / 2
    weights -= weights.mean(axis=1, keepdims=True)
    scale = samples.features.mean(axis=0)
    head = ImageHead(np.zeros_like(scale), scale, weights * scale[:, None], weights)
    rows = head.rows(samples.features)
    centroids = np.stack(
        [rows[samples.classes == number].mean(axis=0) for number in range(len(means))], axis=1
    )
    # Heads score a clear case near 1.
    clear = np.median(head.scores(samples.features).max(axis=1))
    return replace(head, weights=head.weights / clear, centroids=centroids)
