"""Reads on the GPU for as long as that works, and otherwise on the CPU, so that no page is blamed for it."""

import logging
from collections.abc import Callable

from pipelines.domain.arrays import Pixels
from pipelines.domain.errors import summary
from pipelines.domain.text import TextLine
from pipelines.ocr.engine import OcrEngine

log = logging.getLogger(__name__)


class GpuFirstEngine:
    def __init__(self, on_cpu: OcrEngine, load_on_gpu: Callable[[], OcrEngine], sample: Pixels) -> None:
        """The GPU must read `sample` as the CPU does."""
        self._on_cpu = on_cpu
        self.failure: str | None = None
        try:
            self._engine = load_on_gpu()
            on_gpu, expected = ([line.text for line in one.read(sample)] for one in (self._engine, on_cpu))
            if on_gpu != expected:
                raise RuntimeError("it reads a sample differently from the CPU")
            self.name = self._engine.name
        except Exception as error:  # ONNX Runtime's errors have no common base
            self._give_up(f"The GPU failed its test. {summary(error)}")

    def read(self, pixels: Pixels) -> list[TextLine]:
        if self.failure:
            return self._on_cpu.read(pixels)
        try:
            return self._engine.read(pixels)
        except Exception as error:
            # If the page is at fault, the CPU fails too, and the GPU is kept.
            lines = self._on_cpu.read(pixels)
            self._give_up(f"The GPU has stopped working. {summary(error)}")
            return lines

    def _give_up(self, failure: str) -> None:
        self._engine, self.name, self.failure = self._on_cpu, self._on_cpu.name, failure
        log.warning("OCR runs on the CPU. %s", failure)
