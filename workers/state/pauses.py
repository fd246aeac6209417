"""Destinations that an operator has paused. They are kept in `state`, so a wiped Redis resumes none."""

import hashlib
import time

from workers.storage.store import Store

PAUSED = "paused/"
TRUSTED_SECONDS = 2


class Pauses:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._seen: tuple[float, list[str]] = (float("-inf"), [])

    def pause(self, location: str) -> None:
        self._store.put(_key(location), location.encode())

    def wait_until_known(self) -> None:
        """After this no worker starts a delivery on what it read before."""
        time.sleep(TRUSTED_SECONDS)

    def resume(self, location: str) -> None:
        self._store.delete(_key(location))

    def locations(self) -> list[str]:
        read_at, locations = self._seen
        if time.monotonic() - read_at > TRUSTED_SECONDS:
            read_at = time.monotonic()
            contents = (self._store.read(entry.key) for entry in self._store.entries(PAUSED))
            locations = sorted(content.decode() for content in contents if content)
            self._seen = (read_at, locations)
        return locations

    def covering(self, address: str) -> str | None:
        return next((location for location in self.locations() if address.startswith(location)), None)


def _key(location: str) -> str:
    return PAUSED + hashlib.sha256(location.encode()).hexdigest()[:16]
