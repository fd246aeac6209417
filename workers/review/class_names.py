"""The classes that the config and the models know, and the one that a reviewer means."""

import difflib
import time
import unicodedata
from collections.abc import Collection
from functools import cached_property, lru_cache

from pipelines.domain.errors import UsageError
from pipelines.routing.route import label_problems
from pipelines.routing.templates import safe_segment
from workers.config.overlaps import overlaps
from workers.config.settings import Settings
from workers.feedback.versions import Versions
from workers.state.classes import ClassNotes

TRUSTED_SECONDS = 10
LONGEST_LABEL = 60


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


def resolve_label(typed: str, known: Collection[str], settings: Settings) -> str:
    """A class that exists, however it was typed, or else a new one that every route can use."""
    label = " ".join(unicodedata.normalize("NFC", typed).split())
    if label in known:
        return label
    if same := [other for other in known if _loosely(other) == _loosely(label)]:
        return same[0]
    if label != safe_segment(label) or len(label) > LONGEST_LABEL or not label.isprintable():
        raise UsageError(f"A class needs a name of up to {LONGEST_LABEL} characters, without a slash.")
    open_to_any = [route for route in settings.routes if not route.when.label]
    for _, problem in (*label_problems(open_to_any, [*known, label]), *overlaps(settings, [label])):
        raise UsageError(f"This cannot be a class: {problem}.")
    return label


def nearest_label(typed: str, known: Collection[str]) -> str | None:
    """The class of which this may be a misspelling."""
    by_spelling = {_loosely(label): label for label in known}
    near = difflib.get_close_matches(_loosely(typed), by_spelling, n=1)
    return by_spelling[near[0]] if near else None


def _loosely(label: str) -> str:
    return unicodedata.normalize("NFC", label).casefold().replace("_", " ").replace("-", " ")
