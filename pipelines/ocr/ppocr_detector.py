"""Finds the lines of print in a picture with PP-OCR's detector, at any angle and on any ground."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from rapidocr.ch_ppocr_det.utils import DBPostProcess

from pipelines.domain.arrays import Floats, Pixels
from pipelines.ocr.ppocr_weights import detector_graph
from pipelines.system.onnx_session import onnx_session

# The network's time goes by the area, so the picture is scaled until its smaller letters are this high.
LETTER_HEIGHT = 6.5
LEAST_SCALE, MOST_SCALE, MOST_PIXELS = 0.4, 1.5, 1_200_000
INK = 170
# The network halves the picture five times.
_STRIDE = 32


class LineDetector:
    def __init__(self, weights: Path, *, gpu: bool) -> None:
        # It needs up to 300 MB for a moment, which every OCR process would otherwise hold for good.
        self._session = onnx_session(detector_graph(weights, gpu=gpu), gpu=gpu, keep_memory=False)
        self._fit_boxes = DBPostProcess(
            box_thresh=0.5, max_candidates=3000, unclip_ratio=1.35, use_dilation=True
        )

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
        found, _ = self._fit_boxes(run_network(self._session, small), inked.shape)
        lines = [(corners + np.array([left, top])).astype(np.float32) for corners in found]
        return lines, _marks(pixels.shape, letters, lines, size)


def run_network(session: Any, grey: cv2.typing.MatLike) -> Floats:
    levels = grey.astype(np.float32) / 127.5 - 1
    result: Floats = session.run(None, {"x": np.repeat(levels[None, None], 3, axis=1)})[0]
    return result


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
