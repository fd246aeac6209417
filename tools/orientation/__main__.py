"""Rebuilds pipelines/formats/orientation.onnx, which scores how upright a patch of 48 pixels looks.

    apt-get install libgtk2.0-common fonts-{noto-core,noto-cjk,wqy-microhei,dejavu,liberation,urw-base35}
    apt-get install fonts-{dancingscript,comic-neue,breip,humor-sans,kristi}
    python -m tools.orientation FOLDER_OF_PNG_SCANS

That takes about 14 minutes of one core. The shipped network has 33,000 weights, and was trained on generated
text in about 20 scripts and on 715 RVL-CDIP scans (Harley, Ufkes and Derpanis, 2015).
"""

import random
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer
from PIL import Image
from torch import nn

from pipelines.domain.arrays import Pixels
from pipelines.formats.orientation import POSES, WEIGHTS, posed_ink
from pipelines.formats.patches import SIDE, text_patches
from pipelines.formats.scaling import resize
from pipelines.formats.tone import blacken, whiten
from tools.orientation.typeset import typeset

_GENERATED_PAGES = 3500
_BATCH = 24
_ROUNDS = 10
# Some of the scans lie sideways. From this round on, the network is good enough to tell which.
_FIRST_SIFTED_ROUND = 2


def rebuild(
    scans: Annotated[Path, typer.Argument(help="A folder of PNG scans, most of them upright.")],
    share: Annotated[Path, typer.Option(help="Holds fonts/ and locale/.")] = Path("/usr/share"),
    steps: int = 24_000,
    out: Path = WEIGHTS,
) -> None:
    chance = random.Random(0)
    torch.manual_seed(0)
    scanned = [_scanned(path, chance) for path in sorted(scans.rglob("*.png"))]
    generated = [text_patches(blacken(whiten(typeset(share, chance)))) for _ in range(_GENERATED_PAGES)]
    network = _network()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1.5e-2, total_steps=steps, pct_start=0.05)
    for round_number in range(_ROUNDS):
        upright = [page for page in scanned if round_number < _FIRST_SIFTED_ROUND or _upright(network, page)]
        pool = np.concatenate(upright + generated)
        network.train()
        losses = []
        for _ in range(steps // _ROUNDS):
            loss = -_log_odds(network, pool[torch.randint(len(pool), (_BATCH,)).numpy()])[0].mean()
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"{len(upright)} scans, {len(pool)} patches, loss {np.mean(losses):.3f}", flush=True)
    example = (torch.zeros(2, 1, SIDE, SIDE),)
    batch = {"ink": {0: "patches"}}
    torch.onnx.export(network.eval(), example, out, dynamo=False, input_names=["ink"], dynamic_axes=batch)


def _network() -> nn.Module:
    layers: list[nn.Module] = []
    for inputs, outputs, kernel, stride in ((1, 16, 4, 2), (16, 32, 3, 2), (32, 32, 3, 2), (32, 64, 3, 1)):
        layers += [nn.Conv2d(inputs, outputs, kernel, stride, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]
    network = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(64, 1))
    return network.to(memory_format=torch.channels_last)


def _scanned(path: Path, chance: random.Random) -> Pixels:
    """Shifted and scaled copies give different patches."""
    pixels = blacken(whiten(np.asarray(Image.open(path).convert("L"))))
    found = []
    for _ in range(2):
        copy = pixels[chance.randrange(SIDE) :, chance.randrange(SIDE) :]
        scale = chance.choice((1, chance.uniform(0.8, 1.1)))
        found.append(text_patches(resize(copy, round(copy.shape[1] * scale), round(copy.shape[0] * scale))))
    return np.concatenate(found)


def _log_odds(network: nn.Module, patches: Pixels) -> torch.Tensor:
    """Poses by patches. Setting a patch's poses against each other learns far faster than labels do."""
    ink = torch.from_numpy(posed_ink(patches, POSES))
    if network.training:
        ink = ink * torch.empty(len(patches), 1, 1, 1).uniform_(0.4, 1.5).clamp(max=1).repeat(
            len(POSES), 1, 1, 1
        )
    with torch.autocast("cpu"):
        scores: torch.Tensor = network(ink)
    return scores.float().reshape(len(POSES), -1).log_softmax(0)


def _upright(network: nn.Module, patches: Pixels) -> bool:
    with torch.no_grad():
        return len(patches) > 0 and int(_log_odds(network.eval(), patches[::5]).exp().sum(1).argmax()) == 0


if __name__ == "__main__":
    typer.run(rebuild)
