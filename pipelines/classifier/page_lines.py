"""One view of a page's text, whether OCR has read a part of it or a PDF holds all of it."""

from collections.abc import Sequence

from pipelines.analysis.layout import PageLayout
from pipelines.classifier.scores import LAST_STAGE
from pipelines.domain.text import Box, PageText, TextLine
from pipelines.ocr.regions import Reading, excerpt, text_of

# A PDF's own text. Examples of version 1 hold it as a string.
OwnText = PageText | str
# That, or the regions that OCR has read so far.
KnownText = Sequence[Reading] | OwnText

A4 = 210 / 297
# Text without boxes is taken to fill a page with so many lines.
LINES_ON_A_PAGE = 40


def stage_reached(text: KnownText) -> int:
    return LAST_STAGE if isinstance(text, OwnText) or any(reading.last for reading in text) else len(text)


def text_at(text: KnownText, stage: int) -> str:
    """The words that the text heads get at this stage of the cascade."""
    if isinstance(text, OwnText):
        return excerpt(text if isinstance(text, str) else text.text) if stage else ""
    return text_of(text[:stage])


def layout_at(text: KnownText, stage: int) -> PageLayout:
    if isinstance(text, PageText) and stage:
        return PageLayout(1, text)
    read = () if isinstance(text, OwnText) else (line for reading in text[:stage] for line in reading.lines)
    lines = [TextLine(line.text, line.box) for line in read if line.box]
    if not lines:  # examples of version 1 have no boxes
        texts = text_at(text, stage).splitlines()
        step = 1 / max(len(texts), LINES_ON_A_PAGE)
        lines = [
            TextLine(own, Box(0, n * step, len(own) / 100, (n + 0.8) * step)) for n, own in enumerate(texts)
        ]
    return PageLayout(1, PageText(lines=tuple(lines), aspect=A4, source="ocr"))
