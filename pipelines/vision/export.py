"""Turns a network into an int8 ONNX file. Run as a program, so that no worker has to load torch."""

import logging
import os
import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from pydantic import TypeAdapter

from pipelines.domain.errors import ScanrouteError
from pipelines.vision.backbones import CpuBackbone
from pipelines.vision.network import Network, build_network
from pipelines.vision.spec import VisionSpec
from pipelines.vision.views import probe_page

LEAST_COSINE = 0.99


class _WithGrids(torch.nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, pages: torch.Tensor) -> list[torch.Tensor]:
        return self.network.features_and_grids(pages)


def export(network: Network, spec: VisionSpec, target: Path) -> None:
    """The file appears whole, and only once its features have been checked against the network's."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # as in `onnx_session`, which has not run yet
    from onnxruntime.quantization import quantize_dynamic

    page = probe_page(spec)
    batch = torch.tensor(page[None])
    with TemporaryDirectory(dir=target.parent) as scratch, torch.no_grad():
        exact, small = Path(scratch, "exact.onnx"), Path(scratch, "small.onnx")
        # One page a run: the scale of int8 is set anew for each input, so batch-mates would change it.
        whole = _WithGrids(network).eval()
        torch.onnx.export(whole, (batch,), exact, input_names=["pages"], external_data=False, verbose=False)
        # Seven-bit weights: with eight, sums overflow on processors that lack VNNI.
        quantize_dynamic(exact, small, ["MatMul"], per_channel=True, reduce_range=True)
        features = torch.tensor(CpuBackbone(small, threads=1).features([page]))
        cosine = torch.cosine_similarity(features, network(batch)).item()
        if not cosine >= LEAST_COSINE:
            raise ScanrouteError(f"The exported backbone differs from the original (cosine {cosine:.3f}).")
        small.replace(target)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    spec = TypeAdapter(VisionSpec).validate_json(sys.argv[1])
    try:
        export(build_network(spec, Path(sys.argv[3]) if sys.argv[3] else None), spec, Path(sys.argv[2]))
    except ScanrouteError as error:
        sys.exit(str(error))
