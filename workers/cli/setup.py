"""The commands that set a mailroom up."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.domain.errors import UsageError
from workers.cli.shared import ConfigOption, JsonOption, printable, show

if TYPE_CHECKING:
    from workers.setup.finding import Finding

COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}
INDENT = " " * 23


def init(
    config: ConfigOption = None,
    s3: Annotated[
        str | None,
        typer.Option("--s3", metavar="NAME", help="Use buckets NAME-inbox, NAME-state ... and not folders."),
    ] = None,
    queue: Annotated[
        str | None, typer.Option(metavar="NAME", help="Send the inbox's events to this SQS queue.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would be created.")] = False,
) -> None:
    """Write a commented config if there is none, and create what it names."""
    from workers.config.file import DEFAULT_PATH
    from workers.setup.init_plan import make_plan

    path = config or DEFAULT_PATH
    plan = make_plan(path, s3, queue)
    print("To create:" if plan.steps else printable(f"All that {path} names is there."))
    for step in plan.steps:
        print(printable(f"  {step.what}"), flush=True)
    if dry_run:
        return
    for step in plan.steps:
        step.carry_out()
    if plan.unnamed_queue:
        print(f"Add this to {printable(str(path))}:\nintake:\n  queue: {plan.unnamed_queue.url()}")
    print("Next: `scanroute doctor` checks it all, and `scanroute up` starts the fleet.")


def doctor(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Check each dependency, and say how to mend it. The first run fetches the backbone."""
    from workers.setup.checkup import checkup

    findings = []
    for finding in checkup(config):
        findings.append(finding)
        if not as_json:
            _show(finding)
    failed = sum(finding.status == "failed" for finding in findings)
    if as_json:
        print(json.dumps({"ok": not failed, "checks": [asdict(finding) for finding in findings]}))
    else:
        print(f"\nFailed: {failed} of {len(findings)} checks." if failed else "\nReady to run.")
    raise typer.Exit(1 if failed else 0)


def _show(finding: "Finding") -> None:
    lines = [*finding.detail.split("\n"), *([f"→ {finding.mend}"] if finding.mend else ())]
    status = typer.style(f"{finding.status:8}", fg=COLOURS[finding.status])
    typer.echo(f"{status} {finding.check:14}" + f"\n{INDENT}".join(map(printable, lines)))


def taxonomy(config: ConfigOption = None) -> None:
    """Show the parents and synonyms of the classes, merged from all vocabularies, and any conflicts."""
    from workers.config.load import load_settings

    tree = load_settings(config).taxonomy.tree
    if not tree.concepts:
        print("The config has no taxonomy.")
    for concept in sorted(
        tree.concepts, key=lambda concept: [above.name for above in concept.lineage()[::-1]]
    ):
        synonyms = f" ({', '.join(concept.synonyms)})" if concept.synonyms else ""
        show(f"{'  ' * (len(concept.lineage()) - 1)}{concept.name}{synonyms}")
    for conflict in tree.conflicts:
        show(f"Conflict: {conflict}")


def separator(
    out: Annotated[Path, typer.Option("--out", "-o", help="The PDF to write.")] = Path("separator.pdf"),
    value: Annotated[
        str | None, typer.Option(help="Default: the first of `separators` in the config.")
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Write a separator sheet to print and put between the documents of a stack."""
    from pipelines.formats.separator import DPI, separator_sheet
    from workers.config.load import load_settings

    if value is None:
        value = next(iter(load_settings(config).separators), "")
    sheet = separator_sheet(value)
    try:
        sheet.save(out, "PDF", resolution=DPI, title="Document separator")
    except OSError as error:
        raise UsageError(f"{out} cannot be written: {error.strerror}.") from error
    print(out)
