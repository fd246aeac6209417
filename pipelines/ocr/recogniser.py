"""Reads the lines of a page, in one language or several.

Lines of like width go in small batches, which the LSTMs run fastest. Large ones leave the processor's cache.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import cv2
import numpy as np

from pipelines.domain.arrays import Pixels
from pipelines.formats.direction import in_logical_order
from pipelines.ocr.ctc_decoder import CtcDecoder, DecodedWord
from pipelines.ocr.line_network import STEP, as_onnx
from pipelines.ocr.lines import INK, Rectangle
from pipelines.ocr.tesseract import load_language
from pipelines.system.onnx_session import onnx_session

# The network's time goes by a line's width at a fixed height, so white above and below makes it cheaper.
# Up to this share of the line's height, no words are lost.
PADDING = 0.5
# In the same unit: how far from a box a thin stroke may begin, and the white that is left beside it.
REACH, SIDE = 0.25, 0.12
WIDTHS = range(12, 8000)
# The most columns in a batch of lines, and the least width of each as a share of the widest.
BATCH_WIDTH, ALIKE = 2000, 0.7
# As loss. In a foreign script the network sees short words and numbers, and is fairly sure of them.
CHANGE_OF_LANGUAGE, UNSEEN = 1.5, 10.0


def read_lines(lines: Sequence[tuple[Pixels, Rectangle]], languages: Sequence[str]) -> list[str]:
    """Each line is a picture, and where the line stands in it."""
    cut = [_cut_out(pixels, box) for pixels, box in lines]
    by_line = zip(*(_recogniser(language).words(cut) for language in languages), strict=True)
    return [in_logical_order(" ".join(word.text for word in _likeliest(readings))) for readings in by_line]


def load(languages: Sequence[str]) -> None:
    """Does now what the first line would otherwise wait for."""
    for language in languages:
        _recogniser(language)


def _cut_out(pixels: Pixels, box: Rectangle) -> cv2.typing.MatLike:
    """From the first ink to the last: in white at either end, the network sees punctuation."""
    margin, side = max(2, box.height // 6), max(1, round(box.height * SIDE))
    around = box.cut_from(pixels, margin, sideways=box.height)
    reach, left = round(box.height * REACH) + side, min(box.left, box.height)
    inked = (around.min(axis=0) < INK).tobytes()
    first, last = inked.find(1, max(left - reach, 0)), inked.rfind(1, 0, left + box.width + reach)
    if 0 <= first <= last:
        # A stroke is taken whole, since a part of it looks like another letter.
        start, end = inked.rfind(0, 0, first) + 1, (inked + b"\0").find(0, last)
        around = around[:, max(start - side, 0) : end + side]
    padding = max(round(box.height * PADDING) - margin, 1)
    return cv2.copyMakeBorder(around, padding, padding, 0, 0, cv2.BORDER_CONSTANT, value=255)


class Recogniser:
    def __init__(self, name: str) -> None:
        language = load_language(name)
        self._height, self._decoder = language.network.height, CtcDecoder(language)
        self._session = onnx_session(as_onnx(language.network))

    def words(self, lines: Sequence[cv2.typing.MatLike]) -> list[list[DecodedWord]]:
        levels = list(map(self._levels, lines))
        found: dict[int, list[DecodedWord]] = {}
        for batch in _batches([line.shape[1] for line in levels]):
            found |= zip(batch, self._read([levels[n] for n in batch]), strict=True)
        return [found[n] for n in range(len(lines))]

    def _levels(self, line: cv2.typing.MatLike) -> cv2.typing.MatLike:
        width = round(line.shape[1] * self._height / len(line))
        size = min(max(width, WIDTHS.start), WIDTHS.stop), self._height
        shrinks = len(line) >= 1.5 * self._height
        line = cv2.resize(line, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)
        return cv2.normalize(line, line, -1, 1, cv2.NORM_MINMAX, cv2.CV_32F)

    def _read(self, lines: Sequence[cv2.typing.MatLike]) -> Iterator[list[DecodedWord]]:
        lengths = np.array([line.shape[1] // STEP for line in lines], np.int32)
        # One spare step of zeros after each line keeps it out of the next one's filters.
        ends = np.cumsum(lengths + 1)
        starts, strip = ends - lengths - 1, np.zeros((1, 1, self._height, STEP * ends[-1]), np.float32)
        for line, start in zip(lines, STEP * starts, strict=True):
            strip[..., start : start + line.shape[1]] = line
        places = starts + np.minimum(np.arange(lengths.max())[:, None], lengths - 1)
        (probabilities,) = self._session.run(None, {"strip": strip, "places": places, "lengths": lengths})
        for n, length in enumerate(lengths):
            yield list(self._decoder.words(probabilities[:length, n]))


_recogniser = cache(Recogniser)


def _batches(widths: Sequence[int]) -> Iterator[list[int]]:
    """Of lines that are about as wide, since a batch takes as many steps as its widest."""
    waiting = sorted(range(len(widths)), key=lambda n: -widths[n])
    while waiting:
        widest = widths[waiting[0]]
        batch = [n for n in waiting[: max(BATCH_WIDTH // widest, 1)] if widths[n] >= ALIKE * widest]
        yield batch
        del waiting[: len(batch)]


def _likeliest(readings: Sequence[list[DecodedWord]]) -> Iterator[DecodedWord]:
    """The line in the language that fits it best, but for the words that another fits far better."""
    stretches = list(_between_common_gaps(readings))
    losses = [
        [sum(word.loss for word in words) if words else UNSEEN for words in rivals] for rivals in stretches
    ]
    usual = min(range(len(readings)), key=lambda language: sum(row[language] for row in losses))
    for rivals, row in zip(stretches, losses, strict=True):
        row[usual] -= CHANGE_OF_LANGUAGE
        yield from rivals[row.index(min(row))]


def _between_common_gaps(readings: Sequence[list[DecodedWord]]) -> Iterator[list[list[DecodedWord]]]:
    """For each stretch of the line, every language's words."""
    words = sorted((word, language) for language, reading in enumerate(readings) for word in reading)
    rivals: list[list[DecodedWord]] = [[] for _ in readings]
    end = 0.0
    for number, (word, language) in enumerate(words, 1):
        rivals[language].append(word)
        end = max(end, word.end)
        if number == len(words) or words[number][0].start > end:
            yield rivals
            rivals = [[] for _ in readings]
