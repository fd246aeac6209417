"""Trains the backbone itself: its L2-normalised outputs against one trainable prototype a class."""

import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from pipelines.classifier.scores import Indices
from pipelines.domain.errors import ScanrouteError
from pipelines.vision.tunable import Tunable

BATCH = 16
SHARPNESS = 16
PROTOTYPE_RATE = 3e-3
CHECKPOINT_SECONDS = 60


class Prototypes(nn.Module):
    def __init__(self, features: int, classes: int) -> None:
        super().__init__()
        # All pages share most of their features' length; only the rest tells them apart.
        self.centre = nn.BatchNorm1d(features, affine=False)
        self.directions = nn.Parameter(
            0.01 * torch.randn(classes, features, generator=torch.Generator().manual_seed(0))
        )

    def forward(self, features: Tensor) -> Tensor:
        return (
            SHARPNESS * functional.normalize(self.centre(features)) @ functional.normalize(self.directions).T
        )


class Tuning:
    """Goes on from the checkpoint if there is one, and gives the same weights as an unbroken run."""

    def __init__(
        self,
        network: Tunable,
        pages: NDArray[Any],
        truth: Indices,
        epochs: int,
        checkpoint: Path,
        device: str,
    ) -> None:
        self.steps, self.step = epochs * math.ceil(len(truth) / BATCH), 0
        self._pages, self._truth, self._checkpoint, self._device = pages, truth, checkpoint, device
        self._rates = network.tuning_rate, PROTOTYPE_RATE
        with torch.no_grad():
            prototypes = Prototypes(network(torch.tensor(pages[:1])).shape[1], int(truth.max()) + 1)
        # The network stays in evaluation mode: batches this small would spoil its own statistics.
        self._whole = nn.Sequential(network.eval(), prototypes).to(device)
        self._optimiser = torch.optim.AdamW([{"params": part.parameters()} for part in self._whole])
        if checkpoint.exists():
            self._restore()

    def run(self) -> Iterator[float]:
        """Yields the loss after each step."""
        saved = time.monotonic()
        while self.step < self.steps:
            loss = self._advance()
            if not math.isfinite(loss):
                self._checkpoint.unlink(missing_ok=True)  # or every later run would resume from it
                raise ScanrouteError(f"Fine-tuning diverged at step {self.step + 1}. Nothing of it was kept.")
            self.step += 1
            if self.step == self.steps or time.monotonic() - saved >= CHECKPOINT_SECONDS:
                self._save()
                saved = time.monotonic()
            yield loss

    def _advance(self) -> float:
        pace = min((self.step + 1) / (0.1 * self.steps), 1) * (1 - self.step / self.steps)
        for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate * pace
        pages, truth = self._batch()
        with torch.autocast(self._device, torch.bfloat16, enabled=self._device == "cuda"):
            loss = functional.cross_entropy(self._whole(pages), truth, label_smoothing=0.1)
        self._optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        self._optimiser.step()
        return loss.item()

    def _batch(self) -> tuple[Tensor, Tensor]:
        """Classes are drawn alike, and each page is shifted a little."""
        random = np.random.default_rng(self.step)
        odds = 1 / np.bincount(self._truth)[self._truth]
        chosen = random.choice(len(odds), BATCH, p=odds / odds.sum())
        reach = self._pages.shape[1] // 30
        pages = [
            np.roll(self._pages[index], random.integers(-reach, reach + 1, 2), (0, 1)) for index in chosen
        ]
        return torch.tensor(np.stack(pages), device=self._device), torch.tensor(
            self._truth[chosen], device=self._device
        )

    def _save(self) -> None:
        tensors = {"step": torch.tensor(self.step)}
        tensors |= {f"weights/{name}": value for name, value in self._whole.state_dict().items()}
        for index, moments in self._optimiser.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": value for name, value in moments.items()}
        save_file(tensors, self._checkpoint.with_suffix(".new"))
        self._checkpoint.with_suffix(".new").replace(self._checkpoint)

    def _restore(self) -> None:
        tensors = load_file(self._checkpoint)
        self.step = int(tensors.pop("step"))
        parts: dict[str, dict[str, Tensor]] = {}
        for key, value in tensors.items():
            part, name = key.split("/")
            parts.setdefault(part, {})[name] = value
        self._whole.load_state_dict(parts.pop("weights"))
        state = {int(index): moments for index, moments in parts.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": state})
