import json
import sys
from collections import Counter
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.domain.likelihood import likelihood
from workers.cli.shared import ConfigOption, JsonOption, printable, progress_bar, show

if TYPE_CHECKING:
    from pipelines.domain.record import Record


class Extra(StrEnum):
    TEXT = "text"
    FIELDS = "fields"
    ITEMS = "items"


def classify(
    paths: Annotated[list[Path], typer.Argument(help="Files, or folders at any depth.")],
    model: Annotated[Path | None, typer.Option(help="Default: the config's, else the starter model.")] = None,
    include: Annotated[
        list[Extra] | None, typer.Option(help="Add each document's text, fields or items. Repeatable.")
    ] = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Classify files here and now, with no broker and no bucket. Moves nothing.

    With a config, it also shows the rule that would take each document, and where that would go.
    """
    from workers.runtime.classifier import Classifier

    outcomes: Counter[str] = Counter()
    with Classifier(config, model, include=[extra.value for extra in include or ()]) as classifier:
        files = classifier.find_files(paths)
        for warning in classifier.warnings:
            show(warning, err=True)
        with progress_bar() as progress:
            classified = classifier.classify_files(files, paths)
            for record in chain.from_iterable(
                progress.track(classified, len(files), description="Classifying")
            ):
                outcomes[record.outcome] += 1
                shown = _json(record) if as_json else _lines(record)
                if sys.stdout.isatty() and sys.stderr.isatty():
                    progress.console.out(shown, highlight=False)  # above the bar, and not through it
                else:
                    print(shown, flush=True)
    typer.echo(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()), err=True)


def _json(record: "Record") -> str:
    line = json.dumps(record.model_dump(mode="json"), ensure_ascii=False, separators=(",", ":"))
    # Many readers of JSON lines also end a line at these three.
    return line.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


def _lines(record: "Record") -> str:
    name = record.source + (
        f" (pages {record.part.first_page}-{record.part.last_page})" if record.part else ""
    )
    confidence = "" if record.confidence is None else likelihood(record.confidence)
    head = f"{record.outcome:<8}  {record.label or '':<22} {confidence:>4}  {name}"
    details = [f"{record.rule}: {address}" for address in record.destinations if record.rule]
    for name, field in (record.fields or {}).items():
        details.append(f"{name + ':':<14}{field.value}{'' if field.sure else '  (not sure)'}")
    for item in (*(record.items or ()), *(record.charges or ())):
        factors = " x ".join(filter(None, (item.quantity, item.unit_price)))
        row = "  ".join(filter(None, (item.description, factors, item.amount)))
        details.append(f"{'item:':<14}{row}{'' if record.items_sure else '  (not sure)'}")
    for tax in record.taxes or ():
        details.append(f"{'tax rate:':<14}{tax.rate}%{f' of {tax.base}' if tax.base else ''}  {tax.amount}")
    details += (record.text or "").splitlines()
    head += "" if record.outcome == "routed" else f": {record.reason}"
    return "\n".join(map(printable, [head, *(f"    {line}" for line in details)]))
