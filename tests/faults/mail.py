"""Small uploads, each with bytes of its own."""

import hashlib
import uuid
from dataclasses import dataclass
from functools import cache

from pipelines.samples.generate import sample_page
from tests.support.models import TINY_KINDS
from tests.support.pages import encoded, pdf_bytes, pdf_of, sentences, written


@dataclass
class Mail:
    key: str
    body: bytes
    readable: bool = True
    harms_its_worker: bool = False
    # Replaced or deleted on an inbox without versions, perhaps before it was read: the first stated limit.
    may_be_missed: bool = False

    @property
    def sha256(self):
        return hashlib.sha256(self.body).hexdigest()


def page(key, seed=0, mark=""):
    # Pillow keeps the options of `save` on the image, so two threads could swap their comments.
    image = _small_page(TINY_KINDS[seed % 3], seed % 12).copy()
    return Mail(key, encoded(image, "JPEG", comment=f"{mark} {uuid.uuid4()}"))


def batch(key, pages=3):
    """The rig cuts after every page."""
    contents = (written([str(uuid.uuid4()), *sentences(number, lines=8)]) for number in range(pages))
    pdf = pdf_of(*contents)
    for sheet in pdf.pages:
        sheet.MediaBox = [60, 560, 500, 730]
    return Mail(key, pdf_bytes(pdf))


def poison(key, effect):
    """It makes the decoder "crash", "hang" or "swell"; see inside/sitecustomize.py."""
    return Mail(key, page(key, mark=f"poison:{effect}").body, readable=False)


def harmful(stem, effect):
    """In the classify worker itself, it "raises", "kills" or "hangs"."""
    return Mail(f"{stem} {effect}.jpg", page(stem).body, harms_its_worker=True)


def ocr_poison(stem):
    return Mail(f"ocr/{stem}.jpg", page(stem).body, readable=False)


def no_document(key):
    return Mail(key, f"<index>{uuid.uuid4()}</index>".encode(), readable=False)


@cache
def _small_page(kind, seed):
    return sample_page(kind, seed).reduce(3)
