"""The table of commands, and the one place where errors become messages and exit codes."""

import sys

import typer

from pipelines.errors import ScanrouteError

app = typer.Typer(
    help="Classify scans from an inbox and deliver each to the right bucket, or to a person.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

COMMANDS = []

for command in COMMANDS:
    app.command()(command)


def main() -> None:
    try:
        app()
    except ScanrouteError as error:
        print(f"scanroute: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
