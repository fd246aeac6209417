"""The present-day documents of a data folder, and which of them are kept back for reporting."""

import csv
import hashlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from PIL import Image
from pydantic import TypeAdapter

from pipelines.domain.options import Options
from pipelines.domain.text import PageText
from pipelines.fields.reader import pages_to_read
from pipelines.formats.document import open_document
from pipelines.ocr.full_text import full_text

# Each of these prefixes is one program's or one data set's templates.
SHARED_TEMPLATES = ("mouadhamri_", "dolibarr_", "genialeo_", "adbuy_")
# Errors on these files were studied, so their families cannot count as unseen.
STUDIED = ("invoices/", "/48472_", "/3c07f_", "/06854_", "/39fc1_", "/5f248_", "/e4528_", "/6c62c_",
           "/1356c_", "/3e166_", "/b3601_", "/a3f42_", "/9632d_")  # fmt: skip
PAGES = TypeAdapter(dict[int, PageText])
MOST_PAGES_DRAWN = 4


class CorpusFile(NamedTuple):
    path: Path
    kind: str
    family: str  # one sender or template
    language: str
    held_out: bool  # nothing may be chosen on it


def read_manifest(data: Path) -> dict[str, CorpusFile]:
    """By the file's name within `present-day`. About a third of the families are held out."""
    folder = data / "present-day"
    with (folder / "manifest.csv").open(newline="") as lines:
        rows = list(csv.DictReader(lines))
    for row in rows:
        row["family"] = next(filter(row["family"].startswith, SHARED_TEMPLATES), row["family"])
    studied = {row["family"] for row in rows if any(part in row["file"] for part in STUDIED)}
    return {
        row["file"]: CorpusFile(
            folder / row["file"],
            row["kind"],
            row["family"],
            row["language"],
            row["family"] not in studied and hashlib.sha256(row["family"].encode()).digest()[0] % 8 < 3,
        )
        for row in rows
    }


def is_held_out_scan(file: Path) -> bool:
    """The senders of the old scans are not known, so half of the files are held out."""
    return hashlib.sha256(file.name.encode()).digest()[0] % 2 == 0


def draw_as_scan(file: Path, target: Path) -> None:
    """Writes a PDF again as a slightly crooked scan at 200 dpi."""
    drawn = (page.render(200 / 72, grayscale=True).to_pil() for page in pypdfium2.PdfDocument(file))
    first, *rest = (page.rotate(0.5, Image.Resampling.BICUBIC, fillcolor=255) for page in drawn)
    first.save(target, save_all=True, append_images=rest, resolution=200, quality=75)


def texts_of(data: Path, file: Path, cache: Path) -> Iterator[dict[int, PageText]]:
    """The pages that fields are read from. A short born-digital file comes a second time, drawn as a scan."""
    name = file.relative_to(data).as_posix().removeprefix("present-day/").replace("/", "__")
    plain, scanned = cache / f"{name}.json", cache / f"{name}.scan.json"
    if not plain.exists():
        cache.mkdir(parents=True, exist_ok=True)
        pages = _text_of(file)
        is_short_pdf = file.suffix == ".pdf" and len(pages) <= MOST_PAGES_DRAWN
        if is_short_pdf and pages[1].source == "text" and not scanned.exists():
            with tempfile.NamedTemporaryFile(suffix=".pdf") as scan:
                draw_as_scan(file, Path(scan.name))
                scanned.write_bytes(PAGES.dump_json(_text_of(Path(scan.name))))
        plain.write_bytes(PAGES.dump_json(pages))
    for pages in (PAGES.validate_json(path.read_bytes()) for path in (plain, scanned) if path.exists()):
        if any(page.lines for page in pages.values()):
            yield pages


def _text_of(file: Path) -> dict[int, PageText]:
    options = Options()
    with open_document(file, options.limits) as document:
        pages = map(document.page, pages_to_read(range(1, document.page_count + 1)))
        return {page.number: full_text(page.own_text, page.unread, options) for page in pages}
