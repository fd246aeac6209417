"""Trains a candidate, and has it and the model in use judge the same documents.

The candidate learns every decision and is tested by cross-validation, so no decision is spent on testing
alone.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipelines.classifier.model import Model
from pipelines.domain.options import Options
from pipelines.training.example import Example, predict_example
from pipelines.training.fit import learn
from workers.feedback.cards import CandidateEvaluation, Objection, VersionCard
from workers.feedback.comparison import Answer, JudgedDocument, Source, compare
from workers.feedback.recent_mail import stratified_sample

FOLDS = 3
MOST_A_FOLD = 200
# With more examples than this, one fold tells enough and the others would take long.
MANY_EXAMPLES = 2000
FEWEST_ADDED = 10


class NewEvidence(NamedTuple):
    """Each is a set of examples' names."""

    added: frozenset[str]
    corrected: frozenset[str]
    withdrawn: frozenset[str]  # undone, rejected or erased

    @classmethod
    def since(cls, card: VersionCard | None, examples: Sequence[Example]) -> "NewEvidence":
        now = {example.name: example.label for example in examples}
        if card is None:
            return cls(frozenset(now), frozenset(), frozenset())
        then = dict(zip(card.trained_on, card.trained_as, strict=False))
        kept = now.keys() & card.trained_on
        # A card of format 1 shows a correction only where the class is new.
        corrected = (n for n in kept if now[n] != then.get(n, now[n]) or now[n] not in card.labels)
        return cls(frozenset(now.keys() - kept), frozenset(corrected), frozenset(card.trained_on) - kept)


def shortfall(newest: VersionCard | None, examples: Sequence[Example]) -> str | None:
    """Why there is too little to retrain on, if that is so.

    It counts from the newest version, in use or not. Otherwise the next candidate after a rollback
    would be the rolled-back version again.
    """
    evidence = NewEvidence.since(newest, examples)
    # A version of format 1 was tested on some decisions that it never learnt from.
    tested_only = newest.comparison.held_out if newest and newest.format == 1 else 0
    added = max(len(evidence.added) - tested_only, 0)
    if examples and (added >= FEWEST_ADDED or evidence.corrected or evidence.withdrawn):
        return None
    if newest is None:
        return f"Retraining needs {FEWEST_ADDED} different documents with a class, and has {added}."
    return (
        f"Retraining needs one correction or {FEWEST_ADDED} new documents since model {newest.version} "
        f"was made, and has {added}."
    )


class UndecidedExample(NamedTuple):
    """Recent mail. Its label is only a model's guess."""

    example: Example
    share: float  # of all mail, that it stands for


def train_candidate(
    base: Model,
    current: Model,
    examples: Sequence[Example],
    evidence: NewEvidence,
    recent: Sequence[UndecidedExample],
    options: Options,
) -> tuple[Model, CandidateEvaluation]:
    """`evidence` is what is new to `current`.

    The candidate always starts from `base`, so an example that was undone or erased leaves no trace in it.
    """
    candidate = learn(base, examples)

    def judged(model: Model, example: Example, source: Source, weight: float) -> JudgedDocument:
        before, after = (Answer.of(predict_example(each, example, options)) for each in (current, model))
        return JudgedDocument(
            source, None if source is Source.RECENT else example.label, before, after, weight
        )

    new = evidence.added | evidence.corrected
    held_out = list(_cross_validation(base, examples, new))
    decided_share = max(1 - sum(share for _, share in recent), 0)
    learnt = stratified_sample([e for e in reversed(examples) if e.name not in new], lambda e: e.label)
    documents = [
        *(judged(candidate, example, Source.RECENT, share) for example, share in recent),
        *(judged(candidate, example, Source.LEARNT, 1) for example, _ in learnt),
        *(
            judged(
                model,
                example,
                Source.CORRECTED if example.name in evidence.corrected else Source.ADDED,
                decided_share / len(held_out),
            )
            for model, example in held_out
        ),
    ]
    evaluation = compare(
        documents, candidate.labels, options.target_precision, set(base.labels) - set(current.labels)
    )
    if current.outlook(options).routed and not candidate.outlook(options).routed:
        idle = Objection(text="It cannot reach the target precision, so it would route nothing.")
        evaluation = evaluation.replace(objections=(idle, *evaluation.objections))
    return candidate, evaluation


def _cross_validation(
    base: Model, examples: Sequence[Example], new: frozenset[str]
) -> Iterator[tuple[Model, Example]]:
    """New examples, each with a stand-in for the candidate that has learnt all but that example's fold."""
    ordered = sorted(
        (example for example in examples if example.name in new), key=lambda e: (e.label, e.name)
    )
    step = max(FOLDS, len(ordered) // MOST_A_FOLD)
    for start in range(min(len(ordered), FOLDS if len(examples) <= MANY_EXAMPLES else 1)):
        fold = {example.name: example for example in ordered[start::step]}
        model = learn(base, [example for example in examples if example.name not in fold])
        yield from ((model, example) for example in fold.values())
