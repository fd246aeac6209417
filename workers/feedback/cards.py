"""What is stored about a learnt version: what it learnt from, and how it compared with the one before."""

import hashlib
from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from pipelines.domain.frozen import Frozen


class HeldOutScore(Frozen):
    """One model on decisions that it was not trained on."""

    right: int
    routed: int
    routed_wrongly: int
    errors_foreseen: float = Field(description="Among the routed, by its own confidence")


class ClassChange(Frozen):
    """What a candidate does differently with one class."""

    label: str
    routed_now: int = Field(description="Checked documents that the model before it routes as this class")
    to_review: int = Field(description="Of those, the ones that the candidate would send to review")
    elsewhere: int = Field(description="Of those, the ones that it would route as another class")
    gained: int = Field(description="Other checked documents that it would route as this class")
    misrouted_before: int = Field(description="Held-out decisions of this class that go to another")
    misrouted_after: int


class Objection(Frozen):
    """A reason to refuse a candidate."""

    text: str
    labels: tuple[str, ...] = Field((), description="The classes that the text names")


class CandidateEvaluation(Frozen):
    held_out: int
    current: HeldOutScore
    candidate: HeldOutScore
    recent: int = Field(0, description="Documents that nobody has decided on, and that both models judged")
    routed_change: float | None = Field(None, description="Estimated, as a share of all mail")
    classes: tuple[ClassChange, ...] = ()
    objections: tuple[Objection, ...] = ()


class VersionCard(Frozen):
    format: Literal[1, 2] = 2
    version: str
    parent: str  # the model that it replaced
    labels: tuple[str, ...]
    made_by: str
    made_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    automatic: bool = False
    comparison: CandidateEvaluation
    trained_on: tuple[str, ...]  # the examples' names
    trained_as: tuple[str, ...] = ()  # their labels, which format 1 lacks


def name_of_pages(sha256: str, pages: range, corners: tuple[tuple[float, float], ...] = ()) -> str:
    """As a card names an example. `corners` are those of a document in a photo."""
    return hashlib.sha256(f"{sha256} {pages} {corners}".encode()).hexdigest()[:12]


def summary(evaluation: CandidateEvaluation) -> str:
    """It names no class, so anybody may see it."""
    new, old, sentences = evaluation.candidate, evaluation.current, []
    if evaluation.held_out:
        sentences.append(
            f"Of {evaluation.held_out} decisions that were held out, it got {new.right} right and routed "
            f"{new.routed} ({new.routed_wrongly} wrongly). The model before it got {old.right} right and "
            f"routed {old.routed} ({old.routed_wrongly} wrongly)."
        )
    if evaluation.recent and evaluation.routed_change is not None:
        points = round(100 * evaluation.routed_change)
        amount = f"about {abs(points)}% {'less' if points > 0 else 'more'}" if points else "about as much"
        sentences.append(
            f"Judging also by {evaluation.recent} recent documents, {amount} of all mail will need review."
        )
    return " ".join(sentences)


def gains_and_losses(change: ClassChange) -> str | None:
    """None if nothing differs for this class."""
    phrases = [
        (change.gained, f"{change.gained} more routed"),
        (change.to_review, f"{change.to_review} of {change.routed_now} back to review"),
        (change.elsewhere, f"{change.elsewhere} of {change.routed_now} routed as another class"),
        (
            change.misrouted_before or change.misrouted_after,
            f"{change.misrouted_after} misrouted, against {change.misrouted_before} before",
        ),
    ]
    return "; ".join(phrase for count, phrase in phrases if count) or None
