"""Joins documents into files, and labels each seam."""

import hashlib
import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from pipelines.domain.options import Options
from pipelines.domain.text import PageText
from pipelines.flow.summarising import cheapest_text, summarise_text, thumbnail
from pipelines.formats.document import open_document
from pipelines.splitting.features import neighbourhoods, seam_features
from pipelines.splitting.fitting import LabelledSeam
from pipelines.splitting.summary import PageSummary
from tools.seams.corpus import RealDocument, old_letters, old_scans, pictures, piles, present_day, scanned
from tools.seams.generated import generated_stack

FOLDS = 4
# Of one document: a long one would outweigh the others.
MOST_PAGES, MOST_SCANNED = 10, 3
OPTIONS = Options()

Pages = list[PageSummary]


class LabelledFile(NamedTuple):
    group: str
    fold: int  # no family is in two folds
    seams: list[LabelledSeam]


def labelled_files(data: Path, cache: Path) -> Iterator[LabelledFile]:
    random = Random(0)
    new = [document for document in present_day(data) if not document.held_out]
    old = [document for document in old_letters(data) + old_scans(data, 18) if not document.held_out]
    forms = {(document, "as it is"): _pages(document, "as it is", cache) for document in new + old}
    forms |= {(document, "scanned"): _pages(document, "scanned", cache) for document in new}
    for fold in range(FOLDS):
        own_new, own_old = ([d for d in documents if _fold(d) == fold] for documents in (new, old))
        for pile in piles(own_new, 220, random):
            form = random.choice(["as it is"] * 3 + ["scanned"] * 3 + ["mixed"])
            chosen = [random.choice(["as it is", "scanned"]) if form == "mixed" else form for _ in pile]
            pages = [
                forms[key][: random.choice([4, 6, MOST_PAGES])] for key in zip(pile, chosen, strict=True)
            ]
            yield _joined(f"stacks, {form}", fold, pages)
        for pile in piles(own_old, 25, random):
            yield _joined("stacks of old scans", fold, [forms[document, "as it is"] for document in pile])
    for (document, form), summaries in forms.items():
        if len(summaries) > 1:
            yield _joined(f"single documents, {form}", _fold(document), [summaries])
    for number in range(1400):
        errors = random.choice([0, 0.005, 0.02, 0.04])
        pages = [
            [
                summarise_text(*page.scanned(random, errors) if errors else page.digital(), OPTIONS)
                for page in own
            ]
            for own in generated_stack(random)
        ]
        yield _joined("generated stacks", number % FOLDS, pages)


def _fold(document: RealDocument) -> int:
    return hashlib.sha256(document.family.encode()).digest()[1] % FOLDS


def _joined(group: str, fold: int, documents: Sequence[Pages]) -> LabelledFile:
    starts = [number == 0 for pages in documents for number in range(len(pages))]
    features = map(seam_features, neighbourhoods([page for pages in documents for page in pages]))
    return LabelledFile(group, fold, list(map(LabelledSeam, features, starts[1:])))


def _pages(document: RealDocument, form: str, cache: Path) -> Pages:
    file = cache / f"{document.files[0].name} {form}.json"
    if not file.exists():
        with tempfile.TemporaryDirectory() as folder:
            paths = document.files if form == "as it is" else _scans(document, form, Path(folder))
            file.write_text(json.dumps([page for path in paths for page in _read(path)]))
    return [
        summarise_text(PageText.model_validate_json(text), np.array(small, np.uint8), OPTIONS)
        for text, small in json.loads(file.read_text())
    ]


def _scans(document: RealDocument, form: str, folder: Path) -> Iterator[Path]:
    random = Random(document.files[0].name + form)
    for picture in pictures(document, MOST_SCANNED):
        (folder / "scan.jpg").write_bytes(scanned(picture, random, on_a4=True))
        yield folder / "scan.jpg"


def _read(path: Path) -> Iterator[tuple[str, object]]:
    with open_document(path, OPTIONS.limits) as opened:
        for page in map(opened.page, range(1, min(opened.page_count, MOST_PAGES) + 1)):
            if not page.blank:
                yield cheapest_text(page, OPTIONS).model_dump_json(), thumbnail(page.pixels).tolist()
