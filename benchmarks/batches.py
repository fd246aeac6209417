"""How well stacks are cut and single documents kept whole, on families that the seam model never saw.

    python -m benchmarks.batches DATA WORK [--model MODEL] [--only SET...]

DATA holds `present-day`, `scans` and `full-resolution`. The files that are joined from them are kept in WORK.
"""

import argparse
import csv
import io
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random

import pikepdf
from PIL import Image

from pipelines.classifier.folder import load_model
from pipelines.domain.options import Options
from pipelines.flow.local import classify_files
from pipelines.flow.pipeline import Pipeline
from tools.seams.corpus import RealDocument, old_letters, old_scans, pictures, piles, present_day, scanned

# In a stack, a long document gives only its first pages. On its own, it is whole unless it is scanned.
MOST_PAGES = 10

Truth = dict[Path, list[tuple[int, int]]]  # the first and last page of each document in each file


def as_pdf(document: RealDocument, form: str) -> pikepdf.Pdf:
    if form == "own" and document.files[0].suffix == ".pdf":
        return pikepdf.open(document.files[0])
    random, pages = Random(document.files[0].name), list(pictures(document, MOST_PAGES))
    if form != "own":
        pages = [Image.open(io.BytesIO(scanned(page, random, on_a4=True))) for page in pages]
    file = io.BytesIO()
    pages[0].save(file, "PDF", save_all=True, append_images=pages[1:], resolution=190)
    return pikepdf.open(file)


def joined(folder: Path, stacks: Sequence[Sequence[RealDocument]], form: str) -> Truth:
    folder.mkdir(parents=True, exist_ok=True)
    truth = {}
    for number, stack in enumerate(stacks):
        path, lengths = folder / f"{number}.pdf", folder / f"{number}.json"
        if not lengths.exists():
            parts = [as_pdf(document, form) for document in stack]
            with pikepdf.new() as whole:
                for part in parts:
                    whole.add_pages_from(part, range(min(len(part.pages), MOST_PAGES)))
                whole.save(path)
            lengths.write_text(json.dumps([min(len(part.pages), MOST_PAGES) for part in parts]))
        starts = accumulate(json.loads(lengths.read_text()), initial=1)
        truth[path] = [(first, after - 1) for first, after in pairwise(starts)]
    return truth


def sets(data: Path, work: Path) -> dict[str, Callable[[], Truth]]:
    """A set's files are made only when it is asked for."""
    new = [document for document in present_day(data) if document.held_out]
    old = [document for document in old_scans(data, 18) + old_letters(data) if document.held_out]
    lengths = {d: len(as_pdf(d, "own").pages) for d in new if d.files[0].suffix == ".pdf"}
    long = [document for document, pages in lengths.items() if pages > 1]

    def stacks(name: str, documents: Sequence[RealDocument], count: int, form: str) -> Truth:
        return joined(work / name, list(piles(documents, count, Random(name))), form)

    return {
        "single-own": lambda: {document.files[0]: [(1, lengths[document])] for document in long},
        "stacks-own": lambda: stacks("stacks-own", new, 60, "own"),
        "packets": lambda: packets(data),
        "stacks-scan": lambda: stacks("stacks-scan", new, 30, "scan"),
        "single-scan": lambda: joined(work / "single-scan", [[document] for document in long], "scan"),
        "stacks-old": lambda: stacks("stacks-old", old, 30, "own"),
    }


def packets(data: Path) -> Truth:
    truth = defaultdict(list)
    with (data / "present-day/packets.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            truth[data / "present-day" / row["file"]].append((int(row["first"]), int(row["last"])))
    return truth


def measure(pipeline: Pipeline, truth: Truth) -> Counter[str]:
    count: Counter[str] = Counter()
    for path, results in classify_files(pipeline, list(truth)):
        count.update(files=1, documents=len(truth[path]))
        for record in (result.record for result in results):
            exact = (record.page_numbers.start, record.page_numbers.stop - 1) in truth[path]
            sure, routed = not record.doubtful_seams, record.outcome == "routed"
            count.update(exact=exact, sure=sure and exact, sure_wrong=sure and not exact)
            count.update(routed=routed and exact, routed_wrong=routed and not exact)
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", type=Path, help="Default: the starter model")
    parser.add_argument("--only", nargs="+")
    arguments = parser.parse_args()
    print(
        "| Set | Files | Documents | Exact | Exact, sure | Exact, routed | Wrong of sure | Wrong of routed |"
    )
    with Pipeline(Options(split="auto"), load_model(arguments.model), processes=1) as pipeline:
        for name, truth in sets(arguments.data, arguments.work).items():
            if name in (arguments.only or [name]):
                count = measure(pipeline, truth())
                shares = [f"{count[key] / count['documents']:.1%}" for key in ("exact", "sure", "routed")]
                wrong = [
                    f"{count[f'{key}_wrong']} of {count[key] + count[f'{key}_wrong']}"
                    for key in ("sure", "routed")
                ]
                print(
                    "", name, count["files"], count["documents"], *shares, *wrong, "", sep=" | ", flush=True
                )


if __name__ == "__main__":
    main()
