"""`evaluate --fields`: each field's share right, and the touchless share."""

from collections.abc import Iterator
from pathlib import Path

import typer

from pipelines.domain.errors import UsageError
from pipelines.domain.fields import field_types
from pipelines.evaluation.field_figures import FieldFigures, field_figures
from pipelines.evaluation.figures import percent
from pipelines.senders.known_values import read_known_values
from workers.cli.shared import show, tracked
from workers.config.load import load_settings
from workers.runtime.classifier import Classifier


def evaluate_fields(table: Path, model: Path | None, config: Path | None, *, as_json: bool) -> None:
    own = load_settings(config, model=model).fields
    listed = read_known_values(table, own)
    documents = [known for known in listed.documents if known.file.is_file()]
    missing = [known.file for known in listed.documents if not known.file.is_file()]
    if not documents:
        raise UsageError(f"None of the files in {table.name} exists. The first is {missing[0]}.")
    if missing:
        show(f"Skipped {len(missing)} that do not exist, such as {missing[0]}.", err=True)
    if listed.unused_columns:
        show(f"These columns name no field: {', '.join(listed.unused_columns)}.", err=True)
    with Classifier(config, model, include="fields") as classifier:
        records = tracked(
            classifier.classify_files(known.file for known in documents), len(documents), "Reading"
        )
        # A file that is split counts by its first part.
        figures = field_figures(
            zip(documents, (parts[0] for parts in records), strict=True), field_types(own)
        )
    typer.echo(figures.model_dump_json() if as_json else "\n".join(_lines(figures)))


def _lines(figures: FieldFigures) -> Iterator[str]:
    rows = figures.fields | {"all fields": figures.all_fields}
    width = max(map(len, rows))
    yield f"{'field':<{width}}  printed    right  right and sure  sure ones right"
    for name, row in rows.items():
        shares = f"{percent(row.right):>9}{percent(row.right_and_sure):>16}{percent(row.sure_right):>17}"
        yield f"{name:<{width}}{row.printed:>9}{shares}"
    yield ""
    yield f"Documents       {figures.documents}"
    yield f"With all four   {figures.with_key_fields} print number, date, total and issuer"
    yield f"Touchless       {percent(figures.touchless)} of those"
    yield f"Wholly right    {percent(figures.touchless_right)} of the touchless ones"
