"""The commands that tell the fleet that a place was replaced or restored, or is gone for good."""

from typing import Annotated

import typer

from pipelines.domain.errors import ScanrouteError, UsageError
from workers.cli.shared import ConfigOption
from workers.cli.showing import printable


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
        print(printable(f"Adopted {place}"))
    print("The work that waited for it goes on by itself.")


def catch_up(config: ConfigOption = None) -> None:
    """After `state` was restored from a backup, enter what was delivered since. A fleet does it by itself."""
    from workers.config.load import load_settings
    from workers.logs import start_logging
    from workers.queue.job_queue import JobQueue
    from workers.queue.run_folder import find_broker
    from workers.restore.watch import RestoreWatch
    from workers.state.restores import Marks, Restore, last_restore
    from workers.state.state import open_state

    settings = load_settings(config)
    state, broker = open_state(settings), find_broker(settings)
    marks = Marks(settings, state)
    known = marks.notice() if marks.is_behind() else last_restore(state)
    start_logging("catch-up")
    watch = RestoreWatch(settings, state, JobQueue(broker, settings) if broker else None)
    restore = watch.catch_up((known or Restore()).model_copy(update={"is_caught_up": False}))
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
    print(printable(f"Retired {place}"))
    print("A fleet that runs with this config routes anew what waited for it. `scanroute adopt` undoes this.")


def parse_location(text: str) -> str:
    from workers.domain.location import Location

    try:
        return str(Location.parse(text))
    except ValueError as error:
        raise UsageError(str(error)) from None
