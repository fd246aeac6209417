"""Reads an upload out of the inbox. From then on, nothing that happens to the inbox can lose it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pipelines.flow.state import DocumentState
from pipelines.formats.endings import has_its_end
from pipelines.formats.media_types import TEXT, UNKNOWN, media_type
from pipelines.system.files import sha256_of
from workers.config.settings import Settings
from workers.domain.job import Job, JobKind
from workers.domain.upload import SIDECAR_EXTENSIONS, Upload, is_whole_message
from workers.queue.claim import Wait
from workers.state.originals import Originals
from workers.state.origins import origin_of
from workers.state.state import State
from workers.storage.free_space import check_room
from workers.storage.spool import Spool


@dataclass(frozen=True)
class Receiver:
    settings: Settings
    state: State
    originals: Originals
    spool: Spool

    def receive(self, job: Job, check_lease: Callable[[], None]) -> DocumentState:
        """Keeps the original in `state`, and gives the document's first state. Raises OriginalGone."""
        upload, state = job.upload, self.state
        with self.spool.copy_of(upload.id, lambda target: self._fetch(job, target)) as path:
            sha256 = sha256_of(path)
            if job.kind is JobKind.NEW:
                check_lease()
                overwrites = self.originals.inbox_of(upload).overwrites
                # A file that will be refused stays in the inbox until it is in `rejected`.
                if overwrites or not self.is_too_large(upload):
                    check_room(state.store.location, upload.size)
                    state.keep_original(upload.id, path)
                if overwrites:
                    state.add_pending(job)
        first = state.first_with_hash(sha256, upload.id)
        return DocumentState(
            id=upload.id,
            source=upload.source,
            key=upload.key,
            sha256=sha256,
            duplicate_of=None if first == upload.id else first,
            uploaded_at=upload.uploaded_at,
            container=upload.container,
            mail=upload.mail,
            origin=origin_of(state, upload.key, sha256),
        )

    def is_too_large(self, upload: Upload) -> bool:
        return upload.size > self.settings.limits.megabytes * 1e6

    def _fetch(self, job: Job, target: Path) -> None:
        upload, inbox = job.upload, self.originals.inbox_of(job.upload)
        if job.number > 1 or upload.container or not inbox.fetch(upload, target):
            self.originals.fetch(upload, target)
        elif inbox.overwrites and not self.is_too_large(upload) and not is_sidecar(upload.key, target):
            self._wait_for_the_rest(upload, target)

    def _wait_for_the_rest(self, upload: Upload, path: Path) -> None:
        """A gateway may upload part of a file and then replace it with the whole."""
        patience = self.settings.intake.unfinished_seconds
        left = patience - (time.time() - upload.uploaded_at.timestamp())
        is_ours = is_whole_message(upload.key, upload.size)
        if 0 < left < 2 * patience and not is_ours and has_its_end(path) is False:
            raise Wait("it looks unfinished, and may yet be replaced", left)


def is_sidecar(name: str, path: Path) -> bool:
    """Whether it may describe a scan, as an e-invoice never does. An XML or CSV file may hold anything."""
    extension = PurePosixPath(name).suffix.lower()
    kinds = (TEXT,) if extension == ".txt" else (TEXT, UNKNOWN)
    return extension in SIDECAR_EXTENSIONS and media_type(path) in kinds
