"""The default engine for a page's full text: PaddlePaddle's PP-OCR.

It reads every line, at full size, with int8 scales set for each input. Each cheaper way cost accuracy: lower
or narrower lines, static int8, a small distilled detector, and trusting the fast reader's dictionary words. A
wavering word is read again and not its whole line, since blurred pages have one in many lines.
"""

import math
import unicodedata
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from pipelines.domain.arrays import Floats, Pixels
from pipelines.domain.text import TURNS, Box, TextLine, TextWord, Turn, line_of
from pipelines.formats.reading_order import in_reading_order
from pipelines.ocr.ppocr_detector import LineDetector, run_network
from pipelines.ocr.ppocr_weights import find_weights, recogniser_graph
from pipelines.system.onnx_session import onnx_session

# A line's height in pixels, and its width in pixels for each of its heights. The network gives at most one
# character for every eight columns, so a low line must stay wide. A word that wavers is read again, finer.
QUICK, FINE = (32, 46), (48, 56)
# By the confidence of a line's least certain character, and by the mean of all its characters.
WAVERING, LEGIBLE, SURE_MARK, SURE_OF_DIRECTION = 0.55, 0.6, 0.85, 0.8
# In line heights: a gap between characters that parts words, one that ends the line, and half a wide letter.
WORD_GAP, WIDE_GAP, HALF_A_LETTER = 1.0, 1.6, 0.3
MOST_MARKS, MOST_COLUMNS = 120, 8000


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


class PpOcrEngine:
    def __init__(self, weights: Path | None, wanted: Callable[[str], bool], *, gpu: bool = False) -> None:
        """Only `wanted` characters are read, which saves time and keeps look-alikes of other scripts out."""
        self.name = "PP-OCR on the GPU" if gpu else "PP-OCR"
        self._detector = LineDetector(find_weights("det", weights), gpu=gpu)
        graph, self.characters = recogniser_graph(find_weights("rec", weights), wanted, gpu=gpu)
        self._session = onnx_session(graph, gpu=gpu)

    def read(self, pixels: Pixels) -> list[TextLine]:
        found, marks = self._detector.find(pixels)
        attempts = [self._read_line(pixels, corners) for corners in found]
        attempts = [attempt for attempt in attempts if attempt.confidence >= LEGIBLE]
        for corners in marks if len(marks) <= MOST_MARKS else ():
            mark = self._attempt(pixels, corners, 0, QUICK)
            if mark.confidence >= SURE_MARK and mark.evidence > 0 and _is_in_a_row(mark, attempts):
                attempts.append(mark)
        lines = [line for attempt in attempts for line in _lines(attempt, pixels.shape)]
        return list(in_reading_order(lines, _slope(attempts) * pixels.shape[1] / len(pixels)))

    def _read_line(self, pixels: Pixels, corners: Floats) -> Attempt:
        length, height = _sides(corners)
        if height > 1.3 * length:
            turns = (1, 3) if height > 3 * length else (0, 1, 3)
            attempts = [self._attempt(pixels, corners, turn, QUICK) for turn in turns]
        else:
            attempts = [self._attempt(pixels, corners, 0, QUICK)]
            if attempts[0].confidence < SURE_OF_DIRECTION and length > 2 * height:
                attempts.append(self._attempt(pixels, corners, 2, QUICK))
        # A turned reading must be clearly better, since a single character can look like one either way.
        best = max(attempts, key=lambda attempt: attempt.evidence - 0.6 * bool(attempt.turned))
        if best.confidence < LEGIBLE:
            return best
        return best._replace(characters=list(self._with_second_readings(pixels, best)))

    def _with_second_readings(self, pixels: Pixels, line: Attempt) -> Iterator[Character]:
        characters = line.characters
        spaces = [n for n, character in enumerate(characters) if character.text == " "]
        for before, after in pairwise([-1, *spaces, len(characters)]):
            word = line._replace(characters=characters[before + 1 : after])
            # A first letter that was dropped shows in the space before the word.
            if any(character.confidence <= WAVERING for character in characters[max(before, 0) : after]):
                word = self._better_reading(pixels, word, *_between_neighbours(line, before, after))
            yield from word.characters + characters[after : after + 1]

    def _better_reading(self, pixels: Pixels, word: Attempt, start: float, end: float) -> Attempt:
        along = np.array([start, end, end, start], np.float32)[:, None]
        piece = word.corners[[0, 0, 3, 3]] * (1 - along) + word.corners[[1, 1, 2, 2]] * along
        again = self._attempt(pixels, piece, 0, FINE)
        # Evidence alone would prefer nothing to a doubtful word, and any letter to a sign.
        if again.evidence <= word.evidence or again.confidence <= word.confidence - 0.1:
            return word
        moved = [one._replace(place=start + one.place * (end - start)) for one in again.characters]
        return word._replace(characters=moved)

    def _attempt(self, pixels: Pixels, corners: Floats, turn: int, size: tuple[int, int]) -> Attempt:
        corners = np.roll(corners, turn, axis=0)
        length, height = _sides(corners)
        rows, columns = size[0], min(max(round(size[1] * length / height), size[0]), MOST_COLUMNS)
        # Large print is cut out larger and then averaged, or its thin strokes would be skipped.
        coarse = max(int(height / rows), 1)
        across, down = columns * coarse, rows * coarse
        target = np.array([[0, 0], [across, 0], [across, down], [0, down]], np.float32)
        warp = cv2.getPerspectiveTransform(corners, target)
        line = cv2.warpPerspective(
            pixels, warp, (across, down), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
        )
        line = cv2.resize(line, (columns, rows), interpolation=cv2.INTER_AREA)
        line = cv2.normalize(line, line, 0, 255, cv2.NORM_MINMAX)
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


def _sides(corners: Floats) -> tuple[float, float]:
    return max(math.dist(corners[0], corners[1]), 1), max(math.dist(corners[0], corners[3]), 1)


def _between_neighbours(line: Attempt, before: int, after: int) -> tuple[float, float]:
    """All the room of the word between these two spaces, since a letter at either end may be missing."""
    length, height = _sides(line.corners)
    places, clear = [character.place for character in line.characters], HALF_A_LETTER * height / length
    start, end = 0.0, 1.0
    if 0 < before < len(places) - 1:
        start = min(places[before - 1] + clear, (places[before - 1] + places[before + 1]) / 2)
    elif before > 0:
        start = places[before]
    if after < len(places) - 1:
        end = max(places[after + 1] - clear, (places[max(after - 1, 0)] + places[after + 1]) / 2)
    return start, end


def _is_in_a_row(mark: Attempt, lines: list[Attempt]) -> bool:
    """Elsewhere, it is more likely dirt or a part of a picture."""
    middle = mark.corners[:, 1].mean()
    return any(line.corners[0, 1] < middle < line.corners[3, 1] for line in lines if not line.turned)


def _slope(attempts: list[Attempt]) -> float:
    """Of the longer lines: what straightening left, or what a photo's perspective adds."""
    runs = [
        line.corners[1] - line.corners[0]
        for line in attempts
        if not line.turned and len(line.characters) > 15
    ]
    return float(np.median([down / max(across, 1) for across, down in runs])) if runs else 0


def _lines(attempt: Attempt, shape: tuple[int, ...]) -> Iterator[TextLine]:
    length, height = _sides(attempt.corners)
    unit = height / length
    runs: list[list[list[Character]]] = []
    before, spaced = -math.inf, False
    for character in attempt.characters:
        if character.text.isspace():
            spaced = True
            continue
        gap = (character.place - before) / unit
        if gap > WIDE_GAP:
            runs.append([])
        if spaced or (gap > WORD_GAP and character.text.isascii()) or not runs[-1]:
            runs[-1].append([])
        runs[-1][-1].append(character)
        before, spaced = character.place, False
    corners = attempt.corners / np.array(shape[::-1])
    for run in runs:
        yield line_of((_word(characters, corners, unit) for characters in run), attempt.turned)


def _word(characters: list[Character], corners: Floats, unit: float) -> TextWord:
    """The detector's box has a margin, which is left out."""
    along = np.clip([characters[0].place - 0.22 * unit, characters[-1].place + 0.22 * unit], 0, 1)
    points = (
        corners[0]
        + along[:, None, None] * (corners[1] - corners[0])
        + np.array([0.06, 0.94])[:, None] * (corners[3] - corners[0])
    ).reshape(-1, 2)
    text = unicodedata.normalize("NFKC", "".join(character.text for character in characters))
    box = Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist()).rounded()
    return TextWord(text, box, round(min(character.confidence for character in characters), 3))
