"""The backbone on a GPU. Needs only torch, timm and numpy.

It is compiled once, with a dynamic batch size. That is as fast as one graph for each size, and nothing
compiles while mail waits.
"""

import logging
import os
import threading
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from pipelines.domain.arrays import Floats, Pixels
from pipelines.domain.errors import DeviceLost, summary
from pipelines.system.cores import usable_cores

LARGEST_BATCH = 128
# torch compiles a batch of one apart from all other sizes, so a lone page is padded.
SMALLEST_BATCH = 2
LEAST_COSINE = 0.999

log = logging.getLogger(__name__)


class Batcher:
    """Runs pages in batches, and halves the batch for good when memory runs out."""

    def __init__(self, run: Callable[[Tensor], Tensor], *, pinned: bool = False) -> None:
        self.largest = LARGEST_BATCH
        self._run, self._pinned = run, pinned

    def __call__(self, pages: Sequence[Pixels]) -> Tensor:
        results: list[Tensor] = []
        while pages:
            some = pages[: self.largest]
            shape = (max(len(some), SMALLEST_BATCH), *some[0].shape)
            batch = torch.zeros(shape, dtype=torch.uint8, pin_memory=self._pinned)
            np.stack(some, out=batch.numpy()[: len(some)])
            try:
                results.append(self._run(batch)[: len(some)])
                pages = pages[len(some) :]
            except torch.OutOfMemoryError:
                if len(batch) == SMALLEST_BATCH:
                    raise
                self.largest = max(len(batch) // 2, SMALLEST_BATCH)
        return torch.cat(results)


class GpuBackbone:
    """Runs eagerly until `compile` is called. Creating it fails unless the GPU gives the CPU's features."""

    def __init__(self, network: nn.Module, probe: Pixels, index: int = 0) -> None:
        self._device, self._probe = torch.device("cuda", index), probe
        with torch.inference_mode():
            self._expected = network(torch.tensor(probe[None]))
        self._eager = network.to(self._device, torch.float16)
        self._network: Callable[[Tensor], Tensor] = self._eager
        self._uploads = torch.cuda.Stream(self._device)  # type: ignore[no-untyped-call]
        self._batcher = Batcher(self._run, pinned=True)
        self._lock = threading.Lock()
        self._verify()

    @property
    def is_compiled(self) -> bool:
        return self._network is not self._eager

    def compile(self) -> None:
        """Takes about a minute, once for all batch sizes. Call it before other threads use the backbone."""
        # Inductor counts the machine's cores, and not the container's quota.
        os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", str(usable_cores()))
        try:
            self._network = torch.compile(self._eager)
            self._verify()
        except Exception as error:  # no C compiler, a card that Triton does not support, a wrong result
            log.warning("The backbone runs on the GPU uncompiled, and so slower. %s", summary(error))
            self._network = self._eager
            self._verify()

    def features(self, pages: Sequence[Pixels]) -> Floats:
        try:
            with self._lock, torch.inference_mode(), torch.cuda.device(self._device):
                features = self._batcher(pages).to("cpu", non_blocking=True)
                done = torch.cuda.current_stream().record_event()
            # Waits without the lock, so that another thread can queue its batch behind this one.
            done.synchronize()
        except RuntimeError:
            self._check_device()
            raise
        return features.numpy().copy()

    def _run(self, batch: Tensor) -> Tensor:
        """Only queues the work, so the next batch is copied while this one is computed."""
        compute = torch.cuda.current_stream()
        with torch.cuda.stream(self._uploads):
            on_device = batch.to(self._device, non_blocking=True)
        compute.wait_stream(self._uploads)
        on_device.record_stream(compute)
        if self.is_compiled:
            torch._dynamo.maybe_mark_dynamic(on_device, 0)
        return self._network(on_device)

    def _verify(self) -> None:
        features = torch.tensor(self.features([self._probe] * 8))
        cosine = torch.cosine_similarity(features, self._expected).min().item()
        if not cosine >= LEAST_COSINE:
            raise RuntimeError(f"its features differ from the CPU's (cosine {cosine:.4f})")

    def _check_device(self) -> None:
        """Some CUDA errors are sticky: every later call fails too, until the process ends."""
        try:
            torch.cuda.synchronize(self._device)
        except RuntimeError as error:
            raise DeviceLost(f"The GPU has stopped working. {summary(error)}") from error
