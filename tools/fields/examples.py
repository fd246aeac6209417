"""A document as the network trains on it."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.fields import comparable
from pipelines.domain.text import PageText
from pipelines.fields.candidates import Candidate
from pipelines.fields.features import NOT_FOUND, NOT_PRINTED, Features, describe
from pipelines.fields.network import OUTPUTS

# The right values of each field that is known. One that is not printed has none.
Truth = Mapping[str, Collection[str]]


class FieldExample(NamedTuple):
    features: Features
    # Rows by outputs: which rows compete, and which of them are right. Both are empty for an unknown field.
    competing: NDArray[np.bool_]
    right: NDArray[np.bool_]


def example_of(
    pages: Mapping[int, PageText], label: str | None, truth: Truth
) -> tuple[list[Candidate], FieldExample]:
    candidates, features = describe(DocumentLayout(pages), label)
    competing = np.zeros((len(candidates) + 2, len(OUTPUTS)), bool)
    right = competing.copy()
    for at, (field, kind) in enumerate(OUTPUTS.items()):
        if field in truth:
            keys = {comparable(value, kind) for value in truth[field]}
            competing[:, at] = [*(one.type == kind for one in candidates), True, True]
            right[:NOT_PRINTED, at] = [one.type == kind and one.key in keys for one in candidates]
            right[NOT_FOUND if keys else NOT_PRINTED, at] = not right[:, at].any()
    return candidates, FieldExample(features, competing, right)
