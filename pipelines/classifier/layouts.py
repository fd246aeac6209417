"""Template matching: a page is routed where people have given its very layout one class several times.

The heads learn what a class is like in general. They go on doubting a sender whose invoices bear no title.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict

from pipelines.classifier.terms import Terms
from pipelines.domain.arrays import Floats
from pipelines.domain.likelihood import likelihood
from pipelines.domain.prediction import Prediction
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Fact, Guess

# A page must have this share of a layout's terms, with rare ones counting for more.
SHARED_TERMS = 0.6
MOST_BITS_APART = 85  # of the 256 in a simhash
# The chance of error after one confirmation. It falls with their number.
ERROR_RATE = 0.12


class Layout(Fact):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    label: str
    confirmations: int
    title: str | None  # a sender's credit notes may differ from its invoices in this alone
    simhash: str
    packed_slots: bytes  # of the hashed terms that its pages have in common

    def fits(self, present: NDArray[np.bool_], idf: Floats, simhash: str, title: str | None) -> bool:
        """`present` marks the slots of the page's terms."""
        if title != self.title or (int(simhash, 16) ^ int(self.simhash, 16)).bit_count() > MOST_BITS_APART:
            return False
        slots = np.frombuffer(self.packed_slots, "<u4")
        return bool(idf[slots] @ present[slots] >= SHARED_TERMS * idf[slots].sum())


def slots_present(terms: Terms, slots: int) -> NDArray[np.bool_]:
    present = np.zeros(slots, np.bool_)
    present[np.concatenate([terms.words, terms.pieces]) % slots] = True
    return present


def confirmed_layout(
    layouts: Sequence[Layout], terms: Terms, idf: Floats, simhash: str, title: str | None
) -> Layout | None:
    """None also where layouts of different classes fit."""
    present = slots_present(terms, len(idf))
    fitting = [layout for layout in layouts if layout.fits(present, idf, simhash, title)]
    agreed = len({layout.label for layout in fitting}) == 1
    return max(fitting, key=lambda layout: layout.confirmations) if agreed else None


def as_confirmed(prediction: Prediction, layout: Layout, target: float) -> Prediction:
    """Unchanged if the confirmations are too few for the target precision."""
    best = Guess(label=layout.label, confidence=round(1 - ERROR_RATE / layout.confirmations, 4))
    if best.confidence < target:
        return prediction
    others = [
        Guess(label=guess.label, confidence=round(guess.confidence * (1 - best.confidence), 4))
        for guess in prediction.guesses
        if guess.label != best.label
    ]
    changes = {
        "guesses": (best, *others[: len(prediction.guesses) - 1]),
        "sure": True,
        "vetoed": False,
        "reason": Reason.of(
            "confirmed_layout",
            times=layout.confirmations,
            likelihood=likelihood(best.confidence),
            label=best.label,
        ),
        "explanation": prediction.explanation.model_copy(update={"threshold": target, "evidence": ()}),
    }
    return prediction.model_copy(update=changes)
