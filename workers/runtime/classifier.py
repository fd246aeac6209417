"""`scanroute.Classifier`, which the `classify` command calls too. It loads its libraries when it is made."""

import os
import weakref
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, get_args

from pipelines.domain.errors import UsageError
from pipelines.domain.record import Record
from pipelines.system.files import find_files, sha256_of, temporary_path

if TYPE_CHECKING:
    from workers.runtime.dry_run import DryRun

Extra = Literal["text", "fields", "items"]
Include = Extra | Iterable[Extra]
PathLike = str | os.PathLike[str]
Source = PathLike | bytes | bytearray | memoryview


def checked_extras(include: str | Iterable[str]) -> frozenset[str]:
    extras = frozenset([include] if isinstance(include, str) else include)
    if unknown := extras - set(get_args(Extra)):
        raise UsageError(f"include: there is no {min(unknown)!r}; there are {', '.join(get_args(Extra))}.")
    return extras


def checked_bytes(source: object) -> bytes:
    if not isinstance(source, bytes | bytearray | memoryview):
        raise UsageError(f"source: give a path or a file's bytes, and not {type(source).__name__}.")
    return bytes(source)


class Classifier:
    """Keeps the models loaded from one call to the next. Any number of threads may share one.

    `config` is a scanroute.yaml, by default the one that the commands would read. With a config, each
    record also names the rule that would take the document, and its destinations. `model` is a folder
    that `scanroute train` wrote. `include` is what every call adds to the records unless it says otherwise.

    Raises UsageError for a wrong config or model, and MissingDependency for a missing program or backbone.
    """

    def __init__(
        self, config: PathLike | None = None, model: PathLike | None = None, *, include: Include = ()
    ) -> None:
        from pipelines.classifier.folder import configured_model
        from pipelines.flow.pipeline import Pipeline
        from pipelines.vision.backbones import prepare_backbone
        from workers.config.file import ConfigFile
        from workers.config.load import check_labels, settings_from

        self._include = checked_extras(include)
        config = config or os.environ.get("SCANROUTE_CONFIG")
        file = ConfigFile.read(Path(config) if config else None)
        self._settings = settings = settings_from(file, model=Path(model) if model else None)
        loaded = configured_model(settings)
        check_labels(file, settings, loaded.labels)
        prepare_backbone(loaded.vision, settings)
        self._pipeline = Pipeline(settings, loaded, settings.routes if file.content else ())
        self._close = weakref.finalize(self, self._pipeline.close)
        #: Where the model cannot do what the config asks, such as reach the target precision.
        self.warnings: tuple[str, ...] = tuple(loaded.warnings(settings))

    def classify(
        self, source: Source, *, include: Include | None = None, name: str | None = None
    ) -> list[Record]:
        """One record for each document in a file, in a folder at any depth, or in a file's bytes.

        `name` stands for the file's path below the inbox, which routes may ask for.
        A file that cannot be read gives a rejected record, and a path that does not exist raises UsageError.
        """
        if not isinstance(source, str | os.PathLike):
            with temporary_path() as path:
                path.write_bytes(checked_bytes(source))
                return self._run(include).of_upload(path, name or sha256_of(path)[:16])
        files = self.find_files([source])
        if not name:
            return list(chain.from_iterable(self.classify_files(files, [source], include)))
        if Path(source).is_dir():
            raise UsageError(f"{source} is a folder, and only a file can be given a name.")
        return self._run(include).of_upload(files[0], name)

    def find_files(self, paths: Sequence[PathLike]) -> list[Path]:
        """The files named and those in the folders named, without system files and unfinished copies."""
        if "" in paths:
            raise UsageError("The path is empty.")
        if files := list(find_files(map(Path, paths), self._settings.intake.ignore)):
            return files
        raise UsageError(f"There are no files in {', '.join(map(str, paths))}.")

    def classify_files(
        self, files: Iterable[PathLike], below: Iterable[PathLike] = (), include: Include | None = None
    ) -> Iterator[list[Record]]:
        """The records of each file in turn, worked out on all cores.

        Routes see each file's path from the folder in `below` that holds it, as if that were the inbox.
        """
        folders = [Path(path) for path in below if Path(path).is_dir()]
        return self._run(include).of_files(list(map(Path, files)), folders)

    def close(self) -> None:
        """Ends the processes that read files. They also end with the program."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, include: Include | None) -> "DryRun":
        from workers.runtime.dry_run import DryRun

        if not self._close.alive:
            raise UsageError("This Classifier is closed.")
        extras = self._include if include is None else checked_extras(include)
        return DryRun(self._pipeline, self._settings, extras)
