"""For `split: auto`: whether two pages in a row belong to one document."""

from enum import Enum, auto

from pipelines.flow.case import Vote
from pipelines.flow.cues import Cues


class Seam(Enum):
    JOIN = auto()
    CUT = auto()
    DOUBTFUL = auto()


def judge_seam(vote_before: Vote, before: Cues, vote_after: Vote, after: Cues) -> Seam:
    if after.number and after.number > 1:
        return Seam.JOIN
    return Seam.CUT if after.opens or vote_after.sure else Seam.DOUBTFUL
