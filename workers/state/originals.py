"""An upload's bytes, from wherever they still are, and their expiry in `state`."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from pipelines.domain.errors import ScanrouteError
from pipelines.system.files import sha256_of, temporary_path
from workers.config.settings import Settings
from workers.domain.upload import Upload
from workers.logs import log
from workers.state.state import ORIGINALS, STEMS, State, sharded, upload_id_in
from workers.storage.inbox import Inbox, open_inbox
from workers.storage.places import PlaceMissing
from workers.storage.spool import Spool
from workers.storage.stores import is_folder, open_store


class OriginalGone(ScanrouteError):
    def __init__(self) -> None:
        super().__init__("The original is no longer kept, and no whole copy is left in a destination.")


class Originals:
    def __init__(self, settings: Settings, state: State) -> None:
        self._settings = settings
        self._state = state
        self._inboxes: dict[str, Inbox] = {}

    def inbox_of(self, upload: Upload) -> Inbox:
        """The inbox, or for a backfill the archive."""
        moves = upload.is_claimed and is_folder(self._settings.inbox)  # its path may have been another then
        location = self._settings.inbox if moves else upload.inbox
        if location not in self._inboxes:
            self._inboxes[location] = open_inbox(location, self._settings)
        return self._inboxes[location]

    def fetch(self, upload: Upload, target: Path) -> None:
        """Raises OriginalGone only if every place that could have it was looked at."""
        unreachable: Exception | None = None
        for source in self._sources(upload):
            try:
                if source(target):
                    return
            except (PlaceMissing, FileNotFoundError) as error:
                unreachable = unreachable or error
        raise unreachable or OriginalGone

    def local_copy(self, upload: Upload, spool: Spool) -> AbstractContextManager[Path]:
        return spool.copy_of(upload.id, partial(self.fetch, upload))

    def ensure_kept(self, upload: Upload) -> None:
        """Puts an expired original back in `state`, before a new decision withdraws its last copy."""
        if not self._state.store.exists(sharded(ORIGINALS, upload.id)):
            with temporary_path() as copy:
                self.fetch(upload, copy)
                self._state.keep_original(upload.id, copy)

    def _sources(self, upload: Upload) -> Iterator[Callable[[Path], bool]]:
        yield partial(self._state.fetch_original, upload.id)
        if upload.container is None:
            yield partial(self.inbox_of(upload).fetch, upload)
        decision = self._state.latest(upload.id)
        if decision and decision.travels_with:
            sha256, decision = None, self._state.latest(decision.travels_with)
        else:
            sha256 = decision.records[0].sha256 if decision and decision.records else None
        for delivery in decision.deliveries if decision else ():
            for file in () if delivery.is_mail else delivery.files:
                if upload.id == (delivery.record_id if file.content == "document" else file.upload_id):
                    yield partial(self._fetch_delivered, delivery.root, file.key, sha256)

    def _fetch_delivered(self, root: str, key: str, sha256: str | None, target: Path) -> bool:
        return open_store(root, self._settings).download(key, target) and sha256 in (None, sha256_of(target))


def expire_originals(state: State, days: float) -> None:
    """Deletes the old originals that no delivery and no review is waiting for."""
    cutoff = datetime.now(UTC) - timedelta(days=days)
    for entry in state.entries(ORIGINALS):
        if entry.modified < cutoff and not _is_needed(state, upload_id_in(entry)):
            state.store.erase(entry.key)
            log.info("original expired", id=upload_id_in(entry))
    for entry in state.entries(STEMS):
        if entry.modified < cutoff:
            state.store.erase(entry.key)


def _is_needed(state: State, upload_id: str) -> bool:
    if any(state.pending_ids(upload_id)):
        return True
    decision = state.latest(upload_id)
    if decision is None:
        return False
    if decision.travels_with:
        return _is_needed(state, decision.travels_with)
    # What lay between the documents in a photo was delivered nowhere.
    return decision.is_cut_from_photo or decision.needs_review or not state.is_delivered(decision)
