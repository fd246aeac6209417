"""The seam model: a logistic regression that says how likely a new document is to start on a page.

Boosted trees were tried on the same cues. They cut real stacks no better, and were more often sure and wrong.
"""

import hashlib
import math
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import FiniteFloat

from pipelines.domain.frozen import Frozen

SHIPPED = Path(__file__).with_name("seam_model.json")
# Between these probabilities, a person confirms the cut or the lack of one.
SURE_JOIN, SURE_CUT = 0.1, 0.84
# A file is one document this many times as often as the seams alone would suggest. Blank backs show that
# it came through a sheet feeder, as stacks do.
ONE_DOCUMENT, ONE_DOCUMENT_WITH_BACKS = 12, 3
# Beyond so many pages, the odds that a document ends fall with its length, by at most this factor.
USUAL_LENGTH, MOST_FOR_LENGTH = 4, 4
# A document is so many times less likely to start on the back of a sheet.
ON_A_BACK = 5
# Pages with a plain break between them, such as "Page 1 of 1" twice, are never joined without a person.
LEAST_AT_A_BREAK = 0.7

Features = Mapping[str, float]


class SeamModel(Frozen):
    """Stored as its JSON. A feature without a weight counts for nothing."""

    version: Literal[1] = 1
    bias: FiniteFloat
    weights: dict[str, FiniteFloat]

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:12]

    def probability(self, features: Features) -> float:
        """In a pile of documents. `in_file` allows for the file being no pile at all."""
        score = self.bias + sum(self.weights.get(name, 0) * value for name, value in features.items())
        return max((1 + math.tanh(score / 2)) / 2, LEAST_AT_A_BREAK * features.get("plain_break", 0))


@cache
def shipped_seam_model() -> SeamModel:
    return SeamModel.model_validate_json(SHIPPED.read_bytes())


def backs_of_sheets(page_count: int, blank: Collection[int]) -> range:
    """The even pages, if the blank ones show that both sides of each sheet were scanned."""
    duplex = page_count % 2 == 0 and len(blank) > 1 and all(page % 2 == 0 for page in blank)
    return range(2, page_count + 1, 2) if duplex else range(0)


def in_file(probabilities: Mapping[int, float], backs: Collection[int] = ()) -> dict[int, float]:
    """A file's seams, by page, once all are known. Weak evidence counts for less where nothing else is cut.

    The model learns from piles of short documents, but many files are one document, and some are long.
    """
    odds, last_cut = {}, 1
    for page, probability in sorted(probabilities.items()):
        length = min(max((page - last_cut) / USUAL_LENGTH, 1), MOST_FOR_LENGTH)
        odds[page] = probability / max(1 - probability, 1e-6) / length / (ON_A_BACK if page in backs else 1)
        last_cut = page if odds[page] >= 1 else last_cut
    no_cut = math.prod(1 / (1 + value) for value in odds.values())
    one_document = ONE_DOCUMENT_WITH_BACKS if backs else ONE_DOCUMENT
    return {
        page: round(value / (1 + value) / (1 + (one_document - 1) * no_cut), 4)
        for page, value in odds.items()
    }
