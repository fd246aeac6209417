"""Specimen identity cards of a country that does not exist. The designs are drawn by lot, and copy none."""

import colorsys
import math
from functools import cache
from random import Random
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from pipelines.samples.phrases import Wording


class Kind(NamedTuple):
    sizes: tuple[tuple[int, int], ...]  # in tenths of a millimetre
    titles: tuple[str, ...]
    fields: tuple[str, ...]
    foot: str


KINDS = {
    "passport": Kind(
        ((1250, 880),),
        ("PASSPORT", "TRAVEL PASSPORT", "ORDINARY PASSPORT"),
        ("Passport number", "Nationality", "Date of expiry", "Place of birth", "Date of birth"),
        "code lines",
    ),
    "voter_card": Kind(
        ((540, 856), (856, 540)),
        ("VOTER CARD", "ELECTOR CARD", "VOTER IDENTITY"),
        ("Elector number", "Constituency", "Polling station", "Date of birth"),
        "seal",
    ),
    "tax_card": Kind(
        ((856, 540),),
        ("TAX CARD", "TAXPAYER CARD", "INCOME TAX ACCOUNT"),
        ("Account number", "Tax office", "Date of issue", "Date of birth"),
        "signature",
    ),
    "national_id": Kind(
        ((856, 540),),
        ("NATIONAL ID", "IDENTITY CARD", "CITIZEN IDENTITY"),
        ("Personal number", "Residence", "Date of expiry", "Date of birth"),
        "bars",
    ),
}
Colour = tuple[int, ...]


def specimen(kind: str, layout: int, holder: int) -> Image.Image:
    """Cards of one kind and layout differ in their holder alone."""
    design, say, spec = Random(f"{kind} {layout}"), Wording(f"{kind} {layout} {holder}"), KINDS[kind]
    width, height = design.choice(spec.sizes)
    hue, unit = design.random(), math.sqrt(width * height) / 22
    paper, strong = _colour(hue, design.uniform(0, 0.35), 0.96), _colour(hue, 0.7, design.uniform(0.3, 0.6))
    card = Image.new("RGB", (width, height), paper)
    draw = ImageDraw.Draw(card)
    wave, tint = design.uniform(20, 90), _colour(hue + 0.1, 0.25, 0.88)
    for row in range(0, height, design.randint(14, 40)):
        draw.line([(x, row + 12 * math.sin(x / wave)) for x in range(0, width + 20, 20)], tint, 2)

    banded = design.random() < 0.6
    draw.rectangle((0, 0, width, 3.3 * unit), strong if banded else paper)
    x, anchor = design.choice(((unit, "la"), (width / 2, "ma")))
    ink = "white" if banded else strong
    draw.text((x, 0.3 * unit), "REPUBLIC OF EXAMPLIA", ink, _font(0.8 * unit), anchor)
    draw.text((x, 1.4 * unit), design.choice(spec.titles), ink, _font(1.3 * unit), anchor, stroke_width=1)

    face, face_left = design.uniform(4.5, 6.5) * unit, design.random() < 0.6
    x = unit if face_left else width - unit - face
    _portrait(draw, x, design.uniform(3.7, 4.5) * unit, face, say)
    x, y = (face + 2 * unit if face_left else unit), 3.7 * unit
    for name in ("Name", *design.sample(spec.fields, len(spec.fields) - 1)):
        value = say.person() if name == "Name" else f"{say.randint(10**7, 10**8)}"
        draw.text((x, y), name, strong, _font(0.8 * unit))
        draw.text((x, y + 0.9 * unit), value, "black", _font(unit))
        y += (height - 7 * unit) / len(spec.fields)
    _foot(draw, spec.foot, design.uniform(0.05, 0.4) * width, height - 3 * unit, unit, say)
    draw.text((width - unit, height - 3.2 * unit), "SPECIMEN", (200, 30, 30), _font(1.2 * unit), "rd")
    return card


def _portrait(draw: ImageDraw.ImageDraw, x: float, y: float, width: float, say: Random) -> None:
    draw.rectangle((x, y, x + width, y + 1.25 * width), _colour(say.random(), 0.15, say.uniform(0.6, 0.9)))
    coat, skin = _colour(say.random(), 0.5, say.uniform(0.1, 0.5)), _colour(0.07, 0.4, say.uniform(0.4, 0.9))
    draw.pieslice((x, y + 0.8 * width, x + width, y + 1.7 * width), 180, 360, coat)
    draw.ellipse((x + 0.25 * width, y + 0.2 * width, x + 0.75 * width, y + 0.85 * width), skin)


def _foot(draw: ImageDraw.ImageDraw, foot: str, x: float, y: float, unit: float, say: Random) -> None:
    if foot == "code lines":
        for line in range(2):
            code = f"SPECIMEN<<{say.randint(10**11, 10**12)}".ljust(44, "<")
            draw.text((unit, y + 1.3 * unit * line), code, "black", _font(0.95 * unit))
    elif foot == "seal":
        for inset in (0, 0.4 * unit, 0.8 * unit):
            draw.ellipse(
                (x + inset, y + inset, x + 2.6 * unit - inset, y + 2.6 * unit - inset), None, "navy", 4
            )
    elif foot == "signature":
        strokes = [
            (x + (step / 2 + say.random()) * unit, y + say.uniform(0.4, 2.2) * unit) for step in range(14)
        ]
        draw.line(strokes, "navy", 3, "curve")
    else:
        for left in (x + step * unit / 4 for step in range(40)):
            draw.rectangle((left, y + 0.4 * unit, left + say.uniform(0, unit / 5), y + 2.2 * unit), "black")


def _colour(hue: float, saturation: float, value: float) -> Colour:
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb(hue % 1, saturation, value))


@cache
def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
