"""Which scans were uploaded under one path at about one time, so that a sidecar finds its own at once."""

from collections.abc import Iterator

from workers.domain.upload import Upload
from workers.state.state import STEMS, State, sharded

# Scanners reuse names, so the same path counts only near the same time.
NEAR_SECONDS = 600


def note_scan(state: State, scan: Upload) -> None:
    state.store.create(stem_key(scan), b"")


def scans_near(state: State, upload: Upload) -> Iterator[str]:
    """The ids of the scans with this path but for the extension, within `NEAR_SECONDS` or a little more."""
    for shift in (-1, 0, 1):
        for entry in state.entries(_prefix(upload, shift)):
            yield entry.key.rpartition(".")[2]


def stem_key(scan: Upload) -> str:
    return _prefix(scan) + scan.id


def _prefix(upload: Upload, shift: int = 0) -> str:
    period = int(upload.uploaded_at.timestamp() // NEAR_SECONDS) + shift
    return sharded(STEMS, f"{upload.stem_hash}.{period}.")
