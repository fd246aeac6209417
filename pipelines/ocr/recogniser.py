"""Reads one line of print with a CTC network."""

import math
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from pipelines.domain.arrays import Floats, Pixels
from pipelines.domain.text import TURNS, Turn
from pipelines.ocr.detector import run_network
from pipelines.system.onnx_session import onnx_session

MOST_COLUMNS = 8000


class LineSize(NamedTuple):
    """A network gives at most one character for every eight columns, so a low line must stay wide."""

    rows: int
    columns: int  # for each of the line's heights


QUICK, FINE = LineSize(32, 46), LineSize(48, 56)


class Character(NamedTuple):
    text: str
    place: float  # as a share of the line's length
    confidence: float


class Attempt(NamedTuple):
    """One reading of a line, from the first of its corners to the second."""

    characters: list[Character]
    corners: Floats
    turned: Turn

    @property
    def confidence(self) -> float:
        printed = [character.confidence for character in self.characters if character.text != " "]
        return sum(printed) / max(len(printed), 1)

    @property
    def evidence(self) -> float:
        """Read the wrong way round, a line gives a few characters or uncertain ones."""
        return sum(character.confidence - 0.5 for character in self.characters if character.text.isalnum())


class Recogniser:
    def __init__(self, network: Path | bytes) -> None:
        self._session = onnx_session(network, keep_memory=False)  # or it holds what its longest line took
        listed = self._session.get_modelmeta().custom_metadata_map["character"]
        self.characters = ["", *listed.split("\n"), " "]  # the first is CTC's blank

    def attempt(self, pixels: Pixels, corners: Floats, turn: int, size: LineSize) -> Attempt:
        corners = np.roll(corners, turn, axis=0)
        line = cut_line(pixels, corners, size)
        return Attempt(self._decode(run_network(self._session, line)[0]), corners, TURNS[turn])

    def _decode(self, probabilities: Floats) -> list[Character]:
        """Greedy CTC: a character that lasts for several steps stands once."""
        likeliest, steps = probabilities.argmax(axis=1), np.arange(len(probabilities))
        starts = np.flatnonzero((np.diff(likeliest, prepend=-1) != 0) & (likeliest != 0))
        if not len(starts):
            return []
        outputs = likeliest[starts]
        peaks = np.maximum.reduceat(probabilities.max(axis=1) * (likeliest != 0), starts)
        # A letter that was dropped shows as a step that may be neither a blank, a space nor a neighbour.
        following = np.searchsorted(starts, steps, "right")
        rivals = probabilities.copy()
        rivals[:, [0, -1]] = 0
        for neighbour in (following - 1, following):
            rivals[steps, outputs[neighbour.clip(0, len(starts) - 1)]] = 0
        gaps = 1 - np.maximum.reduceat(rivals.sum(axis=1) * (likeliest == 0), starts)
        confidences = np.minimum(peaks, gaps).tolist()
        return [
            Character(self.characters[output], (start + 0.5) / len(steps), confidence)
            for start, output, confidence in zip(starts.tolist(), outputs.tolist(), confidences, strict=True)
        ]


def cut_line(pixels: Pixels, corners: Floats, size: LineSize) -> Pixels:
    length, height = sides(corners)
    rows, columns = size.rows, min(max(round(size.columns * length / height), size.rows), MOST_COLUMNS)
    # Large print is cut out larger and then averaged, or its thin strokes would be skipped.
    coarse = max(int(height / rows), 1)
    across, down = columns * coarse, rows * coarse
    target = np.array([[0, 0], [across, 0], [across, down], [0, down]], np.float32)
    warp = cv2.getPerspectiveTransform(corners, target)
    line = cv2.warpPerspective(
        pixels, warp, (across, down), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    line = cv2.resize(line, (columns, rows), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.normalize(line, line, 0, 255, cv2.NORM_MINMAX))


def sides(corners: Floats) -> tuple[float, float]:
    return max(math.dist(corners[0], corners[1]), 1), max(math.dist(corners[0], corners[3]), 1)
