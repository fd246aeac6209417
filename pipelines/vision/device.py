"""Whether the backbone runs on a GPU, and on which."""

import logging
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import gettempdir

from filelock import BaseFileLock, FileLock

from pipelines.domain.errors import MissingDependency, summary
from pipelines.domain.options import Options
from pipelines.system.cores import has_nvidia_driver
from pipelines.vision.spec import VisionModel, VisionSpec

log = logging.getLogger(__name__)
_failure: str | None = None


def uses_gpu(options: Options) -> bool:
    """False also once the GPU has failed its test in this process."""
    if options.device == "cpu":
        return False
    if has_nvidia_driver() and not _failure:
        import torch

        if torch.cuda.is_available():
            return True
    if options.device == "cuda":
        raise MissingDependency("`device` is cuda, but no NVIDIA GPU with a working driver was found.")
    return False


def gpu_failure() -> str | None:
    """Why `device: auto` has fallen back to the CPU, if it has."""
    return _failure


def load_on_gpu(spec: VisionSpec, options: Options) -> VisionModel | None:
    """None if the GPU fails a forward pass and `device` allows the CPU instead."""
    from pipelines.vision.gpu import GpuBackbone
    from pipelines.vision.network import build_network
    from pipelines.vision.views import probe_page

    global _failure
    network = build_network(spec, options.backbone)
    try:
        return GpuBackbone(network, probe_page(spec), _claimed_gpu()[0])
    except Exception as error:  # a card too old for this torch, no free memory, a broken driver
        _failure = f"The GPU failed its test. {summary(error)}"
    if options.device == "cuda":
        raise MissingDependency(f"`device` is cuda, but it cannot be used. {_failure}")
    log.warning("The backbone runs on the CPU. %s", _failure)
    return None


@cache
def _claimed_gpu() -> tuple[int, BaseFileLock | None]:
    """The first GPU that no other process holds, and the lock that keeps it; failing that, the first."""
    import torch

    for index in range(torch.cuda.device_count()):
        name = torch.cuda.get_device_properties(index).uuid
        lock = FileLock(Path(gettempdir(), f"scanroute-gpu-{name}.lock"), thread_local=False)
        with suppress(OSError):  # held, or another user's
            lock.acquire(blocking=False)
            return index, lock
    return 0, None
