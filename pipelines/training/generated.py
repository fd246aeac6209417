"""Clean, present-day pages, for training sets whose own pages are all old scans."""

from collections.abc import Container
from pathlib import Path

from pipelines.samples.generate import sample_page, sample_pdf
from pipelines.samples.kinds import KINDS
from pipelines.training.labelled import LabelledFile

# Far from the seeds of the demo's and the tests' pages.
FIRST_SEED = 1_000_000


def generate(folder: Path, labels: Container[str | None], count: int) -> list[LabelledFile]:
    """Born-digital files and scans in turn."""
    files = []
    for kind in (kind for kind in KINDS if kind in labels):
        for seed in range(FIRST_SEED, FIRST_SEED + count):
            path = folder / f"{kind}-{seed}.{'png' if seed % 2 else 'pdf'}"
            if seed % 2:
                sample_page(kind, seed).save(path, compress_level=1)
            else:
                path.write_bytes(sample_pdf(kind, seed))
            files.append(LabelledFile(kind, str(path)))
    return files
