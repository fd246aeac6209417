"""Looks for a known mark in a zone of a page, among whatever else is written there."""

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from pipelines.domain.arrays import Pixels
from pipelines.domain.options import Edges, MarkZone
from pipelines.formats.scaling import as_pixels
from pipelines.marks.lexicon import Lexicon
from pipelines.vision.polar import polar_view
from pipelines.vision.wavelet_packets import PolarWavelet

# On whitened paper.
_PALEST_INK = 200
# Shares of the page's longer side: the gaps that a mark may have in it, and the least length of a mark.
_GAPS = (0.003, 0.007, 0.014, 0.028)
_LEAST_LENGTH = 0.02
_MOST_GROUPS = 6  # for each gap

_READER = PolarWavelet()


load_lexicon = cache(Lexicon.load)


def read_zone(page: Pixels, zone: MarkZone) -> str | None:
    return read_mark(page, zone.zone, load_lexicon(zone.model))


def read_mark(page: Pixels, zone: Edges, lexicon: Lexicon) -> str | None:
    """None also where there are two different marks."""
    left, top, right, bottom = (
        round(share * size) for share, size in zip(zone, page.shape[::-1] * 2, strict=True)
    )
    groups = _ink_groups(page[top : bottom + 1, left : right + 1], max(page.shape))
    matches = (lexicon.match(_READER.features([polar_view(group)])[0]) for group in groups)
    found = {match.label for match in matches if match}
    return found.pop() if len(found) == 1 else None


def _ink_groups(zone: Pixels, page_length: int) -> Iterator[Pixels]:
    """The largest groups of strokes that lie close together, each alone on white."""
    ink = zone < _PALEST_INK
    if not ink.any():
        return
    from_ink = cv2.distanceTransform((~ink).view(np.uint8), cv2.DIST_L2, 3)
    seen = set()
    for gap in _GAPS:
        near = from_ink <= max(gap * page_length / 2, 1)
        _, groups = cv2.connectedComponents(near.view(np.uint8))
        amounts = np.bincount(groups[ink])
        for number in np.argsort(-amounts)[:_MOST_GROUPS]:
            own = groups == number
            left, top, width, height = box = cv2.boundingRect((own & ink).view(np.uint8))
            if (box, amounts[number]) not in seen and max(width, height) >= _LEAST_LENGTH * page_length:
                seen.add((box, amounts[number]))
                alone = np.where(own, zone, 255)[top : top + height, left : left + width]
                yield as_pixels(np.pad(alone, 2, constant_values=255))
