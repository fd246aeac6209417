"""Sets blocks of text on pages, as the lines that a PDF or OCR would give."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import Literal, NamedTuple

from pipelines.domain.text import Box, PageText, TextLine, TextWord, line_of

Alignment = Literal["left", "centre", "right"]
SHIFT = {"left": 0, "centre": 0.5, "right": 1}
MISREADINGS = [*zip("lioetna01857", "Il0cfmoOl361", strict=True), ("m", "rn"), (":", ""), (",", "")]


class Cell(NamedTuple):
    """`x` is in characters and `y` in rows, both of the usual size."""

    text: str
    x: float
    y: float
    size: float = 1

    @property
    def right(self) -> float:
        return self.x + len(self.text) * self.size


Block = list[Cell]


def width_of(block: Block) -> float:
    return max((cell.right for cell in block), default=0)


def height_of(block: Block) -> float:
    return max((cell.y + cell.size for cell in block), default=0)


def moved(block: Block, x: float, y: float) -> Block:
    return [cell._replace(x=cell.x + x, y=cell.y + y) for cell in block]


def grid(
    rows: Sequence[Sequence[str]], alignments: Sequence[Alignment], gap: float = 3, size: float = 1
) -> Block:
    """The last alignment holds for all further columns."""
    cells, x = [], 0.0
    for column in range(max(map(len, rows), default=0)):
        texts = {y: row[column] for y, row in enumerate(rows) if column < len(row) and row[column].strip()}
        width = max(map(len, texts.values()), default=0)
        shift = SHIFT[alignments[min(column, len(alignments) - 1)]]
        cells += [
            Cell(text, (x + shift * (width - len(text))) * size, y * size, size) for y, text in texts.items()
        ]
        x += width + gap
    return cells


def column(texts: Sequence[str], alignment: Alignment = "left", size: float = 1) -> Block:
    return grid([[text] for text in texts], [alignment], size=size)


def stacked(blocks: Sequence[Block], gap: float = 0, alignment: Alignment = "left") -> Block:
    cells: Block = []
    width = max(map(width_of, blocks), default=0)
    for block in filter(None, blocks):
        cells += moved(
            block, SHIFT[alignment] * (width - width_of(block)), height_of(cells) + gap * bool(cells)
        )
    return cells


def beside(blocks: Sequence[Block], width: float) -> Block:
    """Spread over the width, or over more where they need it. An empty block keeps its place."""
    gap = max((width - sum(map(width_of, blocks))) / max(len(blocks) - 1, 1), 4)
    cells, x = [], 0.0
    for block in blocks:
        cells += moved(block, x, 0)
        x += width_of(block) + gap
    return cells


def typeset(
    body: Block, foot: Block, width: float, random: Random, *, roll: bool = False
) -> dict[int, PageText]:
    """A till's `roll` is as long as its text."""
    width = max(width, width_of(body), width_of(foot))
    margin, leading = width * random.uniform(0.04, 0.13), random.uniform(1.05, 1.55)
    top = random.uniform(1, 7)
    aspect = random.choice([0.707, 0.707, 0.773])
    # A character is about half as wide as it is high.
    rows = (width + 2 * margin) / aspect / 2 / leading
    if roll:
        rows = height_of(body) + 2 * top
        aspect = (width + 2 * margin) / 2 / leading / rows
    room = rows if roll else max(rows - top - height_of(foot) - 4, 20)
    rows = max(rows, room + top + height_of(foot) + 4)
    pages: dict[int, Block] = {}
    for cell in body:
        number, y = divmod(cell.y, room)
        pages.setdefault(int(number), moved(foot, 0, room + 2)).append(cell._replace(y=y))
    noise = random.choice([0, 0, 0, 0.01, 0.03, 0.08] + [0.05] * 4 * roll)
    texts = {}
    for number, at in enumerate(sorted(pages), 1):
        cells = moved(pages[at], margin, top)
        lines = tuple(_lines(cells, width + 2 * margin, rows, leading, noise, random))
        texts[number] = PageText(lines=lines, aspect=aspect, source="ocr" if noise else "text")
    return texts


def _lines(
    cells: Block, width: float, rows: float, leading: float, noise: float, random: Random
) -> Iterator[TextLine]:
    joined: Block = []
    for cell in sorted(cells, key=lambda cell: (round(cell.y, 1), cell.x)):
        last = joined[-1] if joined else None
        if last and abs(last.y - cell.y) < 0.1 and cell.x - last.right < 2:
            joined[-1] = last._replace(text=f"{last.text} {cell.text}")
        else:
            joined.append(cell)
    for cell in joined:
        size = cell.size * (random.uniform(0.85, 1.2) if noise else random.choice([1] * 6 + [0.9, 1.1]))
        y = cell.y + random.gauss(0, 0.06) * bool(noise)
        words = []
        for word in re.finditer(r"\S+", cell.text):
            left, right = ((cell.x + at * cell.size) / width for at in word.span())
            words.append(
                _read(word[0], Box(left, y / rows, right, (y + size / leading) / rows), noise, random)
            )
        if words:
            yield line_of(words)


def _read(word: str, box: Box, noise: float, random: Random) -> TextWord:
    """OCR mostly doubts what it gets wrong, and gets letters wrong more often than digits."""
    if not noise:
        return TextWord(word, box)
    doubt = random.expovariate(4 / noise)
    if random.random() < (noise if word[0].isalpha() else noise / 2):
        printed, read = random.choice([pair for pair in MISREADINGS if pair[0] in word] or [("", "")])
        word, doubt = word.replace(printed, read, 1) or word, doubt + random.expovariate(6)
    return TextWord(word, box, 1 - min(doubt, 0.6))
