"""Four-cornered outlines. Corners are (x, y), and go clockwise as the picture is shown."""

import cv2
import numpy as np

from pipelines.domain.arrays import Floats, Pixels

_SAMPLES = 40  # along a side
# How far a side's ends may move, as a share of the document's size, and in how many steps each way.
_REACH, _STEPS = 0.1, 24
# In grey levels a step.
_FAINTEST = 1.0


def rectangle(width: float, height: float) -> Floats:
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)


def overlap(one: Floats, other: Floats) -> float:
    """Intersection over union."""
    # OpenCV's tolerances are made for pixels, not for shares of a picture.
    one, other = 1000 * one, 1000 * other
    one, other = (np.asarray(cv2.convexHull(quad.astype(np.float32)), np.float32) for quad in (one, other))
    shared, _ = cv2.intersectConvexConvex(one, other)
    return shared / max(cv2.contourArea(one) + cv2.contourArea(other) - shared, 1e-9)


def side_lengths(quad: Floats) -> Floats:
    return np.asarray(np.linalg.norm(np.roll(quad, -1, axis=0) - quad, axis=1))


def started_like(quad: Floats, other: Floats) -> Floats:
    """The same outline, begun at the corner that makes it most like the other."""
    return min((np.roll(quad, turn, axis=0) for turn in range(4)), key=lambda way: np.abs(way - other).sum())


def snap(picture: Pixels, quad: Floats) -> Floats:
    """Moves each side of a rough outline onto the paper's edge. Both outlines are in pixels."""
    size = float(np.sqrt(side_lengths(quad)[:2].prod()))
    step = max(_REACH * size / _STEPS, 0.5)
    smooth = cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 0.6 * step)
    lines = [_edge(smooth, start, end, step) for start, end in zip(quad, np.roll(quad, -1, 0), strict=True)]
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    with np.errstate(all="ignore"):
        snapped = np.asarray(meetings[:, :2] / meetings[:, 2:], np.float32)
    return snapped if np.abs(snapped - quad).max() < 3 * _REACH * size else quad


def _edge(picture: cv2.typing.MatLike, start: Floats, end: Floats, step: float) -> Floats:
    """The line nearby across which the grey changes all the way along, as it does not at a row of words."""
    way = end - start
    outward = step * np.array([way[1], -way[0]]) / max(np.linalg.norm(way), 1)
    along, shifts = np.linspace(0.05, 0.95, _SAMPLES), np.arange(-_STEPS, _STEPS + 1)
    points = start + along[:, None] * way + np.arange(-_STEPS - 1, _STEPS + 2)[:, None, None] * outward
    strip = cv2.remap(picture, points.astype(np.float32), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    slopes = (strip[2:] - strip[:-2]) / 2

    # Every pair of shifts, one for each end, is a line through the strip.
    first, last = (each.ravel() for each in np.meshgrid(shifts, shifts))
    rows = np.rint(first[:, None] * (1 - along) + last[:, None] * along).astype(int) + _STEPS
    low, high = np.quantile(slopes[rows, np.arange(_SAMPLES)], (0.25, 0.75), axis=1)
    steepness = np.maximum(low, -high)
    nearness = np.exp(-(first**2 + last**2) / (2 * _STEPS**2))
    best = (np.log1p(steepness.clip(0)) * nearness).argmax()
    if steepness[best] > _FAINTEST:
        start, end = start + first[best] * outward, end + last[best] * outward
    return np.cross((*start, 1), (*end, 1))
