"""A small graph network that says of each number how likely it is a row's amount, quantity or unit price."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pipelines.domain.arrays import Floats
from pipelines.items.cues import NumberCues
from pipelines.items.rows import Number
from pipelines.system.locks import one_blas_thread

WEIGHTS = Path(__file__).with_name("tagger.npz")


class Odds(NamedTuple):
    """For each role, the logarithm of the odds that a number has it."""

    amount: float
    quantity: float
    unit_price: float


class Graph(NamedTuple):
    """Arrays with a row for each number."""

    cues: Any
    # For each kind of group (rows, columns, pages), the one that the number is in.
    groups: Any
    # The numbers above and below it in its column, and the last ones of the rows above and below; or itself.
    neighbours: Any


def graph_of(described: NumberCues, names: Sequence[str]) -> Graph:
    index = {number: at for at, number in enumerate(described.cues)}
    known = {name: at for at, name in enumerate(names)}
    cues = np.zeros((len(index), len(names)), np.float32)
    for row, of_number in zip(cues, described.cues.values(), strict=True):
        present = [name for name in of_number if name in known]
        row[[known[name] for name in present]] = [of_number[name] for name in present]
    # A group goes by the index of its first number.
    groups, neighbours = np.zeros((len(index), 3), int), np.arange(len(index))[:, None].repeat(4, 1)
    first_on: dict[int, int] = {}
    for column in described.columns:
        members = [index[number] for number in column]
        groups[members, 1], neighbours[members[1:], 0], neighbours[members[:-1], 1] = (
            members[0],
            members[:-1],
            members[1:],
        )
    for number, at in index.items():
        groups[at, 0], groups[at, 2] = (
            index[number.row.numbers[0]],
            first_on.setdefault(number.row.page.number, at),
        )
    for upper, lower in pairwise(dict.fromkeys(number.row for number in index)):
        neighbours[[index[number] for number in lower.numbers], 2] = index[upper.numbers[-1]]
        neighbours[[index[number] for number in upper.numbers], 3] = index[lower.numbers[-1]]
    return Graph(cues, groups, neighbours)


def logits(
    weights: Mapping[str, Any],
    graph: Graph,
    group_max: Callable[[Any, Any], Any],
    dropout: Callable[[Any], Any],
) -> Any:
    """Numbers by roles. Training runs this very code on torch's tensors."""
    own = (dropout(graph.cues) @ weights["cues"] + weights["cues.bias"]).clip(min=0)
    told = dropout(own) @ weights["told"]
    heard = dropout(own) @ weights["own"] + weights["own.bias"]
    heard = heard + dropout(told[graph.neighbours].reshape(len(own), -1)) @ weights["neighbours"]
    for kind, members in enumerate(graph.groups.T):
        heard = heard + dropout(group_max(told, members)) @ weights["groups"][kind]
    return dropout(own + heard.clip(min=0)) @ weights["roles"] + weights["roles.bias"]


class Tagger(NamedTuple):
    names: Sequence[str]  # of the cues
    networks: Sequence[Mapping[str, Floats]]  # their logits are averaged

    def tag(self, described: NumberCues) -> dict[Number, Odds]:
        if not described.cues:
            return {}
        graph = graph_of(described, self.names)
        with one_blas_thread():
            scores = [logits(weights, graph, _group_max, lambda x: x) for weights in self.networks]
        mean = np.mean(scores, axis=0)
        return dict(zip(described.cues, map(Odds._make, mean.tolist()), strict=True))

    def save(self, path: Path) -> None:
        stacked = {
            name: np.array([one[name] for one in self.networks], np.float16) for name in self.networks[0]
        }
        np.savez_compressed(path, allow_pickle=False, names=self.names, **stacked)


@cache
def shipped_tagger() -> Tagger:
    with np.load(WEIGHTS) as stored:
        stacked = {name: stored[name].astype(np.float32) for name in stored if name != "names"}
        networks = [dict(zip(stacked, one, strict=True)) for one in zip(*stacked.values(), strict=True)]
        return Tagger(stored["names"].tolist(), networks)


def _group_max(values: Floats, members: Any) -> Any:
    order = np.argsort(members, kind="stable")
    _, starts, inverse = np.unique(members[order], return_index=True, return_inverse=True)
    largest = np.empty_like(values)
    largest[order] = np.maximum.reduceat(values[order], starts)[inverse]
    return largest
