"""Reduces a page to the low-frequency (LL) band of its discrete wavelet transform."""

import numpy as np

from pipelines.domain.arrays import Pixels


def ll_band(pixels: Pixels, wavelet: str, level: int) -> Pixels:
    """As PyWavelets defines it, scaled back to the range of grey values."""
    for _ in range(level):
        pixels = _halve_by_haar(pixels) if wavelet == "haar" else _halve(pixels, wavelet)
    return pixels


def _halve_by_haar(pixels: Pixels) -> Pixels:
    import cv2

    # Haar's LL band is the mean of each two-by-two block, which OpenCV takes much faster.
    even = cv2.copyMakeBorder(pixels, 0, pixels.shape[0] % 2, 0, pixels.shape[1] % 2, cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)


def _halve(pixels: Pixels, wavelet: str) -> Pixels:
    import pywt

    band, _ = pywt.dwt2(pixels.astype(np.float32), wavelet)
    return np.asarray(np.rint(band / 2).clip(0, 255), np.uint8)
