"""Tells a `state` that was restored from a backup from one that is up to date.

While mail moves, `state` gets a new mark every few seconds, and the mark is then copied to the inbox, to this
machine's cache and to Redis. So `state` was restored if one of these knows a later mark than it does.
"""

import hashlib
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Literal

from pydantic import Field

from pipelines.domain.errors import ScanrouteError
from pipelines.domain.frozen import Frozen
from pipelines.system.cache import cache_folder
from workers.config.settings import Settings
from workers.domain.problem import Problem, ProblemKind
from workers.state.state import State
from workers.storage.labels import read_label, write_label
from workers.storage.places import IDENTITY, PlaceMissing
from workers.storage.stores import folder_guard, is_folder

MARKS, RESTORE, LABEL = "restores/marks/", "restores/last.json", "mark.1"
# A listing that runs beside a new mark may miss both that and the one that it replaces.
KEPT_MARKS = 3
HOUR = 3_600_000
# A backup takes time, and clocks differ.
MARGIN = timedelta(days=1)
SHOWN_FOR = timedelta(days=7)
MOST_NAMED = 20


class Restore(Frozen):
    """The last restore that was noticed, and what came of catching up."""

    format: Literal[1] = 1
    noticed_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    backup_at: datetime | None = None  # of its last mark
    is_caught_up: bool = False
    recovered: int = 0  # uploads
    erased_again: int = 0
    left_review: tuple[str, ...] = ()  # the ids of documents whose copy is gone from `review`
    failures: dict[str, str] = Field(default_factory=dict)  # by destination or upload id

    @property
    def since(self) -> datetime | None:
        """The backup has all that happened before this."""
        return self.backup_at and self.backup_at - MARGIN

    @property
    def is_shown(self) -> bool:
        return not self.is_caught_up or datetime.now(UTC) - self.noticed_at < SHOWN_FOR

    def problem(self) -> Problem:
        backup = f"a backup of {self.backup_at:%Y-%m-%d %H:%M} UTC" if self.backup_at else "a backup"
        if not self.is_caught_up:
            return Problem(
                kind=ProblemKind.RESTORED,
                cause=f"`state` was restored from {backup}, and has not caught up with the destinations.",
                next_step="A deliver worker does that before it delivers. So does `scanroute catch-up`.",
            )
        sentences = [
            f"`state` was restored from {backup}, and has caught up.",
            f"Uploads recovered from the destinations: {self.recovered}.",
            f"Erasures of this machine repeated: {self.erased_again}.",
            f"Documents that have left review with no trace: {len(self.left_review)}."
            * bool(self.left_review),
            *(f"Not recovered: {where} ({why.rstrip('.')})." for where, why in self.failures.items()),
        ]
        return Problem(
            kind=ProblemKind.RESTORED,
            cause=" ".join(filter(None, sentences[:MOST_NAMED])),
            next_step="Mend what was not recovered, and run `scanroute catch-up`. "
            * bool(self.failures)
            + "What cannot be known is missing: later erasures on other machines, pauses, what was "
            "learnt, and documents that consumers have taken. Repeat those erasures and pauses. "
            "`scanroute adopt state` ends this warning.",
            stops_mail=False,
            files=self.left_review[:MOST_NAMED],
        )


class Marks:
    """A mark is a time in milliseconds. Only those below the newest are deleted, so it never goes back."""

    def __init__(self, settings: Settings, state: State) -> None:
        self._settings, self._state = settings, state
        identity = state.store.read(IDENTITY) or b""
        self.name = hashlib.sha256(identity + settings.state.encode(errors="replace")).hexdigest()[:16]
        self._local = cache_folder("states") / self.name

    def newest(self) -> int:
        return max(self._listed(), default=0)

    def is_behind(self, in_redis: int = 0) -> bool:
        # The copies are read first, since they are written last.
        known = max(in_redis, *self._copies())
        return all(known > self.newest() for _ in range(2))

    def advance(self, in_redis: int = 0) -> int:
        older = sorted(self._listed())
        mark = max(time.time_ns() // 10**6, 1 + max(in_redis, *older, *self._copies()))
        self._state.store.put(f"{MARKS}{mark}", b"1")
        with suppress(OSError):
            self._local.mkdir(exist_ok=True)
            (self._local / LABEL).write_text(f"{self.name} {mark}")
        if is_folder(inbox := self._settings.inbox):
            with suppress(OSError, PlaceMissing):
                folder_guard(inbox, self._settings).verify()
                write_label(Path(inbox), LABEL, f"{self.name} {mark}".encode())
        for before, old in pairwise((0, *older[: 1 - KEPT_MARKS])):
            # The first of each hour stays for a day, so that a slow backup gets some mark.
            if before // HOUR == old // HOUR or mark - old > 24 * HOUR:
                self._state.store.erase(f"{MARKS}{old}")
        return mark

    def notice(self) -> Restore:
        """For a restore that is noticed now."""
        newest = self.newest()
        return Restore(backup_at=datetime.fromtimestamp(newest / 1000, UTC) if newest else None)

    def note_erasure(self, upload_id: str, *, delivered: bool) -> None:
        """Outside `state`, so that the erasure can be repeated after a restore."""
        with suppress(OSError):
            (self._local / "erased").mkdir(parents=True, exist_ok=True)
            (self._local / "erased" / f"{upload_id}{'.delivered' * delivered}").touch()

    def erasures(self, since: datetime | None) -> dict[str, bool]:
        """Those made on this machine: each upload's id, and whether its delivered files were erased too."""
        notes = sorted(self._local.glob("erased/*"))
        return {n.stem: bool(n.suffix) for n in notes if not since or n.stat().st_mtime > since.timestamp()}

    def lacks_erasures(self) -> bool:
        """An erasure while no fleet runs leaves no mark."""
        latest = map(self._state.latest, self.erasures(self.notice().since))
        return not all(decision and decision.erased for decision in latest)

    def _listed(self) -> list[int]:
        names = (entry.key.removeprefix(MARKS) for entry in self._state.entries(MARKS))
        return [int(name) for name in names if name.isdigit()]

    def _copies(self) -> Iterator[int]:
        copies = []
        with suppress(OSError):
            copies.append((self._local / LABEL).read_bytes())
        with suppress(OSError):
            if is_folder(self._settings.inbox):
                copies.append(read_label(Path(self._settings.inbox), LABEL) or b"")
        yield 0
        for name, _, mark in (copy.partition(b" ") for copy in copies):
            if name == self.name.encode() and mark.isdigit():
                yield int(mark)


def last_restore(state: State) -> Restore | None:
    return Restore.from_bytes(state.store.read(RESTORE))


def save_restore(state: State, restore: Restore) -> None:
    state.store.put(RESTORE, restore.to_bytes())


def restore_problem(settings: Settings, state: State) -> Problem | None:
    marks = Marks(settings, state)
    restore = marks.notice() if marks.is_behind() else last_restore(state)
    return restore.problem() if restore and restore.is_shown else None


def require_caught_up(settings: Settings, state: State) -> None:
    """For a command whose answer would be wrong on a `state` that is behind."""
    if (problem := restore_problem(settings, state)) and problem.stops_mail:
        raise ScanrouteError(str(problem))
