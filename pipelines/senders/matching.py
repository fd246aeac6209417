"""How likely each value on a page is to be the one that stands where a sender's confirmed values stood.

A span's score against a slot is a weighted sum of their likenesses. A value's score is that of its best span,
averaged over the confirmed documents. A softmax compares the values with each other, and with "none fits".
`python -m tools.senders` learns the weights.
"""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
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
# From this probability on, a value is sure. `python -m tools.senders --check` gives the precision there.
SURE = 0.8
CONTEXTS = ("label", "row", "after", "above", "below", "row_above")
# So many letters at the end of a label are the same whatever OCR joins to its start.
LABEL_END = 8
SHAPES = ((re.compile(r"\d"), "9"), (re.compile(r"[^\W\d_]"), "a"), (re.compile(" "), ""))

Cues = dict[str, NDArray[Any]]


class SlotEvidence(NamedTuple):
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


def probabilities(evidence: SlotEvidence, weights: Mapping[str, float]) -> tuple[Floats, Floats]:
    """Of each value and, last, of none. Then each slot's score for each span."""
    scores = weighted(evidence.pairs, weights)
    count = len(next(iter(evidence.of_values.values())))
    best = np.full((evidence.owners.max() + 1, count), -np.inf, np.float32)
    np.maximum.at(best, (evidence.owners[:, None], evidence.choices), scores)
    best[np.isinf(best)] = 0
    values = best.mean(axis=0) + weighted(evidence.of_values, weights)
    return softmax(np.append(values, weighted(evidence.of_none, weights))), scores


def likenesses(known: Sequence[Slot], found: Sequence[Slot]) -> Cues:
    one, other = (dict(zip(Slot._fields, zip(*slots, strict=True), strict=True)) for slots in (known, found))

    def same(name: str) -> NDArray[np.bool_]:
        return np.equal.outer(one[name], other[name])

    def moved(name: str) -> Floats:
        return np.subtract.outer(one[name], other[name], dtype=np.float32)

    def apart(name: str, start: str) -> Floats:
        """On the sheet, or from where the print starts."""
        nearer: Floats = np.minimum(np.abs(moved(name)), np.abs(moved(name) - moved(start)))
        return nearer

    def alike(name: str, form: Callable[[str], str] = str) -> Floats:
        return _alike([*map(form, one[name])], [*map(form, other[name])])

    cues: Cues = {}
    words = {}
    for name in CONTEXTS:
        present, likeness = np.array([*map(bool, one[name])])[:, None], alike(name)
        words[name] = present * likeness
        cues |= {f"{name} absent": ~present & (likeness == 1), f"{name} differs": present & (likeness < 0.5)}

    shape, down = alike("text", _shape), apart("middle", "head")
    across = np.minimum(apart("left", "margin"), apart("right", "margin"))
    on_page = same("page") | np.logical_and.outer(one["on_last_page"], other["on_last_page"])
    in_column = np.exp(-across / 0.05)
    ends_alike = _above(alike("label", lambda label: label[-LABEL_END:]), 0.8) * _above(words["label"], 0.5)
    labelled = np.maximum(_above(words["label"], 0.8), ends_alike)
    # It has the label, or the heading, and is cut out of its line in the same way.
    anchored = np.maximum(labelled, _above(words["above"], 0.8) * in_column) * _above(shape, 0.3) ** 0.5
    anchored *= (alike("edges", lambda edges: edges.replace("w", " ")) == 1) & (
        same("skipped") | (in_column > 0.7)
    )
    # A head that is repeated on every page has no rival in itself.
    texts, text_of = np.unique(other["text"], return_inverse=True)
    by_text = np.zeros((len(texts), len(known)), np.float32)
    np.maximum.at(by_text, text_of, anchored.T)
    return cues | {
        "anchored": anchored,
        "anchored alone": anchored**2 / np.maximum(by_text.sum(axis=0), 1)[:, None],
        "anchored in column": anchored * in_column,
        "above alike": _above(words["above"], 0.5),
        "shape alike": shape,
        "shape same": shape == 1,
        "start alike": _alike(one["text"], other["text"], Prefix.normalized_similarity),
        "column same": np.exp(-across / 0.015),
        "height near": np.exp(-down / 0.15) * on_page,
        "place same": np.exp(-across / 0.03 - down / 0.012) * on_page,
        "size apart": np.minimum(np.abs(moved("size")), 1),
        "order same": same("first") & same("last"),
    }


def _alike(known: Sequence[str], found: Sequence[str], scorer: Any = Indel.normalized_similarity) -> Floats:
    return process.cdist(known, found, scorer=scorer, dtype=np.float32)


def _above(likeness: Floats, least: float) -> Floats:
    return ((likeness - least) / (1 - least)).clip(min=0)


@lru_cache(maxsize=8192)
def _shape(text: str) -> str:
    for characters, mark in SHAPES:
        text = characters.sub(mark, text)
    return text
