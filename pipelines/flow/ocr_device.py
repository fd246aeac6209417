"""Reads pages in full on a GPU for as long as that works, and otherwise on the CPU.

A crash in a driver looks like a bad file until the CPU has read that page.
"""

import logging
from collections.abc import Sequence

from pipelines.domain.errors import ScanrouteError
from pipelines.domain.options import Options
from pipelines.domain.text import PageText
from pipelines.flow import sandboxed
from pipelines.flow.sandbox import Sandbox
from pipelines.system.cores import has_nvidia_driver
from pipelines.system.onnx_session import is_built_for_gpus

log = logging.getLogger(__name__)
_has_failed = False


def ocr_uses_gpu(options: Options) -> bool:
    """Even `device: cuda` does not insist on it, since only the classify role may have a GPU."""
    return options.device != "cpu" and not _has_failed and has_nvidia_driver() and is_built_for_gpus()


def full_texts(
    sandbox: Sandbox, options: Options, pages: Sequence[tuple[PageText | None, bytes]]
) -> list[PageText]:
    """Each page is its own text and its packed pixels. A GPU's error, crash or hang is held against none."""
    global _has_failed

    def read(*, gpu: bool) -> list[PageText]:
        return sandbox.run_all(sandboxed.read_in_full, [(own, pixels, options, gpu) for own, pixels in pages])

    if not ocr_uses_gpu(options):
        return read(gpu=False)
    try:
        return read(gpu=True)
    except ScanrouteError as error:
        texts = read(gpu=False)  # if a page is at fault, this fails too, and the GPU is kept
        _has_failed = True
        log.warning("OCR runs on the CPU from now on, since it failed on the GPU. %s", error)
        return texts
