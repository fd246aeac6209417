from typing import TYPE_CHECKING, Annotated

import typer

from workers.cli.places import parse_location
from workers.cli.shared import ConfigOption

if TYPE_CHECKING:
    from pathlib import Path

    from workers.state.pauses import LocationList

Destination = Annotated[str | None, typer.Argument(help="A bucket, prefix or folder; without one, list.")]


def pause(destination: Destination = None, config: ConfigOption = None) -> None:
    """Hold back deliveries to a destination. Its documents wait, and the others go on."""
    pauses, location = _open(config, destination)
    if location:
        pauses.add(location)
        pauses.wait_until_known()
    _show(pauses)


def resume(destination: Destination = None, config: ConfigOption = None) -> None:
    """Deliver to a paused destination again."""
    pauses, location = _open(config, destination)
    if location:
        pauses.remove(location)
    _show(pauses)


def _open(config: "Path | None", destination: str | None) -> tuple["LocationList", str | None]:
    from pipelines.routing.mailto import MAILTO
    from workers.config.load import load_settings
    from workers.state.pauses import paused_destinations
    from workers.state.state import open_state

    location = destination and (
        destination if destination.startswith(MAILTO) else parse_location(destination)
    )
    return paused_destinations(open_state(load_settings(config)).store), location


def _show(pauses: "LocationList") -> None:
    print("\n".join(f"Paused: {location}" for location in pauses.locations()) or "No destination is paused.")
