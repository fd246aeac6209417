"""A worker's copy of the confirmed documents: those in the model's folder, and those in `state`."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

from pipelines.senders.confirmed import ConfirmedDocument
from pipelines.senders.memory import PackedDocument, SenderMemory, load_confirmed
from workers.describe import describe
from workers.logs import log
from workers.state.senders import CHANGED, CONFIRMED
from workers.state.state import READERS, State

# How long after a change a worker may still use what it knew before.
TRUSTED_SECONDS = 3


class KnownSenders:
    def __init__(self, state: State, model_folder: Path | None) -> None:
        self._state, self._folder = state, model_folder
        self._lock = threading.Lock()
        self._memory: SenderMemory | None = None
        self._by_key: dict[str, list[PackedDocument]] = {}
        self._seen: bytes | None = None
        self._trusted_until = 0.0

    def current(self) -> SenderMemory:
        """While `state` is out of reach, the last that was read."""
        with self._lock:
            if self._memory is None:
                self._memory = self._read()
            elif time.monotonic() > self._trusted_until:
                try:
                    self._memory = self._read()
                except Exception as error:
                    log.warning("keeping the senders that are known", error=describe(error))
                    self._trusted_until = time.monotonic() + 10 * TRUSTED_SECONDS
            return self._memory

    def _read(self) -> SenderMemory:
        started, changed = time.monotonic(), self._state.store.read(CHANGED)
        memory = self._memory
        if memory is None or changed != self._seen:
            keys = [entry.key for entry in self._state.entries(CONFIRMED)] if changed else []
            with ThreadPoolExecutor(READERS) as readers:
                self._by_key = dict(zip(keys, readers.map(self._documents, keys), strict=True))
            memory = SenderMemory([*self._trained, *(one for some in self._by_key.values() for one in some)])
        # A large memory is made anew less often, so that this takes a tenth of a worker's time at most.
        rest = min(10 * (time.monotonic() - started), 10 * TRUSTED_SECONDS)
        self._seen, self._trusted_until = changed, time.monotonic() + max(TRUSTED_SECONDS, rest)
        return memory

    @cached_property
    def _trained(self) -> list[PackedDocument]:
        return load_confirmed(self._folder)

    def _documents(self, key: str) -> list[PackedDocument]:
        if key in self._by_key:
            return self._by_key[key]
        return list(map(PackedDocument.of, stored_documents(self._state, key)))


def stored_documents(state: State, key: str) -> list[ConfirmedDocument]:
    """One that is damaged, or from a later release, teaches nothing and stops no mail."""
    lines = (state.store.read(key) or b"").splitlines()
    try:
        return [ConfirmedDocument.model_validate_json(line) for line in lines]
    except ValueError:
        log.warning("skipping a confirmed document that cannot be read", key=key)
        return []
