"""Why a page was routed or not."""

import math
from collections.abc import Sequence

from pipelines.domain.likelihood import likelihood
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Guess, PageExplanation

_EVIDENCE = {
    "description": "the config's description",
    "title": "its title",
    "text": "its text",
    "image": "its look",
}


def sure(best: Guess, seen: PageExplanation) -> Reason:
    *first, last = [_EVIDENCE[source] for source in seen.evidence] or ["its look and text taken together"]
    evidence = f"{', '.join(first)} and {last}" if first else last
    return Reason.of("sure", evidence=evidence, likelihood=likelihood(best.confidence), label=best.label)


def doubtful(guesses: Sequence[Guess], needed: float, target: float) -> Reason:
    best, second = guesses[:2]
    return Reason.of(
        "unsure",
        label=best.label,
        likelihood=likelihood(best.confidence),
        second=second.label,
        second_likelihood=likelihood(second.confidence),
        needed=f"{math.ceil(needed * 1000 - 1e-3) / 10:g}%",
        target=_percent(target),
    )


def mistitled(best: Guess, title: str | None) -> Reason:
    if title:
        return Reason.of("other_title", label=best.label, title=title)
    return Reason.of("no_title", label=best.label)


def clash(image: Guess, text: Guess) -> Reason:
    return Reason.of("image_and_text_disagree", image=image.label, text=text.label)


def out_of_reach(best: Guess, target: float) -> Reason:
    return Reason.of("too_few_examples", label=best.label, target=_percent(target))


def unfamiliar(best: Guess) -> Reason:
    return Reason.of("unfamiliar", label=best.label)


def target_missed(setting: str, target: float, what: str) -> str:
    return (
        f"`{setting}` is {_percent(target)}, which the model's held-out pages cannot support, "
        f"so {what} will go to review. Lower it, or train on more examples."
    )


def _percent(share: float) -> str:
    return f"{share * 100:g}%"
