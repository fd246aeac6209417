"""The one definition of each backbone: reduced pages in, features out. CPU and GPU both run this."""

from pathlib import Path
from typing import Any

import timm
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from pipelines.errors import MissingDependency, UsageError
from pipelines.vision.spec import VisionSpec

HUB_NAMES = {"swin": "swin_tiny_patch4_window7_224.ms_in1k", "vgg16": "vgg16.tv_in1k"}
WEIGHTS_FILE = "model.safetensors"


class Network(nn.Module):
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

    def features_and_grids(self, pages: Tensor) -> list[Tensor]:
        grids = self.grids((pages[:, None].to(self.mean.dtype) - self.mean) / self.spread)
        return [torch.cat([_pool(grid) for grid in grids], dim=1), *grids]

    def grids(self, images: Tensor) -> list[Tensor]:
        """Feature maps, each as pages by rows by columns by channels."""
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


class AnyNetwork(Network):
    """The last two feature maps of any timm model."""

    def __init__(self, body: nn.Module) -> None:
        super().__init__(body)
        self.body = body

    def grids(self, images: Tensor) -> list[Tensor]:
        maps = self.body(images)
        channels_last = getattr(self.body, "output_fmt", None) == "NHWC"
        return [grid if channels_last else grid.permute(0, 2, 3, 1) for grid in maps]


def _pool(grid: Tensor) -> Tensor:
    """What is on the page, how much that varies, what is at its top, and what stands out anywhere."""
    tokens = functional.layer_norm(grid, grid.shape[-1:]).flatten(1, 2).float()
    top = tokens[:, : tokens.shape[1] * 2 // 7]
    return torch.cat([tokens.mean(1), tokens.std(1), top.mean(1), tokens.amax(1), tokens.amin(1)], dim=1)


def build_network(spec: VisionSpec, folder: Path | None = None, *, pretrained: bool = True) -> Network:
    """With weights from the model hub, or from `folder` on sites that cannot reach it."""
    name = HUB_NAMES.get(spec.name, spec.name)
    if not timm.is_model(name):
        raise UsageError(f"There is no vision model called {spec.name!r}.")
    settings: dict[str, Any] = {} if spec.name == "swin" else {"features_only": True, "out_indices": (-2, -1)}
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
    network = CutSwin(body) if spec.name == "swin" else AnyNetwork(body)
    if spec.tuned:
        network.load_state_dict(load_file(spec.tuned))
    return network.eval()
