"""Which members of an archive are documents."""

import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pipelines.domain.errors import Unreadable
from pipelines.domain.record import Origin
from pipelines.formats.media_types import PDF, TIFF, UNKNOWN, media_type
from pipelines.system.files import is_clutter
from workers.config.settings import Settings
from workers.intake.harvest.archives import ArchiveEntry, members_of
from workers.intake.receive import is_sidecar

# The other pictures of a web site are its decoration.
WEB_DOCUMENTS = (PDF, TIFF)
BLOCK = 2**16


@dataclass(frozen=True)
class FileToSubmit:
    path: Path
    key: str
    origin: Origin | None = None  # if it has one, the file is an unpacked copy


def harvest(
    archive: Path, key: str, scratch: Path, settings: Settings, left_out: Callable[[str, str], None]
) -> Iterator[FileToSubmit]:
    """Unpacks each document into `scratch` as it is asked for. What else a user would miss is reported."""
    from warcio.exceptions import ArchiveLoadFailed

    try:
        for member in members_of(archive, key, settings.time_zone):
            if is_clutter(member.name, settings.intake.ignore):
                continue
            path = scratch / uuid.uuid4().hex
            try:
                if _unpack(member, path, settings.limits.megabytes):
                    yield FileToSubmit(path, f"{key}/{member.name}", member.origin)
                    continue
            except Unreadable as error:
                left_out(member.origin.address, str(error))
            path.unlink(missing_ok=True)
    except (zipfile.BadZipFile, ArchiveLoadFailed, zlib.error, EOFError):
        left_out(key, "the archive is damaged, so all or part of it cannot be read")


def _unpack(member: ArchiveEntry, path: Path, megabytes: float) -> bool:
    """False for the pages and pictures of a web site, which nobody expects to be sorted."""
    try:
        source = member.open()
        path.write_bytes(source.read(BLOCK))
        if member.from_the_web and media_type(path) not in WEB_DOCUMENTS:
            return False
        # Counted as it comes, since the size that an archive declares may be false.
        with path.open("ab") as target:
            while target.tell() <= megabytes * 1e6 and (block := source.read(BLOCK)):
                target.write(block)
    except NotImplementedError:
        raise Unreadable("it is packed by a method that cannot be read") from None
    except RuntimeError:
        raise Unreadable("it needs a password") from None
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise Unreadable("it is damaged") from None
    if path.stat().st_size > megabytes * 1e6:
        raise Unreadable(f"it is larger than the limit of {megabytes:g} MB")
    if member.is_cut_short():
        raise Unreadable("it is cut short")
    if media_type(path) == UNKNOWN and not is_sidecar(member.name, path):
        raise Unreadable("it is not a kind of document that can be read")
    return True
