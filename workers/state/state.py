"""The layout of `state`. An upload's objects come in the order of writing; xx starts the name after it.

originals/xx/<id>              the upload, for corrections and replays
pending/<job>                  work that no listing of the inbox would bring back; it is removed last
hashes/, invoices/, stems/     the first upload with these bytes or this invoice; the scan for a sidecar
configs/<version>.json         what a record's `config` names
decisions/xx/<id>.<n>.json     decision n: its records, its destination keys and the text that was read
receipts/xx/<id>.<n>.<hash>    one destination has its files, in a decision that has more to do
receipts/xx/<id>.<n>           all files are delivered and the outdated ones withdrawn, now or by a later one
receipts/xx/<id>.<n>.notified  the notifications are sent; the upload now leaves the inbox
readings/xx/<id>.json          text and fields that were read in idle time

Each other area is described in the module that writes it. docs/privacy.md says how long each is kept.
"""

import hashlib
import itertools
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

from pipelines.system.files import is_clutter
from workers.chunks import chunks
from workers.config.settings import Settings
from workers.domain.decision import Decision, Delivery
from workers.domain.job import Job
from workers.storage.store import Store, StoredObject
from workers.storage.stores import open_store

ORIGINALS, DECISIONS, RECEIPTS, HASHES, PENDING = (
    "originals/",
    "decisions/",
    "receipts/",
    "hashes/",
    "pending/",
)
STEMS = "stems/"
READERS = 8


def open_state(settings: Settings) -> "State":
    return State(open_store(settings.state, settings))


def sharded(area: str, name: str) -> str:
    return f"{area}{name[:2]}/{name}"


def decision_key(upload_id: str, number: int) -> str:
    return sharded(DECISIONS, f"{upload_id}.{number}.json")


def upload_id_in(entry: StoredObject) -> str:
    return entry.key.rpartition("/")[2].partition(".")[0]


class State:
    def __init__(self, store: Store) -> None:
        self.store = store

    def entries(self, prefix: str) -> Iterator[StoredObject]:
        """Without what a file manager or a bucket's web console leaves when somebody looks around."""
        return (entry for entry in self.store.entries(prefix) if not is_clutter(entry.key))

    def keep_original(self, upload_id: str, path: Path) -> None:
        self.store.put(sharded(ORIGINALS, upload_id), path)

    def fetch_original(self, upload_id: str, target: Path) -> bool:
        return self.store.download(sharded(ORIGINALS, upload_id), target)

    def first_with_hash(self, sha256: str, upload_id: str) -> str:
        """The id of the first upload that had these bytes, which may be this one."""
        key = sharded(HASHES, sha256)
        if self.store.create(key, upload_id.encode()):
            return upload_id
        return (self.store.read(key) or b"").decode() or upload_id

    def add_decision(self, decision: Decision) -> bool:
        """False if that number is taken."""
        key = decision_key(decision.upload.id, decision.number)
        return self.store.create(key, decision.to_bytes())

    def decision(self, upload_id: str, number: int) -> Decision | None:
        return Decision.from_bytes(self.store.read(decision_key(upload_id, number)))

    def decisions(self, upload_id: str, after: int = 0) -> Iterator[Decision]:
        for number in itertools.count(after + 1):
            if (decision := self.decision(upload_id, number)) is None:
                return
            yield decision

    def decisions_before(self, decision: Decision) -> list[Decision]:
        return list(itertools.islice(self.decisions(decision.upload.id), decision.number - 1))

    def latest(self, upload_id: str, after: int = 0) -> Decision | None:
        return max(self.decisions(upload_id, after), key=lambda decision: decision.number, default=None)

    def decided(self, id_prefix: str = "") -> Iterator[tuple[str, int, StoredObject]]:
        """Upload id, number and listing entry of each decision whose id starts so."""
        for entry in self.entries(sharded(DECISIONS, id_prefix) if id_prefix else DECISIONS):
            yield upload_id_in(entry), int(entry.key.split(".")[-2]), entry

    def all_latest(self, decided_after: datetime | None = None) -> Iterator[Decision]:
        """The latest decision on every upload, read many at a time and in bounded memory."""
        with ThreadPoolExecutor(READERS) as readers:
            for _, shard in itertools.groupby(self.decided(), key=lambda found: found[0][:2]):
                numbers: dict[str, int] = {}
                for upload_id, number, entry in shard:
                    if decided_after is None or entry.modified >= decided_after:
                        numbers[upload_id] = max(number, numbers.get(upload_id, 0))
                for some in chunks(numbers.items()):
                    yield from filter(None, readers.map(lambda found: self.decision(*found), some))

    def add_receipt(self, upload_id: str, number: int, of: Delivery | str | None = None) -> bool:
        """Marks a whole decision as delivered, or one step of it. False if it was marked before."""
        return self.store.create(_receipt_key(upload_id, number, of), b"")  # a store writes no block for it

    def has_receipt(self, upload_id: str, number: int, of: Delivery | str | None = None) -> bool:
        return self.store.exists(_receipt_key(upload_id, number, of))

    def is_delivered(self, decision: Decision) -> bool:
        return self.has_receipt(decision.upload.id, decision.number)

    def add_pending(self, job: Job) -> None:
        """Work that no inbox listing would bring back is written down, so that it survives Redis."""
        self.store.put(PENDING + job.id, job.to_bytes())

    def remove_pending(self, job: Job) -> None:
        self.store.delete(PENDING + job.id)

    def pending_ids(self, id_prefix: str = "") -> Iterator[str]:
        return (entry.key.removeprefix(PENDING) for entry in self.entries(PENDING + id_prefix))

    def pending(self, job_id: str) -> Job | None:
        return Job.from_bytes(self.store.read(PENDING + job_id))


def _receipt_key(upload_id: str, number: int, of: Delivery | str | None) -> str:
    if isinstance(of, Delivery):
        of = hashlib.sha256((of.root + of.files[-1].key).encode()).hexdigest()[:16]
    return sharded(RECEIPTS, f"{upload_id}.{number}" + (f".{of}" if of else ""))
