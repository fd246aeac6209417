"""Chooses among the readings of one field, and says whether the choice is sure."""

from collections.abc import Iterable
from typing import NamedTuple

from pipelines.analysis.layout import TextSpan
from pipelines.domain.fields import FieldValue

# A sure value has this score, and this lead over any other value.
SURE_SCORE = 0.8
SURE_LEAD = 0.15
# The least confidence of OCR in a word, where nothing else bears its reading out.
SURE_READING = 0.9
LEAST_SCORE = 0.25


class Candidate(NamedTuple):
    value: str
    score: float
    span: TextSpan
    # The print can be read in two ways, or it fails its check digits.
    doubtful: bool = False
    # Arithmetic or check digits bear the reading out.
    checked: bool = False
    names: tuple[str, ...] = ()

    @property
    def unspaced(self) -> str:
        return self.value.replace(" ", "")


def choose(candidates: Iterable[Candidate]) -> FieldValue | None:
    """Of two with the same score, the earlier wins."""
    ranked = sorted(candidates, key=lambda candidate: -candidate.score)
    if not ranked or ranked[0].score < LEAST_SCORE:
        return None
    best = ranked[0]
    same = [candidate for candidate in ranked if candidate.unspaced == best.unspaced]
    rival = max((candidate.score for candidate in ranked if candidate.unspaced != best.unspaced), default=0)
    line = best.span.line
    legible = (
        best.span.confidence >= SURE_READING
        or any(candidate.checked for candidate in same)
        or len({candidate.span.line for candidate in same}) > 1
    )
    lead = round(best.score - rival, 3)
    sure = round(best.score, 3) >= SURE_SCORE and lead >= SURE_LEAD and legible and not best.doubtful
    strength = min(best.score, 1) * min(1, 0.6 + 2 * lead)
    return FieldValue(
        value=best.value,
        sure=sure,
        confidence=round(0.9 + 0.09 * strength if sure else 0.85 * strength, 2),
        page=line.page.number,
        box=best.span.box,
        source=line.page.source,
        names=best.names,
    )
