"""Endless training samples: rows of lines with their text, and parts of pages with the cores of lines."""

import json
import math
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pipelines.domain.arrays import Floats, Pixels
from pipelines.ocr.detector import UNCLIP
from pipelines.ocr.recogniser import QUICK, LineSize, cut_line, sides
from tools.ocr.alphabet import encode
from tools.ocr.degrade import degrade
from tools.ocr.glyphs import load_glyphs
from tools.ocr.networks import STRIDE
from tools.ocr.texts import TextMaker
from tools.ocr.typeset import typeset

Sample = tuple[Pixels, NDArray[Any]]
ROW, CROP = 1536, 256
# By the teacher's confidence: a text that is worth learning, and a box that holds nothing legible.
TRUSTED, ILLEGIBLE = 0.85, 0.55
# Most mail is set in fonts like these.
_COMMON_FONTS = re.compile(r"Liberation|Nimbus|Carlito|DejaVu|Free|OpenSans|Roboto|tahoma|texgyre|Courier")


class RealLine(NamedTuple):
    page: Pixels
    corners: Floats
    text: str
    confidence: float


def _real_pages(work: Path) -> list[list[RealLine]]:
    labels = json.loads((work / "labels.json").read_text())
    pages = ThreadPoolExecutor().map(lambda name: cv2.imread(work / "pages" / name, 0), labels)
    return [
        [RealLine(np.asarray(page), np.array(box, np.float32), text, sure) for box, text, sure in lines]
        for page, lines in zip(pages, labels.values(), strict=True)
        if lines
    ]


class LineRows:
    """Lines stand end to end in a row, with grey between them, so that no work is spent on padding."""

    def __init__(self, work: Path) -> None:
        lines = [line for page in _real_pages(work) for line in page]
        self._real = [line for line in lines if line.confidence >= TRUSTED and encode(line.text)]
        self._phrases = [line.text for line in self._real if line.confidence > 0.98]
        self._real += [line._replace(text="") for line in lines if line.confidence < ILLEGIBLE]
        fonts = load_glyphs(work / "glyphs")
        self._fonts = [*fonts.values(), *3 * [fonts[name] for name in fonts if _COMMON_FONTS.match(name)]]
        self._words = json.loads((work / "words.json").read_text())

    def samples(self, random: Random) -> Iterator[Sample]:
        maker = TextMaker(self._words, random)
        row, labels, used = np.full((QUICK.rows, ROW), 128, np.uint8), list[int](), 0
        waiting: list[tuple[Pixels, list[int]]] = []
        while True:
            while len(waiting) < 6:
                line, text = self._real_line(random) if random.random() < 0.45 else self._made(maker, random)
                own = encode(text) or []
                if len(own) <= 0.8 * line.shape[1] / STRIDE <= 0.8 * ROW / STRIDE:
                    waiting.append((line, own))
            fitting = next((n for n, (line, _) in enumerate(waiting) if used + line.shape[1] <= ROW), None)
            if fitting is None:
                # Half of the rows end with a line, so that both ends of a picture are learnt.
                moved = np.roll(row, (ROW - used + 2 * STRIDE) * random.randint(0, 1), axis=1)
                yield moved, np.pad(np.array(labels, np.int16), (0, ROW // STRIDE - len(labels)))
                row[:], labels, used = 128, [], 0
            else:
                line, own = waiting.pop(fitting)
                row[:, used : used + line.shape[1]] = line
                labels, used = labels + own, used + line.shape[1] + 2 * STRIDE

    def _real_line(self, random: Random) -> tuple[Pixels, str]:
        page, corners, text, _ = random.choice(self._real)
        length, height = sides(corners)
        along, down = (corners[1] - corners[0]) * height / length, corners[3] - corners[0]
        left, right = (random.uniform(-0.04, 0.12) * along for _ in range(2))
        top, bottom = (random.uniform(-0.07, 0.12) * down for _ in range(2))
        corners = corners + np.array([-left - top, right - top, right + bottom, bottom - left], np.float32)
        return _scanned(page, corners, text, random, spoil=random.random() < 0.7)

    def _made(self, maker: TextMaker, random: Random) -> tuple[Pixels, str]:
        font, text = random.choice(self._fonts), ""
        while not (re.search(r"[^\W_]|[€$£%]", text) and font.keys() >= set(text) - {" "}):
            text = random.choice(self._phrases)[:50].strip() if random.random() < 0.15 else maker.line()
        return _scanned(*typeset(text, font, random), text, random, spoil=random.random() < 0.92)


def _scanned(page: Pixels, corners: Floats, text: str, random: Random, *, spoil: bool) -> tuple[Pixels, str]:
    # A line that is upside down must give nothing, so that it is tried the other way.
    if sum(map(str.isalpha, text)) >= 5 and random.random() < 0.02:
        corners, text = np.roll(corners, 2, axis=0), ""
    height = min(sides(corners)[1], 11 * 4.5 ** random.random() if spoil else 48)
    line = cut_line(page, corners, LineSize(max(round(height), 4), max(round(height), 4)))
    line = degrade(line, height, random) if spoil else line
    columns = QUICK.columns * line.shape[1] / len(line) * 1.25 ** random.triangular(-1.3, 1, 0)
    line = np.asarray(cv2.resize(line, (max(round(columns), 32), QUICK.rows), interpolation=cv2.INTER_CUBIC))
    return np.asarray(cv2.normalize(line, line, 0, 255, cv2.NORM_MINMAX)), text


class PageCrops:
    """The target has two planes: the cores, and where it counts. Doubtful lines do not count."""

    def __init__(self, work: Path) -> None:
        self._pages = _real_pages(work)

    def samples(self, random: Random) -> Iterator[Sample]:
        while True:
            yield self._crop(random.choice(self._pages), random)

    def _crop(self, lines: list[RealLine], random: Random) -> Sample:
        page, boxes = lines[0].page, np.array([line.corners for line in lines])
        usual = float(np.median(np.linalg.norm(boxes[:, 3] - boxes[:, 0], axis=1)))
        height = random.triangular(8, 22, 13) if random.random() < 0.88 else random.uniform(20, 70)
        anywhere = [random.uniform(0, side) for side in page.shape[::-1]]
        near_a_line = random.choice(lines).corners[0] + [random.gauss(0, 60 * usual / height) for _ in "xy"]
        middle = np.array(anywhere if random.random() < 0.3 else near_a_line)
        angle = random.choices(
            [0, random.gauss(0, 1.5), random.gauss(0, 10), 90, 180, 270], [50, 34, 8, 3, 2, 3]
        )
        warp = np.asarray(cv2.getRotationMatrix2D((0, 0), angle[0], height / max(usual, 4)))
        warp[:, :2] *= [1.2 ** random.gauss(0, 0.5), 1]
        warp[:, 2] = CROP / 2 - warp[:, :2] @ middle
        # OpenCV counts from a pixel's middle, and boxes count from its corner.
        twice = 2 * warp
        twice[:, 2] += twice[:, :2].sum(axis=1) / 2 - 0.5
        crop = np.asarray(cv2.warpAffine(page, twice, (2 * CROP, 2 * CROP), borderValue=(255,)), np.uint8)
        crop = _with_bands(degrade(crop, 1.5 * height, random) if random.random() < 0.7 else crop, random)
        cores, counted = np.zeros((4 * CROP, 4 * CROP), np.uint8), np.full((CROP, CROP), 255, np.uint8)
        for line, box in zip(lines, boxes @ warp[:, :2].T + warp[:, 2], strict=True):
            if (box.max(axis=0) > 0).all() and (box.min(axis=0) < CROP).all():
                cv2.fillConvexPoly(cores, (4 * _core(box) - 0.5).round().astype(np.int32), (255,))
                if line.confidence < ILLEGIBLE or min(sides(box)) < 6:
                    cv2.fillConvexPoly(counted, box.astype(np.int32), (0,))
        small = (cv2.resize(one, (CROP, CROP), interpolation=cv2.INTER_AREA) for one in (crop, cores))
        return np.asarray(next(small)), np.stack([next(small), counted])


def _with_bands(crop: Pixels, random: Random) -> Pixels:
    """The shaded rows of tables, and titles in white on a dark band."""
    for _ in range(random.choice([0, 0, 0, 0, 1, 2])):
        top, left = random.randrange(len(crop)), random.choice([0, random.randrange(len(crop))])
        band = crop[top : top + random.randint(30, 200), left:]
        shade = random.uniform(0.35, 0.95)
        band[:] = band * shade if random.random() < 0.6 else 255 - band * shade
    return crop


def _core(box: Floats) -> Floats:
    """The rectangle that the detector grows into this box, less the pixel that drawing adds."""
    long, short = sorted(sides(box), reverse=True)
    half = ((long - short) * (1 + UNCLIP) - 2 * short) / 2
    thickness = (math.sqrt(half**2 + (2 + UNCLIP) * short * (long - short)) - half) / (2 + UNCLIP)
    along, down = ((box[n] - box[0]) / side for n, side in zip((1, 3), sides(box), strict=True))
    inwards = np.array([along + down, down - along, -along - down, along - down])
    core: Floats = box + inwards * (short - thickness + 0.25) / 2
    return core


SOURCES: dict[str, type[LineRows | PageCrops]] = {"recogniser": LineRows, "detector": PageCrops}
