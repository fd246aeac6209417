"""Compares readers on the same pages and folds."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import psutil

from pipelines.classifier.model import Model
from pipelines.classifier.terms import TextSpec
from pipelines.domain.frozen import Frozen
from pipelines.domain.options import Options
from pipelines.evaluation.figures import compare, figures_of
from pipelines.evaluation.results import Result, fold_models, result_of
from pipelines.flow.local import classify_files
from pipelines.flow.pipeline import Pipeline
from pipelines.training.example import Example, SeenPage
from pipelines.training.fit import with_families
from pipelines.training.labelled import LabelledFile, valid_text
from pipelines.training.train import ExamineAll, Recipe, collect
from pipelines.vision.backbones import Blind

TIMED_FILES = 50


class ReaderScore(Frozen):
    reader: str
    accuracy: float
    auto_routed: float
    auto_precision: float | None
    milliseconds: float  # of processor time for a document, decoding included
    p_value: float  # of McNemar's exact test against the most accurate


def compare_readers(
    files: Sequence[LabelledFile], recipes: dict[str, Recipe], folds: int, examine_all: ExamineAll
) -> list[ReaderScore]:
    """Most accurate first. OCR runs once, for all readers."""
    first = next(iter(recipes.values()))
    reads = any(recipe.text.name != "none" for recipe in recipes.values())
    text = TextSpec("tfidf" if reads else "none")
    with collect(files, Recipe(first.vision, text, first.options), examine_all) as kept:
        examples = with_families(kept, first.vision, text)
    paths = {valid_text(file.name): file.name for file in files}
    results: dict[str, list[Result]] = {name: [] for name in recipes}
    times = {}
    for name, recipe in recipes.items():
        own = examples
        if recipe.vision != first.vision:
            own = list(
                seen_anew(examples, [paths[example.name] for example in examples], recipe, examine_all)
            )
        for model, unseen in fold_models(own, paths, folds, recipe):
            results[name] += [result_of(model, example, recipe.options) for example in unseen]
        # A model is surer of the pages that it was trained on, and would read less of them.
        timed = [Path(paths[example.name]) for example in unseen[:: len(unseen) // TIMED_FILES + 1]]
        times[name] = _milliseconds(model, recipe.options, timed)
    ranked = sorted(recipes, key=lambda name: -sum(result.right for result in results[name]))
    return [
        ReaderScore(
            reader=name,
            **figures_of(results[name]).model_dump(include={"accuracy", "auto_routed", "auto_precision"}),
            milliseconds=times[name],
            p_value=compare(results[name], results[ranked[0]]).p_value,
        )
        for name in ranked
    ]


def seen_anew(
    examples: Sequence[Example], names: Sequence[str], recipe: Recipe, examine_all: ExamineAll
) -> Iterator[Example]:
    """With the text that they have, and the features of another vision model."""
    looks = (
        None
        if recipe.vision.name == "none"
        else iter(examine_all(names, recipe.vision, TextSpec("none"), recipe.options))
    )
    for example in examples:
        features = [page.features for page in next(looks).pages] if looks else Blind().features(example.pages)
        both = zip(features, example.pages, strict=False)
        if pages := tuple(SeenPage.of(row, page.text, page.page_count) for row, page in both):
            yield example.replace(pages=pages)


def _milliseconds(model: Model, options: Options, paths: Sequence[Path]) -> float:
    with Pipeline(options, model, processes=1) as pipeline:
        list(classify_files(pipeline, paths[:4]))  # loads the backbone and OCR
        before = _processor_seconds()
        list(classify_files(pipeline, paths))
        return 1000 * (_processor_seconds() - before) / len(paths)


def _processor_seconds() -> float:
    """Ours and the sandbox's."""
    ours = psutil.Process()
    return sum(sum(process.cpu_times()[:2]) for process in (ours, *ours.children()))
