"""Why a page was routed or not, in a sentence for the clerk. None of them quotes the page."""

import math

from pipelines.record import Guess, PageExplanation


def percent(share: float) -> str:
    """Rounded down, so that nothing is called certain."""
    return f"{min(math.floor(share * 100 + 1e-6), 99)}%"


def sure(best: Guess, seen: PageExplanation) -> str:
    source = (
        "its look" if seen.text is None else "its text" if seen.image is None else "its look and its text"
    )
    return f"By {source}, this is {percent(best.confidence)} likely to be {best.label}."


def clash(seen: PageExplanation) -> str:
    assert seen.image and seen.text
    return f"Image and text disagree: it looks like {seen.image.label}, but reads like {seen.text.label}."


def too_few_examples(best: Guess, target: float) -> str:
    return (
        f"This may be {best.label}, but the model has learnt from too few examples "
        f"to route it with {target * 100:g}% precision."
    )


def unfamiliar(best: Guess) -> str:
    return f"This may be a kind of document that the model does not know; the nearest is {best.label}."


def doubtful(best: Guess, second: Guess, needed: float) -> str:
    return (
        f"This may be {best.label} ({percent(best.confidence)}) or {second.label} ({percent(second.confidence)}); "
        f"routing needs {math.ceil(needed * 1000) / 10:g}%."
    )
