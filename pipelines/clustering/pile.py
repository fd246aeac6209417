"""Sorts a folder of documents into one folder of copies for each group."""

import itertools
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader

from pipelines.classifier.model import Model
from pipelines.classifier.page_lines import text_at
from pipelines.classifier.scores import LAST_STAGE
from pipelines.clustering.features import Traits
from pipelines.clustering.groups import Group, folder_name
from pipelines.domain.errors import UsageError
from pipelines.domain.options import Limits, Options
from pipelines.evaluation.thumbnail import thumbnails
from pipelines.system.files import make_folder
from pipelines.training.example import SeenPage
from pipelines.training.labelled import valid_text

# In bytes. It leaves room for a number and an extension within the 255 that file systems allow.
LONGEST_STEM = 200


def traits_of(page: SeenPage, model: Model, options: Options) -> Traits:
    prediction = model.predict(page.features, page.text, options, page_count=page.page_count)
    text = text_at(page.text, LAST_STAGE)
    look = model.image_head.simhash(page.features)
    return Traits.of(model, text, look, prediction.explanation.title, prediction.guesses)


def prepare_target(pile: Path, files: Sequence[Path], out: Path) -> None:
    """Refuses now what would otherwise fail after an hour's work."""
    if out.resolve().is_relative_to(pile.resolve()):
        raise UsageError(f"{out} lies inside the pile. Choose a folder outside {pile}.")
    make_folder(out)
    if any(out.iterdir()):
        raise UsageError(f"{out} is not empty. Choose a new folder, so that nothing in it is overwritten.")
    needed = sum(file.stat().st_size for file in files if file.is_file())
    if needed > shutil.disk_usage(out).free:
        raise UsageError(f"The copies need {needed / 2**20:,.0f} MiB, and the disk of {out} has less free.")


def group_folders(groups: Sequence[Group]) -> list[str]:
    taken: set[str] = set()
    return [_unused(folder_name(group.name), "", taken) for group in groups]


def copies(files: Sequence[Path], folder: Path) -> Iterator[tuple[Path, Path]]:
    """Each file, and where its copy goes. Files of the same name are numbered."""
    taken: set[str] = set()
    for file in files:
        whole = len(os.fsencode(file.name)) <= LONGEST_STEM
        stem = file.stem if whole else os.fsencode(file.stem)[:LONGEST_STEM].decode(errors="ignore")
        yield file, folder / _unused(stem, file.suffix if whole else file.suffix[:10], taken)


def _unused(stem: str, suffix: str, taken: set[str]) -> str:
    """Case is ignored, as some file systems ignore it."""
    numbered = (f"{stem}_{number}{suffix}" for number in itertools.count(2))
    name = next(name for name in itertools.chain([stem + suffix], numbered) if name.casefold() not in taken)
    taken.add(name.casefold())
    return name


def write_report(groups: Mapping[str, Sequence[Path]], target: Path, limits: Limits) -> None:
    """One HTML page that shows each group's five most and three least typical documents."""
    samples = {name: [*files[:5], *files[5:][-3:]] for name, files in groups.items()}
    files = [file for sample in samples.values() for file in sample]
    pictures = dict(zip(files, thumbnails(files, limits), strict=True))
    shown = [
        (name, len(groups[name]), [(valid_text(file.name), pictures[file]) for file in sample])
        for name, sample in samples.items()
    ]
    template = Environment(loader=PackageLoader(__package__, ""), autoescape=True).get_template("report.html")
    target.write_text(template.render(groups=shown), encoding="utf-8")
