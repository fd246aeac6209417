"""The table of commands, and the one place where errors become messages and exit codes."""

import gc
import io
import sys
from collections.abc import Callable

import typer

from pipelines.domain.errors import ScanrouteError
from workers.cli.backfill import backfill
from workers.cli.classify import classify
from workers.cli.erase import erase
from workers.cli.evaluate import compare, evaluate
from workers.cli.fleet import console, intake, up, worker
from workers.cli.models import models, retrain, rollback
from workers.cli.places import adopt, catch_up, pause, resume, retire
from workers.cli.replay import replay
from workers.cli.report import report
from workers.cli.setup import doctor, init, separator, taxonomy
from workers.cli.status import status
from workers.cli.submit import submit
from workers.cli.train import cluster, train
from workers.describe import describe, is_outage

app = typer.Typer(
    help="Classify scans from an inbox and deliver each to the right bucket, or to a person.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Set up and run": [init, doctor, up, worker, intake, console, pause, resume, adopt, retire, catch_up],
    "Documents": [submit, status, report, replay, erase, backfill, classify, separator],
    "Models": [cluster, train, evaluate, compare, taxonomy, retrain, models, rollback],
}

for panel, commands in COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


def main() -> None:
    # Most of a short command's time is imports, which the collector would sift again and again.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file's name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except Exception as error:
        if not isinstance(error, ScanrouteError) and not is_outage(error):
            raise
        print(f"scanroute: {describe(error)}", file=sys.stderr)
        sys.exit(error.exit_code if isinstance(error, ScanrouteError) else 1)
