from typing import Literal, get_args

from pipelines.domain.frozen import Frozen
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Guess, PageExplanation

# The parts of a page, in the order in which the cascade reads them.
Region = Literal["headings", "body"]
REGIONS: tuple[Region, ...] = get_args(Region)


class Prediction(Frozen):
    """What the model makes of one page so far."""

    guesses: tuple[Guess, ...]  # best first
    sure: bool
    vetoed: bool = False  # unsure for another cause than low confidence
    reason: Reason
    explanation: PageExplanation
    wants: Region | None  # what to read next; None once the cascade is over
    simhash: str = ""  # 256 bits in hex; pages that are alike differ in few of them

    @property
    def label(self) -> str:
        return self.guesses[0].label

    @property
    def confidence(self) -> float:
        return self.guesses[0].confidence
