"""Where the lines of a photographed page would stand if the paper lay flat.

The words of a line show how the print slants there. Each line is moved along that slant to the middle of
the page, so that a label and its value end up level, though a fold or a curl lies between them.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pipelines.domain.text import Box, TextLine

Numbers = NDArray[np.float64]

# In page heights. The slant at a place is a mean of the lines around it, weighted by a Gaussian this wide.
NEIGHBOURHOOD = 0.05
SHORTEST_RUN = 0.02
STEPS = 8
LEAST_SLOPE, MOST_SLOPE = 0.01, 0.7
MOST_RUNS = 200


def flat_boxes(lines: Sequence[TextLine], aspect: float) -> list[Box]:
    """In page heights, across as well as down."""
    boxes = np.array([line.box for line in lines]).reshape(-1, 4) * (aspect, 1, aspect, 1)
    runs = _runs(lines, aspect)
    if not len(runs) or np.abs(runs[:, 2]).max() < LEAST_SLOPE:
        return [Box(*box) for box in boxes.tolist()]
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    heights = np.array([_height(*found, aspect) for found in zip(lines, _slopes(runs, x, y), strict=True)])
    heights = np.maximum(heights, 0.6 * np.median(heights))
    step, level = (np.median(x) - x) / STEPS, y
    for done in range(STEPS):
        level = level + step * _slopes(runs, x + (done + 0.5) * step, level)
    shift = np.median(runs[:, 2]) * (y - np.median(y))
    flat = boxes[:, 0] + shift, level - heights / 2, boxes[:, 2] + shift, level + heights / 2
    return [Box(*box) for box in np.column_stack(flat).tolist()]


def _runs(lines: Sequence[TextLine], aspect: float) -> Numbers:
    """The middle, the slope and the length of the longest lines of several words."""
    runs = []
    for first, last in ((line.words[0].box, line.words[-1].box) for line in lines if line.words):
        start, end = aspect * (first.left + first.right) / 2, aspect * (last.left + last.right) / 2
        rise = last.middle - first.middle
        if end - start > SHORTEST_RUN and abs(rise) < MOST_SLOPE * (end - start):
            runs.append(((start + end) / 2, first.middle + rise / 2, rise / (end - start), end - start))
    return np.array(sorted(runs, key=lambda run: -run[3])[:MOST_RUNS])


def _slopes(runs: Numbers, x: Numbers, y: Numbers) -> Numbers:
    distances = ((x[:, None] - runs[:, 0]) ** 2 + (y[:, None] - runs[:, 1]) ** 2) / (2 * NEIGHBOURHOOD**2)
    weights = runs[:, 3] * np.exp(distances.min(axis=1, keepdims=True) - distances)
    slopes: Numbers = weights @ runs[:, 2] / weights.sum(axis=1)
    return slopes


def _height(line: TextLine, slope: float, aspect: float) -> float:
    """Of the print itself. The upright box around a slanting word is higher."""
    narrowest = min((word.box for word in line.words), key=lambda box: box.width, default=line.box)
    return float(
        (narrowest.height - aspect * narrowest.width * abs(slope)) * np.hypot(1, slope) / (1 - slope**2)
    )
