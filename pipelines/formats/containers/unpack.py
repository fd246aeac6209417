"""The way into a container. Imports nothing heavy, since only the sandbox does the unpacking."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pipelines.domain.options import Limits
from pipelines.domain.record import Mail
from pipelines.formats import media_types, reasons
from pipelines.formats.containers.portfolio import may_hold_files
from pipelines.system.files import CLUTTER

# An XML file can hold several invoices, and a signature can hold anything.
_MAY_HOLD_FILES = media_types.MAIL | {media_types.ZIP, media_types.XML, media_types.SIGNED}


@dataclass(frozen=True)
class Member:
    name: str  # its path in the container, through any containers between; no two members share one
    path: Path
    mail: Mail | None = None  # the innermost mail that it came in
    refusal: str | None = None  # for a container within the container, why it could not be read in full


@dataclass
class Contents:
    """With no members and no refusal, the file is a document itself."""

    members: list[Member] = field(default_factory=list)
    mail: Mail | None = None
    refusal: str | None = None  # why the container could not be read in full

    @property
    def is_container(self) -> bool:
        return bool(self.members or self.refusal)


def may_be_container(path: Path) -> bool:
    kind = media_types.media_type(path)
    return may_hold_files(path) if kind == media_types.PDF else kind in _MAY_HOLD_FILES


def unpack(path: Path, name: str, folder: Path, limits: Limits, clutter: Sequence[str] = CLUTTER) -> Contents:
    """Writes the members into `folder`. The same file under the same name always gives the same members."""
    from pipelines.formats.containers.unpacker import Unpacker

    if path.stat().st_size > limits.megabytes * 1e6:
        return Contents(refusal=reasons.TOO_LARGE.format(limit=limits.megabytes))
    return Unpacker(folder, limits, clutter).contents_of(path, name, depth=1)
