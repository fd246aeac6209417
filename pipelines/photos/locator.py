"""From a picture to the documents that lie in it."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from pipelines.domain.arrays import Floats, Pixels
from pipelines.domain.options import Options
from pipelines.domain.record import Find
from pipelines.ocr.engines import engine_for
from pipelines.photos.detector import Detector
from pipelines.photos.quads import rectangle, snap, started_like
from pipelines.vision.backbones import CpuBackbone, load_backbone
from pipelines.vision.spec import VisionSpec
from pipelines.vision.views import reduce_page

# The head was trained on the default backbone, whichever the model uses.
_BACKBONE = VisionSpec(level=0)
# A shorter line outside the finds may be a pattern on the desk.
_FEWEST_CHARACTERS = 4


class Locator:
    """Safe to use from several threads."""

    def __init__(self, options: Options, detector: Detector | None = None) -> None:
        self._read_grid, self._detector = grid_reader(options), detector or Detector()
        self._options = options

    def find(self, picture: Pixels) -> tuple[Find, ...]:
        """None where cutting them out would lose print: the whole picture is then one page."""
        finds = self.propose(picture)
        lost = engine_for(self._options).read(_outside(finds, picture)) if finds else []
        return () if any(sum(map(str.isalnum, line.text)) >= _FEWEST_CHARACTERS for line in lost) else finds

    def propose(self, picture: Pixels) -> tuple[Find, ...]:
        found = self._detector.find(self._read_grid(overview(picture)))
        return tuple(_snapped(find, picture) for find in found)


def overview(picture: Pixels) -> Pixels:
    return reduce_page(picture, _BACKBONE)


def grid_reader(options: Options) -> Callable[[Pixels], Floats]:
    """On the CPU, since pictures are searched where they are decoded."""
    backbone = load_backbone(_BACKBONE, options.model_copy(update={"device": "cpu"}))
    assert isinstance(backbone, CpuBackbone)

    def read(overview: Pixels) -> Floats:
        tokens = backbone.grid(overview)
        tokens /= tokens.std(axis=-1, keepdims=True)
        return np.concatenate([tokens, _detail(overview, len(tokens))], axis=-1)

    return read


def _detail(overview: Pixels, side: int) -> Floats:
    """Tokens say what is in a cell but hardly where: so its greys and edges go with them, four by four."""
    greys = overview.astype(np.float32)
    edges = np.sqrt(np.hypot(*np.gradient(greys)))
    maps = cv2.resize(
        np.dstack([greys / 40 - 4, edges - 1]), (4 * side, 4 * side), interpolation=cv2.INTER_AREA
    )
    return np.asarray(maps.reshape(side, 4, side, -1).swapaxes(1, 2).reshape(side, side, -1), np.float32)


def _outside(finds: Sequence[Find], picture: Pixels) -> Pixels:
    rest = picture.copy()
    for find in finds:
        outline = (np.array(find.corners) * picture.shape[::-1]).astype(np.int32)
        cv2.fillPoly(rest, [outline], (float(np.median(picture[::8, ::8])),))
    return rest


def _snapped(find: Find, picture: Pixels) -> Find:
    size = np.array(picture.shape[::-1], np.float32)
    corners = snap(picture, np.array(find.corners, np.float32) * size) / size
    corners = started_like(corners, rectangle(1, 1))
    return Find(corners=corners.astype(float).round(4).tolist(), kind=find.kind, confidence=find.confidence)
