"""What several commands have in common."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.progress import Progress

ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", "-c", envvar="SCANROUTE_CONFIG", help="Default: ./scanroute.yaml if it exists."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]
SinceOption = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Uploaded on or after this day.")
]
UntilOption = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Uploaded on or before this day.")
]
PrefixOption = Annotated[str, typer.Option(help="Uploaded under this prefix of the inbox.")]


def progress_bar() -> "Progress":
    """Progress goes to standard error, so that standard output holds results alone."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        redirect_stdout=False,
    )
