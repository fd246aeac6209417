"""Compares two models' answers, overall and by class, and finds where the candidate is clearly worse."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from pipelines.domain.prediction import Prediction
from workers.feedback.cards import CandidateEvaluation, ClassChange, HeldOutScore, Objection
from workers.feedback.spot_checks import wilson_interval

# The share of a class that may go to review, or to another class, before a candidate is refused.
MOST_TO_REVIEW, MOST_ELSEWHERE, MOST_MISROUTED = 0.3, 0.08, 0.15
MOST_MORE_REVIEW = 0.02  # as a share of all mail
FEWEST_LOST = 3
# A loss is clear if it exceeds its limit with nine chances in ten.
Z = 1.28


class Source(Enum):
    RECENT = auto()  # mail that nobody has decided on
    LEARNT = auto()  # a decision that both models were trained on
    ADDED = auto()  # a decision that neither was trained on
    CORRECTED = auto()  # the same, but the model in use has learnt it under another label


class Answer(NamedTuple):
    label: str
    routed: bool
    confidence: float

    @classmethod
    def of(cls, prediction: Prediction) -> "Answer":
        return cls(prediction.label, prediction.sure, prediction.confidence)


class JudgedDocument(NamedTuple):
    source: Source
    truth: str | None
    before: Answer  # of the model in use
    after: Answer  # of the candidate
    weight: float

    def routes_as(self, answer: Answer) -> str | None:
        """None if that answer sends it to review, or if a person has contradicted it."""
        return answer.label if answer.routed and self.truth in (None, answer.label) else None

    def misroutes(self, answer: Answer) -> bool:
        return answer.routed and self.truth not in (None, answer.label)

    @property
    def was(self) -> str | None:
        return self.routes_as(self.before)

    @property
    def will_be(self) -> str | None:
        return self.routes_as(self.after)


def compare(
    documents: Sequence[JudgedDocument],
    labels: Collection[str],
    target: float,
    upgraded: Collection[str] = (),
) -> CandidateEvaluation:
    """`labels` are the candidate's. Mail may move to those in `upgraded`, which a new starter brought."""
    held_out = [d for d in documents if d.source in (Source.ADDED, Source.CORRECTED)]
    intended = _intended_moves(documents)

    def may_move(d: JudgedDocument) -> bool:
        return d.was not in labels or d.after.label in upgraded or (d.was, d.after.label) in intended

    checked = [d for d in documents if d.truth or not d.was or not may_move(d)]
    mail = [d for d in checked if d.source is not Source.LEARNT]
    learnt = [d for d in checked if d.source is Source.LEARNT]
    current, candidate = (_score(held_out, side) for side in ("before", "after"))
    change = sum(d.weight * (bool(d.will_be) - bool(d.was)) for d in mail)
    objections = [*_overall(held_out, current, candidate, target)]
    if -change > MOST_MORE_REVIEW and sum(bool(d.was) and not d.will_be for d in mail) >= FEWEST_LOST:
        objections.append(Objection(text=f"It would send about {-change:.0%} more of all mail to review."))
    classes = sorted({label for d in checked for label in (d.truth, d.was, d.will_be) if label})
    for label in classes:
        objections += [*_losses(label, mail)] or _losses(label, learnt)
        objections += _misroutes(label, held_out)
    return CandidateEvaluation(
        held_out=len(held_out),
        current=current,
        candidate=candidate,
        recent=sum(d.source is Source.RECENT for d in documents),
        routed_change=round(change, 3),
        classes=tuple(_change(label, mail) for label in classes),
        objections=tuple(objections),
    )


def _intended_moves(documents: Sequence[JudgedDocument]) -> set[tuple[str, str | None]]:
    """From which class to which people are moving documents, so that mail which follows is no loss.

    A slip can look like that too. So it may take half of a class at most, unless it repairs earlier examples.
    """
    overruled = Counter((d.before.label, d.truth) for d in documents if d.misroutes(d.before))
    routed = Counter(d.was for d in documents if d.source is Source.RECENT)
    moving: Counter[tuple[str | None, str | None]] = Counter(
        (d.was, d.after.label) for d in documents if d.source is Source.RECENT
    )
    partial = {move for move, count in overruled.items() if count > 1 and 2 * moving[move] <= routed[move[0]]}
    repairs = {(d.before.label, d.truth) for d in documents if d.source is Source.CORRECTED}
    return {(old, new) for old, new in partial | repairs if old != new}


def _score(held_out: Sequence[JudgedDocument], side: str) -> HeldOutScore:
    answers: list[tuple[Answer, JudgedDocument]] = [(getattr(d, side), d) for d in held_out]
    return HeldOutScore(
        right=sum(answer.label == d.truth for answer, d in answers),
        routed=sum(answer.routed for answer, _ in answers),
        routed_wrongly=sum(d.misroutes(answer) for answer, d in answers),
        errors_foreseen=sum(1 - answer.confidence for answer, _ in answers if answer.routed),
    )


def _overall(
    held_out: Sequence[JudgedDocument], current: HeldOutScore, candidate: HeldOutScore, target: float
) -> Iterator[Objection]:
    # McNemar's test: only the documents on which the two differ tell anything.
    differing = sum((d.before.label == d.truth) != (d.after.label == d.truth) for d in held_out)
    if current.right - candidate.right > 1.65 * differing**0.5:
        yield Objection(text="It gets clearly fewer right.")
    # These are mostly the hardest documents, so to route more of them is also to misroute more. That is
    # allowed within the precision target, and beyond it as far as the model's confidence is honest.
    allowed = max(candidate.errors_foreseen, (1 - target) * candidate.routed)
    if candidate.routed_wrongly > max(current.routed_wrongly + 1, allowed + 2 * allowed**0.5):
        yield Objection(text="It misroutes more, and clearly more than the precision target allows.")


def _losses(label: str, documents: Sequence[JudgedDocument]) -> Iterator[Objection]:
    own = [d for d in documents if d.was == label]
    of_them = f"of {len(own)} documents that are now routed as {label}"
    others = Counter(d.after.label for d in own if d.after.routed and d.after.label != label)
    if others.total() > 1 and _is_clear(others.total(), len(own), MOST_ELSEWHERE):
        ((other, _),) = others.most_common(1)
        text = f"It would route {others.total()} {of_them} as another class, most of them as {other}."
        yield Objection(text=text, labels=(label, other))
    before, after = sum(d.weight for d in own), sum(d.weight for d in documents if d.will_be == label)
    to_review = sum(not d.after.routed for d in own)
    net_loss = len(own) * (1 - after / before) if before else 0
    if to_review >= FEWEST_LOST and _is_clear(net_loss, len(own), MOST_TO_REVIEW):
        yield Objection(text=f"It would send {to_review} {of_them} to review.", labels=(label,))


def _misroutes(label: str, held_out: Sequence[JudgedDocument]) -> Iterator[Objection]:
    own = [d for d in held_out if d.truth == label]
    others = Counter(d.after.label for d in own if d.misroutes(d.after))
    more = others.total() - sum(d.misroutes(d.before) for d in own)
    if more >= FEWEST_LOST and _is_clear(more, len(own), MOST_MISROUTED):
        ((other, _),) = others.most_common(1)
        text = (
            f"It would misroute {others.total()} of {len(own)} documents of {label}, most of them as {other}."
        )
        yield Objection(text=text, labels=(label, other))


def _is_clear(lost: float, total: int, limit: float) -> bool:
    return lost > 0 and wilson_interval(lost, total, Z)[0] > limit


def _change(label: str, mail: Sequence[JudgedDocument]) -> ClassChange:
    own, decided = [d for d in mail if d.was == label], [d for d in mail if d.truth == label]
    return ClassChange(
        label=label,
        routed_now=len(own),
        to_review=sum(not d.after.routed for d in own),
        elsewhere=sum(d.after.routed and d.after.label != label for d in own),
        gained=sum(d.will_be == label != d.was for d in mail),
        misrouted_before=sum(d.misroutes(d.before) for d in decided),
        misrouted_after=sum(d.misroutes(d.after) for d in decided),
    )
