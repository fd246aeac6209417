"""Brings the arrays of model folders of formats 1 and 2 up to date.

Their heads stay as they are. Their out-of-fold scores are rearranged, and the combiner is fitted to those.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelines.classifier.scores import (
    ALLOWED_TITLE,
    CONTRADICTION,
    HINTS,
    NONE,
    SOURCES,
    TITLE,
    OutOfFold,
    without_own_class,
)

Arrays = dict[str, NDArray[Any]]
# Format 2 had these sources after the heads' three: a signed title, and the best hint of another kind.
SIGNED_TITLE, RIVAL = 3, 4


def from_format_1(arrays: Arrays) -> Arrays:
    """Gives format 2. It had only the heads' three sources, and other names for some arrays."""
    arrays = {name.replace("strangers", "unknown").replace("rarity", "idf"): a for name, a in arrays.items()}
    for part in ("known", "unknown"):
        arrays[f"{part}.scores"] = np.pad(arrays[f"{part}.scores"], [(0, 0), (0, 0), (0, 2), (0, 0)])
        arrays[f"{part}.family_sizes"] = np.ones_like(arrays[f"{part}.truth"])
    return arrays


def from_format_2(arrays: Arrays) -> Arrays:
    """All but the combiner's weights. The starter kept a second set of scores for old scans."""
    known, unknown = (
        OutOfFold(
            _rearranged(_joined(arrays, f"{part}.scores")),
            *(_joined(arrays, f"{part}.{name}") for name in ("truth", "family_sizes")),
        )
        for part in ("known", "unknown")
    )
    parts = {"known": known, "unknown": without_own_class(unknown)}
    return arrays | {f"{part}.{name}": a for part, held in parts.items() for name, a in vars(held).items()}


def _joined(arrays: Arrays, name: str) -> NDArray[Any]:
    return np.concatenate([arrays[key] for key in (f"archive.{name}", name) if key in arrays])


def _rearranged(old: NDArray[Any]) -> NDArray[Any]:
    pages, stages, _, classes = old.shape
    scores, title = np.zeros((pages, stages, len(SOURCES), classes + 1), np.float32), old[:, :, SIGNED_TITLE]
    scores[:, :, : HINTS + 1, :NONE] = old[:, :, : HINTS + 1]
    scores[:, :, HINTS, NONE] = old[:, :, RIVAL].min(axis=2)
    # A title that a class may bear counted for less than one that names it.
    named = title >= 0.9 * np.abs(title).max(axis=2, keepdims=True)
    scores[:, :, TITLE, :NONE], scores[:, :, ALLOWED_TITLE, :NONE] = title * named, title.clip(0) * ~named
    scores[:, :, CONTRADICTION, :NONE] = np.where(title < -0.7, -title, 0)
    return scores
