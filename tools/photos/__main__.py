"""Rebuilds pipelines/photos/head.onnx, as is needed whenever the default backbone changes.

    python -m tools.photos SCANS RECEIPTS

That takes about 10 minutes of one core and 3 GB of memory. The shipped head was trained on 7,000 composed
pictures of drawn surfaces, generated cards and pages, 715 RVL-CDIP pages (Harley, Ufkes and Derpanis, 2015)
and 36 SROIE receipts (ICDAR 2019).
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import typer
from PIL import Image

from pipelines.domain.arrays import Pixels
from pipelines.photos.detector import HEAD, HEAD_KINDS
from pipelines.samples.generate import sample_page
from pipelines.samples.kinds import KINDS
from pipelines.system.files import find_files
from tools.photos import cards
from tools.photos.head import train_head
from tools.photos.lessons import compose_lessons


def rebuild(scans: Path, receipts: Path, pictures: int = 7000, epochs: int = 14, out: Path = HEAD) -> None:
    samples = [sample_page(kind, seed, dpi=60) for kind in KINDS for seed in range(10)]
    documents = {
        "page": _small(map(Image.open, find_files([scans]))) + _small(samples),
        "receipt": _small(map(Image.open, find_files([receipts]))),
        "card": _small(cards.specimen(kind, layout, 0) for kind in cards.KINDS for layout in range(50)),
    }
    plain = 4 * documents["page"] + 10 * documents["receipt"] + 2 * documents["card"]
    lessons = compose_lessons([documents[kind] for kind in HEAD_KINDS], plain, pictures)
    train_head(lessons, len(HEAD_KINDS), epochs, out)


def _small(images: Iterable[Image.Image]) -> list[Pixels]:
    return [np.asarray(image.convert("L").reduce(max(1, max(image.size) // 400))) for image in images]


if __name__ == "__main__":
    typer.run(rebuild)
