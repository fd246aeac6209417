"""Finds and hashes files. Clutter is what operating systems and transfer tools leave among scans."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

from pipelines.domain.errors import UsageError

CLUTTER = (
    # macOS
    ".DS_Store",
    "._*",
    ".localized",
    ".AppleDouble",
    ".Spotlight-V100",
    ".Trashes",
    ".fseventsd",
    "__MACOSX",
    "Icon\r",
    # Windows and office programs
    "Thumbs.db",
    "ehthumbs.db",
    "desktop.ini",
    "*:Zone.Identifier",
    "$RECYCLE.BIN",
    "System Volume Information",
    ".~lock.*#",
    # Transfers under way, which are renamed when done
    "*.filepart",
    "*.part",
    "*.partial",
    "*.crdownload",
    ".syncthing.*.tmp",
    # File servers, and what stands for an empty folder
    "@eaDir",
    ".stfolder",
    ".keep",
    ".gitkeep",
    "*_$folder$",
)


def is_clutter(key: str, patterns: Iterable[str] = CLUTTER) -> bool:
    """Whether a path below the inbox is a folder marker, is clutter, or lies in a folder of clutter."""
    *folders, name = key.lower().split("/")
    # A wildcard stands for file names alone: a folder called "spare.part" may well hold scans.
    return not name or any(
        fnmatchcase(name, pattern) or pattern in folders for pattern in map(str.lower, patterns)
    )


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def temporary_path() -> Iterator[Path]:
    """A path at which nothing lies, before and after."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder) / "copy"


def find_files(paths: Iterable[Path], clutter: Sequence[str] = CLUTTER) -> Iterator[Path]:
    """The files named, and those in the folders named at any depth, in order and without the clutter."""
    for path in paths:
        if not path.exists():
            raise UsageError(f"{path} does not exist.")
        yield from _walk(path, clutter, above=()) if path.is_dir() else [path]


def _walk(folder: Path, clutter: Sequence[str], above: tuple[Path, ...]) -> Iterator[Path]:
    if folder.resolve() in above:  # a link that leads in a circle
        return
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise UsageError(f"{folder} cannot be listed: {error.strerror}.") from error
    for entry in entries:
        if not entry.is_dir():
            yield from [] if is_clutter(entry.name, clutter) else [entry]
        elif not is_clutter(f"{entry.name}/scan", clutter):
            yield from _walk(entry, clutter, (*above, folder.resolve()))


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"{folder} cannot be made a folder: {error.strerror}.") from error
