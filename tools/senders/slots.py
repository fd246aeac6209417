"""Trains `matching.py` on pairs of real documents: one or two confirmed, and a later one to be read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch

from pipelines.domain.fields import BUILT_IN, FieldValue
from pipelines.senders.confirmed import ConfirmedDocument, ConfirmedValue, terms_of
from pipelines.senders.following import Follower, Precedent
from pipelines.senders.identity import SAME_LAYOUT
from pipelines.senders.matching import SlotEvidence
from tools.senders.corpus import LabelledDocument

FIELDS = ("number", "date", "total", "issuer", "recipient", "net", "tax", "due_date", "order_number")
# A site may mean the second where the model reads the first.
CONVENTIONS = {"net": "total", "tax": "total", "due_date": "date", "order_number": "number"}
SERIES_A_FAMILY, STRANGERS = 12, 150
# The spans that are least like any slot hardly change the loss, so training drops them.
MOST_SPANS = 40
PENALTY = 0.3
# The weight of a case whose value is taken away. Few real documents lack theirs.
SMUDGED = 0.25


class SlotCase(NamedTuple):
    family: str
    evidence: SlotEvidence
    right: list[int]  # among the values, where the last is "none fits"
    weight: float


def slot_cases(documents: Sequence[LabelledDocument], random: Random) -> Iterator[SlotCase]:
    families: dict[str, list[LabelledDocument]] = defaultdict(list)
    for document in documents:
        families[document.family].append(document)
    confirmed = {document: document.confirmed() for document in documents}
    for members in families.values():
        names = {document.name for document in members}
        for _ in range(min(SERIES_A_FAMILY, 3 * (len(names) - 1))):
            later = random.choice(members)
            # Some families hold one document several times, as a photo and a scan.
            if not (others := [one for one in members if _key_values(one) != _key_values(later)]):
                continue
            earlier = random.sample(others, min(len(others), random.choice([1, 2, 2, 3])))
            known = [confirmed[document] for document in earlier]
            # A family may have several layouts.
            is_alike = max(_shared(one, later) for one in known) >= SAME_LAYOUT or "series" in later.name
            yield from _cases(known, later, random, same_layout=is_alike)
    # A sender's new layout is no more like its old one than a stranger's is.
    for later in random.sample(documents, STRANGERS):
        others = random.sample([document for document in documents if document.family != later.family], 15)
        stranger = max((confirmed[other] for other in others), key=lambda other: _shared(other, later))
        yield from _cases([stranger], later, random, same_layout=False)


def _key_values(document: LabelledDocument) -> list[tuple[str, ...] | None]:
    return [document.truth.get(name) for name in ("number", "date", "total")]


def _shared(confirmed: ConfirmedDocument, document: LabelledDocument) -> float:
    return float(np.isin(confirmed.terms, terms_of(document.layout.text)).mean())


def _cases(
    earlier: list[ConfirmedDocument], later: LabelledDocument, random: Random, *, same_layout: bool = True
) -> Iterator[SlotCase]:
    follower, shared = Follower(later.layout, later.read), [_shared(one, later) for one in earlier]
    for name in (name for name in FIELDS if name in later.truth):
        asked = CONVENTIONS.get(name, name) if random.random() < 0.5 else name
        # The series at hand have tables of much the same length, but a site's do not.
        drop = random.uniform(-0.4, 0.4) if BUILT_IN[name] == "amount" and random.random() < 0.4 else 0
        precedents = [
            Precedent(_as_precedent(one, name, asked, drop), share, one.id)
            for one, share in zip(earlier, shared, strict=True)
            if name in one.values and one.values[name].value and share >= 0.7 * max(shared)
        ]
        choices = follower.options(BUILT_IN[name], precedents, _as_if_unseen(later, asked, random))
        if not choices:
            continue
        right = [at for at, value in enumerate(choices.values) if later.is_right(name, value)]
        none = len(choices.values)
        yield _cut(later.family, choices.evidence, right if right and same_layout else [*right, none], 1)
        if right and same_layout and random.random() < 0.3:
            # The same page with its value smudged, or on a page that is missing.
            kept = ~np.isin(choices.evidence.choices, right).any(axis=0)
            if kept.any():
                yield _cut(later.family, _only(choices.evidence, np.flatnonzero(kept)), [none], SMUDGED)


def _as_precedent(confirmed: ConfirmedDocument, name: str, asked: str, drop: float) -> ConfirmedValue:
    value, read = confirmed.values[name], confirmed.values.get(asked, ConfirmedValue(value="", given=False))
    slots = tuple(slot._replace(middle=slot.middle + drop) for slot in value.slots)
    return value.model_copy(update={"read": read.read, "read_surely": read.read_surely, "slots": slots})


def _as_if_unseen(document: LabelledDocument, name: str, random: Random) -> FieldValue | None:
    """The general model has learnt from these documents, and does worse on a site's."""
    same_kind = [value for other, value in document.read.items() if BUILT_IN[other] == BUILT_IN[name]]
    chance = random.random()
    if chance < 0.12 and same_kind:
        return random.choice(same_kind).model_copy(update={"confidence": random.uniform(0.3, 0.95)})
    return None if chance < 0.4 else document.read.get(name)


def _only(evidence: SlotEvidence, spans: np.ndarray) -> SlotEvidence:
    pairs = {
        name: np.broadcast_to(cue, evidence.choices.shape)[:, spans] for name, cue in evidence.pairs.items()
    }
    return evidence._replace(pairs=pairs, choices=evidence.choices[:, spans])


def _cut(family: str, evidence: SlotEvidence, right: list[int], weight: float) -> SlotCase:
    alike = sum(cue for name, cue in evidence.pairs.items() if name.endswith(("alike", "same", "near")))
    order = np.argsort(-(np.max(alike, axis=0) + 3 * np.isin(evidence.choices, right).any(axis=0)))
    return SlotCase(family, _only(evidence, order[:MOST_SPANS]), right, weight)


def fit_slots(cases: Sequence[SlotCase]) -> dict[str, float]:
    """`matching.probabilities` for all cases at once, under a gradient."""
    first = cases[0].evidence
    of_none = sorted({name for case in cases for name in case.evidence.of_none})
    names = [*first.pairs, *first.of_values, *of_none]
    pairs, cells, documents, case_of_value, is_right = ([] for _ in range(5))
    value_of_cell: list[int] = []
    values: list[list[float]] = []
    for number, (_, evidence, right, _) in enumerate(cases):
        present, choices = np.unique(evidence.choices, return_inverse=True)
        count = evidence.owners.max() + 1
        pairs.append(np.stack([cue.ravel() for cue in evidence.pairs.values()], 1).astype(np.float32))
        cells.append((len(value_of_cell) + choices * count + evidence.owners[:, None]).ravel())
        value_of_cell += np.repeat(len(values) + np.arange(len(present)), count).tolist()
        documents += [count] * len(present)
        values += np.stack([cue[present] for cue in evidence.of_values.values()], 1).tolist()
        case_of_value += [number] * len(present)
        is_right += np.isin(present, right).tolist()
    none = torch.tensor([[float(case.evidence.of_none.get(name, 0)) for name in of_none] for case in cases])
    is_right += [len(next(iter(case.evidence.of_values.values()))) in case.right for case in cases]
    pair_cues, cell = torch.from_numpy(np.concatenate(pairs)), torch.from_numpy(np.concatenate(cells))
    value, value_cues, counts = torch.tensor(value_of_cell), torch.tensor(values), torch.tensor(documents)
    case, rights = torch.tensor([*case_of_value, *range(len(cases))]), torch.tensor(is_right)
    importance = torch.tensor([case.weight for case in cases])
    start = [0.5 * name.endswith(("alike", "same", "near")) for name in names]
    weights = torch.tensor(start, requires_grad=True)

    def reduced(scores: torch.Tensor, groups: torch.Tensor, size: int, how: str) -> torch.Tensor:
        return torch.zeros(size).scatter_reduce(0, groups, scores, how, include_self=False)

    def loss() -> torch.Tensor:
        of_pairs, of_values, for_none = torch.split(
            weights, [len(first.pairs), len(first.of_values), len(of_none)]
        )
        scores = reduced(pair_cues @ of_pairs, cell, len(value), "amax")
        means = reduced(scores, value, len(counts), "sum") / counts
        logits = torch.cat([means + value_cues @ of_values, none @ for_none])
        odds = (logits - reduced(logits, case, len(cases), "amax")[case].detach()).exp()
        shares = reduced(odds * rights, case, len(cases), "sum") / reduced(odds, case, len(cases), "sum")
        # A few labels are wrong, so no case may cost without bound.
        return -((shares + 0.003).log() * importance).sum() + PENALTY * (weights**2).sum()

    # A likeness never speaks against a span, nor a difference for it, whatever a few documents suggest.
    against = ("differs", "apart", "illegible")
    signs = torch.tensor([0 if name in of_none else -1 if name.endswith(against) else 1 for name in names])
    optimiser = torch.optim.Adam([weights], 0.1)
    for _ in range(200):
        optimiser.zero_grad()
        torch.autograd.backward(loss())
        optimiser.step()
        with torch.no_grad():
            weights.mul_(weights * signs >= 0)
    return {name: round(weight, 3) + 0.0 for name, weight in zip(names, weights.tolist(), strict=True)}
