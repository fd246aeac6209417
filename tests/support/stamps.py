"""Rubber stamps: never the same twice, at any angle."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pipelines.samples.generate import sample_page

ZONE = (0.5, 0.7, 1.0, 1.0)


def turned(mark, degrees, scale=1.0):
    """On a square of paper that is large enough."""
    height, width = mark.shape
    side = int(np.hypot(height, width) * scale) + 8
    move = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, scale)
    move[:, 2] += (side - width) / 2, (side - height) / 2
    return cv2.warpAffine(mark, move, (side, side), borderValue=255)


def written(word, font, frame=False, bold=0):
    left, top, right, bottom = font.getbbox(word, stroke_width=bold)
    image = Image.new("L", (right - left + 32, bottom - top + 32), 255)
    draw = ImageDraw.Draw(image)
    draw.text((16 - left, 16 - top), word, font=font, stroke_width=bold)
    if frame:
        draw.rounded_rectangle((4, 4, image.width - 5, image.height - 5), 6, width=3)
    return np.asarray(image)


def stamp(word, seed, frame=True):
    """One press: turned, pale or dark, heavier on one side, with grainy edges."""
    random = np.random.default_rng([seed, *word.encode()])
    die = written(word, ImageFont.load_default(40), frame, bold=1)
    ink = 1 - turned(die, random.uniform(0, 360), random.uniform(0.8, 1.1)) / 255
    pressure = cv2.resize(random.uniform(0.75, 1.5, (3, 3)), ink.shape)
    grain = cv2.GaussianBlur(random.normal(0, 0.25, ink.shape), (0, 0), 0.8)
    taken = cv2.GaussianBlur(ink, (0, 0), 1) * pressure + grain > 0.5
    return (255 - random.uniform(120, 240) * cv2.GaussianBlur(taken * 1.0, (0, 0), 0.6)).astype(np.uint8)


def stamped_page(kind, seed, mark=None):
    """A sample page with the mark somewhere in ZONE, and any print from under it cleared."""
    page = np.array(sample_page(kind, seed))
    if mark is not None:
        random = np.random.default_rng(seed)
        top, left = (
            random.integers(int(start * room) + 4, room - size - 4)
            for start, room, size in zip(ZONE[1::-1], page.shape, mark.shape, strict=True)
        )
        page[top : top + mark.shape[0], left : left + mark.shape[1]] = mark
    return Image.fromarray(page)
