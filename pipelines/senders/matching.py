"""How likely each value on a page is to be the one that stands where a sender's confirmed values stood.

A span's score against a slot is a weighted sum of their likenesses. A value's score is that of its best span,
averaged over the confirmed documents. A softmax compares the values with each other, and with "none fits".
`python -m tools.senders` learns the weights.
"""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel, Prefix

from pipelines.analysis.layout import TextSpan
from pipelines.domain.arrays import Floats
from pipelines.domain.fields import FieldValue
from pipelines.senders.slots import Slot

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
# From this probability on, a value is sure.
SURE = 0.9
CONTEXTS = ("label", "row", "after", "above", "below", "row_above")
# So many letters at the end of a label are the same whatever OCR joins to its start.
LABEL_END = 8
SHAPES = ((re.compile(r"\d"), "9"), (re.compile(r"[^\W\d_]"), "a"), (re.compile(" "), ""))

Cues = dict[str, NDArray[Any]]


class Evidence(NamedTuple):
    """About one field of one page."""

    pairs: Cues  # slots by spans
    owners: NDArray[np.intp]  # for each slot, the number of its confirmed document
    choices: NDArray[np.intp]  # slots by spans: the number of the value that the span gives, read as the slot
    of_values: Cues
    of_none: dict[str, float]


@cache
def shipped_weights(model: str) -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())[model]
    return weights


def weighted(cues: Mapping[str, Any], weights: Mapping[str, float]) -> Any:
    return sum(np.float32(weights[name]) * cue for name, cue in cues.items())


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max())
    shares: Floats = odds / odds.sum()
    return shares


def found_at(span: TextSpan | None, value: str, probability: float) -> FieldValue:
    return FieldValue(
        value=value,
        sure=probability >= SURE,
        confidence=min(round(probability, 3), 0.999),
        page=span.line.page.number if span else None,
        box=span.box if span else None,
        source=span.line.page.source if span else "text",
    )


def probabilities(evidence: Evidence, weights: Mapping[str, float]) -> tuple[Floats, Floats]:
    """Of each value and, last, of none. Then each slot's score for each span."""
    scores = weighted(evidence.pairs, weights)
    count = len(next(iter(evidence.of_values.values())))
    best = np.full((evidence.owners.max() + 1, count), -np.inf, np.float32)
    np.maximum.at(best, (evidence.owners[:, None], evidence.choices), scores)
    best[np.isinf(best)] = 0
    # A value that fits the newest document alone may be in a new layout.
    values = (1 - weights["best"]) * best.mean(axis=0) + weights["best"] * best.max(axis=0)
    values += weighted(evidence.of_values, weights)
    return softmax(np.append(values, weighted(evidence.of_none, weights))), scores


def likenesses(known: Sequence[Slot], found: Sequence[Slot]) -> Cues:
    one, other = Slot(*zip(*known, strict=True)), Slot(*zip(*found, strict=True))  # type: ignore[arg-type]

    def pair(name: str) -> tuple[NDArray[Any], NDArray[Any]]:
        return np.array(getattr(one, name))[:, None], np.array(getattr(other, name))

    def same(name: str) -> NDArray[Any]:
        return np.equal(*pair(name))  # type: ignore[no-any-return]

    def apart(name: str) -> Floats:
        return np.abs(np.subtract(*pair(name), dtype=np.float32))  # type: ignore[no-any-return]

    texts = {name: (getattr(one, name), getattr(other, name)) for name in CONTEXTS}
    texts["label_end"] = tuple([label[-LABEL_END:] for label in side] for side in texts["label"])  # type: ignore[assignment]
    cues: Cues = {}
    for name, (known_texts, found_texts) in texts.items():
        alike = _alike(known_texts, found_texts)
        present = np.array([bool(text) for text in known_texts])[:, None]
        cues |= {f"{name} alike": present * _above(alike, 0.5), f"{name} same": present * _above(alike, 0.85)}
        cues |= {f"{name} expected": present & (alike >= 0), f"{name} absent": ~present & (alike == 1)}
    shape = _alike(*([_shape(text) for text in side.text] for side in (one, other)))
    across, down = np.minimum(apart("left"), apart("right")), apart("middle")
    edges = _alike(*([edges.replace("w", " ") for edges in side.edges] for side in (one, other)))
    last_pages = np.logical_and(*pair("on_last_page"))
    on_page = same("page") | last_pages
    return cues | {
        "shape alike": shape,
        "shape same": shape == 1,
        "start alike": _alike(one.text, other.text, Prefix.normalized_similarity),
        "edges same": edges == 1,
        "skipped same": same("skipped"),
        "column near": np.exp(-across / 0.1),
        "column same": np.exp(-across / 0.015),
        "height near": np.exp(-down / 0.15) * on_page,
        "place same": np.exp(-across / 0.03 - down / 0.012) * on_page,
        "size apart": np.minimum(apart("size"), 1),
        "page same": same("page"),
        "last page": last_pages,
        "first same": same("first"),
        "last same": same("last"),
    }


def _alike(known: Sequence[str], found: Sequence[str], scorer: Any = Indel.normalized_similarity) -> Floats:
    return process.cdist(known, found, scorer=scorer, dtype=np.float32)  # type: ignore[arg-type]


def _above(likeness: Floats, least: float) -> Floats:
    return np.maximum(likeness - least, 0) / (1 - least)


def _shape(text: str) -> str:
    for characters, mark in SHAPES:
        text = characters.sub(mark, text)
    return text
