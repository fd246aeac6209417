"""Collects what training needs into one folder: `python -m tools.ocr.gather DATA FONTS WORK`."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path

import typer
import wordfreq
from PIL import Image

from pipelines.domain.errors import ScanrouteError
from pipelines.domain.options import Limits
from pipelines.formats.document import open_document
from tools.corpus import is_held_out_scan, read_manifest
from tools.ocr.glyphs import save_glyphs

# How many of each language's commonest words are used.
LANGUAGES = {"en": 30_000} | dict.fromkeys(("de", "fr", "es", "it", "nl", "pt", "pl"), 12_000)
LANGUAGES |= dict.fromkeys(("cs", "sk", "sh", "hu", "ro", "tr", "sv", "da", "fi", "is", "lt", "lv"), 4000)
# These fonts do not draw a character as itself.
_UNFIT = re.compile(
    r"caps|keyboard|initials|d050000l|symbol|dings|math|marlett|keyv|sc[-.\d]"
    r"|outline|ocrb[ex]|adfstyle|hairline|_k\.",
    re.I,
)


def gather(data: Path, fonts: Path, work: Path) -> None:
    (work / "pages").mkdir(parents=True, exist_ok=True)
    words = {language: wordfreq.top_n_list(language, count) for language, count in LANGUAGES.items()}
    (work / "words.json").write_text(json.dumps(words))
    files = {file.name: file for file in sorted(fonts.rglob("*.[ot]tf")) if not _UNFIT.search(file.name)}
    save_glyphs(files.values(), work / "glyphs")
    for file in _documents(data):
        try:
            with open_document(file, Limits()) as document:
                page = document.page(1)
        except ScanrouteError:
            continue
        name = work / "pages" / hashlib.sha256(file.name.encode()).hexdigest()[:12]
        Image.fromarray(page.pixels).save(name.with_suffix(".webp"), quality=45, method=1)
        if page.own_text and page.own_text.source == "text":
            name.with_suffix(".json").write_text(page.own_text.model_dump_json())


def _documents(data: Path) -> Iterator[Path]:
    """Nothing that a benchmark reports on. Half of the other receipts are left for choosing settings."""
    for name, file in read_manifest(data).items():
        if name.startswith(("kinds/", "invoices/", "other/")) and not file.held_out:
            yield from [file.path] * (hashlib.sha256(file.family.encode()).digest()[1] % 8 > 0)
    for line in (data / "receipts-truth.jsonl").read_text().splitlines()[::6]:
        yield data / "receipts/receipt" / json.loads(line)["file"]
    yield from (data / "full-resolution").iterdir()
    yield from (file for file in data.glob("scans*/*/*") if not is_held_out_scan(file))


if __name__ == "__main__":
    typer.run(gather)
