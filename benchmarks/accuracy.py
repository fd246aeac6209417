"""The classifier's accuracy figures: `python -m benchmarks.accuracy DATA`.

DATA is laid out as the starter's README says. Only held-out documents are reported, on which nothing was
chosen, and no model is tested on a family that it has learnt from.
"""

import argparse
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from pipelines.analysis.catalogue import catalogue
from pipelines.classifier.model import Model
from pipelines.classifier.terms import TextSpec
from pipelines.domain.options import Options
from pipelines.evaluation.figures import between, compare, figures_of, percent
from pipelines.evaluation.results import Result, cross_validate, result_of
from pipelines.training.example import NO_CLASS, Example
from pipelines.training.fit import fit
from pipelines.training.labelled import labelled_files
from pipelines.training.train import Recipe, collect
from pipelines.vision.spec import VisionSpec
from tools.starter.examples import OLD_SCANS, Source, fit_starter, real_examples

FOLDS = 5
SETTINGS = {
    "default": Options(),
    "target 0.98": Options(target_precision=0.98),
    "text_check: never": Options(text_check="never"),
}


def fold_of(source: Source, folds: int) -> int:
    return zlib.crc32((source.family or source.path.name).encode()) % folds


def show(title: str, results: Sequence[Result]) -> None:
    found = figures_of(results)
    accuracy = f"{percent(found.accuracy)} ({between(found.accuracy_interval)})"
    precision = f"{percent(found.auto_precision)} ({between(found.auto_precision_interval)})"
    print(
        f"| {title} | {len(results)} | {accuracy} | {percent(found.auto_routed)} | {precision} |", flush=True
    )


def trained_as_a_user_would(examples: Iterable[Example]) -> Model:
    """A user does not say which examples share a sender."""
    plain = [example.model_copy(update={"family": ""}) for example in examples]
    return fit(plain, VisionSpec(), TextSpec())


def part_of(data: Path, *parts: str) -> dict[Source, Example]:
    return {source: example for source, example in real_examples(data).items() if source.part in parts}


def starter(data: Path) -> None:
    real, results = real_examples(data), defaultdict(list)
    model = fit_starter([example for source, example in real.items() if not source.held_out])
    for source, example in real.items():
        for name, options in SETTINGS.items() if source.held_out else ():
            result = result_of(model, example, options)
            for row in _rows(source, detailed=name == "default"):
                results[name, row].append(result)
    for (name, row), own in sorted(results.items()):
        show(f"Starter, {name}: {row}", own)
    letters = Counter((r.truth, r.label, r.routed) for r in results["default", "today, letters"])
    print("Letters by true class, best class and whether routed:", *sorted(letters.items()), sep="\n")


def _rows(source: Source, *, detailed: bool) -> list[str]:
    if source.part in OLD_SCANS:
        return [source.part]
    form = "today, drawn as scans" if source.part.endswith("-scanned") else "today"
    if source.label == NO_CLASS:
        return [f"{form}, of no class"]
    kind = catalogue()[source.label]
    details = {
        source.language: True,
        "invoices": kind.name == "invoice",
        "trade": kind.trade,
        "letters": kind.letter,
    }
    return [form, *(f"{form}, {detail}" for detail, holds in details.items() if holds and detailed)]


def own_kinds(data: Path) -> None:
    kinds, results, promised = part_of(data, "kinds"), [], []
    for fold in range(2):
        model = trained_as_a_user_would(e for source, e in kinds.items() if fold_of(source, 2) != fold)
        promised.append(percent(model.outlook(Options()).routed))
        tested = (e for source, e in kinds.items() if fold_of(source, 2) == fold and source.held_out)
        results += [result_of(model, example, Options()) for example in tested]
    show(f"Trained on half of the kinds (promised {' and '.join(promised)} routed)", results)


def own_classes(data: Path) -> None:
    scans = part_of(data, "scans-extra", "receipts")
    by_label = defaultdict(list)
    for source, example in scans.items():
        by_label[source.label] += [] if source.held_out else [example]
    model = trained_as_a_user_would(example for own in by_label.values() for example in own[:20])
    show(
        "Six classes of 20 scans",
        [result_of(model, e, Options()) for s, e in scans.items() if s.held_out],
    )


def left_out(data: Path) -> None:
    for part in ("kinds", "scans"):
        examples, routed = part_of(data, part), []
        for label in sorted({source.label for source in examples}):
            tested = [e for source, e in examples.items() if source.label == label and source.held_out]
            model = trained_as_a_user_would(e for source, e in examples.items() if source.label != label)
            routed += [result_of(model, example, Options()).routed for example in tested]
        print(f"Each class of {part} left out: {sum(routed)} of {len(routed)} routed", flush=True)


def wavelet(data: Path) -> None:
    results = []
    for title, level in (("Haar LL band", 1), ("Plain resize", 0)):
        recipe = Recipe(VisionSpec(level=level), TextSpec("none"))
        with collect(labelled_files([data / "scans"]), recipe) as examples:
            results.append(list(cross_validate(examples, {e.name for e in examples}, FOLDS, recipe)))
        show(f"Image alone, all scans: {title}", results[-1])
    print(compare(*results))


PARTS: dict[str, Callable[[Path], None]] = {
    part.__name__: part for part in (starter, own_kinds, own_classes, left_out, wavelet)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    print("| | Documents | Right | Routed | Precision |\n|---|---|---|---|---|")
    for name in arguments.only:
        PARTS[name](arguments.data)
