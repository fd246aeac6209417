"""The Tesseract program, for the scripts that PP-OCR lacks."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np
import pytesseract

from pipelines.domain.arrays import Pixels
from pipelines.domain.errors import MissingDependency
from pipelines.domain.text import Box, TextLine, TextWord, line_of
from pipelines.formats.reading_order import in_reading_order
from pipelines.ocr.regions import FoundLine, already_read
from pipelines.ocr.tesseract import check_languages, data_folder, installed_name

# In line heights: a wider gap between words ends a line.
_WIDE_GAP = 1.3
_DIRECTION_MARKS = str.maketrans("", "", "\u200e\u200f")


class TesseractEngine:
    name = "Tesseract"

    def __init__(self, languages: Sequence[str], seconds: float) -> None:
        check_languages(languages)
        names = [installed_name(name) or name for name in languages]
        self._languages, self._seconds = "+".join(names), seconds
        # Pages are read side by side in processes, so threads within one would only compete.
        os.environ["OMP_THREAD_LIMIT"] = "1"
        for name in names:
            _try_out(name)
        # The program cannot read a page in steps, so all the steps share one reading.
        self._lines = lru_cache(2)(self._run)

    def find(self, pixels: Pixels) -> list[FoundLine]:
        return already_read(self.read(pixels))

    def read(self, pixels: Pixels) -> list[TextLine]:
        return self._lines(pixels.tobytes(), pixels.shape)

    def _run(self, content: bytes, shape: tuple[int, ...]) -> list[TextLine]:
        pixels = np.frombuffer(content, np.uint8).reshape(shape)
        table = pytesseract.image_to_data(
            pixels, self._languages, output_type=pytesseract.Output.DICT, timeout=self._seconds
        )
        rows = [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
        height, width = pixels.shape
        lines: list[TextLine] = []
        for _, (line, *found) in groupby(
            rows, lambda row: (row["block_num"], row["par_num"], row["line_num"])
        ):
            top, bottom = line["top"] / height, (line["top"] + line["height"]) / height
            words = [
                TextWord(
                    text,
                    Box(word["left"] / width, top, (word["left"] + word["width"]) / width, bottom).rounded(),
                    max(word["conf"], 0) / 100,
                )
                for word in found
                if (text := unicodedata.normalize("NFKC", word["text"]).translate(_DIRECTION_MARKS).strip())
            ]
            lines += _cut_at_gaps(words, _WIDE_GAP * line["height"] / width)
        return list(in_reading_order(lines))


def _try_out(language: str) -> None:
    """A file that failed only on a page would be held against that page."""
    try:
        pytesseract.image_to_string(np.full((32, 32), 255, np.uint8), language)
    except pytesseract.TesseractError as error:
        raise MissingDependency(f"{data_folder()}{language}.traineddata cannot be used.") from error


def _cut_at_gaps(words: list[TextWord], widest: float) -> Iterator[TextLine]:
    start = 0
    for end in range(1, len(words) + 1):
        box = words[end - 1].box
        if (
            end == len(words)
            or max(words[end].box.left - box.right, box.left - words[end].box.right) > widest
        ):
            yield line_of(words[start:end])
            start = end
