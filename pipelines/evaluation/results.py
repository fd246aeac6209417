"""What became of each labelled document: under a finished model, or in cross-validation."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pipelines.classifier.model import Model
from pipelines.domain.options import Options
from pipelines.domain.record import Guess, Outcome
from pipelines.flow.local import classify_files
from pipelines.flow.pipeline import Pipeline
from pipelines.training.example import Example, predict_example
from pipelines.training.fit import fit, with_families
from pipelines.training.labelled import LabelledFile, valid_text
from pipelines.training.train import Recipe


class Result(NamedTuple):
    name: str
    truth: str
    guesses: tuple[Guess, ...]  # best first; none for a file that is blank or unreadable
    routed: bool = False
    right: bool = False

    @property
    def label(self) -> str | None:
        return self.guesses[0].label if self.guesses else None

    @property
    def confidence(self) -> float:
        return self.guesses[0].confidence if self.guesses else 0.0


def run_model(model: Model, options: Options, files: Sequence[LabelledFile]) -> Iterator[Result]:
    """Through the pipeline that the fleet runs. A file that is split counts by its first part."""
    with Pipeline(options, model) as pipeline:
        classified = classify_files(pipeline, [Path(file.name) for file in files])
        for file, (_, results) in zip(files, classified, strict=True):
            record, truth = results[0].record, str(file.label)
            if record.label is None:
                yield Result(valid_text(file.name), truth, ())
                continue
            guesses = (Guess(label=record.label, confidence=record.confidence or 0), *record.runners_up)
            # A parent is right for any class under it, unless the model could have named that class instead.
            is_parent = record.label not in model.labels or truth not in model.labels
            right = record.label == truth or (is_parent and options.taxonomy.covers(record.label, truth))
            yield Result(valid_text(file.name), truth, guesses, record.outcome is Outcome.ROUTED, right)


def cross_validate(
    examples: Sequence[Example], tested: Container[str], folds: int, recipe: Recipe
) -> Iterator[Result]:
    for model, unseen in fold_models(
        with_families(examples, recipe.vision, recipe.text), tested, folds, recipe
    ):
        yield from (result_of(model, example, recipe.options) for example in unseen)


def fold_models(
    examples: Sequence[Example], tested: Container[str], folds: int, recipe: Recipe
) -> Iterator[tuple[Model, list[Example]]]:
    """For each fold: a model whose heads, calibration and thresholds never saw it, and its examples.

    Each family goes to the fold with the fewest of its class. Examples not among `tested` only train.
    """
    dealt: Counter[tuple[str, int | None]] = Counter()
    fold_of: dict[str, int] = {}
    places = []
    for example in examples:
        emptiest = min((dealt[example.label, fold], fold) for fold in range(folds))[1]
        place = (
            fold_of.setdefault(example.family or example.name, emptiest) if example.name in tested else None
        )
        dealt[example.label, place] += 1
        places.append((example, place))
    for fold in sorted({place for _, place in places if place is not None}):
        model = fit([example for example, place in places if place != fold], recipe.vision, recipe.text)
        yield model, [example for example, place in places if place == fold]


def result_of(model: Model, example: Example, options: Options) -> Result:
    prediction = predict_example(model, example, options)
    return Result(
        example.name, example.label, prediction.guesses, prediction.sure, prediction.label == example.label
    )
