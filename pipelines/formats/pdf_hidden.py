"""Which of a PDF page's characters a person cannot see.

There are too many ways to hide text to list them. So the page is drawn again without its text, and a
character is hidden where that changes nothing.
"""

import ctypes
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as api
from numpy.typing import NDArray

from pipelines.domain.arrays import Pixels
from pipelines.domain.text import Box
from pipelines.formats.pdf_lines import WORD, PageFrame

_LEAST_CHANGE = 12  # in grey levels
_SMALLEST_PRINT = 3.0  # a line's height in points, which is type of about 2.5
_POSTCARD = 420  # in points; a smaller page is enlarged to be read
_LEAST_ROWS = 0.3
_MOST_TURNS = 6  # text that lies deeper than this under other text is left to OCR
_TOO_THIN_TO_JUDGE = ".,:;_"
_DIGIT = re.compile(r"\d")

# Pdfium's handles, as numbers that can be compared.
Address = int


class _Piece(NamedTuple):
    """A word, or one character of a word that has digits or is set in parts."""

    word: tuple[int, int]  # its range among the page's characters
    start: int  # of its first character
    owner: Address  # the text object that draws it


@dataclass(frozen=True)
class Hidden:
    words: set[tuple[int, int]]  # those with a hidden character
    neighbours: set[tuple[int, int]]  # visible words in the place of those, which pdfium may have mixed up
    objects: set[Address]  # the text objects of which nothing is seen

    def blanked(self, characters: str) -> str:
        letters = list(characters)
        for start, end in self.words | self.neighbours:
            letters[start:end] = " " * (end - start)
        return "".join(letters)


def find_hidden(
    layer: pdfium.PdfTextPage,
    characters: str,
    frame: PageFrame,
    texts: dict[Address, Any],
    shown: Pixels,
    draw: Callable[..., Pixels],
) -> Hidden:
    """`texts` are the page's text objects. `draw` gave `shown`, and takes `colour`."""
    pieces, in_points = _pieces(layer, characters)
    if not pieces:
        return Hidden(set(), set(), set())
    owners, heights = np.array([piece.owner for piece in pieces]), in_points[:, 3] - in_points[:, 1]
    boxes = frame.in_pixels(in_points, shown.shape)
    overlaps = list(_overlaps(_cores(boxes), owners))
    # Text that overlaps is taken away in turns, or what is on top would vouch for what is beneath.
    turn_of = _turns((pieces[one].owner, pieces[other].owner) for one, other in overlaps)
    turns = np.array([turn_of.get(piece.owner, 0) for piece in pieces])
    least = _SMALLEST_PRINT * min(1, frame.long_side / _POSTCARD)
    legible = np.ones(len(pieces), bool)
    for low in np.nonzero(heights < least)[0]:
        legible[low] = not _is_tiny(layer, characters, pieces[low].start, least)
    seen = np.zeros(len(pieces), bool)
    # Red on green can be one grey, so what seems hidden is tried again in colour.
    for colour in (False, True):
        if open_turns := np.unique(turns[legible & ~seen & (turns < _MOST_TURNS)]).tolist():
            before = draw(colour=True) if colour else shown
        for turn in open_turns:
            with switched_off(text for address, text in texts.items() if turn_of.get(address, 0) == turn):
                change = cv2.absdiff(before, draw(colour=colour))
            taken = legible & ~seen & (turns == turn)
            seen[taken] = _are_changed(boxes[taken], change)
    words = {piece.word for piece, is_seen in zip(pieces, seen, strict=True) if not is_seen}
    neighbours = {
        pieces[one].word
        for pair in overlaps
        for one, other in (pair, pair[::-1])
        if pieces[other].word in words and 0.5 * heights[other] < heights[one] < 2 * heights[other]
    }
    return Hidden(words, neighbours - words, set(owners[~seen].tolist()) - set(owners[seen].tolist()))


def has_ink(shown: Pixels, box: Box) -> bool:
    """For what is typed into a form's field, which cannot be switched off."""
    height, width = shown.shape
    area = shown[
        int(box.top * height) : int(box.bottom * height), int(box.left * width) : int(box.right * width)
    ]
    return bool(area.size and np.ptp(area) > _LEAST_CHANGE)


@contextmanager
def switched_off(objects: Iterable[Any]) -> Iterator[None]:
    objects = list(objects)
    for one in objects:
        api.FPDFPageObj_SetIsActive(one, False)
    try:
        yield
    finally:
        for one in objects:
            api.FPDFPageObj_SetIsActive(one, True)


def address_of(handle: Any) -> Address:
    return int.from_bytes(handle)


def _pieces(layer: pdfium.PdfTextPage, characters: str) -> tuple[list[_Piece], NDArray[np.float64]]:
    """With the left, bottom, right and top of each one's ink."""
    handle, edges = layer.raw, [ctypes.c_double() for _ in range(4)]
    left, right, bottom, top = edges

    def owner_at(index: int) -> Address:
        return address_of(api.FPDFText_GetTextObject(handle, index))

    def box_at(index: int) -> tuple[float, float, float, float]:
        api.FPDFText_GetCharBox(handle, index, *edges)
        return left.value, bottom.value, right.value, top.value

    pieces, firsts, lasts = [], [], []
    for found in WORD.finditer(characters):
        if not found[0].strip(_TOO_THIN_TO_JUDGE):
            continue
        start, end = word = found.span()
        owner = owner_at(start)
        is_whole = owner == owner_at(end - 1)
        if is_whole and not _DIGIT.search(found[0]):
            pieces.append(_Piece(word, start, owner))
            firsts.append(box_at(start))
            lasts.append(box_at(end - 1))
            continue
        for index in range(start, end):
            if characters[index].isalnum() or characters[index] == "-":
                pieces.append(_Piece(word, index, owner if is_whole else owner_at(index)))
                firsts.append(box_at(index))
                lasts.append(firsts[-1])
    ends = np.array([firsts, lasts]).reshape(2, -1, 4)
    return pieces, np.hstack([ends[..., :2].min(axis=0), ends[..., 2:].max(axis=0)])


def _is_tiny(layer: pdfium.PdfTextPage, characters: str, index: int, least: float) -> bool:
    """By the height of its line. Pdfium does not always know that of a hyphen."""
    left, bottom, right, top = layer.get_charbox(index, loose=True)
    return bool(characters[index] != "-" and max(top - bottom, right - left) < least)


def _cores(boxes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Without the edges, where kerned letters reach into one another."""
    margins = 0.25 * (boxes[:, 2:] - boxes[:, :2]).min(axis=1, keepdims=True)
    return np.asarray(boxes + margins * [1, 1, -1, -1])


def _overlaps(boxes: NDArray[np.float64], owners: NDArray[np.int64]) -> Iterator[tuple[int, int]]:
    """Pairs of boxes of different owners. From the top down, each is compared with those that start in it."""
    order = np.argsort(boxes[:, 1])
    left, top, right, bottom = boxes[order].T
    ends = np.searchsorted(top, bottom)
    for start in range(0, len(order), 128):
        rows = np.arange(start, min(start + 128, len(order)))[:, None]
        later = np.arange(start, ends[rows].max())[None]
        meet = (
            (rows < later) & (later < ends[rows]) & (left[rows] < right[later]) & (left[later] < right[rows])
        )
        ones, others = (order[start + found] for found in np.nonzero(meet))
        differ = owners[ones] != owners[others]
        yield from zip(ones[differ].tolist(), others[differ].tolist(), strict=True)


def _turns(overlapping: Iterable[tuple[Address, Address]]) -> dict[Address, int]:
    """A greedy colouring: no two objects that overlap have the same turn."""
    neighbours: dict[Address, set[Address]] = {}
    for one, other in overlapping:
        neighbours.setdefault(one, set()).add(other)
        neighbours.setdefault(other, set()).add(one)
    turns: dict[Address, int] = {}
    for one, others in neighbours.items():
        turns[one] = min(set(range(len(others) + 1)) - {turns.get(other) for other in others})
    return turns


def _are_changed(boxes: NDArray[np.float64], change: cv2.typing.MatLike) -> NDArray[np.bool]:
    """In a good part of its rows, since white text still nicks a ruled line that it crosses."""
    # A font that stands in for a missing one may draw a narrow digit beside its box.
    widening = (0.5 * (boxes[:, 3] - boxes[:, 1]) - (boxes[:, 2] - boxes[:, 0])).clip(0)[:, None] / 2
    boxes = boxes + widening * [-1, 0, 1, 0]
    whole = np.hstack([np.floor(boxes[:, :2]), np.ceil(boxes[:, 2:])]).clip(0).astype(int)
    changed = change > _LEAST_CHANGE
    within = tuple(range(1, changed.ndim))
    rows = [
        np.count_nonzero(changed[top:bottom, left:right].any(axis=within))
        for left, top, right, bottom in whole.tolist()
    ]
    return np.asarray(rows >= np.maximum(_LEAST_ROWS * (whole[:, 3] - whole[:, 1]), 1))
