"""Files whose class is known, because each lies in a folder named after it."""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pipelines.domain.errors import UsageError
from pipelines.system.files import CLUTTER, find_files


class LabelledFile(NamedTuple):
    label: str | None  # None for a file that lies in no class's folder
    name: str  # its path, or its address in a bucket


def label_of(parts: Sequence[str]) -> str | None:
    """From the parts of a file's path below the training folder."""
    if len(parts) < 2:
        return None
    # macOS writes an accent in a folder's name as a character of its own; editors do not.
    return unicodedata.normalize("NFC", valid_text(parts[0])).strip() or None


def valid_text(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def labelled_files(folders: Iterable[Path], clutter: Sequence[str] = CLUTTER) -> list[LabelledFile]:
    files = []
    for folder in folders:
        if not folder.is_dir():
            raise UsageError(f"{folder} is not a folder.")
        found = [
            LabelledFile(label_of(path.relative_to(folder).parts), str(path))
            for path in find_files([folder], clutter)
        ]
        if not any(file.label for file in found):
            raise UsageError(f"{folder} must hold one sub-folder of documents for each class.")
        files += found
    return files
