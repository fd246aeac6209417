"""Reads one line of a page, in one language or several."""

from collections.abc import Iterator, Sequence
from functools import cache

import cv2
import numpy as np
from bidi import get_display

from pipelines.onnx_session import onnx_session
from pipelines.pages.page import Pixels
from pipelines.text.line_network import as_onnx
from pipelines.text.lines import INK, Box
from pipelines.text.spelling import Speller, Word
from pipelines.text.tesseract import load_language

# The network's time goes by a line's width at a fixed height, so white above and below makes it cheaper.
# Up to this share of the line's height, no words are lost.
PADDING = 0.5
# In the same unit: how far a thin stroke may reach out of a box, and the white that is left beside it.
REACH, SIDE = 0.25, 0.12
WIDTHS = range(12, 8000)


def read_line(pixels: Pixels, box: Box, languages: Sequence[str]) -> str:
    line = _cut_out(pixels, box)
    words = _least_doubtful([_recogniser(language).words(line) for language in languages])
    # The network reads from left to right in any script. Laying that out again gives the order of reading.
    return str(get_display(" ".join(word.text for word in words)))


def _cut_out(pixels: Pixels, box: Box) -> cv2.typing.MatLike:
    """From the first ink to the last: in white at either end, the network sees punctuation."""
    margin, side = max(2, box.height // 6), max(1, round(box.height * SIDE))
    around = box.cut_from(pixels, margin, sideways=round(box.height * REACH) + side)
    left, _, width, _ = cv2.boundingRect((around < INK).view(np.uint8))
    cut = around[:, max(left - side, 0) : left + width + side]
    padding = max(round(box.height * PADDING) - margin, 1)
    return cv2.copyMakeBorder(cut, padding, padding, 0, 0, cv2.BORDER_CONSTANT, value=255)


class Recogniser:
    def __init__(self, name: str) -> None:
        language = load_language(name)
        self._height, self._speller = language.network.height, Speller(language)
        self._session = onnx_session(as_onnx(language.network))

    def words(self, line: cv2.typing.MatLike) -> list[Word]:
        width = round(line.shape[1] * self._height / len(line))
        size = min(max(width, WIDTHS.start), WIDTHS.stop), self._height
        shrinks = len(line) >= 1.5 * self._height
        line = cv2.resize(line, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)
        levels = cv2.normalize(line, line, -1, 1, cv2.NORM_MINMAX, cv2.CV_32F)
        return list(self._speller.words(self._session.run(None, {"line": levels[None, None]})[0]))


_recogniser = cache(Recogniser)


def _least_doubtful(readings: Sequence[list[Word]]) -> Iterator[Word]:
    """Between two gaps that all languages see, the words of the one that fits best."""
    rivals: dict[int, list[Word]] = {}
    words = sorted((word, language) for language, reading in enumerate(readings) for word in reading)
    end = 0.0
    for number, (word, language) in enumerate(words, 1):
        rivals.setdefault(language, []).append(word)
        end = max(end, word.end)
        if number == len(words) or words[number][0].start > end:
            yield from min(rivals.values(), key=lambda own: sum(word.doubt for word in own))
            rivals = {}
