"""The options and the output that several commands have in common."""

import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from pipelines.domain.likelihood import likelihood

if TYPE_CHECKING:
    from rich.progress import Progress

    from workers.config.settings import Settings
    from workers.domain.decision import Decision
    from workers.state.state import State

Item = TypeVar("Item")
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


def open_site(config: Path | None, *, caught_up: bool = False) -> tuple["Settings", "State"]:
    """With `caught_up`, a restored `state` is refused until it knows what was delivered since its backup."""
    from workers.config.load import load_settings
    from workers.state.state import open_state

    settings = load_settings(config)
    state = open_state(settings)
    if caught_up:
        from workers.state.restores import require_caught_up

        require_caught_up(settings, state)
    return settings, state


def tracked(items: Iterable[Item], total: int | None, description: str) -> Iterator[Item]:
    with progress_bar() as progress:
        yield from progress.track(items, total, description=description)


def show(*lines: str, err: bool = False) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr if err else sys.stdout, flush=True)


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


def printable(text: str) -> str:
    """A file's name may hold escape sequences or line breaks, which must not reach a terminal as such."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def decision_lines(decision: "Decision", *, delivered: bool = True) -> Iterator[str]:
    name = printable(decision.upload.key)
    if decision.erased:
        yield f"{name or decision.upload.id}: erased"
    elif decision.travels_with:
        yield f"{name}: a sidecar, delivered beside scan {decision.travels_with}"
    elif decision.members:
        yield f"{name}: holds {len(decision.members)} {'file' if len(decision.members) == 1 else 'files'}"
    for record in decision.records:
        pages = f" (pages {record.part.first_page} to {record.part.last_page})" if record.part else ""
        sureness = f"by {record.decided_by}" if record.decided_by else likelihood(record.confidence or 0)
        label = f", {record.label} ({sureness})" if record.label else ""
        yield printable(f"{name}{pages}: {record.outcome}{label}")
        yield printable(f"    {record.reason}")
        for destination in record.destinations:
            yield printable(f"    {'→' if delivered else 'on its way to'} {destination}")


def decision_json(decision: "Decision") -> Iterator[str]:
    return (record.without_words().model_dump_json() for record in decision.records)
