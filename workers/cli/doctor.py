import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import typer

from workers.cli.shared import ConfigOption, JsonOption
from workers.cli.showing import printable

if TYPE_CHECKING:
    from workers.setup.finding import Finding

COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}
INDENT = " " * 23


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
