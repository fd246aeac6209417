"""Finds large print, whose strokes the line finder takes for rules, and titles that are pale or on a band."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from pipelines.domain.arrays import Pixels
from pipelines.ocr.lines import Rectangle, working_copy

# A letter's height, in pixels of the working copy. Dark print that is smaller is the line finder's.
_LOWEST_DARK, _LOWEST_LIGHT, _TALLEST = 14, 10, 150
# Pale print and bands are darker than this grey.
_PAPER = 200
_MOST_LETTERS = 400


def find_titles(pixels: Pixels) -> dict[Rectangle, bool]:
    """Each with whether it is light print on a dark ground."""
    small, scale = working_copy(pixels)
    shapes, holes = _letters(small)
    dark = [line for line in _lines(shapes, _LOWEST_DARK) if _paper_around(line, small) > 0.75]
    light = [line for line in _lines(holes, _LOWEST_LIGHT) if _paper_around(line, small) < 0.1]
    light = [line for line in light if not any(map(line.share_within, dark))]
    return {line.scaled(scale): line in light for line in dark + light}


def as_dark_print(line: Rectangle, pixels: Pixels) -> tuple[Pixels, Rectangle]:
    """A light title alone on white, and where it stands there."""
    cut = line.cut_from(pixels, margin=2)
    ground = float(np.median(cut[[0, -1]]))
    ink = np.clip((cut - ground) / max(255 - ground, 1), 0, 1)
    margin = line.height
    return np.pad((255 - 255 * ink).astype(np.uint8), margin, constant_values=255), Rectangle(
        margin, margin, *cut.shape
    )


def _paper_around(line: Rectangle, pixels: Pixels) -> float:
    return float(np.mean(line.cut_from(pixels, margin=2)[[0, -1]] >= _PAPER))


def _letters(pixels: Pixels) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Left, top, width and height of the shapes that may be letters, and of such holes in shapes."""
    found: tuple[list[Sequence[int]], list[Sequence[int]]] = ([], [])
    ink = (pixels < _PAPER).view(np.uint8)
    for outline in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        _, _, width, height = bounds = cv2.boundingRect(outline)
        if 0.65 * _LOWEST_LIGHT <= height <= _TALLEST and 0.06 * height < width < 4 * height:
            found[cv2.contourArea(outline, oriented=True) > 0].append(bounds)
    return np.array(found[0], np.int64).reshape(-1, 4), np.array(found[1], np.int64).reshape(-1, 4)


def _lines(letters: NDArray[np.int64], lowest: int) -> Iterator[Rectangle]:
    letters = letters[letters[:, 3] >= 0.65 * lowest]
    letters = letters[np.argsort(-letters[:, 3], kind="stable")[:_MOST_LETTERS]]
    left, top, width, height = letters.T
    free = np.ones(len(letters), bool)
    # The tallest letter that is left gathers its neighbours on the same line.
    for first in np.flatnonzero(height >= lowest):
        if not free[first]:
            continue
        size = height[first]
        shared = np.minimum(top + height, top[first] + size) - np.maximum(top, top[first])
        level = np.flatnonzero(free & (shared > 0.65 * height) & (height > 0.5 * size))
        level = level[np.argsort(left[level])]
        gaps = left[level][1:] - np.maximum.accumulate((left + width)[level])[:-1]
        runs = np.concatenate([[0], np.cumsum(gaps > 1.3 * size)])
        run = level[runs == runs[level == first]]
        free[run] = False
        if len(run) < 3:
            continue
        start, upper = int(left[run].min()), int(top[run].min())
        line = Rectangle(
            upper, start, int((top + height)[run].max()) - upper, int((left + width)[run].max()) - start
        )
        # Bars are a barcode or a chart, and wide shapes are words of close lines that touch.
        if line.width > 1.8 * line.height and 0.3 < np.median(width[run]) / size < 1.6:
            yield line
