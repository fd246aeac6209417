"""How much of the true text each reader finds: `python -m benchmarks.ocr DATA`.

DATA holds `receipts/receipt/` with `receipts-truth.jsonl`, and `present-day/` with `manifest.csv` and
`fields.csv`. Every third receipt and the families that are not held out are left out, since the networks
learnt from them or the settings were chosen on them.
"""

import csv
import json
import os
import re
import tempfile
from collections import Counter
from pathlib import Path

import pypdfium2
import pytesseract
import typer
from PIL import Image

from pipelines.domain.folding import fold
from pipelines.domain.options import Options
from pipelines.domain.text import PageText
from pipelines.formats.document import open_document
from pipelines.ocr.engines import is_latin, pp_ocr
from pipelines.ocr.full_text import full_text
from pipelines.ocr.matching import WordFinder
from pipelines.photos.cutouts import open_finds, picture_to_search
from pipelines.photos.locator import Locator
from tools.corpus import read_manifest

OPTIONS = Options()
PP_OCR = pp_ocr(None, is_latin)
READERS = {
    "Full text": lambda pixels: full_text(None, pixels, OPTIONS),
    "PP-OCR alone": lambda pixels: PageText(lines=PP_OCR.read(pixels), aspect=1, source="ocr"),
    "The Tesseract program": pytesseract.image_to_string,
}
# A number counts only when it is whole, with its separators.
TOKENS = {"words": r"[^\W\d_]{2,}", "numbers": r"\d+(?:[.,/:-]\d+)*"}
RULE_WORD = r"\b[^\W\d_]{6,}\b"


def first_page(file):
    with open_document(file, OPTIONS.limits) as document:
        return document.page(1)


def rows(file):
    with file.open(newline="") as lines:
        return list(csv.DictReader(lines))


def receipts(data):
    for number, line in enumerate((data / "receipts-truth.jsonl").read_text().splitlines()):
        if number % 3:
            truth = json.loads(line)
            yield first_page(data / "receipts/receipt" / truth["file"]).pixels, truth["text"]


def crooked_scans(data, most):
    """One born-digital first page a family, drawn at 200 dpi, turned by half a degree and saved as JPEG."""
    families = set()
    for name, listed in sorted(read_manifest(data).items(), key=lambda item: item[1].path.name):
        file, family = listed.path, listed.family
        if not re.match(r"kinds/.*\.pdf", name) or len(families) == most:
            continue
        if family in families or not listed.held_out:
            continue
        own = first_page(file).own_text
        if own and own.source == "text" and len(own.text) >= 300:
            families.add(family)
            pdf = pypdfium2.PdfDocument(file)
            pdf.init_forms()
            drawn = pdf[0].render(200 / 72, grayscale=True).to_pil()
            with tempfile.NamedTemporaryFile(suffix=".jpg") as scan:
                drawn.rotate(0.5, Image.Resampling.BICUBIC, fillcolor=255).save(scan.name, quality=75)
                yield first_page(Path(scan.name)).pixels, own.text


def shares_found(truths, texts):
    for kind, pattern in TOKENS.items():
        wanted, found = ([Counter(re.findall(pattern, fold(t))) for t in some] for some in (truths, texts))
        hits = sum((a & b).total() for a, b in zip(wanted, found, strict=True))
        yield f"{hits / sum(a.total() for a in wanted):.1%} of {kind}"


def measure_reading(title, pages):
    """The readers take turns on each page, so that a busy machine slows them alike."""
    pages = list(pages)
    truths, results, seconds = [truth for _, truth in pages], {name: [] for name in READERS}, Counter()
    for read in READERS.values():
        read(pages[-1][0])
    for pixels, _ in pages:
        for name, read in READERS.items():
            started = sum(os.times()[:4])
            results[name].append(read(pixels))
            seconds[name] += sum(os.times()[:4]) - started
    for name, found in results.items():
        shares = ", ".join(shares_found(truths, [getattr(text, "text", text) for text in found]))
        print(f"{len(pages)} {title}, {name}: {shares}, {1000 * seconds[name] / len(pages):.0f} ms a page")
    measure_rules(truths, results["Full text"])


def measure_rules(truths, texts):
    """Each longer word of a page is a rule that should hold, and another page's is one that should not."""
    words = [set(re.findall(RULE_WORD, fold(truth))) for truth in truths]
    tallies = {"printed": Counter(), "absent": Counter()}
    for number, text in enumerate(texts):
        find = WordFinder(text.text, text.doubtful_words).find
        tallies["printed"].update(find(word).name for word in words[number])
        tallies["absent"].update(find(word).name for word in words[number - 1] - words[number])
    for kind, tally in tallies.items():
        print(f"  rules for {tally.total()} {kind} words: {dict(tally)}", flush=True)


def measure_photos(folder):
    """The photos of invoices against their true values and, where it is at hand, the text of their PDF."""
    known = rows(folder / "fields.csv")
    originals = {row["number"]: row["file"] for row in known if row["file"].startswith("invoices/")}
    photos, locator = [row for row in known if row["file"].startswith("photos/")], Locator(OPTIONS)
    for title in ("default settings", "locate"):
        values, truths, texts = Counter(), [], []
        for row in photos:
            file = folder / row["file"]
            finds = locator.find(picture_to_search(file, OPTIONS.limits)) if title == "locate" else ()
            with open_finds(file, OPTIONS.limits, finds) as document:
                pages = map(document.page, range(1, document.page_count + 1))
                text = "\n".join(full_text(page.own_text, page.unread, OPTIONS).text for page in pages)
            values.update(name for name in ("number", "issuer", "total") if fold(row[name]) in fold(text))
            if row["number"] in originals:
                truths.append(first_page(folder / originals[row["number"]]).text)
                texts.append(text)
        shares = ", ".join(shares_found(truths, texts)) if truths else "no true text"
        print(f"{len(photos)} photos, {title}: {dict(values)}; of {len(truths)}: {shares}")
    files = sorted((folder / "photos").iterdir())
    pictures = (picture_to_search(file, OPTIONS.limits) for file in files)
    counts = Counter(0 if picture is None else len(locator.find(picture)) for picture in pictures)
    print(f"{len(files)} photos, by the number of documents located: {dict(counts)}")


def main(data: Path, pages: int = 80):
    os.environ["OMP_THREAD_LIMIT"] = "1"
    measure_reading("receipts", receipts(data))
    measure_reading("pages", crooked_scans(data, pages))
    measure_photos(data / "present-day")


if __name__ == "__main__":
    typer.run(main)
