"""Reads page numbers that stand alone, which are too short for OCR to take as lines."""

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from pipelines.pages.page import Pixels
from pipelines.text.lines import Box, find_lines
from pipelines.text.tesseract import read_line

MARGIN = 0.13  # of the page's height
MOST = 2  # more marks than this are specks


def read_margin_marks(pixels: Pixels, languages: Sequence[str]) -> list[str]:
    """Short marks of the print's height at the middle of the head or foot, or at the head's right."""
    lines = find_lines(pixels)
    if not lines:
        return []
    size = round(median(line.height for line in lines))
    ink = (pixels < 185).view(np.uint8)
    for line in lines:
        line.cut_from(ink, size // 3)[:] = 0
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, size), np.uint8))
    outlines = cv2.findContours(joined, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    marks = [
        Box(top, left, height, width)
        for left, top, width, height in map(cv2.boundingRect, outlines)
        if 0.6 <= height / size <= 1.6
        and 0.25 <= width / size <= 6
        and _is_usual_place((left + width / 2) / pixels.shape[1], top / len(pixels))
    ]
    return [read_line(pixels, mark, languages) for mark in sorted(marks)] if len(marks) <= MOST else []


def _is_usual_place(across: float, down: float) -> bool:
    central = 0.4 < across < 0.6
    return (down < MARGIN and (central or across > 0.75)) or (down > 1 - MARGIN and central)
