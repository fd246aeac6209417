"""Small uploads, each with bytes of its own."""

import hashlib
import uuid
from dataclasses import dataclass
from functools import cache

from pipelines.samples.generate import sample_page
from tests.mail.files import eml, zipped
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
    members: tuple["Mail", ...] = ()  # of a container, which has no outcome of its own
    label: str | None = None

    @property
    def sha256(self):
        return hashlib.sha256(self.body).hexdigest()


def page(key, seed=0, mark=""):
    # Pillow keeps the options of `save` on the image, so two threads could swap their comments.
    image = _small_page(TINY_KINDS[seed % 3], seed % 12).copy()
    return Mail(key, encoded(image, "JPEG", comment=f"{mark} {uuid.uuid4()}"), label=TINY_KINDS[seed % 3])


def container(key, seed=0):
    """A ZIP file or a mail, by the key's extension, with two pages and a stack."""
    members = (page(f"{key}/first.jpg", seed), page(f"{key}/second.jpg", seed + 1), batch(f"{key}/stack.pdf"))
    files = {member.key.removeprefix(f"{key}/"): member.body for member in members}
    return Mail(key, zipped(files) if key.endswith(".zip") else eml(files, body=""), members=members)


def batch(key, pages=3):
    """Each page has a text of its own, by which the audit knows it."""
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
    """OCR crashes on a square page; see inside/sitecustomize.py."""
    square = _small_page("letter", 0).crop((0, 0, 300, 300))
    return Mail(f"ocr/{stem}.jpg", encoded(square, "JPEG", comment=str(uuid.uuid4())), readable=False)


def no_document(key):
    return Mail(key, f"<index>{uuid.uuid4()}</index>".encode(), readable=False)


@cache
def _small_page(kind, seed):
    return sample_page(kind, seed).reduce(3)
