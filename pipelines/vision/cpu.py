"""The exported backbone on ONNX Runtime."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pipelines.pages.page import Pixels
from pipelines.vision.spec import Floats

# Its official builds report to their maker, unless this is set before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime


class CpuBackbone:
    def __init__(self, file: Path, threads: int) -> None:
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = threads
        # Threads that spin while they wait would take the cores from decoding and OCR.
        settings.add_session_config_entry("session.intra_op.allow_spinning", "0")
        settings.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(file, settings, providers=["CPUExecutionProvider"])

    def features(self, pages: Sequence[Pixels]) -> Floats:
        return np.concatenate([self._session.run(None, {"pages": page[None]})[0] for page in pages])
