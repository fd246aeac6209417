"""Fits the tagger to real and generated documents."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.arrays import Floats
from pipelines.domain.text import PageText
from pipelines.items.cues import NumberCues, describe_numbers
from pipelines.items.rows import read_rows
from pipelines.items.tagger import Graph, Odds, Tagger, graph_of, logits
from tools.items.generate import generate
from tools.items.labels import TrueItem, label_numbers

NETWORKS, UNITS, TOLD, STEPS, DROPOUT = 4, 64, 24, 1500, 0.15
GENERATED_DOCUMENTS = 2000
# Documents in a batch.
REAL, GENERATED = 4, 5


class Example(NamedTuple):
    described: NumberCues
    roles: Floats


def example_of(pages: Mapping[int, PageText], items: Sequence[TrueItem]) -> Example:
    rows = read_rows(DocumentLayout(pages))
    described, roles = describe_numbers(rows), label_numbers(rows, items)
    table = [[roles.get(number) == role for role in Odds._fields] for number in described.cues]
    return Example(described, np.array(table, np.float32))


def generated_examples() -> list[Example]:
    return [example_of(pages, truth["items"]) for pages, truth in map(generate, range(GENERATED_DOCUMENTS))]


def fit(real: Sequence[Example], generated: Sequence[Example], networks: int = NETWORKS) -> Tagger:
    seen = Counter(
        name for one in (*real, *generated) for cues in one.described.cues.values() for name in cues
    )
    names = sorted(name for name in seen if seen[name] >= 20)
    of_real, of_generated = [
        [(graph_of(one.described, names), one.roles) for one in each if len(one.roles)]
        for each in (real, generated)
    ]
    return Tagger(names, [_fit_network(of_real, of_generated, seed) for seed in range(networks)])


def _fit_network(
    real: Sequence[tuple[Graph, Floats]], generated: Sequence[tuple[Graph, Floats]], seed: int
) -> dict[str, Floats]:
    torch.manual_seed(seed)
    chance, graph = random.Random(seed), real[0][0]
    shapes = {
        "cues": (graph.cues.shape[1], UNITS),
        "told": (UNITS, TOLD),
        "own": (UNITS, UNITS),
        "neighbours": (graph.neighbours.shape[1] * TOLD, UNITS),
        "groups": (graph.groups.shape[1], TOLD, UNITS),
        "roles": (UNITS, len(Odds._fields)),
    }
    weights = {name: 0.5 * torch.randn(shape) / shape[-2] ** 0.5 for name, shape in shapes.items()}
    weights |= {f"{name}.bias": torch.zeros(shapes[name][-1]) for name in ("cues", "own", "roles")}
    optimiser = torch.optim.AdamW(
        [one.requires_grad_() for one in weights.values()], weight_decay=0.1, fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=STEPS)
    for _ in range(STEPS):
        batch, roles = _joined([*chance.sample(real, REAL), *chance.sample(generated, GENERATED)])
        optimiser.zero_grad()
        loss = functional.binary_cross_entropy_with_logits(
            logits(weights, batch, _group_max, _dropout), roles
        )
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    return {name: one.detach().numpy() for name, one in weights.items()}


def _joined(documents: Sequence[tuple[Graph, Floats]]) -> tuple[Graph, torch.Tensor]:
    starts = np.cumsum([0, *(len(roles) for _, roles in documents[:-1])])
    shifted = [
        (graph.cues, graph.groups + start, graph.neighbours + start, roles)
        for (graph, roles), start in zip(documents, starts, strict=True)
    ]
    *arrays, roles = (torch.from_numpy(np.concatenate(parts)) for parts in zip(*shifted, strict=True))
    return Graph(*arrays), roles


def _dropout(values: torch.Tensor) -> torch.Tensor:
    return values * ((torch.rand_like(values) > DROPOUT) / (1 - DROPOUT))


def _group_max(values: torch.Tensor, members: torch.Tensor) -> torch.Tensor:
    index = members[:, None].expand_as(values)
    return torch.zeros_like(values).scatter_reduce(0, index, values, "amax", include_self=False)[members]
