"""How well are marks read at any angle and size?

    python benchmarks/marks.py [--digits FOLDER] [--fonts FOLDER]

--digits holds one sub-folder of handwritten samples for each Persian digit. --fonts is searched at any
depth for the fonts named below. Stamps need no data. Every reader gets the same polar views, the same
variants in training and the same classifier.
"""

import math
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pywt
import typer
from PIL import ImageFont

from pipelines.formats.tone import whiten
from pipelines.marks.learning import Samples
from pipelines.marks.zones import read_mark
from pipelines.samples.kinds import KINDS
from pipelines.vision.polar import RINGS, polar_view
from pipelines.vision.wavelet_packets import PolarWavelet
from tests.support.stamps import ZONE, stamp, stamped_page, turned, written

WORDS = """
پرداخت فوری محرمانه بایگانی تایید دریافت ارسال مالی حقوقی فروش خرید انبار اداری مدیریت
حسابداری بازرگانی کارگزینی دبیرخانه قرارداد فاکتور رسید نامه گزارش درخواست باطل اصل رونوشت
پیوست امضا بررسی اقدام پیگیری تهران مشهد اصفهان شیراز تبریز کرج اهواز قم کرمان رشت یزد
همدان اراک زنجان سنندج گرگان ساری بوشهر
"""
# The settings were chosen on the training fonts alone. No family is on both sides.
TRAINING_FONTS = """Amiri-Regular Amiri-Bold Lateef-Regular Lateef-Bold DejaVuSans DejaVuSans-Bold
FreeFarsi FreeFarsi-Bold Harmattan-Regular Harmattan-Bold"""
UNSEEN_FONTS = """nazli nazlib NotoNaskhArabic-Regular NotoNaskhArabic-Bold NotoSansArabic-Regular
NotoSansArabic-Bold Scheherazade-Regular Scheherazade-Bold"""
KNOWN_STAMPS = ("RECEIVED", "APPROVED", "PAID", "URGENT", "TAX")
UNKNOWN_STAMPS = ("REVIEWED", "REJECTED", "PAIR", "AGENT", "FAX", "HOLD", "ORIGINAL", "SCANNED")


class Zernike:
    """The magnitudes of the moments up to order 20."""

    def __init__(self):
        radii = (np.arange(RINGS) + 0.5) / RINGS
        orders = [(n, m) for n in range(21) for m in range(n % 2, n + 1, 2)]
        self.repetitions = [m for _, m in orders]
        self.radial = np.array([self.polynomial(n, m, radii) * radii for n, m in orders])

    @staticmethod
    def polynomial(n, m, radii):
        half = (n - m) // 2
        return sum(
            (-1) ** k * math.comb(n - k, k) * math.comb(n - 2 * k, half - k) * radii ** (n - 2 * k)
            for k in range(half + 1)
        )

    def features(self, views):
        return np.abs((spectra(views)[:, self.repetitions] * self.radial).sum(axis=2))


class FourierWavelet:
    """Fourier magnitudes round each ring, then the coarser levels of a wavelet transform across them."""

    def features(self, views):
        bands = pywt.wavedec(np.abs(spectra(views)[:, :24]), "haar", level=3, axis=2)
        return np.concatenate(bands[:-1], axis=2).reshape(len(views), -1)


def spectra(views):
    return np.fft.rfft([view / max(np.linalg.norm(view), 1) for view in views], axis=1)


READERS = {
    **{f"Wavelet packets, M = {bands}": PolarWavelet(bands) for bands in (2, 3, 4)},
    "Zernike moments": Zernike(),
    "Fourier-wavelet": FourierWavelet(),
}


def anyhow(mark, random):
    return turned(mark, random.uniform(0, 360), random.uniform(1, 3))


def noisy(mark, random):
    """Blurred, with grain, and 1% of its pixels flipped."""
    grainy = cv2.GaussianBlur(mark, (0, 0), 1) + random.normal(0, 30, mark.shape)
    return np.where(random.random(mark.shape) < 0.01, 255 - grainy, grainy).clip(0, 255).astype(np.uint8)


def compare(training, tests):
    views = {name: [polar_view(mark) for mark, _ in test] for name, test in tests.items()}
    for title, reader in READERS.items():
        lexicon = Samples(training, reader).lexicon()
        for name, test in tests.items():
            nearest = lexicon.classifier.distances(reader.features(views[name])).argmin(axis=1)
            right = np.mean(np.take(lexicon.labels, nearest) == [label for _, label in test])
            print(f"{title:<24} {name}: {right:.1%} of {len(test)}", flush=True)


def on_pages(title, lexicon, marks):
    """Each mark is put in the zone of a sample page."""
    tally = Counter()
    for seed, (mark, label) in enumerate(marks):
        page = np.asarray(stamped_page(list(KINDS)[seed % len(KINDS)], seed, mark))
        found = read_mark(whiten(page), ZONE, lexicon)
        tally["none" if found is None else "right" if found == label else f"{label} as {found}"] += 1
    print(f"{title}: {dict(tally)}", flush=True)


def measure_digits(folder, random):
    """The settings were chosen on the training half alone."""
    digits = [
        (cv2.imread(file, cv2.IMREAD_GRAYSCALE), file.parent.name) for file in sorted(folder.glob("*/*"))
    ]
    training, unseen = digits[0::2], digits[1::2]
    compare(training, {"digits": [(anyhow(mark, random), label) for mark, label in unseen]})

    known = "02468"
    lexicon = Samples([sample for sample in training[::5] if sample[1] in known]).lexicon()
    marks = [(turned(mark, random.uniform(0, 360), 3), label) for mark, label in unseen[::2]]
    on_pages("Known handwritten digits", lexicon, [mark for mark in marks if mark[1] in known])
    on_pages("Unknown handwritten digits", lexicon, [mark for mark in marks if mark[1] not in known])


def measure_words(folder, random):
    def rendered(names):
        fonts = [ImageFont.truetype(next(folder.rglob(f"{name}.ttf")), 40) for name in names.split()]
        return [(written(word, font), word) for font in fonts for word in WORDS.split()]

    clean = [(anyhow(mark, random), word) for mark, word in rendered(UNSEEN_FONTS)]
    tests = {"clean words": clean, "noisy words": [(noisy(mark, random), word) for mark, word in clean]}
    compare(rendered(TRAINING_FONTS), tests)


def measure_stamps():
    def presses(words, seeds):
        return [(stamp(word, seed), word) for word in words for seed in seeds]

    lexicon = Samples(presses(KNOWN_STAMPS, range(100, 105))).lexicon()
    on_pages("Known stamps", lexicon, presses(KNOWN_STAMPS, range(200, 240)))
    on_pages("Unknown stamps", lexicon, presses(UNKNOWN_STAMPS, range(200, 225)))
    on_pages("No stamp", lexicon, [(None, None)] * 100)


def main(digits: Path | None = None, fonts: Path | None = None):
    cv2.setNumThreads(1)
    if digits:
        measure_digits(digits, np.random.default_rng(1))
    if fonts:
        measure_words(fonts, np.random.default_rng(2))
    measure_stamps()


if __name__ == "__main__":
    typer.run(main)
