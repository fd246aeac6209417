"""The small graph network that scores each candidate for each field.

`logits` uses only what numpy and torch have in common, so training runs the very same code.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pipelines.domain.fields import BUILT_IN, FieldType
from pipelines.fields.features import Features

# The last two are further names in the recipient's address.
OUTPUTS: dict[str, FieldType] = {
    **{name: kind for name, kind in BUILT_IN.items() if name != "deadline"},
    "contact": "name",
    "department": "name",
}
ROUNDS = 2


def logits(weights: Mapping[str, Any], seen: Features, dropout: Callable[[Any], Any] = lambda x: x) -> Any:
    """Rows by outputs."""
    texts = (seen.tokens @ weights["tokens"] @ weights["text"] + weights["text.bias"]).clip(min=0)
    rows = (
        dropout(texts[seen.texts]).reshape(len(seen.texts), -1) @ weights["texts"]
        + seen.cues @ weights["cues"]
        + seen.places @ weights["places"]
    ).clip(min=0)
    for step in range(ROUNDS):
        said = (rows @ weights[f"{step}.say"]).reshape(len(rows), len(seen.relations), -1).clip(-8, 8)
        heard = dropout(rows) @ weights[f"{step}.own"] + weights[f"{step}.bias"]
        for number, (members, group) in enumerate(seen.relations):
            heard = (
                heard + _soft_maximum(members, said[:, number])[group] @ weights[f"{step}.relation.{number}"]
            )
        rows = rows + heard.clip(min=0) @ weights[f"{step}.out"]
    return dropout(rows) @ weights["outputs"]


def _soft_maximum(members: Any, values: Any) -> Any:
    """For each group and each column, so that one telling member is not drowned by the others."""
    shares = 2**values
    return (members @ (shares * values)) / (members @ shares + 0.01)


def with_known(seen: Features, tokens: NDArray[np.uint32], cues: NDArray[np.uint32]) -> Features:
    """With one column for each hash in these sorted vocabularies. Other tokens and cues are dropped."""
    return seen._replace(tokens=_known(seen.tokens, tokens), cues=_known(seen.cues, cues))


def _known(bags: csr_array, vocabulary: NDArray[np.uint32]) -> csr_array:
    hashes = bags.indices.astype(np.uint32)
    columns = np.searchsorted(vocabulary, hashes).clip(max=len(vocabulary) - 1)
    weights = bags.data * (vocabulary[columns] == hashes)
    return csr_array((weights, columns, bags.indptr), (bags.shape[0], len(vocabulary)))
