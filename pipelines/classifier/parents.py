from collections.abc import Sequence

from pipelines.domain.options import Options
from pipelines.domain.prediction import Prediction
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Guess


def sure_parent(vote: Prediction, labels: Sequence[str], options: Options) -> Prediction | None:
    """A page that is unsure between invoice and budget may surely be finance.

    The confidences are calibrated, so each page that passes meets the precision target by itself.
    """
    if vote.sure or vote.wants or vote.vetoed:
        return None
    for parent in options.taxonomy.parents(vote.label, labels):
        children = [guess for guess in vote.guesses if options.taxonomy.covers(parent, guess.label)]
        confidence = sum(child.confidence for child in children)
        strictest = max(options.class_precision.get(child.label, 0) for child in children)
        bar = max(options.target_precision, strictest)
        if confidence >= bar:
            guesses = (Guess(label=parent, confidence=min(confidence, 1)), *vote.guesses)
            reason = Reason.of("sure_parent", label=vote.label, likelihood=f"{confidence:.0%}", parent=parent)
            return vote.replace(guesses=guesses, sure=True, reason=reason)
    return None
