"""The commands that measure models."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.domain.errors import UsageError
from workers.cli.shared import ConfigOption, JsonOption, printable, tracked
from workers.cli.train import GeneratedOption, examine_with_progress

if TYPE_CHECKING:
    from pipelines.evaluation.figures import Figures
    from pipelines.evaluation.results import Result
    from pipelines.training.labelled import LabelledFile
    from pipelines.training.train import Recipe

FolderArgument = Annotated[Path, typer.Argument(metavar="DIR", help="One sub-folder for each class.")]
AlsoOption = Annotated[
    list[Path] | None,
    typer.Option("--also-train-on", help="More labelled files, for the training folds only."),
]
USUAL = ["swin+tfidf", "swin+none", "none+tfidf", "none+naive-bayes", "none+keywords"]


def evaluate(
    folder: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="One sub-folder for each class.")
    ] = None,
    fields: Annotated[
        Path | None,
        typer.Option(metavar="TABLE", help="Measure fields instead: files with their true values."),
    ] = None,
    model: Annotated[Path | None, typer.Option(help="Default: the config's, else the starter model.")] = None,
    folds: Annotated[
        int | None, typer.Option(min=2, help="Cross-validate: train models like this one on DIR itself.")
    ] = None,
    also: AlsoOption = None,
    generated: GeneratedOption = 0,
    against: Annotated[Path | None, typer.Option(help="A second model, for a paired test.")] = None,
    report: Annotated[
        Path | None, typer.Option(help="Write an HTML page. It shows the worst mistakes' pages.")
    ] = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Measure a model on labelled scans or known values, through the path that production uses."""
    from pipelines.classifier.folder import configured_model
    from pipelines.evaluation.figures import figures_of
    from pipelines.evaluation.report import render_report
    from pipelines.evaluation.results import run_model
    from pipelines.training.labelled import labelled_files, valid_text
    from pipelines.training.train import Recipe
    from pipelines.vision.backbones import prepare_backbone
    from workers.config.load import load_settings

    if fields:
        if folder or folds or also or generated or against or report:
            raise UsageError("--fields goes only with --model, --config and --json.")
        from workers.cli.evaluate_fields import evaluate_fields

        evaluate_fields(fields, model, config, as_json=as_json)
        return
    if not folder:
        raise UsageError("Name a folder with one sub-folder for each class, or give --fields TABLE.")
    settings = load_settings(config, model=model)
    files = [file for file in labelled_files([folder], settings.intake.ignore) if file.label]
    this, other = configured_model(settings), configured_model(settings, against) if against else None
    if report and (report.is_dir() or not report.parent.is_dir()):
        raise UsageError(f"The report cannot be written to {report}: name a file in a folder that exists.")
    if (also or generated) and not folds:
        raise UsageError("--also-train-on and --generated need --folds.")
    if folds and this.vision.tuned:
        raise UsageError(
            "A fine-tuned backbone may have seen every fold. Evaluate it on other pages instead."
        )
    for loaded in filter(None, (this, other)):
        prepare_backbone(loaded.vision, settings)

    if folds:
        extra = labelled_files(also or [], settings.intake.ignore)
        results = cross_validated(files, extra, folds, Recipe(this.vision, this.text, settings, generated))
    else:
        results = list(tracked(run_model(this, settings, files), len(files), "Classifying"))
    others = (
        list(tracked(run_model(other, settings, files), len(files), "The other model")) if other else None
    )
    figures = figures_of(results, others)
    if report:
        subject = f"{folds}-fold cross-validation" if folds else f"Model {this.version}"
        page = render_report(results, figures, f"{subject} on {valid_text(str(folder))}", settings)
        report.write_text(page, encoding="utf-8")
    typer.echo(figures.model_dump_json() if as_json else "\n".join(map(printable, _lines(figures))))


def cross_validated(
    files: Sequence["LabelledFile"], extra: Sequence["LabelledFile"], folds: int, recipe: "Recipe"
) -> list["Result"]:
    from pipelines.evaluation.results import Result, cross_validate
    from pipelines.training.labelled import valid_text
    from pipelines.training.train import collect

    truth = {valid_text(file.name): str(file.label) for file in files}
    with collect([*files, *extra], recipe, examine_with_progress) as examples:
        failed = [Result(name, truth[name], ()) for name, _ in examples.unreadable if name in truth]
        results = cross_validate(examples, truth, folds, recipe)
        return [*tracked(results, len(truth) - len(failed), "Cross-validating"), *failed]


def _lines(figures: "Figures") -> Iterator[str]:
    from pipelines.evaluation.figures import between, percent

    width = max(len(label) for label in ["class", *figures.classes])
    yield f"{'class':<{width}}  documents  precision     recall     routed"
    for label, row in figures.classes.items():
        shares = "".join(f"{percent(share):>11}" for share in (row.precision, row.recall, row.auto_routed))
        yield f"{label:<{width}}{row.documents:>11}{shares}"
    yield ""
    yield f"Documents          {figures.documents}, of which {figures.unlabelled} blank or unreadable"
    yield f"Accuracy           {percent(figures.accuracy)} ({between(figures.accuracy_interval)})"
    yield f"Routed             {percent(figures.auto_routed)}"
    yield f"Right when routed  {percent(figures.auto_precision)} ({between(figures.auto_precision_interval)})"
    yield f"Calibration error  {figures.calibration_error:.3f}"
    if other := figures.against:
        yield (
            f"The other model    {percent(other.accuracy)}; {other.only_this_right} right only here, "
            f"{other.only_other_right} only there (p = {other.p_value:.3g})"
        )


def compare(
    folder: FolderArgument,
    readers: Annotated[
        list[str] | None,
        typer.Option("--reader", help=f"VISION+TEXT; repeat it. Default: {', '.join(USUAL)}."),
    ] = None,
    folds: Annotated[int, typer.Option(min=2)] = 5,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Cross-validate several readers on the same folds."""
    from pipelines.evaluation.figures import percent
    from pipelines.evaluation.readers import compare_readers
    from pipelines.training.labelled import labelled_files
    from pipelines.training.train import Recipe
    from pipelines.vision.backbones import prepare_backbone
    from workers.config.load import load_settings

    settings, recipes = load_settings(config), {}
    files = labelled_files([folder], settings.intake.ignore)
    for reader in readers or USUAL:
        vision, plus, text = reader.partition("+")
        if not plus:
            raise UsageError(f"A reader is written VISION+TEXT, as in swin+tfidf; {reader!r} is not.")
        recipes[reader] = Recipe.named(vision, text, settings)
        prepare_backbone(recipes[reader].vision, settings)
    rows, width = compare_readers(files, recipes, folds, examine_with_progress), max(map(len, recipes))
    if not as_json:
        typer.echo(f"{'reader':<{width}}   accuracy     routed  precision    ms/page  p against the best")
    for row in rows:
        shares = "".join(
            f"{percent(share):>11}" for share in (row.accuracy, row.auto_routed, row.auto_precision)
        )
        line = f"{row.reader:<{width}}{shares}{row.milliseconds:>11.0f}  {row.p_value:.2g}"
        typer.echo(row.model_dump_json() if as_json else line)
