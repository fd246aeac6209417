"""What OCR has read of a page so far."""

from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple, get_args

from pipelines.record import Fact
from pipelines.text.direction import runs_backwards

# The parts of a page, in the order in which the cascade reads them.
Region = Literal["headings", "body"]
REGIONS: tuple[Region, ...] = get_args(Region)


class Line(NamedTuple):
    row: int  # lines that stand side by side share one
    order: int  # in the order of reading
    text: str


class Reading(Fact):
    region: Region
    lines: tuple[Line, ...]
    last: bool = False  # no later region holds any line


def text_of(readings: Iterable[Reading]) -> str:
    return join_lines(line for reading in readings for line in reading.lines)


def join_lines(lines: Iterable[Line]) -> str:
    rows = groupby(sorted(line for line in lines if line.text), key=lambda line: line.row)
    return "\n".join(_join_row([line.text for line in row]) for _, row in rows)


def _join_row(left_to_right: list[str]) -> str:
    text = " ".join(left_to_right)
    return " ".join(reversed(left_to_right)) if runs_backwards(text) else text
