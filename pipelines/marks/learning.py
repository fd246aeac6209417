"""A lexicon from a few samples of each mark."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from pipelines.errors import UsageError
from pipelines.marks.lexicon import Lexicon
from pipelines.marks.mahalanobis import Indices, Mahalanobis
from pipelines.marks.packets import PolarWavelet
from pipelines.marks.polar import polar_view
from pipelines.marks.variants import variant
from pipelines.pages.page import Pixels
from pipelines.vision.spec import Floats, VisionModel

FOLDS = 3
# Variants make up the samples of each mark to about this many.
_ROWS_A_MARK = 100
# Four in five of the samples lie within the reach, with this much to spare.
_MARGIN = 1.2


def learn_lexicon(
    samples: Sequence[Pixels], names: Sequence[str], reader: VisionModel | None = None
) -> Lexicon:
    counts = Counter(names)
    if few := [name for name, count in counts.items() if count < FOLDS]:
        raise UsageError(f"Each mark needs at least {FOLDS} samples; {', '.join(few)} has fewer.")
    labels = tuple(sorted(counts))
    reader, random = reader or PolarWavelet(), np.random.default_rng(0)
    features: list[Floats] = []
    classes: list[int] = []
    folds: list[int] = []
    for turn, index in enumerate(np.argsort(names, kind="stable")):
        sample, name = samples[index], names[index]
        variants = (variant(sample, random) for _ in range(_ROWS_A_MARK // counts[name]))
        rows = reader.features([polar_view(pixels) for pixels in (sample, *variants)])
        features.extend(rows)
        classes += [labels.index(name)] * len(rows)
        folds += [turn % FOLDS] * len(rows)
    return _fit(labels, np.stack(features), np.array(classes), np.array(folds))


def _fit(labels: tuple[str, ...], features: Floats, classes: Indices, folds: Indices) -> Lexicon:
    """The reach is measured on samples that were left out, each together with its variants."""
    own_distances = []
    for out in (folds == fold for fold in range(FOLDS)):
        distances = Mahalanobis.fit(features[~out], classes[~out]).distances(features[out])
        own_distances.append(distances[np.arange(len(distances)), classes[out]])
    reach = _MARGIN * np.quantile(np.concatenate(own_distances), 0.8)
    return Lexicon(labels, Mahalanobis.fit(features, classes), float(reach))
