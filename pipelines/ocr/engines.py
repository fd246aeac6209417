"""What an OCR engine must do, and which one reads the full text of pages in the configured languages."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from pipelines.domain.arrays import Pixels
from pipelines.domain.errors import MissingDependency, ScanrouteError, UsageError, summary
from pipelines.domain.options import Options
from pipelines.domain.text import TextLine
from pipelines.ocr.ppocr import PpOcrEngine
from pipelines.ocr.tesseract import load_language
from pipelines.ocr.tesseract_engine import TesseractEngine

# A language's alphabet has a few rare letters, which an engine may lack.
_ENOUGH_LETTERS = 0.9


class OcrEngine(Protocol):
    name: str

    def read(self, pixels: Pixels) -> list[TextLine]:
        """The lines of print in a grey picture, in reading order, with their words.

        Boxes are in shares of the picture, and confidences run from 0 to 1. A wide gap ends a line.
        """


def engine_for(options: Options, *, gpu: bool = False) -> OcrEngine:
    """With `gpu`, it raises MissingDependency if that fails its test."""
    # Its own limit ends the Tesseract program before the sandbox ends us, which would leave it running.
    return _engine(options.ocr_languages, options.ocr_weights, 0.8 * options.limits.page_seconds, gpu)


def is_latin(character: str) -> bool:
    """With digits, punctuation and the signs of currencies."""
    return character < "\u02b0" or "\u1e00" <= character < "\u1f00" or "\u2010" <= character < "\u2130"


@cache
def _engine(languages: tuple[str, ...], weights: Path | None, seconds: float, gpu: bool) -> OcrEngine:
    alphabets = [set("".join(load_language(name).alphabet.values())) for name in languages]
    named = set().union(*alphabets)
    load = partial(PpOcrEngine, weights, lambda character: is_latin(character) or character in named)
    engine = _tried_out(load, weights)
    for alphabet in alphabets:
        letters = set(filter(str.isalpha, alphabet))
        if len(letters.intersection(engine.characters)) < _ENOUGH_LETTERS * len(letters):
            return TesseractEngine(languages, seconds)
    return _on_gpu(partial(load, gpu=True), engine) if gpu else engine


def _sample_read_by(engine: OcrEngine) -> list[str]:
    sample = np.full((64, 256), 255, np.uint8)
    cv2.putText(sample, "Sample", (16, 44), cv2.FONT_HERSHEY_SIMPLEX, 1, (0,), 2)
    return [line.text for line in engine.read(sample)]


def _on_gpu(load: Callable[[], OcrEngine], on_cpu: OcrEngine) -> OcrEngine:
    try:
        engine = load()
        if _sample_read_by(engine) != _sample_read_by(on_cpu):
            raise RuntimeError("it reads a sample differently from the CPU")
    except Exception as error:
        raise MissingDependency(f"The GPU failed its test. {summary(error)}") from error
    return engine


def _tried_out(load: Callable[[], PpOcrEngine], weights: Path | None) -> PpOcrEngine:
    """Weights that failed only on a page would be held against that page."""
    try:
        engine = load()
        _sample_read_by(engine)
    except (ScanrouteError, MemoryError):
        raise
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise UsageError(f"The OCR weights in {weights or 'RapidOCR'} cannot be run: {error}") from error
    return engine
