"""The SQLite file, and changes to it."""

import json
import sqlite3
import threading
import time
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, Self

from pipelines.domain.record import Record
from pipelines.system.cache import cache_folder
from workers.config.settings import Settings
from workers.console.index.membership import closed_in, closed_with, note_closed, queue_tags
from workers.console.index.spellings import other_spellings
from workers.console.index.summary import DocumentSummary
from workers.console.index.tags import roots_of, tags_of
from workers.delivery.queues import queues_within
from workers.describe import describe
from workers.domain.decision import Decision
from workers.logs import log
from workers.queue.connect import fleet_name

FORMAT = 8
ROWS_A_SECOND = 2**22
BUSY_SECONDS = 60
MERGE_PAGES = 500
# The ids and rows of an upload's documents. A part's id starts with its upload's.
OF_UPLOAD = "SELECT id, n FROM documents WHERE id >= ?1 AND id < ?1 || '~'"


class IndexedVersion(NamedTuple):
    number: int
    unread: int

    @classmethod
    def of(cls, decision: Decision) -> Self:
        return cls(decision.number, sum(map(decision.is_unread, decision.records)))

    def is_after(self, other: "IndexedVersion | None") -> bool:
        return other is None or (self.number, -self.unread) > (other.number, -other.unread)


def index_path(settings: Settings) -> Path:
    folder = settings.folder / settings.console.index if settings.console.index else cache_folder("index")
    return folder / f"{fleet_name(settings)}.sqlite"


def row_at(moment: datetime) -> int:
    return int(moment.timestamp()) * ROWS_A_SECOND


def discard_if_stale(path: Path, settings: Settings) -> None:
    """An index that is damaged, or was made in another way, is built again from `state`."""
    if _is_current(path, settings):
        return
    for ending in ("", "-wal", "-shm"):
        Path(f"{path}{ending}").unlink(missing_ok=True)


def forget_erased(settings: Settings, tombstones: Iterable[Decision]) -> None:
    """Takes erased uploads out of this machine's index at once, whether or not a console runs."""
    if not (path := index_path(settings)).exists():
        return
    with closing(SearchIndex(path, settings)) as index:
        index.put(tombstones)
        index.scrub()


def _is_current(path: Path, settings: Settings) -> bool:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path, BUSY_SECONDS)) as database:
        return bool(database.execute("PRAGMA user_version").fetchone()[0] == _stamp(settings))
    return False


def _stamp(settings: Settings) -> int:
    """Of every setting that a document's tags depend on."""
    queues = settings.console.queues
    conditions = {name: (q.label, q.folder, q.route, q.is_closed) for name, q in queues.items()}
    by_route = any(queue.route for queue in queues.values())
    routes = [
        route.model_dump_json(include={"name", "when", "always"}) for route in settings.routes if by_route
    ]
    taxonomy = settings.taxonomy.model_dump_json() if queues else None
    return zlib.crc32(repr((FORMAT, settings.console.spot_check, conditions, routes, taxonomy)).encode()) >> 1


class SearchIndex:
    def __init__(self, path: Path, settings: Settings) -> None:
        self._path = path
        self._settings = settings
        self._writing = threading.Lock()
        path.parent.mkdir(parents=True, exist_ok=True)
        is_new = not path.exists() or not path.stat().st_size
        path.touch(0o600)
        self._writer = sqlite3.connect(path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        self._writer.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON"
        )
        if is_new:
            schema = (files(__package__) / "schema.sql").read_text()
            self._writer.executescript(f"{schema} PRAGMA user_version={_stamp(settings)}")

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with closing(sqlite3.connect(self._path, BUSY_SECONDS)) as database:
            return database.execute(sql, parameters).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._writing, self._writer:
            self._writer.execute("BEGIN IMMEDIATE")
            yield self._writer

    def versions(self, start: str) -> dict[str, IndexedVersion]:
        """Of each upload whose id starts so."""
        rows = self.query("SELECT * FROM uploads WHERE id >= ? AND id < ?", start, start + "~")
        return {upload_id: IndexedVersion(number, unread) for upload_id, number, unread in rows}

    def put(self, decisions: Iterable[Decision]) -> None:
        """Takes in those that are news."""
        with self.writing() as database:
            # FTS5 writes a segment whenever a row comes out of order.
            for decision in sorted(decisions, key=lambda decision: decision.upload.uploaded_at):
                sql = "SELECT number, unread FROM uploads WHERE id = ?"
                known = database.execute(sql, (decision.upload.id,)).fetchone()
                if IndexedVersion.of(decision).is_after(known and IndexedVersion(*known)):
                    self._replace_or_skip(database, decision)

    def drop(self, upload_id: str) -> None:
        with self.writing() as database:
            _clear(database, upload_id, for_good=True)
            database.execute("DELETE FROM uploads WHERE id = ?", (upload_id,))

    def scrub(self) -> None:
        """Deleted words stay in the file until their segment is merged. Short steps let others write."""
        [(due,)] = self.query("SELECT max(n) FROM unscrubbed")
        if due is None:
            return
        pages = -MERGE_PAGES  # a first step that is negative has every segment take part
        while self._merge(pages):
            pages = MERGE_PAGES
            time.sleep(0.02)
        with self._writing:
            busy, *_ = self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if not busy:
                self._writer.execute("DELETE FROM unscrubbed WHERE n <= ?", (due,))

    def close(self) -> None:
        with self._writing:
            self._writer.close()

    def _merge(self, pages: int) -> bool:
        """False if nothing was left to do."""
        with self.writing() as database:
            before = database.total_changes
            database.execute("INSERT INTO words(words, rank) VALUES ('merge', ?)", (pages,))
            return database.total_changes - before > 1

    def _replace_or_skip(self, database: sqlite3.Connection, decision: Decision) -> None:
        """One decision that cannot be indexed must not keep out the others. The next listing tries again."""
        database.execute("SAVEPOINT upload")
        try:
            self._replace(database, decision)
        except sqlite3.OperationalError:  # the file or its disk is at fault
            raise
        except Exception as error:
            database.execute("ROLLBACK TO upload")
            # Its earlier rows may be open to people whom this decision shuts out.
            _clear(database, decision.upload.id, for_good=False)
            log.error("not indexed", id=decision.upload.id, error=describe(error))
        database.execute("RELEASE upload")

    def _replace(self, database: sqlite3.Connection, decision: Decision) -> None:
        rows = _clear(database, decision.upload.id, for_good=decision.erased)
        queues = queues_within(self._settings, decision)
        if self._settings.console.closed_queues:
            note_closed(database, self._settings, decision, queues.values())
        # A document keeps its row, and so its place in the queue.
        kept = [record for record in decision.records if record.id in rows]
        for record in (*kept, *(record for record in decision.records if record.id not in rows)):
            n = rows[record.id] if record.id in rows else _free_row(database, decision.upload.uploaded_at)
            self._insert(database, n, decision, record, queues[record.id])
        database.execute(
            "REPLACE INTO uploads VALUES (?, ?, ?)", (decision.upload.id, *IndexedVersion.of(decision))
        )

    def _insert(
        self, database: sqlite3.Connection, n: int, decision: Decision, record: Record, queues: set[str]
    ) -> None:
        root, bundle = next(iter(roots_of(decision, record)), None), closed_with(decision, record)
        summary = DocumentSummary.of(decision, record).model_dump_json()
        database.execute(
            "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (n, record.id, record.outcome.value, record.label, root, summary, json.dumps([*queues]), bundle),
        )
        shared = closed_in(database, bundle) if bundle else set()
        tags = [*tags_of(self._settings, decision, record), *queue_tags(queues | shared)]
        name, text = _names(decision, record), unicodedata.normalize("NFC", decision.texts.get(record.id, ""))
        database.execute(
            "INSERT INTO words(rowid, name, text, spellings, tags) VALUES (?, ?, ?, ?, ?)",
            (n, f"{name} {record.id}", text, other_spellings(f"{name}\n{text}"), " ".join(tags)),
        )
        if record.label:
            database.execute("INSERT OR IGNORE INTO labels VALUES (?)", (record.label,))
        if bits := decision.simhashes.get(record.id):
            database.execute("INSERT INTO simhashes VALUES (?, ?)", (n, bits))


def _names(decision: Decision, record: Record) -> str:
    """What people know a document by. A value may have been typed, or taken from a list or an XML file."""
    mail = record.mail
    about = [mail.sender, mail.sender_name, mail.subject, *mail.forwarded_as, mail.note] if mail else []
    fields = (record.fields or {}).values()
    values = [text for field in fields for text in (field.value, field.entry.get("name"))]
    names = [decision.upload.key, record.origin.address if record.origin else None, *about, *values]
    return unicodedata.normalize("NFC", "\n".join(filter(None, names)))


def _free_row(database: sqlite3.Connection, moment: datetime) -> int:
    start = row_at(moment)
    (last,) = database.execute(
        "SELECT max(n) FROM documents WHERE n >= ? AND n < ?", (start, start + ROWS_A_SECOND)
    ).fetchone()
    return start if last is None else int(last) + 1


def _clear(database: sqlite3.Connection, upload_id: str, *, for_good: bool) -> dict[str, int]:
    """Gives the rows that its documents had."""
    rows = dict(database.execute(OF_UPLOAD, (upload_id,)))
    for table in ("documents", "words", "simhashes") if rows else ():
        database.executemany(f"DELETE FROM {table} WHERE rowid = ?", [(n,) for n in rows.values()])
    if rows and for_good:
        database.execute("INSERT INTO unscrubbed DEFAULT VALUES")
    return rows
