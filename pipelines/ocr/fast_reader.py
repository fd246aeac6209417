"""The fast reader: reads a page line by line, the most telling lines first, for classification."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from pipelines.domain.arrays import Pixels
from pipelines.domain.prediction import REGIONS, Region
from pipelines.domain.text import Box, PageText, TextLine
from pipelines.formats.reading_order import in_reading_order
from pipelines.ocr.large_print import as_dark_print, find_titles
from pipelines.ocr.lines import Rectangle, find_lines, find_short_marks, in_rows
from pipelines.ocr.recogniser import read_lines
from pipelines.ocr.regions import Line, Reading, into_regions

WORDLIKE = re.compile(r"\W?[^\W_]+\W?")
# The head and the foot, as shares of the page's height. More marks there than the most are specks.
MARGIN, MOST_IN_MARGINS = 0.13, 2


class PageReader:
    def __init__(self, pixels: Pixels, languages: Sequence[str]) -> None:
        self._pixels, self._languages = pixels, languages
        found, self._is_light = _with_titles(find_lines(pixels), find_titles(pixels))
        lines = in_rows(found)
        self._rows, self._lines = [row for row, _ in lines], [line for _, line in lines]

    def region(self, region: Region, skimmed: Iterable[TextLine] = ()) -> Reading:
        """The `skimmed` lines are not read again."""
        lines, known = self._lines, {line.box: line.text for line in skimmed}
        regions = into_regions([line.width / line.height for line in lines], [line.height for line in lines])
        boxes = {n: self._box(lines[n]) for n in regions[region]}
        unread = [n for n, box in boxes.items() if box not in known]
        known |= zip((boxes[n] for n in unread), self._read(lines[n] for n in unread), strict=True)
        read = tuple(Line(self._rows[n], n, known[box], box) for n, box in boxes.items())
        later = REGIONS[REGIONS.index(region) + 1 :]
        return Reading(region=region, lines=read, last=not any(regions[other] for other in later))

    def skim(self) -> PageText:
        """The whole page, without words' boxes."""
        found = self._lines + self._marks
        lines = []
        for n, text in enumerate(self._read(found)):
            # With no letter or digit in it, a mark is more likely dirt.
            if text and (n < len(self._lines) or WORDLIKE.fullmatch(text)):
                lines.append(TextLine(text, self._box(found[n])))
        height, width = self._pixels.shape
        return PageText(lines=in_reading_order(lines), aspect=width / height, source="ocr")

    @cached_property
    def _marks(self) -> list[Rectangle]:
        """What is too short for a line, and stands in a row or where pages are numbered."""
        marks = find_short_marks(self._pixels, self._lines)
        numbers = list(filter(self._is_where_pages_are_numbered, marks))
        numbers = numbers if len(numbers) <= MOST_IN_MARGINS else []
        return [mark for mark in marks if mark in numbers or any(map(mark.is_level_with, self._lines))]

    def _read(self, lines: Iterable[Rectangle]) -> list[str]:
        pixels = self._pixels
        dark = [as_dark_print(line, pixels) if self._is_light.get(line) else (pixels, line) for line in lines]
        return read_lines(dark, self._languages)

    def _box(self, line: Rectangle) -> Box:
        height, width = self._pixels.shape
        right, bottom = line.left + line.width, line.top + line.height
        return Box(line.left / width, line.top / height, right / width, bottom / height).rounded()

    def _is_where_pages_are_numbered(self, mark: Rectangle) -> bool:
        across, down = (mark.left + mark.width / 2) / self._pixels.shape[1], mark.top / len(self._pixels)
        central = 0.4 < across < 0.6
        return (down < MARGIN and (central or across > 0.75)) or (down > 1 - MARGIN and central)


def _with_titles(
    lines: list[Rectangle], titles: dict[Rectangle, bool]
) -> tuple[list[Rectangle], dict[Rectangle, bool]]:
    """A title takes the place of the pieces of it that were found as lines, unless one line holds it all."""
    kept = {}
    for title, is_light in titles.items():
        pieces = [line for line in lines if line.share_within(title) > 0.5 or title.share_within(line) > 0.3]
        if is_light or not any(line.width > 1.15 * title.width for line in pieces):
            lines = [line for line in lines if line not in pieces]
            kept[title] = is_light
    return lines + list(kept), kept
