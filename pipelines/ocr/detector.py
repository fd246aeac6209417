"""Finds the lines of print in a picture with a network, at any angle and on any ground."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pipelines.domain.arrays import Floats, Pixels
from pipelines.system.onnx_session import onnx_session

# The scale of a picture and its size in pixels, for each pixel of the height that letters are scaled to.
LEAST_SCALE, MOST_SCALE, MOST_SIDE = 0.062, 0.23, 168
INK, _FAINTEST_EDGE = 170, 20
# The network halves the picture five times.
_STRIDE = 32
# The threshold for a pixel, how far a core is grown, and how much more at its ends, in its thickness.
_IN_A_CORE, UNCLIP, _ENDS = 0.4, 1.35, 0.8
_THINNEST_CORE, _MOST_LINES = 2, 3000


class LineDetector:
    def __init__(self, network: Path | bytes, letter_height: float) -> None:
        """Time goes by the area, so a picture is scaled until its smaller letters are this high."""
        self._letter_height = letter_height
        # PP-OCR's needs up to 300 MB for a moment, which every OCR process would otherwise hold for good.
        self._session = onnx_session(network, keep_memory=False)

    def find(self, pixels: Pixels) -> tuple[list[Floats], Callable[[list[Floats]], list[Floats]]]:
        """Lines, and a way to find the marks outside some lines. Each is four corners, clockwise."""
        shapes = _shapes(pixels)
        letters = shapes[(shapes[:, 3] >= 5) & (shapes[:, 3] <= 100) & (shapes[:, 2] < 4 * shapes[:, 3])]
        size = float(np.percentile(letters[:, 3], 35)) if len(letters) else self._letter_height
        left, top, right, bottom = _inked_area(pixels)
        inked = pixels[top:bottom, left:right]
        scale = self._letter_height * min(
            np.clip(1 / size, LEAST_SCALE, MOST_SCALE), MOST_SIDE / inked.size**0.5
        )
        height, width = (max(round(side * scale / _STRIDE), 1) * _STRIDE for side in inked.shape)
        small = cv2.resize(inked, (width, height), interpolation=cv2.INTER_AREA)
        rows, chances = _rows_to_search(small, self._letter_height), np.zeros(small.shape, np.float32)
        chances[rows] = run_network(self._session, small[rows])[0, 0]
        lines = list(_lines(chances, (left, top), inked.shape[::-1]))
        return lines, partial(_marks, pixels.shape, letters, size)


def _rows_to_search(small: cv2.typing.MatLike, margin: float) -> NDArray[np.intp]:
    """Without the middle of each band in which nothing changes downwards: blank paper, or an empty table."""
    changes = cv2.absdiff(small, np.roll(small, 2, axis=0)).max(axis=1, keepdims=True) > _FAINTEST_EDGE
    distances = cv2.distanceTransform((~changes).view(np.uint8), cv2.DIST_L1, 3).ravel()
    count = max(math.ceil(np.count_nonzero(distances <= margin) / _STRIDE), 1) * _STRIDE
    return np.sort(np.argsort(distances, kind="stable")[:count])


def _lines(chances: Floats, origin: tuple[int, int], size: tuple[int, ...]) -> Iterator[Floats]:
    """The network marks the core of each line, which is grown again as in Liao and others (2020)."""
    cores = cv2.dilate((chances > _IN_A_CORE).view(np.uint8), np.ones((2, 2), np.uint8))
    scale = np.array(size) / chances.shape[::-1]
    for pieces in _joined(cores):
        middle, sides, angle = cv2.minAreaRect(np.vstack(pieces))
        length = max(*sides, 1)
        # The mean, since the rectangle around a core is as thick as its worst bulge.
        height = sum(map(cv2.contourArea, pieces)) / sum(max(*cv2.minAreaRect(one)[1], 1) for one in pieces)
        if height >= _THINNEST_CORE:
            growth = UNCLIP * length * height / (length + height)
            grown = (length + growth + _ENDS * height, height + growth)
            corners = _clockwise(
                cv2.boxPoints((middle, grown if sides[0] >= sides[1] else grown[::-1], angle))
            )
            yield ((corners * scale).round().clip(0, np.array(size) - 1) + origin).astype(np.float32)


def _joined(cores: cv2.typing.MatLike) -> Iterable[list[cv2.typing.MatLike]]:
    """The outlines of cores, grouped where they continue one another, or a letter would be read twice."""
    outlines = cv2.findContours(cores, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0][:_MOST_LINES]
    linked = cores.copy()
    for middle, sides, angle in map(cv2.minAreaRect, outlines):
        if max(sides) > 2 * min(sides):  # or it has no clear direction
            reach = max(sides) + (UNCLIP + _ENDS) * min(sides)
            axis = cv2.boxPoints((middle, (reach, 0) if sides[0] > sides[1] else (0, reach), angle))
            cv2.polylines(linked, [axis.round().astype(np.int32)], False, (1,))
    labels, groups = cv2.connectedComponents(linked)[1], defaultdict(list)
    for outline in outlines:
        across, down = outline.reshape(-1, 2)[0]
        groups[labels[down, across]].append(outline)
    return groups.values()


def run_network(session: Any, grey: cv2.typing.MatLike) -> Floats:
    result: Floats = session.run(None, {"x": (grey.astype(np.float32) / 127.5 - 1)[None, None]})[0]
    return result


def _clockwise(corners: cv2.typing.MatLike) -> Floats:
    across = sorted(corners.tolist())
    left, right = (sorted(pair, key=lambda corner: corner[1]) for pair in (across[:2], across[2:]))
    return np.array([left[0], right[0], right[1], left[1]], np.float32)


def _shapes(pixels: Pixels) -> NDArray[np.int64]:
    """Left, top, width and height."""
    outlines = cv2.findContours((pixels < INK).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    solid = [outline for outline in outlines if cv2.contourArea(outline, oriented=True) <= 0]
    return np.array(list(map(cv2.boundingRect, solid)), np.int64).reshape(-1, 4)


def _inked_area(pixels: Pixels) -> tuple[int, int, int, int]:
    left, top, width, height = cv2.boundingRect((pixels < 225).view(np.uint8))
    margin = _STRIDE // 2
    return max(left - margin, 0), max(top - margin, 0), left + width + margin, top + height + margin


def _marks(
    shape: tuple[int, ...], letters: NDArray[np.int64], size: float, lines: list[Floats]
) -> list[Floats]:
    """Letters that lie in no line, gathered into runs: mostly a quantity or a number that stands alone."""
    covered = np.zeros(shape, np.uint8)
    for corners in lines:
        cv2.fillConvexPoly(covered, corners.astype(np.int32), (1,))
    left, top, width, height = letters.T
    loose = (
        (covered[top + height // 2, left + width // 2] == 0) & (height >= 0.75 * size) & (height < 4 * size)
    )
    runs = np.zeros(shape, np.uint8)
    for x, y, across, down in letters[loose].tolist():
        runs[y : y + down, max(x - down // 2, 0) : x + across + down // 2] = 1
    marks = []
    for outline in cv2.findContours(runs, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, across, down = cv2.boundingRect(outline)
        upper, lower = y - 0.3 * down, y + 1.3 * down
        marks.append(np.array([[x, upper], [x + across, upper], [x + across, lower], [x, lower]], np.float32))
    return marks
