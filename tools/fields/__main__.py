"""Rebuilds the model that chooses fields: `python -m tools.fields DATA CACHE`.

DATA holds `present-day` and `receipts`. CACHE keeps the documents' text from one run to the next.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
import typer
from safetensors.numpy import save_file
from scipy.sparse import vstack

from pipelines.fields.candidates import Candidate
from pipelines.fields.network import OUTPUTS, with_known
from pipelines.fields.ranking import SHIPPED, FieldModel
from tools.fields.calibration import Verdict, calibrate, summary, verdicts
from tools.fields.examples import FieldExample, example_of
from tools.fields.fitting import Weights, fit, initial_weights, vocabulary
from tools.fields.generated import KINDS, generate
from tools.fields.real import RealDocument, real_documents

GENERATED, NETWORKS, FOLDS = 9000, 4, 4
# A token is kept if so many generated documents, or real families, have it. That also keeps names out.
FEWEST_GENERATED, FEWEST_FAMILIES = 30, 3


class Described(NamedTuple):
    document: RealDocument
    candidates: list[Candidate]
    with_class: FieldExample
    without_class: FieldExample


def generated_example(seed: int) -> FieldExample:
    """Its class is mostly known, at times not, and now and then wrong."""
    pages, kind, truth = generate(seed)
    random = Random(seed)
    [label] = random.choices([kind, None, random.choice(list(KINDS))], [60, 33, 7])
    return example_of(pages, label, {field: truth.get(field, ()) for field in OUTPUTS})[1]


def describe_real(data: Path, cache: Path) -> list[Described]:
    return [
        Described(one, *example_of(one.pages, one.kind, one.truth), example_of(one.pages, None, one.truth)[1])
        for one in real_documents(data, cache)
    ]


def by_family(real: Sequence[Described]) -> list[list[Described]]:
    families = defaultdict(list)
    for one in real:
        families[one.document.family].append(one)
    return list(families.values())


def untrained(generated: Sequence[FieldExample], real: Sequence[Described]) -> FieldModel:
    families = (vstack([one.with_class.features.tokens for one in family]) for family in by_family(real))
    tokens = vocabulary((example.features.tokens for example in generated), FEWEST_GENERATED)
    cues = vocabulary((example.features.cues for example in generated), 3)
    return FieldModel(np.union1d(tokens, vocabulary(families, FEWEST_FAMILIES)), cues, [])


def numbered(example: FieldExample, model: FieldModel) -> FieldExample:
    return example._replace(features=with_known(example.features, model.tokens, model.cues))


def pretrained(model: FieldModel, generated: Sequence[FieldExample], seed: int) -> Weights:
    start = initial_weights(len(model.tokens), len(model.cues), seed)
    return fit(start, [(generated, 12)], steps=5000, rate=4e-3, seed=seed)


def tuned(model: FieldModel, generated: Sequence[FieldExample], real: Sequence[Described]) -> FieldModel:
    """A family weighs as the square root of its size."""
    examples = []
    for family in by_family(real):
        own = [numbered(example, model) for one in family for example in (one.with_class, one.without_class)]
        Random(0).shuffle(own)
        count = round(4 * len({one.document.name for one in family}) ** 0.5)
        examples += [own[at % len(own)] for at in range(count)]
    sources = [(generated, 6), (examples, 6)]
    networks = [
        fit(start, sources, steps=300, rate=1.5e-3, seed=seed) for seed, start in enumerate(model.networks)
    ]
    return model._replace(networks=networks)


def cross_validated(
    model: FieldModel, generated: Sequence[FieldExample], real: Sequence[Described]
) -> Iterator[Verdict]:
    folds = [zlib.crc32(one.document.family.encode()) % FOLDS for one in real]
    for left_out in range(FOLDS):
        other = tuned(
            model, generated, [one for one, fold in zip(real, folds, strict=True) if fold != left_out]
        )
        for one in (one for one, fold in zip(real, folds, strict=True) if fold == left_out):
            yield from verdicts(one.document, other.rank_described(one.candidates, one.with_class.features))


def save(model: FieldModel, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    save_file({"tokens": model.tokens, "cues": model.cues}, folder / "vocabulary.safetensors")
    for number, weights in enumerate(model.networks, 1):
        halved = {name: values.astype(np.float16) for name, values in weights.items()}
        save_file(halved, folder / f"network-{number}.safetensors")
    (folder / "calibration.json").write_text(json.dumps(model.calibration._asdict(), indent=2) + "\n")


def main(data: Path, cache: Path, out: Path = SHIPPED) -> None:
    torch.set_flush_denormal(True)
    real, generated = describe_real(data, cache), list(map(generated_example, range(GENERATED)))
    model = untrained(generated, real)
    generated = [numbered(example, model) for example in generated]
    model = model._replace(networks=[pretrained(model, generated, seed) for seed in range(NETWORKS)])
    left_out = list(cross_validated(model, generated, real))
    calibration = calibrate(left_out)
    typer.echo(summary(left_out, calibration))
    save(tuned(model, generated, real)._replace(calibration=calibration), out)


if __name__ == "__main__":
    typer.run(main)
