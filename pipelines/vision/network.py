"""The one definition of each backbone: reduced pages in, features out. CPU and GPU both run this."""

import os
from pathlib import Path
from typing import Any

import timm
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from pipelines.domain.errors import MissingDependency, UsageError
from pipelines.vision.lstm import ConvLstm
from pipelines.vision.spec import STRIPS, VisionSpec
from pipelines.vision.tunable import Tunable

HUB_NAMES = {
    "swin": "swin_tiny_patch4_window7_224.ms_in1k",
    "vgg16": "vgg16.tv_in1k",
    STRIPS: "resnet18.a1_in1k",
}
WEIGHTS_FILE = "model.safetensors"
LSTM_MEMORY = 128


class Network(Tunable):
    """Takes grey pages as bytes, so that little is copied to a GPU, and normalises them there."""

    mean: Tensor
    spread: Tensor

    def __init__(self, body: nn.Module) -> None:
        super().__init__()
        config = timm.data.resolve_model_data_config(body)  # type: ignore[attr-defined, no-untyped-call]
        self.register_buffer("mean", 255 * torch.tensor(config["mean"]).view(1, 3, 1, 1), persistent=False)
        self.register_buffer("spread", 255 * torch.tensor(config["std"]).view(1, 3, 1, 1), persistent=False)

    def forward(self, pages: Tensor) -> Tensor:
        return self.features_and_grids(pages)[0]

    def frozen_part(self, pages: Tensor) -> Tensor:
        """The input of `trained_part`. Training never changes it, so it is computed once for each page."""
        return pages

    def trained_part(self) -> Tunable:
        return self

    def features_and_grids(self, pages: Tensor) -> list[Tensor]:
        grids = self.grids((pages[:, None].to(self.mean.dtype) - self.mean) / self.spread)
        return [torch.cat(self.pool(grids), dim=1), *grids]

    def grids(self, images: Tensor) -> list[Tensor]:
        """Feature maps, each as pages by rows by columns by channels."""
        raise NotImplementedError

    def pool(self, grids: list[Tensor]) -> list[Tensor]:
        """Groups of features, each with one row a page."""
        raise NotImplementedError


class CutSwin(Network):
    """Swin-T's last layers know cats from dogs; its middle ones know print, rules and handwriting."""

    def __init__(self, body: nn.Module) -> None:
        super().__init__(body)
        part = body.get_submodule
        third_stage = [part("layers.2.downsample"), *(part(f"layers.2.blocks.{n}") for n in range(5))]
        self.early = nn.Sequential(part("patch_embed"), part("layers.0"), part("layers.1"), *third_stage[:4])
        self.late = nn.Sequential(*third_stage[4:])

    def grids(self, images: Tensor) -> list[Tensor]:
        early = self.early(images)
        return [early, self.late(early)]

    def pool(self, grids: list[Tensor]) -> list[Tensor]:
        grids = [_normalised(grid).float() for grid in grids]
        return [part for grid in grids for part in (*_pool(grid), grid.flatten(1, 2).amin(1))]


class AnyNetwork(Network):
    """The two middle feature maps of any timm model. As with Swin-T, the last ones know little of pages."""

    def __init__(self, body: nn.Module) -> None:
        super().__init__(body)
        self.body = body

    def grids(self, images: Tensor) -> list[Tensor]:
        maps = self.body(images)
        channels_last = getattr(self.body, "output_fmt", None) == "NHWC"
        return [grid if channels_last else grid.permute(0, 2, 3, 1) for grid in maps]

    def pool(self, grids: list[Tensor]) -> list[Tensor]:
        return [_pool_with_layout(_damped(grid)) for grid in grids]


class StripNetwork(AnyNetwork):
    """Takes stacked strips, and adds to their pooled features what an LSTM says after each of them."""

    def __init__(self, body: nn.Module) -> None:
        super().__init__(body.requires_grad_(False))
        self.lstm = ConvLstm(channels=256, memory=LSTM_MEMORY)

    def pool(self, grids: list[Tensor]) -> list[Tensor]:
        return [*super().pool(grids), self.lstm(_normalised(_damped(grids[-1])))]

    def frozen_part(self, pages: Tensor) -> Tensor:
        return _normalised(_damped(self.features_and_grids(pages)[-1])).half()

    def trained_part(self) -> Tunable:
        return self.lstm


NETWORKS: dict[str, type[Network]] = {"swin": CutSwin, STRIPS: StripNetwork}


def _normalised(grid: Tensor) -> Tensor:
    return functional.layer_norm(grid, grid.shape[-1:])


def _damped(grid: Tensor) -> Tensor:
    """A signed square root, so that strong responses do not drown the rest. Its slope is finite at 0."""
    return grid.float() * (grid.float().abs() + 1e-3).rsqrt()


def _pool(grid: Tensor) -> list[Tensor]:
    """What is on the page, how much that varies, what is at its top, and what stands out anywhere."""
    tokens = grid.flatten(1, 2)
    return [tokens.mean(1), tokens.std(1), tokens[:, : tokens.shape[1] * 2 // 7].mean(1), tokens.amax(1)]


def _pool_with_layout(grid: Tensor) -> Tensor:
    """Adds how much rows differ from each other, and columns."""
    return torch.cat([*_pool(grid), grid.mean(2).std(1), grid.mean(1).std(1)], dim=1)


def _middle_maps(name: str) -> tuple[int, ...]:
    try:
        untrained: Any = timm.create_model(name, features_only=True)
    except RuntimeError as error:
        raise UsageError(f"The vision model {name} gives no feature maps. Try another.") from error
    count = len(untrained.feature_info.info)
    return tuple(range((count - 1) // 2, count))[:2]


def _use_only_granted_threads() -> None:
    """torch's convolutions leave part of their result unwritten if OpenMP withholds a thread."""
    if os.environ.get("OMP_DYNAMIC", "").strip().lower() == "true":
        torch.set_num_threads(1)
    elif (limit := os.environ.get("OMP_THREAD_LIMIT", "").strip()).isdecimal() and int(limit):
        torch.set_num_threads(min(int(limit), torch.get_num_threads()))


def build_network(spec: VisionSpec, folder: Path | None = None, *, pretrained: bool = True) -> Network:
    """With weights from the model hub, or from `folder` on sites that cannot reach it."""
    _use_only_granted_threads()
    name = HUB_NAMES.get(spec.name, spec.name)
    if not timm.is_model(name):
        raise UsageError(f"There is no vision model called {spec.name!r}.")
    kind = NETWORKS.get(spec.name, AnyNetwork)
    settings: dict[str, Any] = (
        {} if kind is CutSwin else {"features_only": True, "out_indices": _middle_maps(name)}
    )
    if folder:
        settings["pretrained_cfg_overlay"] = {"file": str(folder / WEIGHTS_FILE)}
    try:
        body = timm.create_model(name, pretrained=pretrained and not spec.tuned, **settings)
    except Exception as error:  # the hub's client, safetensors and torch each have their own
        raise MissingDependency(
            f"The backbone timm/{name} could not be loaded from {folder or 'the model hub'} "
            f"({type(error).__name__}). Without a network, put its {WEIGHTS_FILE} in a folder, "
            "and name that folder as `backbone` in the config."
        ) from error
    network = kind(body)
    if spec.tuned:
        network.load_state_dict(load_file(spec.tuned))
    return network.eval()
