"""What printers, scanners and cameras do to a picture."""

from random import Random
from typing import Any

import cv2
import numpy as np

from pipelines.domain.arrays import Floats, Pixels


def degrade(pixels: Pixels, line_height: float, random: Random) -> Pixels:
    """Small print gets less of it, so that it stays legible."""
    harm = random.random() * min(max(line_height - 6, 2) / 16, 1.6)
    ink: Any = np.asarray(1 - pixels / 255, np.float32)
    if random.random() < 0.5:
        ink = cv2.GaussianBlur(ink, (0, 0), 0.3 + harm * random.random(), sigmaY=0.3 + harm * random.random())
    ink /= max(float(ink.max()), 0.3)
    if random.random() < 0.25:  # faded in places
        ink *= (1 + 0.3 * harm * _noise(ink.shape, line_height * random.uniform(0.1, 1), random)).clip(
            0.25, 1
        )
    if random.random() < 0.3:  # a copier, or a scan in black and white
        ink += 0.1 * harm * _noise(ink.shape, random.uniform(1, 2), random)
        ink = ((ink - random.uniform(0.25, 0.5)) * random.uniform(2, line_height / 3) + 0.5).clip(0, 1)
    if random.random() < 0.12:  # dirt, or a halftone
        specks = _noise(ink.shape, random.uniform(1, 1 + harm), random) - random.uniform(1.2, 2.8)
        ink = np.maximum(ink, (2 * specks).clip(0, random.uniform(0.3, 1)))
    if random.random() < 0.06:  # the back shows through
        ink = np.maximum(
            ink, random.uniform(0.05, 0.25) * np.roll(ink[:, ::-1], random.randint(1, 9), axis=0)
        )
    paper = 1 if random.random() < 0.7 else random.uniform(0.4, 1)
    grey = paper * (1 - ink * (1 if random.random() < 0.5 else random.uniform(0.35, 1)))
    if random.random() < 0.15:  # shadows
        grey *= 0.9 + 0.08 * _noise(ink.shape, 6 * line_height, random)
    if random.random() < 0.3:
        grey += 0.04 * harm * paper * _noise(ink.shape, 1, random)
    result: Pixels = (255 * (1 - grey if random.random() < 0.05 else grey)).clip(0, 255).astype(np.uint8)
    if random.random() < 0.35:
        saved = cv2.imencode(".jpg", result, [cv2.IMWRITE_JPEG_QUALITY, random.randint(30, 90)])[1]
        result = np.asarray(cv2.imdecode(saved, cv2.IMREAD_GRAYSCALE))
    return result


def _noise(shape: tuple[int, ...], grain: float, random: Random) -> Floats:
    coarse = [int(side / max(grain, 1)) + 2 for side in shape]
    noise = np.random.default_rng(random.getrandbits(32)).standard_normal(coarse, np.float32)
    return np.asarray(cv2.resize(noise, shape[::-1]))
