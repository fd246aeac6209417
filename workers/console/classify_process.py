"""Classifies requests in child processes, which leave the interpreter's lock to the pages."""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pipelines.domain.errors import ScanrouteError
from pipelines.domain.options import Limits
from pipelines.domain.record import Record
from workers.config.file import ConfigFile
from workers.config.load import settings_from
from workers.config.settings import Settings
from workers.describe import describe, is_outage

if TYPE_CHECKING:
    from workers.runtime.pipelines import Pipelines

# These children open no file themselves. The config's limits hold in their own children, which do.
LIMITS = Limits(page_seconds=24 * 3600, memory_megabytes=4096)


def records_of(config: ConfigFile, path: Path, name: str, include: Collection[str]) -> list[Record]:
    from workers.runtime.dry_run import DryRun

    try:
        settings, pipelines = _loaded(config)
        return DryRun(pipelines.current(), settings, include).of_upload(path, name)
    except Exception as error:
        if is_outage(error):  # or the sandbox would blame the file
            raise ScanrouteError(describe(error)) from None
        raise


@cache
def _loaded(config: ConfigFile) -> tuple[Settings, "Pipelines"]:
    from workers.logs import start_logging
    from workers.runtime.pipelines import Pipelines
    from workers.state.state import open_state

    start_logging("console")
    settings = settings_from(config, device="cpu")  # the GPU is the classify role's
    return settings, Pipelines(settings, open_state(settings))
