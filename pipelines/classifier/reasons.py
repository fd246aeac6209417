"""Why a page was routed or not."""

import math
from collections.abc import Sequence

from pipelines.domain.likelihood import likelihood
from pipelines.domain.options import Options
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Guess, PageExplanation

SURE_ALONE = 0.8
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


def evidence_for(label: str, seen: PageExplanation) -> tuple[str, ...]:
    """The sources that, each taken alone, give the label."""
    said = {
        "title": seen.title,
        "text": seen.text and seen.text.label,
        "image": seen.image and seen.image.label,
    }
    return tuple(source for source, own in said.items() if own == label)


def obstacle(
    best: Guess, seen: PageExplanation, contradicted: bool, of_no_class: float, needed: float, target: float
) -> Reason | None:
    """Why a page is not routed, unless it is only that two classes are close."""
    if contradicted:
        if seen.title and seen.title != best.label:
            return Reason.of("other_title", label=best.label, title=seen.title)
        return Reason.of("contradicted", label=best.label)
    if needed > 1:
        return Reason.of("too_few_examples", label=best.label, target=_percent(target))
    if of_no_class > best.confidence:
        return Reason.of("unfamiliar", label=best.label)
    return None


def disagreement(best: Guess, seen: PageExplanation) -> Reason | None:
    """If each side is sure of another class, and no title settles it. Training sees too few such pages."""
    image, text = seen.image, seen.text
    if not (image and text) or image.label == text.label or seen.title == best.label:
        return None
    both_sure = min(image.confidence, text.confidence) >= SURE_ALONE
    return Reason.of("image_and_text_disagree", image=image.label, text=text.label) if both_sure else None


def targets_missed(never_routed: Sequence[str], options: Options, *, only_scans: bool) -> list[str]:
    own = options.class_precision
    missed = [
        (f"class_precision.{label}", own[label], f"every {label}") for label in never_routed if label in own
    ]
    if len(missed) < len(never_routed):
        missed = [("target_precision", options.target_precision, "all documents")]
    return [
        f"`{setting}` is {_percent(target)}, which the model's held-out pages cannot support, "
        f"so {what} will go to review{' if scanned' * only_scans}. Lower it, or train on more examples."
        for setting, target, what in missed
    ]


def _percent(share: float) -> str:
    return f"{share * 100:g}%"
