"""Tesseract, kept loaded, given one line at a time."""

import os
import re
import subprocess
import threading
from collections.abc import Sequence
from functools import cache

import cv2
import tesserocr

from pipelines.errors import MissingDependency
from pipelines.pages.page import Pixels
from pipelines.text.lines import Box

# The height of the network's input. Its time goes by the width at that height, so white above and
# below a line makes it cheaper; up to this share of the line's height, no words are lost.
HEIGHT = 36
PADDING = 0.65
WIDEST = 8000

_lock = threading.Lock()


def read_line(pixels: Pixels, box: Box, languages: Sequence[str]) -> str:
    margin = max(2, box.height // 6)
    padding = max(round(box.height * PADDING) - margin, 1)
    line = cv2.copyMakeBorder(
        box.cut_from(pixels, margin), padding, padding, 2, 2, cv2.BORDER_CONSTANT, value=255
    )
    width = min(round(line.shape[1] * HEIGHT / len(line)), WIDEST)
    line = cv2.resize(
        line, (width, HEIGHT), interpolation=cv2.INTER_CUBIC if len(line) < 54 else cv2.INTER_AREA
    )
    with _lock:
        engine = _engine(tuple(languages))
        engine.SetImageBytes(line.tobytes(), width, HEIGHT, 1, width)
        return str(engine.GetUTF8Text()).strip()


def check_languages(languages: Sequence[str]) -> None:
    _, installed = _installation()
    if missing := [language for language in languages if language not in installed]:
        packages = " ".join(f"tesseract-ocr-{language.replace('_', '-')}" for language in missing)
        raise MissingDependency(
            f"Tesseract lacks the language {', '.join(missing)}; it has {', '.join(installed) or 'none'}. "
            f"Try `apt install {packages}` or `brew install tesseract-lang`."
        )


def data_folder() -> str:
    return _installation()[0]


@cache
def _installation() -> tuple[str, list[str]]:
    """The binding brings its own library but no languages, so the program is asked where it keeps them."""
    try:
        listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True).stdout
    except OSError:
        listing = ""
    if not (folder := re.search(r'"(.+)"', listing)):
        raise MissingDependency(
            "Tesseract 5 is not installed. Try `apt install tesseract-ocr` or `brew install tesseract`."
        )
    return folder[1], listing.splitlines()[1:]


@cache
def _engine(languages: tuple[str, ...]) -> tesserocr.PyTessBaseAPI:
    check_languages(languages)
    try:
        return tesserocr.PyTessBaseAPI(
            path=data_folder(),
            lang="+".join(languages),
            psm=tesserocr.PSM.RAW_LINE,
            oem=tesserocr.OEM.LSTM_ONLY,
            variables={"tessedit_do_invert": "0", "debug_file": os.devnull},
        )
    except RuntimeError as error:
        raise MissingDependency(f"Tesseract cannot load its languages from {data_folder()}.") from error
