from typing import Annotated

import typer

from workers.cli.evaluate import FolderArgument
from workers.cli.shared import ConfigOption, JsonOption
from workers.cli.train import examine_with_progress

USUAL = ["swin+tfidf", "swin+none", "none+tfidf", "none+naive-bayes", "none+keywords"]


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
    from pipelines.domain.errors import UsageError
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
