"""Recognises the classes that the config describes by their titles and words."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pipelines.analysis.catalogue import spaced
from pipelines.analysis.layout import PageLayout
from pipelines.analysis.titles import CLEAR, Title, TitleFinder
from pipelines.classifier import reasons
from pipelines.domain.options import ClassDescriptions
from pipelines.domain.prediction import REGIONS, Prediction
from pipelines.domain.record import Guess

LONGEST_TEXT = 20_000
# A page with so many of a class's words has all that words can show.
ENOUGH_WORDS = 4
# In log odds: a weaker match is ignored; a title adds so much to its own odds, and so do all the words.
WEAKEST, FOR_TITLE, FOR_WORDS = 2.5, 1.5, 2.7


class Match(NamedTuple):
    label: str
    confidence: float
    titled: bool


class Described:
    def __init__(self, classes: ClassDescriptions) -> None:
        self._classes = classes
        self._words = {label: set(map(spaced, own.words)) for label, own in classes.items()}
        self.titles = TitleFinder({label: own.titles for label, own in classes.items()})

    def matches(self, title: Title, page: PageLayout, *, title_is_taken: bool) -> list[Match]:
        """Best first. `title_is_taken` says that the title also names a class of the model's own."""
        text, found = spaced("\n".join(line.text for line in page.lines)[:LONGEST_TEXT]), []
        for label, own in self._classes.items():
            titled, words = label in title.kinds and bool(own.titles), self._words[label]
            share = min(sum(word in text for word in words) / max(min(len(words), ENOUGH_WORDS), 1), 1)
            if not own.titles:
                log_odds = (FOR_TITLE + FOR_WORDS) * share
            elif titled and title_is_taken and words:
                log_odds = 2 * title.strength + 3 * share
            elif titled:
                log_odds = math.log(title.strength / (1.001 - title.strength)) + FOR_TITLE + FOR_WORDS * share
            else:
                # Without its title, a page that has all the words is only proposed to a reviewer.
                log_odds = FOR_WORDS * share if title.strength < CLEAR and len(words) > 1 else 0
            if log_odds >= WEAKEST:
                found.append((math.exp(log_odds), label, titled))
        total = 1 + sum(odds for odds, _, _ in found)
        return [Match(label, odds / total, titled) for odds, label, titled in sorted(found, reverse=True)]


def overruled(prediction: Prediction, matches: Sequence[Match], target: float, *, last: bool) -> Prediction:
    """A description that fits overrules the heads, which may know nothing of its class."""
    rest, best = 1 - sum(match.confidence for match in matches), matches[0]
    shares = {guess.label: rest * guess.confidence for guess in prediction.guesses}
    shares |= {match.label: match.confidence + shares.get(match.label, 0) for match in matches}
    ranked = sorted(shares.items(), key=lambda share: (share[0] != best.label, -share[1]))[:4]
    guesses = tuple(Guess(label=label, confidence=round(share, 4)) for label, share in ranked)
    sure, seen = guesses[0].confidence >= target, prediction.explanation
    title, evidence = (best.label, "title") if best.titled else (seen.title, "text")
    seen = seen.replace(threshold=target, title=title, evidence=("description", evidence))
    return prediction.replace(
        guesses=guesses,
        sure=sure,
        vetoed=False,
        reason=reasons.sure(guesses[0], seen) if sure else reasons.doubtful(guesses, target, target),
        explanation=seen,
        wants=None if sure or last else REGIONS[-1],
    )
