"""Finds the lines of print in a picture with PP-OCR's detector, at any angle and on any ground."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pipelines.domain.arrays import Floats, Pixels
from pipelines.ocr.lines import Rectangle
from pipelines.ocr.ppocr_weights import detector_graph
from pipelines.system.onnx_session import onnx_session

# The network's time goes by the area, so the picture is scaled until its smaller letters are this high.
LETTER_HEIGHT = 6.5
LEAST_SCALE, MOST_SCALE, MOST_PIXELS = 0.4, 1.5, 1_200_000
INK, _FAINTEST_EDGE = 170, 20
# The network halves the picture five times.
_STRIDE = 32
# PP-OCR's thresholds for a pixel and for a whole core, and how far a core is grown.
_IN_A_CORE, _LIKELY, _UNCLIP = 0.3, 0.5, 1.35
_THINNEST_CORE, _MOST_LINES = 3, 3000


class LineDetector:
    def __init__(self, weights: Path, *, gpu: bool) -> None:
        # It needs up to 300 MB for a moment, which every OCR process would otherwise hold for good.
        self._session = onnx_session(detector_graph(weights, gpu=gpu), gpu=gpu, keep_memory=False)

    def find(self, pixels: Pixels) -> tuple[list[Floats], list[Floats]]:
        """Lines, and marks that the network missed. Each is four corners, clockwise from the top left."""
        shapes = _shapes(pixels)
        letters = shapes[(shapes[:, 3] >= 5) & (shapes[:, 3] <= 100) & (shapes[:, 2] < 4 * shapes[:, 3])]
        size = float(np.percentile(letters[:, 3], 35)) if len(letters) else LETTER_HEIGHT
        left, top, right, bottom = _inked_area(pixels)
        inked = pixels[top:bottom, left:right]
        scale = min(np.clip(LETTER_HEIGHT / size, LEAST_SCALE, MOST_SCALE), (MOST_PIXELS / inked.size) ** 0.5)
        height, width = (max(round(side * scale / _STRIDE), 1) * _STRIDE for side in inked.shape)
        small = cv2.resize(inked, (width, height), interpolation=cv2.INTER_AREA)
        rows, chances = _rows_to_search(small), np.zeros(small.shape, np.float32)
        chances[rows] = run_network(self._session, small[rows])[0, 0]
        lines = list(_lines(chances, Rectangle(top, left, len(inked), inked.shape[1])))
        return lines, _marks(pixels.shape, letters, lines, size)


def _rows_to_search(small: cv2.typing.MatLike) -> NDArray[np.intp]:
    """Without the middle of each band in which nothing changes downwards: blank paper, or an empty table."""
    changes = cv2.absdiff(small, np.roll(small, 2, axis=0)).max(axis=1, keepdims=True) > _FAINTEST_EDGE
    distances = cv2.distanceTransform((~changes).view(np.uint8), cv2.DIST_L1, 3).ravel()
    count = max(math.ceil(np.count_nonzero(distances <= LETTER_HEIGHT) / _STRIDE), 1) * _STRIDE
    return np.sort(np.argsort(distances, kind="stable")[:count])


def _lines(chances: Floats, area: Rectangle) -> Iterator[Floats]:
    """The network marks the core of each line, which is grown again as in Liao and others (2020)."""
    cores = cv2.dilate((chances > _IN_A_CORE).view(np.uint8), np.ones((2, 2), np.uint8))
    scale = np.array([area.width, area.height]) / chances.shape[::-1]
    for outline in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0][:_MOST_LINES]:
        middle, (length, height), angle = core = cv2.minAreaRect(outline)
        if min(length, height) >= _THINNEST_CORE and _mean_within(chances, cv2.boxPoints(core)) >= _LIKELY:
            growth = _UNCLIP * length * height / (length + height)
            corners = _clockwise(cv2.boxPoints((middle, (length + growth, height + growth), angle)))
            corners = (corners * scale).round().clip(0, (area.width - 1, area.height - 1))
            yield (corners + np.array([area.left, area.top])).astype(np.float32)


def run_network(session: Any, grey: cv2.typing.MatLike) -> Floats:
    result: Floats = session.run(None, {"x": (grey.astype(np.float32) / 127.5 - 1)[None, None]})[0]
    return result


def _mean_within(chances: Floats, corners: cv2.typing.MatLike) -> float:
    points = corners.clip(0, np.array(chances.shape[::-1]) - 1).astype(np.int32)
    left, top, width, height = cv2.boundingRect(points)
    mask = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), points - (left, top), (1,))
    return cv2.mean(chances[top : top + height, left : left + width], mask)[0]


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
    shape: tuple[int, ...], letters: NDArray[np.int64], lines: list[Floats], size: float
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
