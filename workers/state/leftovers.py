"""Where an erasure left delivered files, so that a later one can remove them. It holds no file name."""

import hashlib
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Literal

from pipelines.domain.frozen import Frozen
from workers.domain.decision import Decision
from workers.domain.upload import Upload
from workers.state.state import State, sharded

ERASURES = "erasures/"


class Leftovers(Frozen):
    format: Literal[1] = 1
    # Each destination's root, and a folder below it. The files there have the upload's id in their names.
    folders: tuple[tuple[str, str], ...] = ()
    name_hashes: tuple[str, ...] = ()  # so that the upload can still be named by its name
    sidecars: tuple[str, ...] = ()  # their ids
    inside: tuple[str, ...] = ()  # the ids of containers that were rejected whole, and so still hold it
    was_mailed: bool = False


def leftovers_of(state: State, upload_id: str) -> Leftovers | None:
    """None for an upload that was not erased, or by a version that kept no such note."""
    return Leftovers.from_bytes(state.store.read(_key(upload_id)))


def note_leftovers(state: State, upload: Upload, left: Leftovers, members: Iterable[str]) -> None:
    """The hashes of its name are kept while anything of it, or of a container's members, may be left."""
    of_members = (leftovers_of(state, member) for member in members)
    is_needed = left.folders or left.inside or any(note and note.name_hashes for note in of_members)
    earlier = leftovers_of(state, upload.id) or Leftovers()
    names = (upload.source, upload.key, PurePosixPath(upload.key).name) if upload.key else ()
    hashes = earlier.name_hashes or tuple(name_hash(upload.id, name) for name in names)
    note = left.replace(name_hashes=hashes if is_needed else ())
    state.store.put(_key(upload.id), note.to_bytes())
    state.store.erase(_key(upload.id), keep_current=True)


def still_holding(state: State, container_ids: Iterable[str]) -> list[Decision]:
    return [container for container in map(state.latest, container_ids) if container and container.records]


def name_hash(upload_id: str, name: str) -> str:
    return hashlib.sha256(f"{upload_id} {name}".encode(errors="replace")).hexdigest()[:12]


def _key(upload_id: str) -> str:
    return sharded(ERASURES, f"{upload_id}.json")
