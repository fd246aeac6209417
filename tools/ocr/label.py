"""PP-OCR finds and reads the lines of the gathered pages: `python -m tools.ocr.label WORK`."""

import json
from concurrent.futures import ProcessPoolExecutor
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import typer
from PIL import Image

from pipelines.domain.text import PageText, TextWord
from pipelines.ocr.engines import is_latin, pp_ocr
from pipelines.ocr.network_engine import NetworkEngine, lines_of
from pipelines.ocr.recogniser import Attempt


def label(work: Path) -> None:
    """Each line is its corners, its text, and the confidence of that."""
    files = sorted((work / "pages").glob("*.webp"))
    with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        labels = dict(zip((file.name for file in files), pool.map(_lines, files), strict=True))
    (work / "labels.json").write_text(json.dumps(labels))


@cache
def _teacher() -> NetworkEngine:
    return pp_ocr(None, is_latin)


def _lines(file: Path) -> list[tuple[list[list[float]], str, float]]:
    pixels, own = np.asarray(Image.open(file).convert("L")), file.with_suffix(".json")
    lines = PageText.model_validate_json(own.read_text()).lines if own.exists() else ()
    words = [word for line in lines if not line.turned for word in line.words]
    return [
        (attempt.corners.tolist(), _text(attempt, words, pixels.shape), round(attempt.confidence, 3))
        for attempt in _teacher().attempts(pixels)
    ]


def _text(attempt: Attempt, words: list[TextWord], shape: tuple[int, ...]) -> str:
    """A PDF's own words are better than the teacher's, if they are nearly the same."""
    read = " ".join(line.text for line in lines_of(attempt, shape))
    (left, top), (right, bottom) = attempt.corners[[0, 2]] / shape[::-1]
    within = [w for w in words if top < w.box.middle < bottom and left < w.box.left + w.box.width / 2 < right]
    own = " ".join(word.text for word in sorted(within, key=lambda word: word.box.left))
    ours, theirs = own.replace(" ", ""), read.replace(" ", "")
    is_close = abs(len(ours) - len(theirs)) <= 1 and SequenceMatcher(None, ours, theirs).ratio() >= 0.8
    return own if is_close else read


if __name__ == "__main__":
    typer.run(label)
