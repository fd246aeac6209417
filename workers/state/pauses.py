"""Destinations that an operator has paused or retired. They are kept in `state`, so they outlive Redis."""

import hashlib
import time
from functools import lru_cache

from workers.storage.store import Store

TRUSTED_SECONDS = 2


class LocationList:
    def __init__(self, store: Store, area: str) -> None:
        self._store = store
        self._area = area
        self._read = lru_cache(maxsize=1)(lambda _period: self._read_all())

    def add(self, location: str) -> None:
        self._store.put(self._key(location), location.encode())

    def remove(self, location: str) -> None:
        self._store.delete(self._key(location))

    def wait_until_known(self) -> None:
        """After this no worker starts a delivery on what it read before."""
        time.sleep(TRUSTED_SECONDS)

    def locations(self) -> list[str]:
        return self._read(time.monotonic() // TRUSTED_SECONDS)

    def covering(self, address: str) -> str | None:
        return next((location for location in self.locations() if address.startswith(location)), None)

    def _read_all(self) -> list[str]:
        contents = (self._store.read(entry.key) for entry in self._store.entries(self._area))
        return sorted(content.decode(errors="replace") for content in contents if content)

    def _key(self, location: str) -> str:
        return self._area + hashlib.sha256(location.encode()).hexdigest()[:16]


def paused_destinations(state: Store) -> LocationList:
    return LocationList(state, "paused/")


def retired_destinations(state: Store) -> LocationList:
    """Those that are gone for good. Nothing is written to them, withdrawn from them or erased in them."""
    return LocationList(state, "retired/")
