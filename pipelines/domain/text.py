"""A page's text, with where each line and word stands."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Final, Literal, NamedTuple

from pipelines.domain.frozen import Frozen

Turn = Literal[0, 90, 180, 270]
TURNS: Final = (0, 90, 180, 270)
# Below this confidence, OCR often has a letter of the word wrong.
SURE_WORD = 0.95
_BROKEN_WORD = re.compile(r"(?<=[^\W\d_]{2})[-\u00ad]\n([^\W\d_]\S*)[ \n]?")


class Box(NamedTuple):
    """In shares of the upright page, from its top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        """Halfway down."""
        return (self.top + self.bottom) / 2

    def is_level_with(self, other: "Box") -> bool:
        shared = min(self.bottom, other.bottom) - max(self.top, other.top)
        return shared > 0.5 * min(self.height, other.height)

    def turned(self, quarters: int) -> "Box":
        """Where it is once the page is turned anticlockwise."""
        box = self
        for _ in range(quarters % 4):
            box = Box(box.top, 1 - box.right, box.bottom, 1 - box.left)
        return box

    def rounded(self) -> "Box":
        """Within the page, and short when it is written as JSON."""
        return Box(*[0.0 if edge < 0 else 1.0 if edge > 1 else int(edge * 1e4 + 0.5) / 1e4 for edge in self])


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class TextWord(NamedTuple):
    text: str
    box: Box
    confidence: float = 1.0


class TextLine(NamedTuple):
    """One run of print. A wide gap ends it, so each column and table cell has its own."""

    text: str
    box: Box
    confidence: float = 1.0
    words: tuple[TextWord, ...] = ()
    turned: Turn = 0  # degrees anticlockwise; at 90 it reads up the page


def line_of(words: Iterable[TextWord], turned: Turn = 0) -> TextLine:
    words = tuple(words)
    texts, boxes, confidences = zip(*words, strict=True)
    return TextLine(" ".join(texts), enclosing(boxes), round(sum(confidences) / len(words), 3), words, turned)


class PageText(Frozen):
    lines: tuple[TextLine, ...]  # in reading order
    aspect: float  # the page's width over its height
    source: Literal["text", "ocr"]  # a PDF's own text, or OCR
    fonts: tuple[str, ...] = ()  # the names of a PDF's main fonts; pages of one document share them

    @property
    def text(self) -> str:
        """The cells of a row share a line, and a word that was hyphenated at a line's end is whole."""
        parts = [line.text for line in self.lines[:1]]
        for before, line in pairwise(self.lines):
            same_row = not (line.turned or before.turned) and line.box.is_level_with(before.box)
            parts += (" " if same_row else "\n", line.text)
        return _BROKEN_WORD.sub(_rejoined, "".join(parts)).rstrip()

    @property
    def doubtful_words(self) -> tuple[str, ...]:
        return tuple(word.text for line in self.lines for word in line.words if word.confidence < SURE_WORD)


def _rejoined(broken: re.Match[str]) -> str:
    return f"{broken[1]}\n" if broken[1][0].islower() else broken[0]
