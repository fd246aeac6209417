"""A prediction under the names that classes have today, where reviewers have renamed or merged some."""

from collections import defaultdict
from collections.abc import Mapping

from pipelines.classifier import reasons
from pipelines.domain.prediction import Prediction
from pipelines.domain.record import Guess


def renamed(prediction: Prediction, new_names: Mapping[str, str]) -> Prediction:
    """The confidences of merged classes add up, so a page that lay between the two may now be sure."""
    if not new_names:
        return prediction
    shares = defaultdict[str, float](float)
    for guess in prediction.guesses:
        shares[new_names.get(guess.label, guess.label)] += guess.confidence
    guesses = tuple(Guess(label=label, confidence=round(min(share, 1), 4)) for label, share in shares.items())
    seen = prediction.explanation.with_classes_renamed(new_names)
    has_gained = guesses[0].confidence > prediction.confidence
    is_final_doubt = not (prediction.sure or prediction.vetoed or prediction.wants)
    prediction = prediction.replace(guesses=guesses, explanation=seen)
    if has_gained and is_final_doubt and guesses[0].confidence >= (seen.threshold or 1):
        return prediction.replace(sure=True, reason=reasons.sure(guesses[0], seen))
    return prediction.replace(reason=prediction.reason.with_classes_renamed(new_names))
