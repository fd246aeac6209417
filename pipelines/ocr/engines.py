"""What an OCR engine must do, and which one reads the configured languages."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from pipelines.domain.arrays import Pixels
from pipelines.domain.errors import ScanrouteError, UsageError
from pipelines.domain.options import Options
from pipelines.domain.text import TextLine
from pipelines.ocr.detector import LineDetector
from pipelines.ocr.network_engine import NetworkEngine, SecondReading
from pipelines.ocr.ppocr_weights import detector_graph, find_weights, recogniser_graph
from pipelines.ocr.recogniser import FINE, QUICK, Recogniser
from pipelines.ocr.regions import FoundLine
from pipelines.ocr.tesseract_engine import TesseractEngine

# By Tesseract's names: the languages whose letters the distilled recogniser knows, and what PP-OCR adds.
_DISTILLED = {
    *("afr", "bos", "bre", "cat", "ceb", "ces", "cos", "dan", "deu", "eng", "est", "eus", "fao", "fil"),
    *("fin", "fra", "fry", "gla", "gle", "glg", "hat", "hrv", "hun", "ind", "isl", "ita", "jav", "lat"),
    *("lav", "lit", "ltz", "msa", "nld", "nor", "oci", "pol", "por", "que", "ron", "slk", "slv", "spa"),
    *("sqi", "srp_latn", "sun", "swa", "swe", "tur", "uzb", "Latin"),
}
_OTHER_LATIN = {"aze", "cym", "epo", "kmr", "mlt", "mri", "ton"}
_CHINESE_AND_JAPANESE = {"chi_sim", "chi_tra", "jpn", "HanS", "HanT", "Japanese"}
_FOLDER = Path(__file__).parent


class OcrEngine(Protocol):
    name: str

    def read(self, pixels: Pixels) -> list[TextLine]:
        """The lines of print in a grey picture, in reading order, with their words.

        Boxes are in shares of the picture, and confidences run from 0 to 1. A wide gap ends a line.
        """

    def find(self, pixels: Pixels) -> list[FoundLine]:
        """The upright lines, for a caller who wants only some of them, and in a quick reading."""


def engine_for(options: Options) -> OcrEngine:
    # Its own limit ends the Tesseract program before the sandbox ends us, which would leave it running.
    return _engine(options.ocr_languages, options.ocr_weights, 0.8 * options.limits.page_seconds)


def is_latin(character: str) -> bool:
    """With digits, punctuation and the signs of currencies."""
    return character < "\u02b0" or "\u1e00" <= character < "\u1f00" or "\u2010" <= character < "\u2130"


@cache
def _engine(languages: tuple[str, ...], weights: Path | None, seconds: float) -> OcrEngine:
    further = {name.removeprefix("script/") for name in languages} - _DISTILLED
    if further or weights:
        if further - _OTHER_LATIN - _CHINESE_AND_JAPANESE:
            return TesseractEngine(languages, seconds)
        return pp_ocr(weights, bool if further & _CHINESE_AND_JAPANESE else is_latin)
    second = SecondReading(Recogniser(recogniser_graph(find_weights("rec", None), is_latin)), QUICK, 0.93)
    quick = Recogniser(_FOLDER / "recogniser.onnx")
    return NetworkEngine(
        "Distilled PP-OCR", LineDetector(_FOLDER / "detector.onnx", letter_height=8), quick, second
    )


def pp_ocr(weights: Path | None, wanted: Callable[[str], bool]) -> NetworkEngine:
    """It reads a sample first, since weights that failed only on a page would be held against that page."""
    sample = np.full((64, 256), 255, np.uint8)
    cv2.putText(sample, "Sample", (16, 44), cv2.FONT_HERSHEY_SIMPLEX, 1, (0,), 2)
    try:
        detector = LineDetector(detector_graph(find_weights("det", weights)), letter_height=6.5)
        recogniser = Recogniser(recogniser_graph(find_weights("rec", weights), wanted))
        engine = NetworkEngine("PP-OCR", detector, recogniser, SecondReading(recogniser, FINE, 0.55))
        engine.read(sample)
    except (ScanrouteError, MemoryError):
        raise
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise UsageError(f"The OCR weights in {weights or 'RapidOCR'} cannot be run: {error}") from error
    return engine
