"""Tags each document with its queues. A closed queue also takes in what belongs with its documents.

Such uploads form a bundle: all that came in one container, or a scan and the sidecars of its name.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterable
from pathlib import PurePosixPath

from pipelines.domain.record import Record
from workers.config.settings import Settings
from workers.console.index.terms import token
from workers.delivery.queues import ADMINS_ONLY, closed_among
from workers.domain.decision import Decision
from workers.domain.upload import SIDECAR_EXTENSIONS


def closed_with(decision: Decision, record: Record) -> str | None:
    """The bundle whose closed queues hold this document too, since it may contain or describe the others."""
    if record.mail or decision.members or (record.container and record.pages is None):
        return _container(decision)
    if record.pages is None:
        is_sidecar = PurePosixPath(decision.upload.key).suffix.lower() in SIDECAR_EXTENSIONS
        return _name(decision) if is_sidecar else decision.upload.id
    return None


def closed_in(database: sqlite3.Connection, bundle: str) -> set[str]:
    """A bundle's closed queues. One query each, since DISTINCT would read every row of a large ZIP."""
    found, following = [""], "SELECT min(queue) FROM closed_bundles WHERE bundle = ? AND queue > ?"
    while queue := database.execute(following, (bundle, found[-1])).fetchone()[0]:
        found.append(queue)
    return set(found[1:])


def note_closed(
    database: sqlite3.Connection, settings: Settings, decision: Decision, queues: Iterable[set[str]]
) -> None:
    """Closes or opens what is closed with this upload, where that has changed.

    A container counts as closed until all of its files are indexed, since any of them may be.
    """
    upload_id, container, closed = decision.upload.id, _container(decision), closed_among(settings, queues)
    missing = [
        other
        for other in (container, *decision.members)
        if other != upload_id
        and not database.execute("SELECT 1 FROM uploads WHERE id = ?", (other,)).fetchone()
    ]
    # What held or described an erased upload stays closed.
    outdated = "DELETE FROM closed_bundles WHERE upload = ? AND bundle = ? AND (queue = ? OR NOT ?)"
    for bundle, awaited in ((container, missing), (_name(decision), [])):
        before = closed_in(database, bundle)
        database.execute(outdated, (upload_id, bundle, ADMINS_ONLY, decision.erased))
        rows = [(bundle, queue, upload_id) for queue in closed]
        rows += [(bundle, ADMINS_ONLY, other) for other in awaited]
        database.executemany("INSERT OR IGNORE INTO closed_bundles VALUES (?, ?, ?)", rows)
        if (now := closed_in(database, bundle)) != before:
            _retag(database, bundle, now)


def queue_tags(queues: Iterable[str]) -> list[str]:
    return [token("queue", name) for name in queues]


def _retag(database: sqlite3.Connection, bundle: str, closed: set[str]) -> None:
    for n, own in database.execute(
        "SELECT n, queues FROM documents WHERE closed_with = ?", (bundle,)
    ).fetchall():
        (tags,) = database.execute("SELECT tags FROM words WHERE rowid = ?", (n,)).fetchone()
        kept = [tag for tag in tags.split() if not tag.startswith("q")]
        tags = " ".join([*kept, *queue_tags({*json.loads(own), *closed})])
        database.execute("UPDATE words SET tags = ? WHERE rowid = ?", (tags, n))


def _container(decision: Decision) -> str:
    """The outermost one; an upload that came in none is its own."""
    containers = (decision.upload.container, *(record.container for record in decision.records))
    inside = next(filter(None, containers), None)
    return inside.id if inside else decision.upload.id


def _name(decision: Decision) -> str:
    key = PurePosixPath(decision.upload.key)
    return hashlib.sha256(f"{key.parent}/{key.stem}".encode(errors="replace")).hexdigest()[:12]
