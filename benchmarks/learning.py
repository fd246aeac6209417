"""How the review share falls as a clerk's decisions come in: `python -m benchmarks.learning FOLDER`.

FOLDER has a sub-folder for each class, whose labels stand in for the clerk. Each seed deals the documents
anew into a first model's examples, a test set that nothing learns from, and the mail.
"""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer

from pipelines.classifier.model import Model
from pipelines.training.example import Example, predict_example
from pipelines.training.fit import fit
from pipelines.training.labelled import labelled_files
from pipelines.training.train import Recipe, collect
from workers.config.console import Console
from workers.feedback.evaluation import FEWEST_ADDED, NewEvidence, UndecidedExample, train_candidate
from workers.feedback.recent_mail import stratified_sample

RECIPE = Recipe()
TEST_SHARE = 0.32  # of each class, after the first model's examples


class Round(NamedTuple):
    mail: int
    decisions: int
    promotions: int
    # These are shares of the test set.
    right: float
    routed: float
    misrouted: float


def deal(examples: Sequence[Example], first_count: int, lot: random.Random) -> tuple[list[Example], ...]:
    first, test, mail = [], [], []
    for label in sorted({example.label for example in examples}):
        own = [example for example in examples if example.label == label]
        lot.shuffle(own)
        end = first_count + round(TEST_SHARE * (len(own) - first_count))
        first += own[:first_count]
        test += own[first_count:end]
        mail += own[end:]
    lot.shuffle(mail)
    return first, test, mail


def measure(model: Model, test: Sequence[Example]) -> tuple[float, float, float]:
    predictions = [predict_example(model, example, RECIPE.options) for example in test]
    right = np.array([p.label == example.label for p, example in zip(predictions, test, strict=True)])
    routed = np.array([prediction.sure for prediction in predictions])
    return right.mean(), routed.mean(), (routed & ~right).mean()


def simulate(
    examples: Sequence[Example], first_count: int, step: int, most: int, seed: int
) -> Iterator[Round]:
    """Retrains after each `step` decisions, until there are `most` or the mail runs out."""
    lot = random.Random(seed)
    first, test, mail = deal(examples, first_count, lot)
    base = current = fit(first, RECIPE.vision, RECIPE.text)
    decided: list[Example] = []
    routed: list[tuple[Example, str]] = []
    arriving, learnt, promotions, routed_before = iter(mail), 0, 0, 0
    figures = measure(current, test)
    yield Round(0, 0, 0, *figures)
    for goal in range(step, most + 1, step):
        before = len(decided)
        while len(decided) < goal and (example := next(arriving, None)):
            prediction = predict_example(current, example, RECIPE.options)
            if prediction.sure and lot.random() >= Console().spot_check:
                routed.append((example, prediction.label))
            else:
                decided.append(example)
        if len(decided) > before and len(decided) - learnt >= FEWEST_ADDED:
            added = frozenset(example.name for example in decided[learnt:])
            undecided = 1 - len(added) / (len(added) + len(routed) - routed_before)
            sample = stratified_sample(routed[::-1], lambda document: document[1])
            recent = [UndecidedExample(example, share * undecided) for (example, _), share in sample]
            evidence = NewEvidence(added, frozenset(), frozenset())
            candidate, evaluation = train_candidate(base, current, decided, evidence, recent, RECIPE.options)
            if not evaluation.objections:
                current, learnt, routed_before = candidate, len(decided), len(routed)
                promotions, figures = promotions + 1, measure(candidate, test)
        yield Round(len(decided) + len(routed), len(decided), promotions, *figures)


def show(runs: Sequence[Sequence[Round]]) -> None:
    review = 1 - np.array([[one.routed for one in run] for run in runs])
    print("| Mail so far | Decisions | Promotions | Sent to review (range) | Precision | Accuracy |")
    print("|---|---|---|---|---|---|")
    for rounds, shares in zip(zip(*runs, strict=True), review.T, strict=True):
        mean = Round(*np.mean(rounds, axis=0))
        print(
            f"| {mean.mail:.0f} | {mean.decisions:.0f} | {mean.promotions:.1f} "
            f"| {shares.mean():.0%} ({shares.min():.0%} to {shares.max():.0%}) "
            f"| {1 - mean.misrouted / max(mean.routed, 1e-9):.1%} | {mean.right:.1%} |"
        )
    print(f"The largest rise of the review share: {100 * np.diff(review).max(initial=0):.1f} points")


def main(
    folder: Path,
    first: Annotated[int, typer.Option(help="Examples of each class for the first model.")] = 10,
    step: Annotated[int, typer.Option(help="Decisions between two retrainings.")] = 50,
    decisions: int = 300,
    seeds: int = 5,
) -> None:
    with collect(labelled_files([folder]), RECIPE) as collection:
        examples = list(collection)
    show([list(simulate(examples, first, step, decisions, seed)) for seed in range(seeds)])


if __name__ == "__main__":
    typer.run(main)
