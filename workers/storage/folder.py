"""A folder as a store.

It checks the folder's label before it believes that a key is absent, so that a missing mount never reads as
"no decision".
"""

import contextlib
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from workers.domain.location import Location
from workers.storage.store import StoredObject

PARTIAL = ".scanroute-partial"
# Leaves room for a name and a claim within the longest path that the system takes.
LONGEST_FOLDER_BYTES = os.pathconf("/", "PC_PATH_MAX") - 350


class FolderStore:
    """`verify` raises if the folder is not the one that it was. No absence is believed without it."""

    def __init__(self, location: Location, verify: Callable[[], None] = lambda: None) -> None:
        self.location = location
        self.root = Path(location.prefix)
        self.verify = verify

    def put(self, key: str, body: bytes | Path, media_type: str | None = None) -> None:
        write_whole(self._path(key), body, replace=True, verify=self.verify)

    def create(self, key: str, body: bytes | Path) -> bool:
        return write_whole(self._path(key), body, replace=False, verify=self.verify)

    def read(self, key: str) -> bytes | None:
        try:
            return self._path(key).read_bytes()
        except FileNotFoundError:
            self.verify()
            return None

    def download(self, key: str, target: Path) -> bool:
        if not self.exists(key):
            return False
        shutil.copyfile(self._path(key), target)
        return True

    def exists(self, key: str) -> bool:
        if self._path(key).exists():
            return True
        self.verify()
        return False

    def delete(self, key: str) -> None:
        try:
            self._path(key).unlink()
        except FileNotFoundError:
            self.verify()

    def erase(self, key: str, *, keep_current: bool = False) -> None:
        if not keep_current:
            self.delete(key)

    def erase_under(self, prefix: str) -> None:
        for entry in list(self.entries(prefix)):
            self.delete(entry.key)

    def entries(self, prefix: str = "") -> Iterator[StoredObject]:
        folder, slash, start = prefix.rpartition("/")
        self.verify()
        for key, status in walk(self.root / folder, start):
            if not key.endswith(PARTIAL):
                modified = datetime.fromtimestamp(status.st_mtime, UTC)
                yield StoredObject(folder + slash + key, status.st_size, modified)
        self.verify()

    def check(self) -> None:
        self.verify()
        with os.scandir(self.root):
            pass

    def make(self) -> None:
        self.verify()
        self.root.mkdir(parents=True, exist_ok=True)

    def _path(self, key: str) -> Path:
        self.verify()
        path = self.root / key
        if not f"{os.path.realpath(path.parent)}/".startswith(self.location.prefix) or path.name == "..":
            raise PermissionError(f"{key!r} leads out of {self.location}")
        return path


def walk(folder: Path, start: str = "", skip: str | None = None) -> Iterator[tuple[str, os.stat_result]]:
    """The files at any depth, by relative path. Links and closed sub-folders are listed, not entered."""
    pending = [""]  # not recursion, since folders can be nested deeper than Python's stack
    while pending:
        below = pending.pop()
        with contextlib.suppress(FileNotFoundError), os.scandir(f"{folder}/{below}") as entries:
            for entry in entries:
                if entry.name == skip or not (below or entry.name.startswith(start)):
                    continue
                too_deep = len(os.fsencode(entry.path)) > LONGEST_FOLDER_BYTES
                if (
                    entry.is_dir(follow_symlinks=False)
                    and not too_deep
                    and os.access(entry, os.R_OK | os.X_OK)
                ):
                    pending.append(f"{below}{entry.name}/")
                else:
                    with contextlib.suppress(FileNotFoundError):
                        yield below + entry.name, entry.stat(follow_symlinks=False)


def make_folders(folder: Path) -> None:
    """As `mkdir -p`, at any depth."""
    missing = []
    while not folder.exists():
        missing.append(folder)
        folder = folder.parent
    for folder in reversed(missing):
        folder.mkdir(exist_ok=True)


def write_whole(
    path: Path, body: bytes | Path, *, replace: bool, verify: Callable[[], None] = lambda: None
) -> bool:
    """The file appears complete and on disk, or not at all. False if it was there and is kept."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = f".{uuid.uuid4().hex}{PARTIAL}"
    with contextlib.ExitStack() as cleanup:
        folder = os.open(path.parent, os.O_RDONLY)
        cleanup.callback(os.close, folder)
        verify()  # from here on the open folder is used, whatever becomes of its path
        cleanup.callback((path.parent / partial).unlink, missing_ok=True)
        descriptor, source = _open_draft(folder, partial)
        draft = cleanup.enter_context(os.fdopen(descriptor, "wb"))
        if isinstance(body, bytes):
            draft.write(body)
        else:
            with body.open("rb") as content:
                shutil.copyfileobj(content, draft)
        draft.flush()
        os.fsync(descriptor)
        if replace and source == partial:
            os.replace(partial, path.name, src_dir_fd=folder, dst_dir_fd=folder)
        else:
            try:
                os.link(source, path.name, src_dir_fd=folder, dst_dir_fd=folder)
            except FileExistsError:
                if not replace:
                    return False
                os.link(source, partial, src_dir_fd=folder, dst_dir_fd=folder)
                os.replace(partial, path.name, src_dir_fd=folder, dst_dir_fd=folder)
        os.fsync(folder)
    return True


def _open_draft(folder: int, partial: str) -> tuple[int, str]:
    """Where the system allows it the draft has no name, so a killed writer leaves nothing behind."""
    try:
        descriptor = os.open(".", os.O_TMPFILE | os.O_WRONLY, 0o666, dir_fd=folder)
    except (AttributeError, OSError):  # macOS, network file systems
        return os.open(partial, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o666, dir_fd=folder), partial
    return descriptor, f"/proc/self/fd/{descriptor}"
