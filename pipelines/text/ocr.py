"""Reads a page line by line, the most telling lines first."""

import re
from collections.abc import Iterable, Sequence

from pipelines.pages.page import Pixels
from pipelines.text.lines import find_light_lines, find_lines, find_short_marks, in_rows
from pipelines.text.reading import REGIONS, Line, Reading, Region, join_lines
from pipelines.text.recogniser import read_line
from pipelines.text.regions import into_regions

WORDLIKE = re.compile(r"\W?[^\W_]+\W?")


def read_region(pixels: Pixels, region: Region, languages: Sequence[str]) -> Reading:
    lines = in_rows(find_lines(pixels))
    regions = into_regions([box.width / box.height for _, box in lines], [box.height for _, box in lines])
    read = [Line(lines[n][0], n, read_line(pixels, lines[n][1], languages)) for n in regions[region]]
    later = REGIONS[REGIONS.index(region) + 1 :]
    return Reading(region=region, lines=tuple(read), last=not any(regions[other] for other in later))


def transcribe(pixels: Pixels, languages: Sequence[str], readings: Iterable[Reading] = ()) -> str:
    """The whole page. Lines that are among the `readings` are not read again."""
    boxes = [box for _, box in in_rows(find_lines(pixels))]
    texts = {boxes[line.order]: line.text for reading in readings for line in reading.lines}
    texts |= {box: read_line(pixels, box, languages) for box in boxes if box not in texts}
    for mark in find_short_marks(pixels, boxes):
        # Elsewhere, or with no letter or digit in it, a mark is more likely dirt.
        if any(map(mark.is_level_with, boxes)) and WORDLIKE.fullmatch(
            text := read_line(pixels, mark, languages)
        ):
            texts[mark] = text
    negative = ~pixels
    for box in find_light_lines(pixels):
        texts = {other: text for other, text in texts.items() if not other.overlaps(box)}
        texts[box] = read_line(negative, box, languages)
    return join_lines(Line(row, order, texts[box]) for order, (row, box) in enumerate(in_rows(list(texts))))
