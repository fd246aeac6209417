"""The one place where ONNX Runtime is imported and set up, and weights in the form that it wants."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelines.domain.arrays import Floats


def onnx_session(model: Path | bytes, threads: int = 1, *, keep_memory: bool = True) -> Any:
    runtime = _runtime()
    settings = runtime.SessionOptions()
    settings.intra_op_num_threads = threads
    # Threads that spin while they wait would take the cores from decoding and OCR.
    settings.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # It plans and keeps memory for each shape of input, and no two lines or pages have the same.
    settings.enable_mem_pattern = False
    settings.enable_cpu_mem_arena = keep_memory
    settings.log_severity_level = 3
    return runtime.InferenceSession(model, settings, providers=["CPUExecutionProvider"])


def quantise_products(given: Path, made: Path) -> None:
    """Writes a network again with its matrix products in integers, of seven bits for the reason below."""
    _runtime()
    from onnxruntime.quantization import quantize_dynamic

    quantize_dynamic(given, made, ["MatMul"], per_channel=True, reduce_range=True)


def _runtime() -> Any:
    # Its official builds report to their maker, unless this is set before they are imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    return onnxruntime


def in_seven_bits(weights: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Outputs by inputs become inputs by outputs, as ONNX Runtime wants them, with a step for each output.

    With eight bits, sums overflow on processors that lack VNNI.
    """
    steps = np.abs(weights).max(axis=-1, initial=1e-9) / 64
    return np.rint(weights / steps[..., None]).astype(np.int8).swapaxes(-1, -2), steps
