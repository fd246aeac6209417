"""Fonts as pictures of their glyphs, from which a line is set far faster than FreeType draws one."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pipelines.domain.arrays import Pixels
from tools.ocr.alphabet import LOOK_ALIKES, PRINTED

# In pixels: the size of the type, the height of a glyph's picture, and the row of its baseline.
EM, ROWS, BASELINE = 36, 54, 40


class Glyph(NamedTuple):
    ink: Pixels
    left: int
    advance: float


Font = dict[str, Glyph]


def save_glyphs(files: Iterable[Path], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for file in files:
        font = _drawn(file)
        if font.keys() >= set("aZ09.,"):
            strip = np.hstack([glyph.ink for glyph in font.values()])
            Image.fromarray(strip // 36 * 36).save(folder / f"{file.stem}.webp", lossless=True, method=1)
            places = {key: (glyph.ink.shape[1], glyph.left, glyph.advance) for key, glyph in font.items()}
            (folder / f"{file.stem}.json").write_text(json.dumps(places))


def load_glyphs(folder: Path) -> dict[str, Font]:
    fonts = {}
    for file in sorted(folder.glob("*.json")):
        places = json.loads(file.read_text())
        strip = np.asarray(Image.open(file.with_suffix(".webp")).convert("L"))
        inks = np.split(strip, np.cumsum([width for width, _, _ in places.values()])[:-1], axis=1)
        fonts[file.stem] = {
            key: Glyph(ink, left, advance)
            for ink, (key, (_, left, advance)) in zip(inks, places.items(), strict=True)
        }
    return fonts


def _drawn(file: Path) -> Font:
    try:
        face = ImageFont.truetype(file, EM, layout_engine=ImageFont.Layout.BASIC)
    except OSError:  # a bitmap font of another size
        return {}

    def draw(character: str) -> Glyph:
        left, _, right, _ = map(int, face.getbbox(character))
        picture = Image.new("L", (max(right - left, 1), ROWS))
        ImageDraw.Draw(picture).text((-left, BASELINE), character, 255, face, anchor="ls")
        return Glyph(np.asarray(picture), left, face.getlength(character))

    missing, glyphs = draw("\U000f0000").ink, {key: draw(key) for key in (*PRINTED, *LOOK_ALIKES)}
    return {key: one for key, one in glyphs.items() if one.ink.any() and not np.array_equal(one.ink, missing)}
