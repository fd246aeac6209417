"""Makes version-2.tar.xz, in a checkout of 206e74e. Arguments: a folder to work in, and the archive."""

import io
import os
import shutil
import sys
import tarfile
import zipfile
from email.message import EmailMessage
from pathlib import Path

from pipelines.samples.generate import sample_page, sample_pdf
from tests.support.console import ConsoleSite
from tests.support.models import tiny_model
from tests.support.servers import eventually

folder, archive = map(Path, sys.argv[1:])
shutil.copytree(tiny_model(folder / "training", text="tfidf"), folder / "model")
site = ConsoleSite(folder, model="model", split="none", console={"read_when_idle": True})


def scan(kind, seed):
    sample_page(kind, seed, dpi=150).point(lambda grey: grey // 64 * 85).save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def id_of(name):
    [decision] = [one for one in site.state.all_latest() if one.upload.key == name]
    return decision.records[0].id


def settle():
    """Until every document is read in full and delivered."""

    def is_settled():
        unread = any(one.is_unread(record) for one in site.state.all_latest() for record in one.records)
        return not (site.files("inbox") or site.files("state/pending") or unread)

    eventually(is_settled, 900, what=site.log)


with zipfile.ZipFile(post := io.BytesIO(), "w") as zipped:
    zipped.writestr("zipped.pdf", sample_pdf("invoice", 1))
    zipped.writestr("zipped-cv.pdf", sample_pdf("resume", 30))
mail = EmailMessage()
mail["From"], mail["To"], mail["Subject"] = "billing@example.org", "post@example.org", "Our invoice"
mail.set_content("Good morning,\n\nplease find our invoice attached.\n")
mail.add_attachment(sample_pdf("invoice", 2), "application", "pdf", filename="attached.pdf")

with site.serving():
    site.drop("post.zip", post.getvalue())
    site.drop("mail.eml", mail.as_bytes())
    site.drop("read.png", scan("invoice", 3))
    site.drop("read-then-labelled.png", scan("letter", 4))
    site.drop("corrected.pdf", sample_pdf("invoice", 5))
    site.drop("stack.pdf", sample_pdf("letter", 6, pages=3))
    site.drop("rejected.pdf", sample_pdf("resume", 31))
    site.drop("undone.pdf", sample_pdf("resume", 32))
    site.drop("erased.pdf", sample_pdf("invoice", 7))
    site.drop("noise.pdf", bytes(range(256)))
    for seed in range(18):
        site.drop(f"cv-{seed}.pdf", sample_pdf("resume", seed))
    settle()
    site.drop("copy.pdf", sample_pdf("invoice", 5))
    settle()
    for seed in range(18):
        site.act(id_of(f"cv-{seed}.pdf"), "label", label="resume")
    site.act(id_of("read-then-labelled.png"), "label", label="form")
    site.act(id_of("corrected.pdf"), "fields", name="number", value="RE-4711")
    site.act(id_of("stack.pdf"), "split", first_pages=[1, 3])
    site.act(id_of("rejected.pdf"), "reject", reason="Not for us.")
    site.act(id_of("undone.pdf"), "label", label="form")
    site.act(id_of("undone.pdf"), "undo")
    settle()
    site.run("erase", "erased.pdf", "--delivered", "--yes")
assert "is now in use" in site.run("retrain", "--force").stdout
site.run("replay", "post.zip/zipped-cv.pdf")

with tarfile.open(archive, "w:xz") as tar:
    tar.add(folder / "model", "model")
    for place in sorted(site.data.iterdir()):
        entry = tarfile.TarInfo(str(place.relative_to(folder)))
        entry.type = tarfile.DIRTYPE
        entry.pax_headers = {
            name: os.getxattr(place, name).decode().replace(str(folder), "@FOLDER@")
            for name in os.listxattr(place)
        }
        tar.addfile(entry)
    for path in sorted(path for path in site.data.rglob("*") if path.is_file()):
        entry = tarfile.TarInfo(str(path.relative_to(folder)))
        content = path.read_bytes().replace(bytes(folder), b"@FOLDER@")
        entry.size = len(content)
        tar.addfile(entry, io.BytesIO(content))
