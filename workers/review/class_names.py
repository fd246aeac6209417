"""The classes that the config and the models know."""

import time
from functools import cached_property, lru_cache

from workers.config.settings import Settings
from workers.feedback.versions import Versions
from workers.state.classes import ClassNotes

TRUSTED_SECONDS = 10


class ClassNames:
    def __init__(self, settings: Settings, versions: Versions, notes: ClassNotes) -> None:
        self.closed = notes.closed
        self._settings = settings
        self._versions = versions
        self._learnt_in = lru_cache(maxsize=1)(lambda _period: versions.labels())

    @cached_property
    def configured(self) -> list[str]:
        """Of the config's model, and those that the config describes."""
        return list(dict.fromkeys([*self._versions.base.labels, *self._settings.classes]))

    def learnt(self) -> list[str]:
        """Of any model version."""
        return self._learnt_in(time.monotonic() // TRUSTED_SECONDS)

    def every(self) -> list[str]:
        return list(dict.fromkeys([*self.configured, *self.learnt()]))
