"""Does a page keep its class however it is saved or fed?

    python benchmarks/robustness.py SCANS [--model M] [--pages N]

SCANS holds pages that the model never trained on. Those that are routed confidently when clean are saved
again in each way below and put through `scanroute classify`.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from PIL import Image, ImageOps

TARGET = 0.95
Change = Callable[[Image.Image, Path, random.Random], None]


def at_dpi(page: Image.Image, across: float, down: float) -> Image.Image:
    """Takes the page's longer side to be 11 inches."""
    inch = max(page.size) / 11
    size = round(page.width / inch * across), round(page.height / inch * down)
    return page.resize(size, Image.Resampling.BICUBIC)


def exif_rotation(page: Image.Image, path: Path, chance: random.Random) -> None:
    exif = Image.Exif()
    exif[274], degrees = chance.choice([(3, 180), (6, 90), (8, 270)])
    page.rotate(degrees, expand=True).save(path, "JPEG", quality=85, exif=exif)


def transparency(page: Image.Image, path: Path, _: random.Random) -> None:
    ink = Image.new("RGBA", page.size)
    ink.putalpha(ImageOps.invert(page))
    ink.save(path, "PNG", compress_level=1)


def fax(page: Image.Image, path: Path, _: random.Random) -> None:
    coarse = at_dpi(page, 204, 98).convert("1", dither=Image.Dither.NONE)
    coarse.save(path, "TIFF", compression="group4", dpi=(204, 98))


def resolution(dpi: int) -> Change:
    return lambda page, path, _: at_dpi(page, dpi, dpi).save(path, "JPEG", quality=85, dpi=(dpi, dpi))


def tinted_paper(page: Image.Image, path: Path, chance: random.Random) -> None:
    paper = chance.choice(["wheat", "lightblue", "pink", "khaki", "silver"])
    ImageOps.colorize(page, "#202030", paper).save(path, "JPEG", quality=85)


def skew(*, expand: bool) -> Change:
    def change(page: Image.Image, path: Path, chance: random.Random) -> None:
        degrees = chance.choice([-1, 1]) * chance.uniform(1.5, 5)
        page.rotate(degrees, Image.Resampling.BICUBIC, expand, fillcolor=255).save(path, "TIFF")

    return change


def turned(*degrees: int) -> Change:
    return lambda page, path, chance: page.rotate(chance.choice(degrees), expand=True).save(path, "TIFF")


def behind_a_blank_page(page: Image.Image, path: Path, _: random.Random) -> None:
    back = Image.blend(Image.new("L", page.size, 255), ImageOps.mirror(page), 0.12)
    back.save(path, "TIFF", save_all=True, append_images=[page.copy()])


CHANGES: dict[str, Change] = {
    "EXIF rotation": exif_rotation,
    "transparency": transparency,
    "16-bit grey": lambda page, path, _: Image.fromarray(np.asarray(page, np.uint16) * 257).save(
        path, "TIFF"
    ),
    "CMYK": lambda page, path, _: page.convert("CMYK").save(path, "JPEG", quality=85),
    "204x98 dpi fax": fax,
    **{f"{dpi} dpi": resolution(dpi) for dpi in (100, 200, 300, 600)},
    "tinted paper": tinted_paper,
    "skew, same frame": skew(expand=False),
    "skew, larger frame": skew(expand=True),
    "sideways": turned(90, 270),
    "upside down": turned(180),
    "wrapped in a PDF": lambda page, path, _: page.save(path, "PDF", resolution=max(page.size) / 11),
    "behind a blank page": behind_a_blank_page,
}


def classify(paths: list[Path], model: Path | None) -> list[dict[str, Any]]:
    command = [Path(sys.executable).with_name("scanroute"), "classify", "--json", *paths]
    command += ["--model", model] if model else []
    lines = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return [json.loads(line) for line in lines]


def main(
    scans: Path,
    model: Path | None = None,
    pages: Annotated[int, typer.Option(help="How many to draw from SCANS.")] = 200,
    only: Annotated[list[str] | None, typer.Option(help="A change to measure; default: all.")] = None,
    seed: int = 0,
) -> None:
    found = sorted(scans.rglob("*.png"))
    sample = random.Random(seed).sample(found, min(pages, len(found)))
    records = zip(sample, classify(sample, model), strict=True)
    labels = {path: record["label"] for path, record in records if record["outcome"] == "routed"}
    if not labels:
        sys.exit("No page was routed confidently when clean.")
    print(f"{len(labels)} of {len(sample)} pages are routed confidently when clean.\n")
    print("| Change | Same label | Still routed | Routed elsewhere |\n|---|---|---|---|")
    missed = []
    for name in only or CHANGES:
        chance = random.Random(seed)
        with tempfile.TemporaryDirectory() as folder:
            copies = [Path(folder, f"{index:05}") for index in range(len(labels))]
            for path, copy in zip(labels, copies, strict=True):
                CHANGES[name](Image.open(path).convert("L"), copy, chance)
            changed = classify(copies, model)
        same = np.array([record["label"] for record in changed]) == list(labels.values())
        routed = np.array([record["outcome"] == "routed" for record in changed])
        print(f"| {name} | {same.mean():.1%} | {routed.mean():.0%} | {(routed & ~same).sum()} |", flush=True)
        missed += [name] if same.mean() < TARGET else []
    if missed:
        sys.exit(f"Under {TARGET:.0%}: {', '.join(missed)}")


if __name__ == "__main__":
    typer.run(main)
