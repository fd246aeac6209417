"""The commands that tell the fleet that a place is paused, was replaced, or is gone for good."""

from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.domain.errors import ScanrouteError, UsageError
from workers.cli.shared import ConfigOption, open_site, printable, show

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
    from workers.state.pauses import paused_destinations

    location = destination and (
        destination if destination.startswith(MAILTO) else parse_location(destination)
    )
    _, state = open_site(config)
    return paused_destinations(state.store), location


def _show(pauses: "LocationList") -> None:
    print("\n".join(f"Paused: {location}" for location in pauses.locations()) or "No destination is paused.")


def adopt(
    location: Annotated[str, typer.Argument(help="A folder, or one of: inbox, state, review, rejected.")],
    config: ConfigOption = None,
) -> None:
    """Use the folder that is there now, after you replaced the inbox, `state` or a destination on purpose."""
    from workers.config.load import load_settings
    from workers.setup.replacing import adopt_place

    settings = load_settings(config)
    named = location in ("inbox", "state", "review", "rejected")
    for place in adopt_place(settings, getattr(settings, location) if named else parse_location(location)):
        show(f"Adopted {place}")
    print("The work that waited for it goes on by itself.")


def catch_up(config: ConfigOption = None) -> None:
    """After `state` was restored from a backup, enter what was delivered since. A fleet does it by itself."""
    from workers.logs import start_logging
    from workers.queue.run_folder import find_job_queue
    from workers.restore.watch import RestoreWatch
    from workers.state.restores import Marks, Restore, last_restore

    settings, state = open_site(config)
    marks = Marks(settings, state)
    known = marks.notice() if marks.is_behind() else last_restore(state)
    start_logging("catch-up")
    watch = RestoreWatch(settings, state, find_job_queue(settings))
    restore = watch.catch_up((known or Restore()).replace(is_caught_up=False))
    print(printable(restore.problem().cause), *restore.left_review, restore.problem().next_step, sep="\n")
    if restore.failures:
        raise ScanrouteError("Not everything was recovered.")


def retire(
    location: Annotated[str, typer.Argument(help="A bucket, prefix or folder that no route names any more.")],
    config: ConfigOption = None,
) -> None:
    """Give up a destination that is gone for good. What waits for it goes where today's routes say."""
    from workers.config.load import load_settings
    from workers.setup.replacing import retire_destination

    place = parse_location(location)
    retire_destination(load_settings(config), place)
    show(f"Retired {place}")
    print("A fleet that runs with this config routes anew what waited for it. `scanroute adopt` undoes this.")


def parse_location(text: str) -> str:
    from workers.domain.location import Location

    try:
        return str(Location.parse(text))
    except ValueError as error:
        raise UsageError(str(error)) from None
