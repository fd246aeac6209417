"""A candidate's evaluation in plain words, for the commands and the Model page."""

from workers.feedback.cards import CandidateEvaluation, ClassChange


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
