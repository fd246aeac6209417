"""Sets a line of text as it stands on a page: between its neighbours and rules, with a detector's box."""

from random import Random

import cv2
import numpy as np

from pipelines.domain.arrays import Floats, Pixels
from tools.ocr.glyphs import BASELINE, EM, ROWS, Font

_MARGIN = 30


def typeset(text: str, font: Font, random: Random) -> tuple[Pixels, Floats]:
    """The picture, and the corners of the line in it. The font must have every character but the space."""
    ink = _styled(_set(text, font, random), random)
    left, top, width, height = cv2.boundingRect((ink > 40).view(np.uint8))
    right, bottom = left + width, top + height
    top, bottom = min(top, _MARGIN + BASELINE - EM // 2), max(bottom, _MARGIN + BASELINE)
    _add_surroundings(ink, left, right, random)
    loose = random.uniform(0.04, 0.3) * EM
    upper, lower = (
        edge + way * (loose + random.gauss(0, 0.06 * EM)) for edge, way in ((top, -1), (bottom, 1))
    )
    start, end = (edge + way * random.uniform(0, 0.4) * EM for edge, way in ((left, -1), (right, 1)))
    tilt = random.gauss(0, 0.3 * loose)
    corners = [[start, upper - tilt], [end, upper + tilt], [end, lower + tilt], [start, lower - tilt]]
    return 255 - ink, np.array(corners, np.float32)


def _set(text: str, font: Font, random: Random) -> Pixels:
    tracking = EM * (random.uniform(0.1, 0.35) if random.random() < 0.03 else random.gauss(0, 0.025))
    is_monospaced = font["a"].advance == font["."].advance
    space = font["a"].advance if is_monospaced else EM * random.uniform(0.22, 0.45)
    places, across = [], float(_MARGIN)
    for character in text:
        if character == " ":
            across += (space + 2 * max(tracking, 0)) * (random.uniform(1, 5) if random.random() < 0.05 else 1)
        else:
            glyph = font[character]
            places.append((max(round(across + glyph.left + random.gauss(0, 0.4)), 0), glyph.ink))
            across += glyph.advance + tracking
    ink = np.zeros((ROWS + 2 * _MARGIN, max(left + one.shape[1] for left, one in places) + _MARGIN), np.uint8)
    for left, one in places:
        place = ink[_MARGIN:-_MARGIN, left : left + one.shape[1]]
        np.maximum(place, one, out=place)
    return ink


def _styled(ink: Pixels, random: Random) -> Pixels:
    styled: cv2.typing.MatLike = ink
    if (chance := random.random()) < 0.15:
        styled = cv2.dilate(ink, np.ones((random.randint(1, 2), random.randint(2, 3)), np.uint8))
    elif chance < 0.22:  # a dot-matrix printer
        pitch, size = random.choice([3, 3, 4]), ink.shape[::-1]
        dots = cv2.resize(ink, None, fx=1 / pitch, fy=1 / pitch, interpolation=cv2.INTER_AREA)
        lit = (dots > 0.35 * dots.max()).view(np.uint8) * 255
        styled = cv2.resize(lit, None, fx=pitch, fy=pitch, interpolation=cv2.INTER_NEAREST)
        styled[::pitch] = styled[:, :: random.choice([pitch, 999])] = 0
        styled = cv2.resize(styled, size)
    elif chance < 0.27:  # a thermal printer with dead pins
        styled[:, random.choices(range(ink.shape[1]), k=ink.shape[1] // random.randint(6, 30))] = 0
    return np.asarray(styled)


def _add_surroundings(ink: Pixels, left: int, right: int, random: Random) -> None:
    baseline, line = _MARGIN + BASELINE, ink.copy()
    for way in (1, -1):
        if random.random() < 0.35:
            pitch = round(EM * random.uniform(0.95, 1.4))
            moved = np.roll(line, random.randrange(line.shape[1]), axis=1)[::way]
            np.maximum(ink[::way][pitch:], moved[:-pitch], out=ink[::way][pitch:])
    thickness, grey = random.randint(1, 3), random.randint(120, 255)
    for share, row in ((0.12, baseline + random.randint(1, 14)), (0.05, baseline - random.randint(30, 40))):
        if random.random() < share:
            ink[row : row + thickness, random.choice([0, left]) :] = grey
    for column in (max(left - random.randint(6, 14), 0), right + random.randint(3, 12)):
        if random.random() < 0.06:
            ink[:, column : column + thickness] = grey
