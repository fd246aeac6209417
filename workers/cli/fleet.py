"""The commands that run the fleet, or a part of it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from pipelines.domain.errors import UsageError
from workers.cli.shared import ConfigOption
from workers.domain.roles import FLEET, STAGES


def up(
    config: ConfigOption = None,
    drain: Annotated[bool, typer.Option("--drain", help="Exit once the inbox is dealt with.")] = False,
) -> None:
    """Run the whole fleet on this machine, with its console."""
    from workers.config.load import load_settings

    with_console = not drain or "console" in load_settings(config).model_fields_set
    _run(config, [*FLEET, "console"] if with_console else FLEET, drain=drain, needs_broker=False)


def worker(
    roles: Annotated[list[str], typer.Argument(metavar="ROLE...", help=", ".join(STAGES))],
    config: ConfigOption = None,
) -> None:
    """Run the workers of some stages, for a container or another machine."""
    if unknown := [role for role in roles if role not in STAGES]:
        raise UsageError(f"There is no role '{unknown[0]}'. The roles are {', '.join(STAGES)}.")
    _run(config, list(dict.fromkeys(roles)))


def intake(config: ConfigOption = None) -> None:
    """Watch the inbox, and enter each upload in the job queue."""
    _run(config, ["intake"])


def _run(
    config: Path | None, roles: Sequence[str], *, drain: bool = False, needs_broker: bool = True
) -> None:
    from workers.config.file import ConfigFile
    from workers.config.load import settings_from
    from workers.logs import start_logging
    from workers.runtime.supervisor import supervise

    file = ConfigFile.read(config)
    if needs_broker and not settings_from(file).broker:
        raise UsageError(
            f"{file.path}: broker: parts that run on their own need one, such as redis://host:6379/0"
        )
    start_logging("supervisor")
    with supervise(file, roles, drain=drain) as supervisor:
        supervisor.watch()


def console(config: ConfigOption = None) -> None:
    """Serve the web console: upload, review and find. `up` runs it too."""
    from workers.config.file import ConfigFile
    from workers.config.load import settings_from
    from workers.console.server import run_console
    from workers.logs import start_logging
    from workers.queue.run_folder import find_broker, run_folder

    file = ConfigFile.read(config)
    settings = settings_from(file)
    start_logging("console")
    with run_folder(settings) as folder:
        run_console(file, lambda: find_broker(settings), folder / "spool")
