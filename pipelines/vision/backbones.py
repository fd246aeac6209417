"""What turns reduced pages into features: plain arithmetic, the CPU's export, or the GPU."""

import hashlib
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from filelock import FileLock
from pydantic import TypeAdapter

from pipelines.domain.arrays import Floats, Pixels
from pipelines.domain.errors import MissingDependency
from pipelines.domain.options import Options
from pipelines.system.cache import cache_folder
from pipelines.system.onnx_session import onnx_session
from pipelines.vision.device import load_on_gpu
from pipelines.vision.device import uses_gpu as uses_gpu
from pipelines.vision.spec import MARKS, VisionModel, VisionSpec

# Raise this when `network` or `export` gives other features than before.
EXPORT_VERSION = 3


class CpuBackbone:
    def __init__(self, file: Path, threads: int) -> None:
        self._session = onnx_session(file, threads)

    def features(self, pages: Sequence[Pixels]) -> Floats:
        return np.concatenate([self._session.run(None, {"pages": page[None]})[0] for page in pages])

    def grid(self, page: Pixels) -> Floats:
        """What the features are pooled from: rows by columns by channels."""
        return np.concatenate(
            [grid[0] for grid in self._session.run(None, {"pages": page[None]})[1:]], axis=-1
        )


class Thumbnail:
    """The reduced page itself, in 16 by 16 cells: enough for fixed forms, and next to free."""

    def features(self, pages: Sequence[Pixels]) -> Floats:
        cell = len(pages[0]) // 16
        cells = np.stack(pages).reshape(len(pages), 16, cell, 16, cell).mean(axis=(2, 4), dtype=np.float32)
        return np.asarray(np.sqrt(1 - cells / 255).reshape(len(pages), -1), np.float32)


class Blind:
    def features(self, pages: Sequence[object]) -> Floats:
        return np.zeros((len(pages), 1), np.float32)


def _polar_wavelet() -> VisionModel:
    from pipelines.vision.wavelet_packets import PolarWavelet

    return PolarWavelet()


PLAIN: dict[str, Callable[[], VisionModel]] = {"thumbnail": Thumbnail, "none": Blind, MARKS: _polar_wavelet}


def load_backbone(spec: VisionSpec, options: Options, threads: int = 1) -> VisionModel:
    if spec.name in PLAIN:
        return PLAIN[spec.name]()
    if uses_gpu(options) and (backbone := load_on_gpu(spec, options)):
        return backbone

    return CpuBackbone(_exported(spec, options.backbone), threads)


def prepare_backbone(spec: VisionSpec, options: Options) -> None:
    """Downloads and exports now what the first page would otherwise wait for."""
    if spec.name not in PLAIN and not uses_gpu(options):
        _exported(spec, options.backbone)


def compile_backbone(backbone: VisionModel) -> None:
    """For a worker, before it takes mail. A short command would lose more time than it gains."""
    if hasattr(backbone, "compile"):
        backbone.compile()


def backbone_id(spec: VisionSpec) -> str:
    weights = spec.tuned.name if spec.tuned else "pretrained"  # tuned weights are named by their hash
    recipe = EXPORT_VERSION, spec.name, spec.size, weights
    return hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]


def _exported(spec: VisionSpec, folder: Path | None) -> Path:
    file = cache_folder("backbones") / f"{backbone_id(spec)}.onnx"
    if not file.exists():  # checked before locking, as an image's cache may be read-only
        with FileLock(file.with_suffix(".lock")):
            if not file.exists():
                _run_export(spec, folder, file)
    return file


def _run_export(spec: VisionSpec, folder: Path | None, file: Path) -> None:
    arguments = [TypeAdapter(VisionSpec).dump_json(spec).decode(), str(file), str(folder or "")]
    command = [sys.executable, "-P", "-m", "pipelines.vision.export", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        last_words = done.stderr.strip().rpartition("\n")[2]
        raise MissingDependency(last_words or "Preparing the backbone was stopped; it needs 2 GB of memory.")
