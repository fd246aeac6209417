"""How large a page is kept, and plain geometry on its pixels."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from pipelines.domain.arrays import Pixels


@dataclass(frozen=True)
class Budget:
    """A limit on area, so that a long receipt stays as legible as a letter, with a looser one on length."""

    pixels: int
    long_side: int

    def scale(self, width: float, height: float) -> float:
        return min(math.sqrt(self.pixels / (width * height)), self.long_side / max(width, height))


# Letter and A4 at about 150 dpi, where 8 point print is still good for OCR.
PAGE = Budget(pixels=2_200_000, long_side=5000)
# The same at about 75 to 90 dpi, at which most of a page's layout is judged.
VIEW = Budget(pixels=800_000, long_side=3000)


def fit(pixels: Pixels, budget: Budget, stretch: float = 1) -> Pixels:
    return resize(pixels, *fitted_size(pixels.shape[1], pixels.shape[0], budget, stretch))


def fitted_size(width: int, height: int, budget: Budget, stretch: float = 1) -> tuple[int, int]:
    """Never enlarges, except to give square pixels: `stretch` is a pixel's height over its width."""
    true_width, true_height = round(width * max(1, 1 / stretch)), round(height * max(1, stretch))
    scale = min(1, budget.scale(true_width, true_height))
    # Halving is quicker and sharper than any other step, so it is worth a slightly smaller page.
    halved = 2.0 ** math.floor(math.log2(scale))
    if halved > 0.87 * scale:
        scale = halved
    return max(1, int(true_width * scale)), max(1, int(true_height * scale))


def resize(pixels: Pixels, width: int, height: int) -> Pixels:
    """Halves while it can and interpolates the rest: several times faster than one area filter."""
    while pixels.shape[0] >= 2 * height and pixels.shape[1] >= 2 * width:
        rows, columns = pixels.shape[0] // 2, pixels.shape[1] // 2
        pixels = as_pixels(
            cv2.resize(pixels[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA)
        )
    if pixels.shape[:2] == (height, width):
        return pixels
    return as_pixels(cv2.resize(pixels, (width, height), interpolation=cv2.INTER_LINEAR))


def turn(pixels: Pixels, quarters: int) -> Pixels:
    """Anticlockwise."""
    ways = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
    return as_pixels(cv2.rotate(pixels, ways[quarters % 4])) if quarters % 4 else pixels


def cell_means(image: cv2.typing.MatLike, side: int) -> cv2.typing.MatLike:
    """The mean of each whole square of a grid laid from the top left."""
    rows, columns = image.shape[0] // side, image.shape[1] // side
    strips = image[: rows * side, : columns * side].reshape(rows, side, columns * side).sum(1, np.uint16)
    return np.asarray(strips.reshape(rows, columns, side) @ np.ones(side, np.float32) / side**2)


def as_pixels(array: object) -> Pixels:
    return np.asarray(array, np.uint8)
