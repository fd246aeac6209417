"""Tells each folder that the fleet uses from a bare mount point or a new empty folder at the same path.

`state` holds a random id, of which the inbox and the config's folder keep a note. Every other folder
carries a random label, of which `state` keeps a note under `places/`.
"""

import contextlib
import hashlib
import shlex
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from pipelines.domain.errors import ScanrouteError, UsageError
from pipelines.domain.frozen import Frozen
from pipelines.system.cache import cache_folder
from workers.domain.problem import Problem, ProblemKind
from workers.storage.labels import HIDDEN, read_label, write_attribute, write_label
from workers.storage.store import Store

IDENTITY, PLACES, OWNER = "identity.1", "places/", "owner.1"
UNKNOWN_TRUSTED_SECONDS = 2


class PlaceMissing(ScanrouteError):
    def __init__(self, role: str, location: str) -> None:
        self.problem = Problem(
            kind=ProblemKind.PLACE_MISSING,
            cause=f"The {role} folder {location} is missing, or is not the folder that it was.",
            next_step="Mount it or put it back. If it was replaced on purpose, "
            f"run `scanroute adopt {shlex.quote(location)}`.",
        )
        super().__init__(str(self.problem))


class InboxTaken(UsageError):
    def __init__(self, inbox: str, their_state: str) -> None:
        adopt = "" if inbox.startswith("s3://") else f", and run `scanroute adopt {shlex.quote(inbox)}`"
        self.problem = Problem(
            kind=ProblemKind.OTHER_FLEET,
            cause=f"The inbox {inbox} belongs to another fleet, whose state is {their_state}. "
            "Two fleets on one inbox would each deliver everything.",
            next_step=f"Use that state or another inbox. To take the inbox over, stop that fleet{adopt}.",
        )
        super().__init__(str(self.problem))


class InboxOwner(Frozen):
    state: str
    state_id: str


class PlaceNote(Frozen):
    format: Literal[1] = 1
    location: str
    label: str
    replaced_at: datetime | None = None


class StateGuard:
    """`store` is `state` with no guard, and `folder` is the config's."""

    def __init__(self, store: Store, inbox: str, folder: Path) -> None:
        self._store = store
        self._location = str(store.location)
        self._inbox = inbox
        self._note = folder / f".scanroute-state-{_digest(self._location)}"
        self._known: str | None = None

    def verify(self) -> None:
        found = self.identity()
        if found is None or found != self._known:
            expected = self._expected() or self._known
            if expected not in (None, found):
                raise PlaceMissing("state", self._location)
            self._known = found

    def establish(self) -> None:
        """Gives a `state` that has no id one, unless it should have one."""
        is_folder = self._store.location.bucket is None
        if is_folder:
            self.verify()
        if self.identity() is None:
            self._store.create(IDENTITY, uuid.uuid4().hex.encode())
        if is_folder:
            self._write_note()

    def adopt(self) -> None:
        """Accepts what lies there now. A `state` that was restored from a backup keeps its id."""
        self._store.create(IDENTITY, uuid.uuid4().hex.encode())
        self._write_note()
        if (owner := self._owner()) and owner.state == self._location:
            self.take_inbox()

    def identity(self) -> str | None:
        return (self._store.read(IDENTITY) or b"").decode() or None

    def check_inbox(self) -> None:
        """Raises if a folder inbox belongs to another `state`. One that was moved is still the same."""
        owner = self._owner()
        if owner and owner.state != self._location and owner.state_id != self.identity():
            raise InboxTaken(self._inbox, owner.state)

    def take_inbox(self) -> None:
        owner = InboxOwner(state=self._location, state_id=self.identity() or "")
        if owner != self._owner():
            with contextlib.suppress(OSError):  # read-only, so no fleet can take anything from it
                write_label(Path(self._inbox), OWNER, owner.to_bytes())

    def _owner(self) -> InboxOwner | None:
        with contextlib.suppress(OSError, ValidationError):
            if not self._inbox.startswith("s3://") and (content := read_label(Path(self._inbox), OWNER)):
                return InboxOwner.model_validate_json(content)
        return None

    def _expected(self) -> str | None:
        """The inbox's note comes first, since all machines share it."""
        if (owner := self._owner()) and owner.state == self._location:
            return owner.state_id
        for note in (self._note, self._spare_note()):
            with contextlib.suppress(OSError):
                return note.read_text().strip() or None
        return None

    def _write_note(self) -> None:
        identity = self.identity() or ""
        for note in (self._note, self._spare_note()):
            with contextlib.suppress(OSError):
                if not note.exists() or note.read_text() != identity:
                    note.write_text(identity)
                return

    def _spare_note(self) -> Path:
        """For a config in a folder that cannot be written."""
        return cache_folder("states") / self._note.name


class FolderGuard:
    """For the inbox or a destination. A folder that was never established passes as it is."""

    def __init__(self, role: str, location: str, state: Store) -> None:
        self._role, self._location, self._state = role, location, state
        self._folder = Path(location)
        self._label: str | None = None
        self._unknown_until = 0.0
        self._is_renewed = False

    def verify(self) -> None:
        if self._is_labelled() or time.monotonic() < self._unknown_until:
            return
        note = self.note()  # a person may have adopted another folder since it was last read
        self._label = note.label if note else None
        if note is None:
            self._unknown_until = time.monotonic() + UNKNOWN_TRUSTED_SECONDS
        elif not self._is_labelled():
            raise PlaceMissing(self._role, self._location)

    def establish(self) -> None:
        """Creates and labels a folder at its first use."""
        self._unknown_until = 0
        self.verify()
        if self._label and not self._is_renewed:
            # On Samba, release 0.2.0 left a hidden entry, which goes when somebody empties the share.
            self._is_renewed = True
            if (self._folder / f"{HIDDEN}{self._label}").exists():
                write_attribute(self._folder, self._label)
        if self._label is None:
            self._check_surroundings()
            self._folder.mkdir(parents=True, exist_ok=True)
            try:
                note = self._new_note(None)
            except OSError:  # read-only, which writing a document or claiming an upload then reports
                return
            self._state.create(_note_key(self._location), note)
            self._unknown_until = 0
            self.verify()

    def adopt(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._state.put(_note_key(self._location), self._new_note(datetime.now(UTC)))

    def note(self) -> PlaceNote | None:
        return PlaceNote.from_bytes(self._state.read(_note_key(self._location)))

    def _is_labelled(self) -> bool:
        return self._label is not None and read_label(self._folder, self._label) is not None

    def _new_note(self, replaced_at: datetime | None) -> bytes:
        note = PlaceNote(location=self._location, label=uuid.uuid4().hex[:16], replaced_at=replaced_at)
        write_label(self._folder, note.label)
        return note.to_bytes()

    def _check_surroundings(self) -> None:
        """A new folder is not made inside a missing one, or under the mount point of a missing one."""
        nearest = next(folder for folder in (self._folder, *self._folder.parents) if folder.exists())
        is_bare = nearest.is_dir() and not any(nearest.iterdir())
        for note in _notes(self._state):
            other = Path(note.location)
            is_near = self._folder.is_relative_to(other) or (is_bare and other.is_relative_to(nearest))
            if is_near and read_label(other, note.label) is None:
                raise PlaceMissing(self._role, note.location)


def known_folders(state: Store) -> list[str]:
    return [note.location for note in _notes(state)]


def former_paths(state: Store, folder: str) -> list[str]:
    """Where a folder lay before it was moved. It still carries the label that it got at each."""
    notes = (note for note in _notes(state) if note.location != folder)
    return [note.location for note in notes if read_label(Path(folder), note.label) is not None]


def forget_places(state: Store, under: str) -> None:
    for location in known_folders(state):
        if location.startswith(under):
            state.delete(_note_key(location))


def _notes(state: Store) -> list[PlaceNote]:
    contents = (state.read(entry.key) for entry in state.entries(PLACES) if entry.key.endswith(".json"))
    return [PlaceNote.model_validate_json(content) for content in contents if content]


def _note_key(location: str) -> str:
    return f"{PLACES}{_digest(location)}.json"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:16]
