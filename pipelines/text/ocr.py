"""Reads a page line by line, the most telling lines first."""

from collections.abc import Iterable, Sequence

from pipelines.pages.page import Pixels
from pipelines.text.lines import Box, find_lines, in_rows
from pipelines.text.reading import REGIONS, Line, Reading, Region, join_lines
from pipelines.text.regions import into_regions
from pipelines.text.tesseract import check_languages, read_line

__all__ = ["check_languages", "read_region", "transcribe"]


def read_region(pixels: Pixels, region: Region, languages: Sequence[str]) -> Reading:
    lines = in_rows(find_lines(pixels))
    regions = into_regions([box.width / box.height for _, box in lines], [box.height for _, box in lines])
    read = _read(pixels, lines, regions[region], languages)
    later = REGIONS[REGIONS.index(region) + 1 :]
    return Reading(region=region, lines=tuple(read), last=not any(regions[other] for other in later))


def transcribe(pixels: Pixels, languages: Sequence[str], readings: Iterable[Reading] = ()) -> str:
    """The whole page. Lines that are among the `readings` are not read again."""
    lines = in_rows(find_lines(pixels))
    known = {line.order: line for reading in readings for line in reading.lines}
    rest = [order for order in range(len(lines)) if order not in known]
    return join_lines([*known.values(), *_read(pixels, lines, rest, languages)])


def _read(
    pixels: Pixels, lines: Sequence[tuple[int, Box]], chosen: Iterable[int], languages: Sequence[str]
) -> list[Line]:
    return [Line(lines[order][0], order, read_line(pixels, lines[order][1], languages)) for order in chosen]
