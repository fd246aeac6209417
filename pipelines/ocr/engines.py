"""Which engine reads the full text of pages in the configured languages."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np

from pipelines.domain.arrays import Pixels
from pipelines.domain.errors import ScanrouteError, UsageError
from pipelines.domain.options import Options
from pipelines.ocr.engine import OcrEngine
from pipelines.ocr.gpu_engine import GpuFirstEngine
from pipelines.ocr.ppocr import PpOcrEngine
from pipelines.ocr.tesseract import load_language
from pipelines.ocr.tesseract_engine import TesseractEngine
from pipelines.system.driver import has_nvidia_driver
from pipelines.system.onnx_session import is_built_for_gpus

# A language's alphabet has a few rare letters, which an engine may lack.
_ENOUGH_LETTERS = 0.9


def engine_for(options: Options) -> OcrEngine:
    # Its own limit ends the Tesseract program before the sandbox ends us, which would leave it running.
    seconds = 0.8 * options.limits.page_seconds
    return _engine(options.ocr_languages, options.ocr_weights, seconds, options.device)


def is_latin(character: str) -> bool:
    """With digits, punctuation and the signs of currencies."""
    return character < "\u02b0" or "\u1e00" <= character < "\u1f00" or "\u2010" <= character < "\u2130"


@cache
def _engine(languages: tuple[str, ...], weights: Path | None, seconds: float, device: str) -> OcrEngine:
    alphabets = [set("".join(load_language(name).alphabet.values())) for name in languages]
    named = set().union(*alphabets)
    load = partial(PpOcrEngine, weights, lambda character: is_latin(character) or character in named)
    engine = _tried_out(load, weights)
    for alphabet in alphabets:
        letters = set(filter(str.isalpha, alphabet))
        if len(letters.intersection(engine.characters)) < _ENOUGH_LETTERS * len(letters):
            return TesseractEngine(languages, seconds)
    # Even under `device: cuda` a GPU is not required here, since only the classify role may have one.
    if device != "cpu" and is_built_for_gpus() and has_nvidia_driver():
        return GpuFirstEngine(engine, partial(load, gpu=True), _sample())
    return engine


def _sample() -> Pixels:
    sample = np.full((64, 256), 255, np.uint8)
    cv2.putText(sample, "Sample", (16, 44), cv2.FONT_HERSHEY_SIMPLEX, 1, (0,), 2)
    return sample


def _tried_out(load: Callable[[], PpOcrEngine], weights: Path | None) -> PpOcrEngine:
    """Weights that failed only on a page would be held against that page."""
    try:
        engine = load()
        engine.read(_sample())
    except (ScanrouteError, MemoryError):
        raise
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise UsageError(f"The OCR weights in {weights or 'RapidOCR'} cannot be run: {error}") from error
    return engine
