"""Clean, present-day pages, for training sets whose own pages are all old scans."""

from collections.abc import Collection
from pathlib import Path

import pypdfium2

from pipelines.samples.generate import sample_pdf
from pipelines.samples.kinds import KINDS
from pipelines.training.example import NO_CLASS
from pipelines.training.labelled import LabelledFile
from pipelines.training.modern import MODERN_KINDS, modern_pdf

# Far from the seeds of the demo's and the tests' pages.
FIRST_SEED = 1_000_000


def generate(folder: Path, labels: Collection[str | None], count: int) -> list[LabelledFile]:
    """So many from each template of these classes, and some of no class: PDFs and scans in turn."""
    files = []
    for kinds, make in ((KINDS, sample_pdf), (MODERN_KINDS, modern_pdf)):
        for kind in (kind for kind in kinds if kind in labels or kind == NO_CLASS):
            for seed in range(count * (3 if kind == NO_CLASS else 1)):
                path = folder / f"{make.__name__}-{kind}-{seed}.{'png' if seed % 2 else 'pdf'}"
                _save(make(kind, FIRST_SEED + seed), path)
                files.append(LabelledFile(kind, str(path)))
    return files


def _save(pdf: bytes, path: Path) -> None:
    if path.suffix == ".pdf":
        path.write_bytes(pdf)
        return
    with pypdfium2.PdfDocument(pdf) as document:
        document[0].render(scale=2, grayscale=True).to_pil().save(path, compress_level=1)
