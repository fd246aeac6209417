"""Each config that decided something, under the version that its records name. It holds no secret."""

import re
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import Field

from pipelines.domain.frozen import Frozen
from pipelines.domain.options import Options
from pipelines.routing.route import NOT_DECIDING
from workers.config.settings import Settings
from workers.state.state import State

CONFIGS = "configs/"
VERSION = r"^[0-9a-f]{12}$"
# Each version is written once by a process, by the address of its `state`.
_kept: set[tuple[str, str]] = set()


class KeptConfig(Frozen):
    format: Literal[1] = 1
    version: str
    first_used_at: datetime
    settings: dict[str, Any] = Field(
        description="The routes, and the settings that decide and are not default"
    )
    lists: dict[str, list[dict[str, str]]] = Field(description="The rows of each list")


def keep_config(settings: Settings, state: State) -> None:
    """Is called before a decision is written."""
    version = settings.version
    if (settings.state, version) in _kept:
        return
    # Only what the version is a hash of. Passwords and tokens are in other settings.
    deciding = {"routes", *Options.model_fields} - NOT_DECIDING
    config = KeptConfig(
        version=version,
        first_used_at=datetime.now(UTC),
        settings=settings.model_dump(mode="json", include=deciding, exclude_defaults=True, by_alias=True),
        lists={name: list(file.current.rows) for name, file in settings.lists.items()},
    )
    state.store.create(f"{CONFIGS}{version}.json", config.to_bytes())
    _kept.add((settings.state, version))


def kept_config(state: State, version: str) -> KeptConfig | None:
    is_version = re.match(VERSION, version)
    return KeptConfig.from_bytes(state.store.read(f"{CONFIGS}{version}.json")) if is_version else None
