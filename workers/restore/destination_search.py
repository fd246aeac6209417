"""What the destinations hold: the records of this inbox, and the files beside them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from pydantic import ValidationError

from pipelines.domain.record import Record
from pipelines.routing.mailto import MAILTO
from workers.config.settings import Settings
from workers.describe import describe
from workers.domain.decision import Delivery, File, upload_id_of
from workers.domain.upload import SIDECAR_EXTENSIONS
from workers.state.lookup import ID
from workers.state.state import READERS
from workers.storage.stores import open_store


class Delivered:
    def __init__(self, settings: Settings, roots: Sequence[str], inboxes: Sequence[str]) -> None:
        """`inboxes` are the inbox's path, and those that it had before."""
        self._settings, self._inboxes = settings, inboxes
        # An address belongs to the longest root that it starts with.
        self._roots = sorted((root for root in roots if _is_stored(root)), key=len, reverse=True)
        self._addresses: set[str] = set()
        self.records: dict[str, list[Record]] = defaultdict(list)  # by upload id
        self.failures: dict[str, str] = {}  # by root

    def search(self, since: datetime | None) -> None:
        """Reads what was written since then. A destination that cannot be read holds up no other."""
        for root in self._roots:
            try:
                self._search(root, since)
            except Exception as error:
                self.failures[root] = cause_of(error)

    def inbox_of(self, record: Record) -> str | None:
        """None for a record of another fleet, which may deliver here too."""
        return next(filter(record.source.startswith, self._inboxes), None)

    def has(self, delivery: Delivery) -> bool:
        """Whether the search found it."""
        return delivery.addresses[-1] in self._addresses

    def may_have(self, root: str, key: str) -> bool:
        """Asks now, for a file of any age. True also if that destination cannot be asked."""
        try:
            return _is_stored(root) and open_store(root, self._settings).exists(key)
        except Exception:
            return True

    def deliveries(self, record: Record) -> Iterator[Delivery]:
        """One for each destination. All of them get the same files, so those of any copy are named."""
        addresses = list(filter(_is_stored, record.destinations))
        for address in record.destinations if addresses else ():
            root, key = self._split(address if address in addresses else addresses[0])
            if address not in addresses:
                root, key = MAILTO, f"{address.removeprefix(MAILTO)}/{key.rpartition('/')[2]}"
            files = [File(key=key, content="document"), File(key=f"{key}.json", content="record")]
            if any(f"{other}.txt" in self._addresses for other in addresses):
                files.insert(0, File(key=f"{key}.txt", content="text"))
            if any(f"{_stem(other, record)}.searchable.pdf" in self._addresses for other in addresses):
                files.insert(0, File(key=f"{_stem(key, record)}.searchable.pdf", content="searchable pdf"))
            yield Delivery(
                record_id=record.id,
                root=root,
                files=tuple(files),
                quotes_words=any(page.words for page in record.explanation),
                quotes_fields=record.fields is not None,
                quotes_items=record.items is not None,
                since=record.revision,
            )

    def sidecars(self, record: Record) -> Iterator[tuple[str, str]]:
        """The root and key of each that lies beside the document."""
        for address in record.destinations:
            for ending in (*SIDECAR_EXTENSIONS, *map(str.upper, SIDECAR_EXTENSIONS)):
                if (beside := _stem(address, record) + ending) != address and beside in self._addresses:
                    yield self._split(beside)

    def _search(self, root: str, since: datetime | None) -> None:
        store = open_store(root, self._settings)
        recent = (entry.key for entry in store.entries() if since is None or entry.modified >= since)
        keys = [key for key in recent if ID.search(key) and root + key not in self._addresses]
        self._addresses.update(root + key for key in keys)
        with ThreadPoolExecutor(READERS) as readers:
            for content in readers.map(store.read, (key for key in keys if key.endswith(".json"))):
                try:
                    record = Record.model_validate_json(content or b"")
                except ValidationError:  # somebody else's file, or a document that is JSON
                    continue
                if self.inbox_of(record) and record.decided_at:
                    self.records[upload_id_of(record.id)].append(record)

    def _split(self, address: str) -> tuple[str, str]:
        folder = address.rpartition("/")[0] + "/"
        root = next((root for root in self._roots if address.startswith(root)), folder)
        return root, address.removeprefix(root)


def cause_of(error: Exception) -> str:
    """It is shown to everybody, so it names no file."""
    return (error.strerror if isinstance(error, OSError) else None) or describe(error)


def _is_stored(address: str) -> bool:
    """In a bucket or folder, and not sent to somebody."""
    return address.startswith(("s3://", "/"))


def _stem(address: str, record: Record) -> str:
    return address.rpartition(record.id)[0] + record.id
