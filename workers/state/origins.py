"""Where a harvested document came from. It waits in `state`, since a folder inbox can carry no metadata."""

import hashlib
import re

from pipelines.domain.record import Origin
from workers.state.state import State, sharded

ORIGINS = "origins/"
ARCHIVE_NAME = r"\.(zip|warc|warc\.gz)"


def is_archive(name: str) -> bool:
    """By name, since an office document is a ZIP file too, by its content."""
    return bool(re.search(ARCHIVE_NAME + "$", name, re.IGNORECASE))


def keep_origin(state: State, key: str, sha256: str, origin: Origin) -> None:
    state.store.put(origin_key(key, sha256), origin.to_bytes())


def origin_of(state: State, key: str, sha256: str) -> Origin | None:
    # A harvested key has its archive for a folder, so ordinary mail costs no request.
    harvested = re.search(ARCHIVE_NAME + "/", key, re.IGNORECASE)
    return Origin.from_bytes(state.store.read(origin_key(key, sha256)) if harvested else None)


def origin_key(key: str, sha256: str) -> str:
    return sharded(ORIGINS, hashlib.sha256(f"{sha256} {key}".encode()).hexdigest() + ".1.json")
