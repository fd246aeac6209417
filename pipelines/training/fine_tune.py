"""Prepares a backbone of one's own for `train`."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
import torch
from safetensors.torch import save

from pipelines.domain.arrays import Pixels
from pipelines.domain.errors import Unreadable, UsageError
from pipelines.domain.options import Options
from pipelines.flow.sandbox import Sandbox
from pipelines.training.labelled import LabelledFile
from pipelines.training.looking import look
from pipelines.training.tuning import Tuning
from pipelines.vision.backbones import PLAIN, uses_gpu
from pipelines.vision.network import build_network
from pipelines.vision.spec import VisionSpec

CHECKPOINTS = "checkpoint-*.safetensors"
# One page in this many is not tuned on. Thresholds come from those, since scores on the others are too good.
KEPT_BACK = 4

# Passes items on, and may show progress: the items, how many there are, and what is being done.
Track = Callable[[Iterable[Any], int, str], Iterable[Any]]
# From a file's name to a path on this machine. Raises Unreadable.
LocalFile = Callable[[str], AbstractContextManager[Path]]


def fine_tune(
    files: Sequence[LabelledFile],
    out: Path,
    vision: VisionSpec,
    options: Options,
    epochs: int,
    track: Track,
    local_file: LocalFile = lambda name: nullcontext(Path(name)),
) -> tuple[VisionSpec, set[str]]:
    """The spec of the tuned backbone, and the names of the files that tuned it."""
    if vision.name in PLAIN:
        raise UsageError(f"The vision model {vision.name} has no weights to fine-tune.")
    network, chosen = build_network(vision, options.backbone), list(_not_kept_back(files))
    labels, digest = [], hashlib.sha256(repr((vision, epochs)).encode())
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryFile() as store:
        for label, page in _reduced(track(chosen, len(chosen), "Decoding"), vision, options, local_file):
            with torch.no_grad():
                frozen = network.frozen_part(torch.tensor(page[None]))[0].numpy()
            labels.append(label)
            store.write(frozen.tobytes())
            digest.update(label.encode() + page.tobytes())
        if len(set(labels)) < 2:
            raise UsageError("Training needs readable examples of at least two classes.")
        store.flush()
        pages = np.memmap(store, frozen.dtype, "r", shape=(len(labels), *frozen.shape))
        checkpoint = out / CHECKPOINTS.replace("*", digest.hexdigest()[:16])
        truth = np.unique(labels, return_inverse=True)[1]
        tuning = Tuning(
            network.trained_part(), pages, truth, epochs, checkpoint, "cuda" if uses_gpu(options) else "cpu"
        )
        for _ in track(tuning.run(), tuning.steps - tuning.step, "Fine-tuning"):
            pass
    weights = save(network.cpu().state_dict())
    tuned = out.absolute() / f"backbone-{hashlib.sha256(weights).hexdigest()[:16]}.safetensors"
    tuned.write_bytes(weights)
    return replace(vision, tuned=tuned), {file.name for file in chosen}


def remove_checkpoints(out: Path) -> None:
    for checkpoint in out.glob(CHECKPOINTS):
        checkpoint.unlink()


def _not_kept_back(files: Sequence[LabelledFile]) -> Iterator[LabelledFile]:
    seen: Counter[str | None] = Counter()
    for file in files:
        seen[file.label] += 1
        if file.label and seen[file.label] % KEPT_BACK:
            yield file


def _reduced(
    files: Iterable[LabelledFile], vision: VisionSpec, options: Options, local_file: LocalFile
) -> Iterator[tuple[str, Pixels]]:
    with Sandbox(options.limits, 1) as sandbox:
        for file in files:
            with suppress(Unreadable), local_file(file.name) as path:  # `train` lists these
                for page in sandbox.run(look, path, 1, None, vision, False, options):
                    yield str(file.label), page.reduced
