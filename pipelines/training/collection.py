"""The examples of one training run, and what was wrong with the files that gave none."""

import hashlib
from collections.abc import Sequence
from tempfile import TemporaryFile
from typing import Any, NamedTuple, Self

from pipelines.training.examine import Examined
from pipelines.training.example import Example
from pipelines.training.labelled import LabelledFile, valid_text


class Skipped(NamedTuple):
    name: str
    reason: str


class _Entry(NamedTuple):
    label: str
    name: str
    offset: int


class Collection(Sequence[Example]):
    """They wait in a temporary file, so that there can be more of them than memory holds."""

    def __init__(self) -> None:
        self.unreadable: list[Skipped] = []
        self.duplicates: list[Skipped] = []
        self._file = TemporaryFile()  # noqa: SIM115
        self._entries: list[_Entry] = []
        self._by_content: dict[bytes, _Entry] = {}

    def add(self, file: LabelledFile, examined: Examined, *, for_calibration: bool = True) -> None:
        name = valid_text(file.name)
        if file.label is None or examined.problem:
            self.unreadable.append(Skipped(name, examined.problem or "It lies in no class's folder."))
            return
        content = _content(examined)
        if original := self._by_content.get(content):
            conflict = (
                "" if original.label == file.label else ", which is in another class; both are left out"
            )
            self.duplicates.append(Skipped(name, f"It is a copy of {original.name}{conflict}."))
            if conflict and original in self._entries:
                self._entries.remove(original)
            return
        example = Example(label=file.label, name=name, pages=examined.pages, for_calibration=for_calibration)
        self._by_content[content] = _Entry(file.label, name, self._file.seek(0, 2))
        self._entries.append(self._by_content[content])
        self._file.write(example.model_dump_json().encode() + b"\n")

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, index: Any) -> Any:
        self._file.seek(self._entries[index].offset)
        return Example.model_validate_json(self._file.readline())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()


def _content(examined: Examined) -> bytes:
    """What was seen, so that a copy saved in another format is found too; with no image side, the file."""
    if not examined.pages[0].features.any():
        return examined.sha256.encode()
    return hashlib.sha256("".join(page.model_dump_json() for page in examined.pages).encode()).digest()
