"""What reviewers have settled about classes: which belong to a closed queue, and which were renamed."""

import hashlib
import time
from functools import lru_cache
from typing import Literal

from pipelines.domain.record import Fact
from workers.state.state import State

CLASSES = "classes/"
TRUSTED_SECONDS = 5


class ClassNote(Fact):
    format: Literal[1] = 1
    label: str
    queues: tuple[str, ...] = ()  # the closed queues that hold every document of this class


class ClassNotes:
    def __init__(self, state: State) -> None:
        self._state = state
        self._read = lru_cache(maxsize=1)(lambda _period: self._read_all())

    def closed(self) -> dict[str, tuple[str, ...]]:
        """The queues of each class that has some. Another process's note shows within a few seconds."""
        return {label: note.queues for label, note in self._notes().items() if note.queues}

    def close(self, label: str, queues: set[str]) -> None:
        self._put(ClassNote(label=label, queues=tuple(sorted(queues))))

    def _notes(self) -> dict[str, ClassNote]:
        return self._read(time.monotonic() // TRUSTED_SECONDS)

    def _put(self, note: ClassNote) -> None:
        key = f"{CLASSES}{hashlib.sha256(note.label.encode()).hexdigest()[:16]}.json"
        self._state.store.put(key, note.model_dump_json().encode())
        self._read.cache_clear()

    def _read_all(self) -> dict[str, ClassNote]:
        stored = (self._state.store.read(entry.key) for entry in self._state.entries(CLASSES))
        return {note.label: note for note in map(ClassNote.model_validate_json, filter(None, stored))}
