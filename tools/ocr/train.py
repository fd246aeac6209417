"""Trains one network for a given time: `python -m tools.ocr.train WORK recogniser`.

It goes on from the weights in WORK, if there are any. A GPU takes samples faster than they are made, so a
batch can be filled up with earlier ones.
"""

import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import cv2
import torch
import typer
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset

from tools.ocr.networks import NETWORKS
from tools.ocr.samples import SOURCES, Sample


class Stream(IterableDataset[Sample]):
    def __init__(self, name: str, work: Path) -> None:
        self._source = SOURCES[name](work)

    def __iter__(self) -> Iterator[Sample]:
        return self._source.samples(Random(torch.initial_seed()))


def train(
    work: Path, name: str, seconds: float = 2700, workers: int = 1, batch: int = 12, fresh: int = 12
) -> None:
    """`fresh` new samples are made for each batch."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    loader = iter(DataLoader(Stream(name, work), fresh, num_workers=workers, prefetch_factor=4))
    device, file = "cuda" if torch.cuda.is_available() else "cpu", work / f"{name}.pt"
    network = NETWORKS[name]()
    if file.exists():
        network.load_state_dict(torch.load(file, map_location="cpu"))
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    hidden = {
        one: _as_matrix(one.detach()) for name, one in network.named_parameters() if _is_hidden(name, one)
    }
    optimisers = (
        torch.optim.AdamW([one for one in network.parameters() if one not in hidden], weight_decay=0.02),
        torch.optim.Muon(hidden.values(), weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
    )
    size, started, losses = 1000 * fresh, time.monotonic(), []
    pool = [one.new_zeros((size, *one.shape[1:]), device=device) for one in next(loader)]
    for step, made in enumerate(loader):
        if (done := (time.monotonic() - started) / seconds) >= 1:
            break
        for kept, new in zip(pool, made, strict=True):
            kept[step * fresh % size :][:fresh] = new
        drawn = torch.randint(min((step + 1) * fresh, size), (batch,), device=device)
        drawn[:fresh] = torch.arange(fresh) + step * fresh % size
        pictures, targets = (kept[drawn] for kept in pool)
        with torch.autocast(device, torch.bfloat16):
            logits = network(pictures[:, None] / 127.5 - 1)
        loss = (_ctc_loss if name == "recogniser" else _core_loss)(logits.float(), targets)
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        for weights, matrix in hidden.items():
            matrix.grad = None if weights.grad is None else _as_matrix(weights.grad)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 2.5e-3 * min((step + 1) / 100, 1, (1 - done) / 0.8)
            optimiser.step()
        network.zero_grad()
        losses.append(loss.detach())
        if step % 500 == 0:
            print(f"{name}: step {step}, {done:.0%}, loss {torch.stack(losses).mean():.4f}", flush=True)
            losses.clear()
            torch.save(network.state_dict(), file)
    torch.save(network.state_dict(), file)


def _is_hidden(name: str, weights: Tensor) -> bool:
    """Muon is for full matrices, and not for the first layer or the last."""
    return weights.ndim > 1 and weights.shape[1] > 1 and "head" not in name


def _as_matrix(weights: Tensor) -> Tensor:
    """It shares their memory, in which a convolution's channels come last."""
    return weights.movedim(1, -1).view(len(weights), -1)


def _ctc_loss(logits: Tensor, labels: Tensor) -> Tensor:
    steps, lengths = torch.full([len(logits)], logits.shape[1]), labels.count_nonzero(dim=1)
    chances = logits.log_softmax(-1).transpose(0, 1)
    total = functional.ctc_loss(chances, labels.long(), steps, lengths, 0, "sum", zero_infinity=True)
    return total / lengths.sum()


def _core_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy, and Dice's loss for each picture, so that a lone short line counts too."""
    cores, counted = (targets / 255).unbind(1)
    entropy = functional.binary_cross_entropy_with_logits(logits[:, 0], cores, counted)
    chances, cores = logits[:, 0].sigmoid() * counted, cores * counted
    apart = (chances - cores).square().sum((1, 2)) / ((chances.square() + cores.square()).sum((1, 2)) + 100)
    return 3 * entropy + apart.mean()


if __name__ == "__main__":
    typer.run(train)
