"""One view of a page's text, whether OCR has read a part of it or a PDF holds all of it."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from pipelines.classifier.scores import LAST_STAGE
from pipelines.domain.text import Box, PageText
from pipelines.ocr.regions import Reading, excerpt, text_of

# A PDF's own text. Examples of version 1 hold it as a string.
OwnText = PageText | str
# That, or the regions that OCR has read so far.
KnownText = Sequence[Reading] | OwnText

# Capitals are this much wider than small letters.
CAPITALS = 0.35
# Text without boxes is taken to fill a page with so many lines.
LINES_ON_A_PAGE = 40


class SizedLine(NamedTuple):
    text: str
    size: float  # of its type, where the page's usual line has 1
    top: float  # as a share of the page's height
    box: Box | None = None


def stage_reached(text: KnownText) -> int:
    return LAST_STAGE if isinstance(text, OwnText) or any(reading.last for reading in text) else len(text)


def text_at(text: KnownText, stage: int) -> str:
    """The words that the text heads get at this stage of the cascade."""
    if isinstance(text, OwnText):
        return excerpt(text if isinstance(text, str) else text.text) if stage else ""
    return text_of(text[:stage])


def lines_at(text: KnownText, stage: int) -> list[SizedLine]:
    """From the top of the page down."""
    if not stage:
        return []
    if isinstance(text, str):
        return _unsized(text.splitlines())
    if isinstance(text, PageText):
        return _sized([(line.text, line.box, line.box.height) for line in text.lines if not line.turned])
    read = sorted((line for reading in text[:stage] for line in reading.lines), key=lambda line: line[:2])
    boxed = [(line.text, line.box) for line in read if line.box and line.text.strip()]
    return _sized(_with_type_sizes(boxed)) if boxed else _unsized([line.text for line in read])


def _with_type_sizes(lines: Sequence[tuple[str, Box]]) -> list[tuple[str, Box, float]]:
    """The height of a line's ink depends on its letters, so their mean width says more about their size."""
    widths = [
        box.width / len(text) / (1 + CAPITALS * sum(map(str.isupper, text)) / len(text))
        for text, box in lines
    ]
    usual_width, usual_height = median(widths) or 1, median(box.height for _, box in lines) or 1
    sized = []
    for (text, box), width in zip(lines, widths, strict=True):
        by_height = box.height / usual_height
        # What is misread as a few letters may be any width.
        by_width = min(max(width / usual_width, by_height / 1.6), by_height * 1.6)
        sized.append((text, box, by_height**0.3 * by_width**0.7))
    return sized


def _unsized(texts: Sequence[str]) -> list[SizedLine]:
    filled = [text for text in texts if text.strip()]
    return [SizedLine(text, 1, n / max(len(filled), LINES_ON_A_PAGE)) for n, text in enumerate(filled)]


def _sized(lines: Sequence[tuple[str, Box, float]]) -> list[SizedLine]:
    filled = sorted((line for line in lines if line[0].strip() and line[2] > 0), key=lambda line: line[1].top)
    usual = median(height for _, _, height in filled) if filled else 1
    return [SizedLine(text, height / usual, box.top, box) for text, box, height in filled]
