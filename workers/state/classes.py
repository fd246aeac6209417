"""What reviewers have settled about classes: which belong to a closed queue, and which were renamed."""

import hashlib
import time
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import Literal

from pipelines.domain.frozen import Frozen
from workers.state.state import State

CLASSES = "classes/"
TRUSTED_SECONDS = 5


class ClassRenaming(Frozen):
    new: str
    merges: bool  # the new class existed before
    by: str
    at: datetime


class ClassNote(Frozen):
    format: Literal[1] = 1
    label: str
    queues: tuple[str, ...] = ()  # the closed queues that hold every document of this class
    renaming: ClassRenaming | None = None


class ClassNotes:
    """Another process's note shows within a few seconds."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._read = lru_cache(maxsize=1)(lambda _period: self._read_all())

    def closed(self) -> dict[str, tuple[str, ...]]:
        """The queues of each class that has some."""
        return {label: note.queues for label, note in self._notes().items() if note.queues}

    def renamings(self) -> dict[str, ClassRenaming]:
        return {label: note.renaming for label, note in self._notes().items() if note.renaming}

    def new_names(self) -> dict[str, str]:
        """Today's name of each class that was renamed, also in several steps."""
        steps = {label: renaming.new for label, renaming in self.renamings().items()}
        names = steps
        for _ in steps:
            names = {label: steps.get(name, name) for label, name in names.items()}
        return names

    def close(self, label: str, queues: Iterable[str]) -> None:
        self._change(label, queues=tuple(sorted(queues)))

    def rename(self, label: str, renaming: ClassRenaming | None) -> None:
        self._change(label, renaming=renaming)

    def _notes(self) -> dict[str, ClassNote]:
        return self._read(time.monotonic() // TRUSTED_SECONDS)

    def _change(self, label: str, **changes: object) -> None:
        note = self._read_all().get(label, ClassNote(label=label)).replace(**changes)
        key = f"{CLASSES}{hashlib.sha256(label.encode()).hexdigest()[:16]}.json"
        self._state.store.put(key, note.to_bytes())
        self._read.cache_clear()

    def _read_all(self) -> dict[str, ClassNote]:
        stored = (self._state.store.read(entry.key) for entry in self._state.entries(CLASSES))
        return {note.label: note for note in map(ClassNote.model_validate_json, filter(None, stored))}
