"""From labelled files to a model's folder."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pipelines.classifier.folder import save_model
from pipelines.classifier.model import Model
from pipelines.classifier.terms import TEXT_READERS, TextSpec
from pipelines.domain.errors import UsageError
from pipelines.domain.options import Options
from pipelines.training.collection import Collection, Skipped
from pipelines.training.examine import Examined, examine_here
from pipelines.training.fit import Suspect, fit
from pipelines.training.labelled import LabelledFile
from pipelines.vision.spec import VisionSpec

# Gives one result for each file's name, in order. This is where a fleet can take the work over.
ExamineAll = Callable[[Sequence[str], VisionSpec, TextSpec, Options], Iterable[Examined]]


@dataclass(frozen=True)
class Recipe:
    vision: VisionSpec = field(default_factory=VisionSpec)
    text: TextSpec = field(default_factory=TextSpec)
    options: Options = field(default_factory=Options)
    generated: int = 0  # pages to generate for each class that there is a template for

    @classmethod
    def named(
        cls,
        vision: str,
        text: str,
        options: Options,
        *,
        wavelet: str = "haar",
        level: int = 1,
        generated: int = 0,
    ) -> "Recipe":
        """From the names that a user gives."""
        import pywt

        if wavelet not in pywt.wavelist(kind="discrete"):
            raise UsageError(f"There is no wavelet called {wavelet!r}. Try haar, db2, sym4 or bior2.2.")
        if text not in TEXT_READERS:
            raise UsageError(f"There is no text model called {text!r}. There are: {', '.join(TEXT_READERS)}.")
        if vision == text == "none":
            raise UsageError("A model needs the image or the text; both are turned off.")
        text_spec = TextSpec(text, synonyms=options.taxonomy.synonym_pairs())
        return cls(VisionSpec(vision, wavelet, level), text_spec, options, generated)


class Training(NamedTuple):
    model: Model
    unreadable: list[Skipped]
    duplicates: list[Skipped]
    suspects: list[Suspect]


def train(
    files: Sequence[LabelledFile],
    out: Path,
    recipe: Recipe,
    examine_all: ExamineAll = examine_here,
    tuned_on: Container[str] = (),
) -> Training:
    suspects: dict[str, Suspect] = {}
    with collect(files, recipe, examine_all, tuned_on) as examples:
        model = fit(
            examples, recipe.vision, recipe.text, lambda suspect: suspects.setdefault(suspect.name, suspect)
        )
    likeliest_first = sorted(suspects.values(), key=lambda suspect: -suspect.confidence)
    return Training(save_model(model, out), examples.unreadable, examples.duplicates, likeliest_first)


def collect(
    files: Sequence[LabelledFile],
    recipe: Recipe,
    examine_all: ExamineAll = examine_here,
    tuned_on: Container[str] = (),
) -> Collection:
    examples, settings = Collection(), (recipe.vision, recipe.text, recipe.options)
    for file, examined in zip(files, examine_all([file.name for file in files], *settings), strict=True):
        examples.add(file, examined, for_calibration=file.name not in tuned_on)
    if recipe.generated:
        from pipelines.training.generated import generate

        with TemporaryDirectory() as folder:
            made = generate(Path(folder), {file.label for file in files}, recipe.generated)
            for file, examined in zip(
                made, examine_here([file.name for file in made], *settings), strict=True
            ):
                examples.add(file, examined, for_calibration=False)
    return examples
