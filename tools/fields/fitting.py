"""Fits one network: first on generated documents, then on those mixed with real ones."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch.nn import functional

from pipelines.domain.arrays import Floats
from pipelines.fields.features import PLACES, RELATIONS, TEXTS, Features, Relation
from pipelines.fields.network import OUTPUTS, ROUNDS, logits
from tools.fields.examples import FieldExample

TOKEN_SIZE, TEXT_SIZE, ROW_SIZE, HEARD_SIZE, MESSAGE_SIZE = 24, 32, 96, 96, 20
TOKEN_DROPOUT, CUE_DROPOUT, DROPOUT = 0.15, 0.05, 0.1
Weights = dict[str, Floats]


class Bags(NamedTuple):
    """A sparse matrix for torch, whose own are slow to differentiate."""

    matrix: csr_array
    dropout: float = 0

    def __matmul__(self, table: torch.Tensor) -> torch.Tensor:
        members, starts = (
            torch.from_numpy(part).long() for part in (self.matrix.indices, self.matrix.indptr[:-1])
        )
        weights = functional.dropout(torch.from_numpy(self.matrix.data), self.dropout)
        return functional.embedding_bag(members, table, starts, mode="sum", per_sample_weights=weights)


def vocabulary(bags: Iterable[csr_array], fewest: int) -> NDArray[np.uint32]:
    """The hashes that are in at least so many of these."""
    counts = Counter(token for some in bags for token in np.unique(some.indices).tolist())
    return np.array(sorted(token for token, count in counts.items() if count >= fewest), np.uint32)


def initial_weights(tokens: int, cues: int, seed: int) -> Weights:
    random = np.random.default_rng(seed)
    shapes = {
        "text": (TOKEN_SIZE, TEXT_SIZE),
        "texts": (TEXTS * TEXT_SIZE, ROW_SIZE),
        "places": (PLACES, ROW_SIZE),
        "outputs": (ROW_SIZE, len(OUTPUTS)),
    }
    weights = {
        "tokens": random.normal(0, 0.05, (tokens, TOKEN_SIZE)),
        "cues": random.normal(0, 0.02, (cues, ROW_SIZE)),
    }
    weights["text.bias"] = np.zeros(TEXT_SIZE)
    for step in range(ROUNDS):
        shapes |= {f"{step}.relation.{number}": (MESSAGE_SIZE, HEARD_SIZE) for number in range(RELATIONS)}
        shapes[f"{step}.say"] = (ROW_SIZE, RELATIONS * MESSAGE_SIZE)
        shapes[f"{step}.own"], shapes[f"{step}.out"] = (ROW_SIZE, HEARD_SIZE), (HEARD_SIZE, ROW_SIZE)
        weights[f"{step}.bias"] = np.zeros(HEARD_SIZE)
    weights |= {
        name: random.normal(0, (1 if name == "text" else 0.5) / shape[0] ** 0.5, shape)
        for name, shape in shapes.items()
    }
    return {name: values.astype(np.float32) for name, values in weights.items()}


def fit(
    start: Mapping[str, Floats],
    sources: Sequence[tuple[Sequence[FieldExample], int]],
    steps: int,
    rate: float,
    seed: int,
) -> Weights:
    """Each step takes so many examples of each source."""
    torch.manual_seed(seed)
    weights = {name: torch.tensor(values, requires_grad=True) for name, values in start.items()}
    # A token is in few batches, so its vector needs larger steps.
    groups = [
        {"params": [weights["tokens"]]},
        {"params": [weights[name] for name in weights if name != "tokens"]},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [3 * rate, rate], steps, pct_start=0.1, cycle_momentum=False
    )
    streams = [(_shuffled(examples, seed), count) for examples, count in sources]
    for _ in range(steps):
        optimiser.zero_grad()
        batch = [next(stream) for stream, count in streams for _ in range(count)]
        torch.autograd.backward(_loss(weights, batch))
        torch.nn.utils.clip_grad_norm_(weights.values(), 5)
        optimiser.step()
        schedule.step()
    return {name: values.detach().numpy() for name, values in weights.items()}


def _shuffled(examples: Sequence[FieldExample], seed: int) -> Iterator[FieldExample]:
    random = Random(seed)
    while True:
        yield from random.sample(examples, len(examples))


def _loss(weights: dict[str, torch.Tensor], batch: list[FieldExample]) -> torch.Tensor:
    """The negative log of the probability that all the right rows have together, for each known field."""
    scores = logits(weights, _joined([example.features for example in batch]), _dropout)
    odds = scores.clamp(-40, 40).exp()
    document = torch.from_numpy(np.repeat(np.arange(len(batch)), [len(example.right) for example in batch]))
    sums = [
        torch.zeros(len(batch), len(OUTPUTS)).index_add(
            0, document, odds * torch.from_numpy(np.concatenate(masks))
        )
        for masks in ([example.competing for example in batch], [example.right for example in batch])
    ]
    known = sums[0] > 0
    return (sums[0][known].log() - sums[1][known].log()).sum() / len(batch)


def _dropout(values: torch.Tensor) -> torch.Tensor:
    """Of whole texts, where it is given texts."""
    shape = (*values.shape[:2], 1) if values.dim() == 3 else (1, values.shape[1])
    return values * functional.dropout(torch.ones(shape), DROPOUT)


def _joined(batch: list[Features]) -> Any:
    """As one document."""
    rows = np.cumsum([0, *(len(one.texts) for one in batch)])
    relations = [
        Relation(
            Bags(_stacked([one.members for one in same], rows)),
            _renumbered([one.group for one in same], [one.members for one in same]),
        )
        for same in zip(*(one.relations for one in batch), strict=True)
    ]
    return Features(
        Bags(_stacked([one.tokens for one in batch]), TOKEN_DROPOUT),
        _renumbered([one.texts for one in batch], [one.tokens for one in batch]),
        Bags(_stacked([one.cues for one in batch]), CUE_DROPOUT),
        torch.from_numpy(np.concatenate([one.places for one in batch])),  # type: ignore[arg-type]
        relations,
    )


def _renumbered(numbers: list[NDArray[np.intp]], tables: list[csr_array]) -> Any:
    firsts = np.cumsum([0, *(table.shape[0] for table in tables)])
    return torch.from_numpy(
        np.concatenate([own + first for own, first in zip(numbers, firsts, strict=False)])
    )


def _stacked(matrices: list[csr_array], first_columns: NDArray[np.intp] | None = None) -> csr_array:
    shifts = np.zeros(len(matrices) + 1, np.intp) if first_columns is None else first_columns
    columns = np.concatenate(
        [matrix.indices + shift for matrix, shift in zip(matrices, shifts, strict=False)]
    )
    ends = np.concatenate([[0], *(np.diff(matrix.indptr) for matrix in matrices)]).cumsum()
    data = np.concatenate([matrix.data for matrix in matrices])
    return csr_array((data, columns, ends), (len(ends) - 1, shifts[-1] + matrices[0].shape[1]))
