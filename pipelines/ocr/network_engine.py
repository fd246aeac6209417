"""The default OCR engine: a detector finds the lines, and a recogniser reads each.

What wavers is read again by a slower recogniser: the word alone, or the line if much of it does.
"""

import math
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from itertools import compress, pairwise
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from pipelines.domain.arrays import Floats, Pixels
from pipelines.domain.text import Box, TextLine, TextWord, line_of
from pipelines.formats.reading_order import in_reading_order
from pipelines.ocr.detector import LineDetector
from pipelines.ocr.recogniser import QUICK, Attempt, Character, LineSize, Recogniser, sides
from pipelines.ocr.regions import FoundLine

# By the mean confidence of a line's characters.
HOPELESS, LEGIBLE, SURE_MARK, SURE_OF_DIRECTION = 0.4, 0.6, 0.85, 0.8
# The most confidence in a character beside one that the second reading left out.
DISPUTED = 0.9
# From this share of a line on, its wavering words cost as much as all of it.
MUCH_OF_A_LINE = 0.4
# In line heights: a gap between characters that parts words, and half a wide letter.
WORD_GAP, HALF_A_LETTER = 1.0, 0.3
# A gap of this many of a line's usual steps ends it, within these bounds in line heights.
WIDE_GAP, WIDE_GAP_BOUNDS = 2.6, (1.0, 1.6)
MOST_MARKS = 120
# About this many letters fit into one height of a line's box.
LETTERS_A_HEIGHT = 2.6


class SecondReading(NamedTuple):
    recogniser: Recogniser
    size: LineSize
    wavering: float  # by the confidence of a word's least certain character


class Detection(NamedTuple):
    """A line is read when it is first asked for, and only once."""

    lines: list[tuple[Floats, Callable[[], Attempt]]]
    marks_outside: Callable[[list[Floats]], list[Floats]]


class NetworkEngine:
    def __init__(self, name: str, detector: LineDetector, quick: Recogniser, second: SecondReading) -> None:
        self.name, self._detector, self._quick, self._second = name, detector, quick, second
        # A page that was classified is often read in full next, and mostly by the same process.
        self._detection = lru_cache(2)(self._detect)

    def find(self, pixels: Pixels) -> list[FoundLine]:
        found = []
        for corners, read in self._detection(pixels.tobytes(), pixels.shape).lines:
            (length, height), shares = sides(corners), corners / pixels.shape[::-1]
            box = Box(*shares.min(axis=0).tolist(), *shares.max(axis=0).tolist())
            if height <= 1.3 * length:
                letters = LETTERS_A_HEIGHT * length / height
                found.append(FoundLine(box, letters, height, partial(_legible, read, pixels.shape)))
        return found

    def read(self, pixels: Pixels) -> list[TextLine]:
        attempts = [attempt for attempt in self.attempts(pixels) if attempt.confidence >= LEGIBLE]
        lines = [line for attempt in attempts for line in lines_of(attempt, pixels.shape)]
        return list(in_reading_order(lines, _slope(attempts) * pixels.shape[1] / len(pixels)))

    def attempts(self, pixels: Pixels) -> list[Attempt]:
        """One for each line that was found, legible or not."""
        lines, marks_outside = self._detection(pixels.tobytes(), pixels.shape)
        attempts = [self._corrected(pixels, read()) for _, read in lines]
        upright = [
            one for one in attempts if one.confidence >= LEGIBLE and one.evidence > 0 and not one.turned
        ]
        loose = marks_outside([one.corners for one in upright])
        read = (
            self._quick.attempt(pixels, one, 0, QUICK) for one in (loose if len(loose) <= MOST_MARKS else ())
        )
        marks = [one for one in read if one.confidence >= SURE_MARK and one.evidence > 0]
        return _without_rivals(attempts, [mark for mark in marks if _is_in_a_row(mark, upright)])

    def _detect(self, content: bytes, shape: tuple[int, ...]) -> Detection:
        pixels = np.frombuffer(content, np.uint8).reshape(shape)
        lines, marks = self._detector.find(pixels)
        return Detection([(line, cache(partial(self._read_line, pixels, line))) for line in lines], marks)

    def _read_line(self, pixels: Pixels, corners: Floats) -> Attempt:
        length, height = sides(corners)
        if height > 1.3 * length:
            turns = (1, 3) if height > 3 * length else (0, 1, 3)
            attempts = [self._quick.attempt(pixels, corners, turn, QUICK) for turn in turns]
        else:
            attempts = [self._quick.attempt(pixels, corners, 0, QUICK)]
            if attempts[0].confidence < SURE_OF_DIRECTION and length > 2 * height:
                attempts.append(self._quick.attempt(pixels, corners, 2, QUICK))
        # A turned reading must be clearly better, since a single character can look like one either way.
        return max(attempts, key=lambda attempt: attempt.evidence - 0.6 * bool(attempt.turned))

    def _corrected(self, pixels: Pixels, line: Attempt) -> Attempt:
        characters = line.characters
        spaces = [n for n, character in enumerate(characters) if character.text == " "]
        words = list(pairwise([-1, *spaces, len(characters)]))
        # A first letter that was dropped shows in the space before the word.
        wavering = [
            (before, after)
            for before, after in words
            if any(one.confidence <= self._second.wavering for one in characters[max(before, 0) : after])
        ]
        if not wavering or line.confidence < HOPELESS:
            return line
        if sum(after - before + 1 for before, after in wavering) > MUCH_OF_A_LINE * (len(characters) + 1):
            return self._better_reading(pixels, line, 0, 1)
        corrected = []
        for before, after in words:
            word = line._replace(characters=characters[before + 1 : after])
            if (before, after) in wavering:
                word = self._better_reading(pixels, word, *_between_neighbours(line, before, after))
            corrected += word.characters + characters[after : after + 1]
        return line._replace(characters=corrected)

    def _better_reading(self, pixels: Pixels, word: Attempt, start: float, end: float) -> Attempt:
        along = np.array([start, end, end, start], np.float32)[:, None]
        piece = word.corners[[0, 0, 3, 3]] * (1 - along) + word.corners[[1, 1, 2, 2]] * along
        again = self._second.recogniser.attempt(pixels, piece, 0, self._second.size)
        if again.confidence <= max(word.confidence - 0.1, 0):
            return word
        moved = [one._replace(place=start + one.place * (end - start)) for one in again.characters]
        return word._replace(characters=_doubted_beside_losses(moved, word.characters))


def _doubted_beside_losses(again: list[Character], first: list[Character]) -> list[Character]:
    """PP-OCR can be sure of a word without its blotted letters, where the first reading saw something."""
    texts = ([one.text for one in reading if one.text != " "] for reading in (first, again))
    printed, doubted = [n for n, one in enumerate(again) if one.text != " "], set()
    for edit in Levenshtein.editops(*texts):
        if edit.tag == "delete":
            doubted.update(printed[max(edit.dest_pos - 1, 0) : edit.dest_pos + 1])
    return [
        one._replace(confidence=min(one.confidence, DISPUTED)) if n in doubted else one
        for n, one in enumerate(again)
    ]


def _legible(read: Callable[[], Attempt], shape: tuple[int, ...]) -> list[TextLine]:
    return list(lines_of(read(), shape)) if read().confidence >= LEGIBLE else []


def _between_neighbours(line: Attempt, before: int, after: int) -> tuple[float, float]:
    """All the room of the word between these two spaces, since a letter at either end may be missing."""
    length, height = sides(line.corners)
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
    return any(line.corners[0, 1] < middle < line.corners[3, 1] for line in lines)


def _without_rivals(lines: list[Attempt], marks: list[Attempt]) -> list[Attempt]:
    """A column of single digits can pass for a line that runs down the page. The better reading stays."""
    kept = []
    for line in lines:
        inside = [bool(line.turned) and _holds(line, mark) for mark in marks]
        if any(inside) and sum(mark.evidence for mark in compress(marks, inside)) > line.evidence / 2:
            continue
        kept.append(line)
        marks = [mark for mark, is_inside in zip(marks, inside, strict=True) if not is_inside]
    return kept + marks


def _holds(line: Attempt, mark: Attempt) -> bool:
    return cv2.pointPolygonTest(line.corners, mark.corners.mean(axis=0).tolist(), False) > 0


def _slope(attempts: list[Attempt]) -> float:
    """Of the longer lines: what straightening left, or what a photo's perspective adds."""
    runs = [
        line.corners[1] - line.corners[0]
        for line in attempts
        if not line.turned and len(line.characters) > 15
    ]
    return float(np.median([down / max(across, 1) for across, down in runs])) if runs else 0


def lines_of(attempt: Attempt, shape: tuple[int, ...]) -> Iterator[TextLine]:
    length, height = sides(attempt.corners)
    unit = height / length
    steps = [after.place - one.place for one, after in pairwise(attempt.characters)]
    widest = np.clip(WIDE_GAP * median(steps or [0]) / unit, *WIDE_GAP_BOUNDS)
    runs: list[list[list[Character]]] = []
    before, spaced = -math.inf, False
    for character in attempt.characters:
        if character.text.isspace():
            spaced = True
            continue
        gap = (character.place - before) / unit
        if gap > widest:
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
