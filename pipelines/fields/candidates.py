"""A candidate: one way to read some print as a value. Generators propose them, and the model chooses."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pipelines.analysis.layout import TextSpan
from pipelines.domain.fields import FieldType, comparable

# The cue of a value whose check digits do not fit. It may be what is printed, but it is never sure.
CHECK_FAILED = "check_failed"


class Candidate(NamedTuple):
    type: FieldType
    value: str
    span: TextSpan
    # Named facts about it, such as "check digits fit". The model has learnt what each is worth.
    cues: list[str]

    @property
    def key(self) -> str:
        """The same for every print of its value."""
        return _comparable(self.value, self.type)


_comparable = lru_cache(maxsize=4096)(comparable)


def cues(**facts: object) -> list[str]:
    """The name of each fact that is true, and name and value of each that is a number or a text."""
    return [
        name if fact is True else f"{name}={fact}"
        for name, fact in facts.items()
        if fact is not None and fact is not False
    ]


def bucket(number: float, edges: Sequence[float] = (1, 2, 3, 4, 6, 9, 15)) -> int:
    return bisect_right(edges, number)
