"""Sets text on A4 pages, for files that have no pages of their own. Its own text is exact in any script.

LibreOffice takes some twenty times as long for a mail's body, and could be asked to fetch things.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pipelines.domain.arrays import Pixels
from pipelines.domain.options import Limits
from pipelines.domain.text import Box, PageText, TextLine, TextWord
from pipelines.formats.scaling import Budget
from pipelines.formats.source import OwnText

# In points.
WIDTH, HEIGHT, MARGIN = 595, 842, 56
LINE_HEIGHT = 1.45  # in font sizes
_MEASURING_SIZE = 100
_FONTS = {False: ("DejaVuSans.ttf", "Arial.ttf"), True: ("DejaVuSans-Bold.ttf", "Arial Bold.ttf")}


class Cell(NamedTuple):
    text: str
    # In shares of the width between the margins.
    left: float = 0
    right: float = 1
    bold: bool = False
    size: float = 9.5
    flush_right: bool = False


Row = Sequence[Cell]
GAP: Row = (Cell(""),)


class _Run(NamedTuple):
    """One line of one cell, and where it starts."""

    row: int
    cell: Cell
    left: float
    top: float


class TypesetPages:
    def __init__(self, rows: Iterable[Row], limits: Limits, caution: str | None = None) -> None:
        self._pages: list[list[_Run]] = [[]]
        top = float(MARGIN)
        for number, row in enumerate(rows):
            if len(self._pages) > limits.pages:  # it will be refused
                break
            for line in zip_longest(*map(_wrapped, row)):
                cells = [cell for cell in line if cell and cell.text]
                if cells and top > HEIGHT - MARGIN:
                    self._pages.append([])
                    top = MARGIN
                self._pages[-1] += [_Run(number, cell, _start(cell), top) for cell in cells]
                top += LINE_HEIGHT * max(cell.size for cell in cells or GAP)
        self.page_count = len(self._pages)
        self.caution = caution

    def draw(self, number: int, budget: Budget, *, colour: bool = False) -> Pixels:
        scale = budget.scale(WIDTH, HEIGHT)
        page = Image.new("L", (int(WIDTH * scale), int(HEIGHT * scale)), 255)
        pen = ImageDraw.Draw(page)
        for _, cell, left, top in self._pages[number - 1]:
            # Each word is put where it was measured, since hinting changes a line's length with its size.
            for word, start, _ in _words(cell):
                pen.text(((left + start) * scale, top * scale), word, 0, _font(cell.bold, cell.size * scale))
        return np.array(page.convert("RGB") if colour else page)

    def own_text(self, number: int) -> OwnText | None:
        runs = sorted(self._pages[number - 1], key=lambda run: (run.row, run.cell.left))
        text = PageText(lines=tuple(map(_text_line, runs)), aspect=WIDTH / HEIGHT, source="text")
        return OwnText(text, born_upright=True)

    def close(self) -> None:
        pass


def paragraphs(text: str) -> Iterator[Row]:
    """A row for each line, with no more than one empty row at a time."""
    was_empty = True
    for line in text.splitlines():
        if line.strip() or not was_empty:
            yield (Cell(line),)
        was_empty = not line.strip()


def _wrapped(cell: Cell) -> Iterator[Cell]:
    room = (cell.right - cell.left) * (WIDTH - 2 * MARGIN) / cell.size
    space = _width(" ", cell.bold)
    for text in cell.text.splitlines() or [""]:
        words, used = list[str](), 0.0
        for word in (
            piece for whole in text.split() for piece in _pieces(_printable(whole), cell.bold, room)
        ):
            if words and used + _width(word, cell.bold) > room:
                yield cell._replace(text=" ".join(words))
                words, used = [], 0
            words.append(word)
            used += _width(word, cell.bold) + space
        yield cell._replace(text=" ".join(words))


def _printable(word: str) -> str:
    return word if word.isprintable() else "".join(filter(str.isprintable, word))


def _pieces(word: str, bold: bool, room: float) -> Iterator[str]:
    """The word, broken only where it is longer than a line."""
    start, used = 0, 0.0
    if len(word) > room / 2:
        for end, letter in enumerate(word):
            used += _width(letter, bold)
            if used > room and end > start:
                yield word[start:end]
                start, used = end, _width(letter, bold)
    if word:
        yield word[start:]


def _words(cell: Cell) -> Iterator[tuple[str, float, float]]:
    """Each word of a line, with its start and end in points from the line's start."""
    start = 0.0
    for word in cell.text.split(" "):
        end = start + _width(word, cell.bold) * cell.size
        yield word, start, end
        start = end + _width(" ", cell.bold) * cell.size


def _text_line(run: _Run) -> TextLine:
    top, bottom = run.top / HEIGHT, (run.top + 1.2 * run.cell.size) / HEIGHT
    words = tuple(
        TextWord(word, Box((run.left + start) / WIDTH, top, (run.left + end) / WIDTH, bottom))
        for word, start, end in _words(run.cell)
    )
    return TextLine(run.cell.text, words[0].box._replace(right=words[-1].box.right), words=words)


def _start(cell: Cell) -> float:
    if not cell.flush_right:
        return MARGIN + cell.left * (WIDTH - 2 * MARGIN)
    return MARGIN + cell.right * (WIDTH - 2 * MARGIN) - max(end for _, _, end in _words(cell))


@lru_cache(4096)
def _width(text: str, bold: bool) -> float:
    """In font sizes."""
    return _font(bold, _MEASURING_SIZE).getlength(text) / _MEASURING_SIZE


@lru_cache(32)
def _font(bold: bool, size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _FONTS[bold]:
        with suppress(OSError):
            return ImageFont.truetype(name, size, layout_engine=ImageFont.Layout.BASIC)
    return ImageFont.load_default(size)
