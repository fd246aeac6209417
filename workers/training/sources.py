"""Labelled files in folders and buckets."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pipelines.domain.errors import Unreadable, UsageError
from pipelines.routing.templates import S3
from pipelines.system.files import is_clutter, temporary_path
from pipelines.training.examine import Examined, Examiner
from pipelines.training.labelled import LabelledFile, label_of, labelled_files
from workers.config.settings import Settings
from workers.domain.location import Location
from workers.storage.stores import open_store


def labelled_in(locations: Sequence[str], settings: Settings) -> list[LabelledFile]:
    """Each location is a folder or an S3 prefix, with one of its own below it for each class."""
    return [file for location in locations for file in _labelled_in(location, settings)]


def examine_named(examiner: Examiner, settings: Settings, name: str, *, keep: bool = True) -> Examined:
    """A path, or an address in a bucket."""
    try:
        with local_file(settings, name) as path:
            return examiner.examine(path, keep=keep)
    except Unreadable as error:
        return Examined(problem=str(error))


@contextmanager
def local_file(settings: Settings, name: str) -> Iterator[Path]:
    """The file itself or, for an address in a bucket, a copy that lasts as long as the block."""
    if not name.startswith(S3):
        yield Path(name)
        return
    bucket, _, key = name.removeprefix(S3).partition("/")
    with temporary_path() as copy:
        if not open_store(f"{S3}{bucket}/", settings).download(key, copy):
            raise Unreadable("It is no longer there.")
        yield copy


def _labelled_in(text: str, settings: Settings) -> list[LabelledFile]:
    if "://" not in text:
        return labelled_files([Path(text)], settings.intake.ignore)
    try:
        location = str(Location.parse(text))
    except ValueError as error:
        raise UsageError(f"{text}: {error}") from None
    keys = (entry.key for entry in open_store(location, settings).entries())
    files = [
        LabelledFile(label_of(key.split("/")), location + key)
        for key in keys
        if key and not is_clutter(key, settings.intake.ignore)
    ]
    if not any(file.label for file in files):
        raise UsageError(f"{location} must hold one prefix of documents for each class.")
    return files
