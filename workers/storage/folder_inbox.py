"""A folder as an inbox.

A file is claimed under a random name, since one that is copied with its old times can match an earlier one in
size, time and even inode.
"""

import contextlib
import fcntl
import itertools
import os
import re
import shutil
import signal
import stat
import sys
import time
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from pipelines.formats.endings import has_its_end
from pipelines.system.files import is_clutter
from workers.config.settings import Intake
from workers.domain.upload import (
    CLAIMED,
    SkippedUpload,
    SkipReason,
    Upload,
    is_whole_message,
    message_id,
    upload_id,
)
from workers.storage.folder import PARTIAL, FolderStore, make_folders, walk
from workers.storage.labels import HIDDEN

# Ends the name of a claim whose id does not depend on the inbox's path. Older claims keep their ids.
MOVABLE = ".2"
# A claim's folder names the file's size and time, so that a file that grows afterwards is noticed.
FINGERPRINT = re.compile(rf"{re.escape(CLAIMED)}/\w+\.(\d+--?\d+)\.")
# Ends the name of a claim that is delivered, but whose writer may have the file open still.
WATCHED, WATCHED_SECONDS = ".watched", 3600
DENIED_SECONDS = 30
# Network file systems refuse a lease whenever they cannot tell, which would hold files back for ever.
LOCAL_FILE_SYSTEMS = {"btrfs", "ext2", "ext3", "ext4", "f2fs", "overlay", "tmpfs", "xfs", "zfs"}


class FolderInbox:
    """A settled file is renamed to `CLAIMED/<claim>/<its path>`, where no later upload can replace it."""

    overwrites = False
    can_remove = True

    def __init__(self, store: FolderStore, settings: Intake, most_bytes: float) -> None:
        self.name = str(store.location)
        self._store = store
        self._root = store.root
        self._settings = settings
        self._most_bytes = most_bytes
        # Both by a hash of a file's path and status, which takes little memory however many wait.
        self._unchanged_since: dict[int, float] = {}
        self._denied_at: dict[int, float] = {}

    def uploads(self) -> Iterator[Upload | SkippedUpload]:
        self._store.check()
        unsettled: dict[int, float] = {}
        denied: dict[int, float] = {}
        for path, status in itertools.chain(self._claims(), self._arrivals()):
            if skipped := self._skipped(path, status):
                yield skipped
                continue
            if _is_claimed(path, status):
                if not _is_watched(path):
                    yield self._upload(path, status)
                elif time.time() - status.st_ctime > WATCHED_SECONDS:
                    self._delete(self._root / path)
                continue
            sighting, now = hash((path, _fingerprint(status))), time.monotonic()
            since, denied_at = self._unchanged_since.get(sighting, now), self._denied_at.get(sighting)
            # Trying thousands of files at each listing would slow it down for the rest.
            if denied_at and len(self._denied_at) > 100 and now - denied_at < DENIED_SECONDS:
                denied[sighting] = denied_at
            else:
                try:
                    if self._is_settled(path, status.st_size, now - since):
                        yield self._claim(path)
                        continue
                except FileNotFoundError:  # another intake was quicker
                    continue
                except OSError:
                    denied[sighting] = now
            unsettled[sighting] = since
            yield SkippedUpload(
                _key_of(path), SkipReason.DENIED if sighting in denied else SkipReason.UNSETTLED
            )
        self._unchanged_since, self._denied_at = unsettled, denied

    def peek(self, *, old_versions: bool = True) -> Iterator[Upload | SkippedUpload]:
        self._store.check()
        for path, status in itertools.chain(self._arrivals(), self._claims()):
            if not (_is_claimed(path, status) and _is_watched(path)):
                yield self._skipped(path, status) or self._upload(path, status)

    def fetch(self, upload: Upload, target: Path) -> bool:
        self._is_closed(upload)
        try:
            shutil.copyfile(self._path(upload), target)
        except FileNotFoundError:
            self._store.check()
            return False
        return self._is_unchanged(upload)

    def remove(self, upload: Upload) -> None:
        self._store.verify()
        path = self._path(upload)
        # A file that grew after its claim is another upload, and the next sweep finds it.
        with contextlib.suppress(FileNotFoundError):
            if self._is_unchanged(upload):
                if self._is_closed(upload) or self._is_complete(upload):
                    path.unlink()
                else:  # deleting it would lose whatever its writer adds
                    make_folders((watched := self._watched_path(upload)).parent)
                    path.rename(watched)
        self._prune(path.parent)

    def erase(self, upload: Upload) -> None:
        self.remove(upload)
        if upload.is_claimed:
            self._delete(self._watched_path(upload))

    def _is_closed(self, upload: Upload) -> bool:
        """Raises if it is open: a scanner that reuses a name can open the file just before its claim."""
        if is_open := is_being_written(self._path(upload)):
            raise BlockingIOError("a program still has the upload open for writing")
        return is_open is not None

    def _is_complete(self, upload: Upload) -> bool:
        return is_whole_message(upload.key, upload.size) or bool(has_its_end(self._path(upload)))

    def _watched_path(self, upload: Upload) -> Path:
        _, claim, path = self._path(upload).relative_to(self._root).as_posix().split("/", 2)
        return self._root / CLAIMED / f"{claim.partition('.')[0]}.{upload.etag}{WATCHED}" / path

    def _delete(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        self._prune(path.parent)

    def _arrivals(self) -> Iterator[tuple[str, os.stat_result]]:
        yield from (found for found in walk(self._root, skip=CLAIMED) if not found[0].startswith(HIDDEN))
        self._store.verify()  # or a share that went away meanwhile would look empty

    def _claims(self) -> Iterator[tuple[str, os.stat_result]]:
        for path, status in walk(self._root / CLAIMED):
            # File managers drop their clutter into any folder that they are shown.
            if "/" in path and not self._skipped(f"{CLAIMED}/{path}", status):
                yield f"{CLAIMED}/{path}", status

    def _skipped(self, path: str, status: os.stat_result) -> SkippedUpload | None:
        key = _key_of(path)
        if stat.S_ISDIR(status.st_mode):
            return SkippedUpload(key, SkipReason.DENIED)
        if key.endswith(PARTIAL) or is_clutter(key, self._settings.ignore):
            return SkippedUpload(key, SkipReason.CLUTTER)
        if stat.S_ISLNK(status.st_mode):
            return SkippedUpload(key, SkipReason.LINK)
        return None if stat.S_ISREG(status.st_mode) else SkippedUpload(key, SkipReason.CLUTTER)

    def _is_settled(self, path: str, size: int, unchanged_seconds: float) -> bool:
        if is_whole_message(path, size):
            return True
        if unchanged_seconds < self._settings.settle_seconds or is_being_written(self._root / path):
            return False
        patient = size <= self._most_bytes and unchanged_seconds < self._settings.unfinished_seconds
        return not patient or has_its_end(self._root / path) is not False

    def _claim(self, path: str) -> Upload | SkippedUpload:
        source = self._root / path
        name = f"{uuid.uuid4().hex}.{_fingerprint(source.stat())}{MOVABLE}"
        target = self._root / (claimed := f"{CLAIMED}/{name}/{_as_uploaded(path)}")
        self._store.verify()
        try:
            make_folders(target.parent)
            source.rename(target)
        finally:
            self._prune(target.parent)
            self._prune(source.parent)
        if _is_claimed(claimed, status := target.stat()):
            return self._upload(claimed, status)
        return SkippedUpload(_key_of(path), SkipReason.UNSETTLED)

    def _upload(self, path: str, status: os.stat_result) -> Upload:
        key, version, fingerprint = _key_of(path), quote(os.fsencode(path)), _fingerprint(status)
        is_claim = path.startswith(f"{CLAIMED}/")
        # A copy keeps the old modification time; the claim, which sets ctime, is when it came to us.
        arrived = status.st_ctime if is_claim else status.st_mtime
        is_movable = is_claim and path.split("/")[1].endswith(MOVABLE)
        own_id = upload_id("" if is_movable else self.name, key, version, fingerprint)
        return Upload(
            id=message_id(key) if is_whole_message(key, status.st_size) else own_id,
            inbox=self.name,
            key=key,
            size=status.st_size,
            uploaded_at=datetime.fromtimestamp(arrived, UTC),
            version=version,
            etag=fingerprint,
        )

    def _path(self, upload: Upload) -> Path:
        return self._root / os.fsdecode(unquote_to_bytes(upload.version or ""))

    def _is_unchanged(self, upload: Upload) -> bool:
        try:
            return _fingerprint(self._path(upload).stat()) == upload.etag
        except FileNotFoundError:
            return False

    def _prune(self, folder: Path) -> None:
        """Removes the folders of a claim that hold nothing."""
        with contextlib.suppress(OSError):
            while folder.is_relative_to(self._root / CLAIMED):
                folder.rmdir()
                folder = folder.parent


def _fingerprint(status: os.stat_result) -> str:
    return f"{status.st_size}-{status.st_mtime_ns}"


def _is_claimed(path: str, status: os.stat_result) -> bool:
    """A file that has changed since its claim must settle again, and gets another."""
    named = FINGERPRINT.match(path)
    return named[1] == _fingerprint(status) if named else path.startswith(f"{CLAIMED}/")


def _is_watched(claim: str) -> bool:
    return claim.split("/")[1].endswith(WATCHED)


def _as_uploaded(path: str) -> str:
    return path.split("/", 2)[2] if path.startswith(f"{CLAIMED}/") else path


def _key_of(path: str) -> str:
    return os.fsencode(_as_uploaded(path)).decode(errors="replace")


def is_being_written(path: Path) -> bool | None:
    """Whether a program is still writing it. None where the system cannot tell.

    Linux refuses a read lease while any process, Samba's included, has the file open to write.
    """
    if sys.platform != "linux" or _file_system(path) not in LOCAL_FILE_SYSTEMS:
        return None
    try:
        with path.open("rb") as file:
            # A broken lease is signalled, and the default signal would end this process.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        return True
    except OSError:  # gone, or another user's
        return None
    return False


def _file_system(path: Path) -> str | None:
    """Looked up each time, since a share can be mounted after the start."""
    import psutil

    mounts = {f"{part.mountpoint.rstrip('/')}/": part.fstype for part in psutil.disk_partitions(all=True)}
    return mounts.get(max((mount for mount in mounts if f"{path}/".startswith(mount)), default=""))
