"""How each vision model wants its page, the same in training and in production."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageDraw

from pipelines.domain.arrays import Pixels
from pipelines.formats.page import Page
from pipelines.vision.spec import MARKS, STRIPS, VisionSpec
from pipelines.vision.strips import stacked_strips
from pipelines.vision.wavelet import ll_band

if TYPE_CHECKING:
    from pipelines.formats.document import Document


def page_for(
    spec: VisionSpec, document: "Document", number: int, *, barcodes: bool = False, glance: bool = False
) -> Page:
    from pipelines.formats.scaling import PAGE

    if spec.name == MARKS:  # not cleaned, straightened or turned upright first
        return Page(number, document.draw(number, PAGE))
    return (document.glance if glance else document.page)(number, barcodes=barcodes)


def reduce_page(pixels: Pixels, spec: VisionSpec) -> Pixels:
    """The backbone's input, whose shape is the same for every page."""
    if spec.name == MARKS:
        from pipelines.vision.polar import polar_view

        return polar_view(pixels)
    band = ll_band(pixels, spec.wavelet, spec.level)
    if spec.name == STRIPS:
        return stacked_strips(band, spec.size)
    return np.asarray(Image.fromarray(band).resize((spec.size, spec.size), Image.Resampling.BILINEAR))


def probe_page(spec: VisionSpec) -> Pixels:
    """A reduced page of print, on which an export or a GPU must give the network's own features."""
    page, margin = Image.new("L", (spec.size, spec.size), 255), spec.size // 10
    ImageDraw.Draw(page).text((margin, margin), "A page of print, 0123456789.\n" * 10, fill=0)
    return reduce_page(np.asarray(page), replace(spec, level=0))
