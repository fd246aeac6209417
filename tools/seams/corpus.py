"""Real documents, and scans of them. The seam model's training and its benchmark share the split."""

import hashlib
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from pipelines.domain.options import Limits
from pipelines.formats.document import open_document
from tools.corpus import read_manifest

A4_RATIO = 297 / 210


class RealDocument(NamedTuple):
    files: tuple[Path, ...]  # one file, or one for each page
    kind: str
    family: str  # one sender or template
    held_out: bool  # for measuring; nothing is fitted or chosen on it


def present_day(data: Path) -> list[RealDocument]:
    files = (
        file
        for name, file in read_manifest(data).items()
        if name.startswith(("kinds/", "invoices/", "other/"))
    )
    # A file that lies in two folders counts once.
    by_name = {file.path.name: file for file in files}
    return [RealDocument((file.path,), file.kind, file.family, file.held_out) for file in by_name.values()]


def _old(files: tuple[Path, ...], kind: str, family: str) -> RealDocument:
    return RealDocument(files, kind, family, hashlib.sha256(family.encode()).digest()[0] % 3 == 0)


def old_scans(data: Path, each: int) -> list[RealDocument]:
    """So many pages of each class. Each counts as a document, though some are later pages of one."""
    folders = sorted((data / "scans").iterdir())
    files = (file for folder in folders for file in sorted(folder.iterdir())[:each])
    return [_old((file,), file.parent.name, file.stem) for file in files]


def old_letters(data: Path) -> list[RealDocument]:
    """The pages of one letter share eight characters and end in their number. None with a gap is taken."""
    letters = []
    for family, group in groupby(sorted((data / "full-resolution").iterdir()), lambda file: file.name[:8]):
        files = tuple(group)
        if [file.stem.partition("_")[2] or "1" for file in files] == [str(n + 1) for n in range(len(files))]:
            letters.append(_old(files, "letter", family))
    return letters


def pictures(document: RealDocument, most: int) -> Iterator[Image.Image]:
    for file in document.files:
        with open_document(file, Limits()) as opened:
            for number in range(1, min(opened.page_count, most) + 1):
                yield opened.picture(number, 2200).convert("L")


def scanned(picture: Image.Image, random: Random, *, on_a4: bool) -> bytes:
    """A JPEG file: askew, blurred and noisy. Paper from one feeder has one size, which hides a strong cue."""
    if on_a4:
        size = (1560, round(1560 * A4_RATIO))
        size = size if picture.height >= picture.width else (size[1], size[0])
        picture = ImageOps.pad(picture, size, color=255, centering=(0.5, 0))
    shift = (random.randint(-12, 12), random.randint(-12, 12))
    picture = picture.rotate(
        random.uniform(-1.2, 1.2), Image.Resampling.BILINEAR, translate=shift, fillcolor=255
    )
    grey = np.asarray(picture.filter(ImageFilter.BoxBlur(random.uniform(0, 0.6))), np.int16)
    noise = np.random.default_rng(random.getrandbits(32)).integers(-18, 1, grey.shape, np.int16)
    compressed = io.BytesIO()
    Image.fromarray((grey + noise).clip(0).astype(np.uint8)).save(
        compressed, "JPEG", quality=random.randint(45, 80)
    )
    return compressed.getvalue()


def piles(documents: Sequence[RealDocument], count: int, random: Random) -> Iterator[list[RealDocument]]:
    """Each has 2 to 5 documents. A quarter are all invoices, and some are all of one kind or one sender."""
    sizes = Counter(document.family for document in documents)
    while count:
        luck, first = random.random(), random.choice(documents)
        if luck < 0.25:
            pool = [document for document in documents if document.kind == "invoice"]
        elif luck < 0.35:
            pool = [document for document in documents if document.kind == first.kind]
        elif luck < 0.42:
            pool = [document for document in documents if document.family == first.family]
        else:
            pool = list(documents)
        # A large family counts for less than its size.
        pool.sort(key=lambda document: random.random() ** (sizes[document.family] ** 0.5), reverse=True)
        if len(pool) > 1:
            count -= 1
            yield pool[: random.randint(2, 5)]
