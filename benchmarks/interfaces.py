"""Times each feature through each interface, at a usual size and at ten times that.

    python -m benchmarks.interfaces DATA [--size 20] [--only-api]

The documents are old scans and present-day files, in a seeded order. Every time is the wall clock's, with
start-up, on folders and under default settings. It needs Dovecot.
The Python API and POST /api/classify are timed with the models loaded, on one-page PDFs and on stacks of ten.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

import httpx2
import psutil
import pypdfium2
import typer

import scanroute
from benchmarks.speed import present_day, spread
from pipelines.system.cache import cache_folder
from tests.mail.dovecot import PASSWORD, dovecot
from tests.mail.files import eml, zipped
from tests.support.console import ConsoleSite
from tests.support.fleet import Site
from tests.support.servers import eventually, is_listening
from workers.chunks import chunks
from workers.queue.run_folder import free_port

CLASSES = ("form", "invoice", "letter", "memo")
PAGES = (
    *("/", "/review", "/review/sheet", "/review/groups", "/documents", "/documents?q=the", "/model"),
    *("/documents/{id}", "/api/documents?q=the", "/api/documents.csv", "/api/review/groups"),
    *("/api/documents/{id}/similar", "/api/documents/{id}/pages/1", "/api/documents/{id}/pages/1/text"),
)
PATIENCE = 600


class Stopwatch:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.seconds: dict[str, float] = {}

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[name] = time.perf_counter() - started
        print(f"{name}: {self.seconds[name]:.3f}", file=sys.stderr, flush=True)

    def command(self, name: str, *arguments) -> None:
        with self.timing(name):
            self.site.run(*arguments)


def copied(files: list[Path], folder: Path) -> Path:
    folder.mkdir(parents=True)
    for number, file in enumerate(files):
        shutil.copy(file, folder / f"{number}-{file.name}")
    return folder


def time_local_commands(watch: Stopwatch, data: Path, files: list[Path]) -> None:
    folder = watch.site.folder
    pile, few = copied(files, folder / "pile"), copied(files[: len(files) // 20], folder / "few")
    (folder / "pile.zip").write_bytes(zipped({file.name: file.read_bytes() for file in pile.iterdir()}))
    for label in CLASSES:
        copied(sorted((data / "scans" / label).iterdir())[: len(files) // 4], folder / "labelled" / label)
    watch.command("classify, a twentieth of the files", "classify", few)
    watch.command("the same with text and fields", "classify", few, "--include=text", "--include=fields")
    watch.command("classify", "classify", pile)
    watch.command("classify, one ZIP", "classify", "pile.zip")
    watch.command("cluster", "cluster", pile, "--out=groups")
    watch.command("train", "train", "labelled", "--out=model")
    watch.command("evaluate", "evaluate", "labelled")
    watch.command("compare, after train", "compare", "labelled")


def time_field_commands(watch: Stopwatch, data: Path, count: int) -> None:
    rows = list(map(json.loads, (data / "present-day/fields.jsonl").read_text().splitlines()))
    rows = [row | {"file": str(data.absolute() / "present-day" / row["file"])} for row in rows]
    rows = Random(0).sample(rows, min(count, len(rows)))
    (watch.site.folder / "known.jsonl").write_text("\n".join(map(json.dumps, rows)))
    watch.command(
        "classify trade documents, with items", "classify", *(row["file"] for row in rows), "--include=items"
    )
    watch.command("train --fields", "train", "--fields=known.jsonl", "--out=senders")
    watch.command("evaluate --fields", "evaluate", "--fields=known.jsonl")


def time_intake(watch: Stopwatch, http: httpx2.Client, mailbox, lots: Iterator[list[Path]]) -> None:
    site = watch.site

    def wait_for(uploads: int) -> None:
        def is_done() -> bool:
            time.sleep(0.2)
            return len(list(site.data.glob("state/receipts/*/*.1"))) >= uploads

        eventually(is_done, PATIENCE)

    watch.command("submit --wait", "submit", copied(files := next(lots), site.folder / "post"), "--wait")
    with watch.timing("POST /api/uploads, until delivered"):
        for file in next(lots):
            http.post(
                "/api/uploads", params={"name": file.name}, content=file.read_bytes()
            ).raise_for_status()
        wait_for(2 * len(files))
    with watch.timing("IMAP, a file a message, until delivered"):
        for file in next(lots):
            mailbox.append("INBOX", eml({file.name: file.read_bytes()}, body=""))
        wait_for(4 * len(files))  # the messages are uploads too
    archive = copied(next(lots), site.folder / "archive")
    with watch.timing("backfill, until delivered"):
        site.run("backfill", archive)
        wait_for(5 * len(files))


def time_console(watch: Stopwatch, http: httpx2.Client) -> None:
    """Idle workers are reading in full meanwhile, as they would be."""
    hits = http.get("/api/documents", params={"outcome": "review", "limit": 200}).json()["hits"]
    waiting = [hit["document"] for hit in hits]
    for page in PAGES:
        seconds = []
        for document in waiting[:5]:
            with watch.timing(f"GET {page}"):
                http.get(page.format(id=document["id"])).raise_for_status()
            seconds.append(watch.seconds[f"GET {page}"])
        watch.seconds[f"GET {page}"] = statistics.median(seconds)
    watch.command("status", "status")
    watch.command("status ID", "status", waiting[0]["id"])
    watch.command("report", "report")
    watch.command("replay --review --dry-run", "replay", "--review", "--dry-run")
    acts = [{"id": one["id"], "seen": 1, "label": one["label"] or "form"} for one in waiting[1:]]
    with watch.timing("POST /api/labels, all that wait"):
        answers = http.post("/api/labels", json=acts).raise_for_status().json()
    assert any(answer["decided"] for answer in answers), answers
    # With fewer than ten decisions, a retraining would end before it began.
    routed = http.get("/api/documents", params={"outcome": "routed", "limit": 20}).json()["hits"]
    checked = (hit["document"] for hit in routed if hit["document"] not in waiting)
    http.post("/api/labels", json=[{"id": one["id"], "seen": 1, "label": one["label"]} for one in checked])
    watch.command("retrain --dry-run, on those", "retrain", "--dry-run")
    watch.command("erase", "erase", waiting[0]["id"], "--yes")


def one_page_pdfs(data: Path, count: int) -> list[Path]:
    """Invoices with text of their own."""

    def fits(path: Path) -> bool:
        with pypdfium2.PdfDocument(path) as pdf:
            return len(pdf) == 1 and pdf[0].get_textpage().count_chars() > 300

    return spread(list(filter(fits, sorted((data / "present-day/kinds/invoice").glob("*.pdf")))), count)


def stacks_of(files: list[Path], folder: Path) -> list[Path]:
    for number, ten in enumerate(chunks(files, 10)):
        with pypdfium2.PdfDocument.new() as stack:
            for file in ten:
                stack.import_pages(pypdfium2.PdfDocument(file))
            stack.save(folder / f"stack-{number}.pdf")
    return sorted(folder.glob("stack-*.pdf"))


def time_calls(name: str, call: Callable[[Path], object], files: list[Path], process_id: int) -> None:
    """The processor time is that of the process and its children, and a busy machine changes it less."""

    def processor_seconds() -> float:
        process = psutil.Process(process_id)
        return sum(sum(one.cpu_times()[:4]) for one in (process, *process.children(recursive=True)))

    for file in files:  # loads the models, OCR's included
        call(file)
    walls, spent = [], []
    for file in files:
        before, started = processor_seconds(), time.perf_counter()
        call(file)
        walls.append(time.perf_counter() - started)
        spent.append(processor_seconds() - before)
    print(f"| {name} | {statistics.median(walls):.3f} | {statistics.median(spent):.3f} | {max(spent):.3f} |")


def time_api(data: Path, count: int) -> None:
    files, imports = one_page_pdfs(data, count), []
    print("| | Median seconds | Of processor time | The most |\n|---|--:|--:|--:|")
    clocks = "import time; now = lambda: (time.perf_counter(), time.process_time())"
    program = f"{clocks}; before = now(); import scanroute; print(*map(float.__sub__, now(), before))"
    for _ in range(5):
        imports.append(list(map(float, subprocess.check_output([sys.executable, "-c", program]).split())))
    wall, spent = map(statistics.median, zip(*imports, strict=True))
    print(f"| import scanroute | {wall:.3f} | {spent:.3f} | {max(one for _, one in imports):.3f} |")
    with tempfile.TemporaryDirectory() as folder:
        sizes = {"one page": files, "ten pages": stacks_of(files, Path(folder))}
        with scanroute.Classifier(include="fields") as classifier:
            for size, some in sizes.items():
                time_calls(f"Classifier.classify with fields, {size}", classifier.classify, some, os.getpid())
        site = ConsoleSite(folder)

        def post(file: Path) -> None:
            site.http.post("/api/classify?include=fields", content=file.read_bytes()).raise_for_status()

        with site.console_alone() as console:
            for size, some in sizes.items():
                time_calls(f"POST /api/classify with fields, {size}", post, some, console.pid)


def measure(data: Path, size: int) -> dict[str, float]:
    pool = sorted((data / "scans").glob("*/*"))[::2] + present_day(data)
    pool += sorted((data / "scans-extra").glob("*/*"))
    Random(0).shuffle(pool)
    lots = (pool[lot::5][:size] for lot in range(5))
    with tempfile.TemporaryDirectory() as folder, dovecot() as server, server.client("post") as mailbox:
        # Nothing is cached but the backbone.
        shutil.copytree(cache_folder("backbones"), Path(folder, "cache", "backbones"))
        port, login = free_port(), {"password": PASSWORD, "ca_file": server.ca_file}
        site = Site(
            Path(folder, "site"),
            {"SCANROUTE_CACHE": str(Path(folder, "cache"))},
            console={"port": port},
            learning={"automatic": False},
            mailboxes={"post": {"url": f"imaps://post@127.0.0.1:{server.port}", "poll_seconds": 1} | login},
        )
        del site.config["intake"]
        site.configure()
        watch = Stopwatch(site)
        time_local_commands(watch, data, next(lots))
        time_field_commands(watch, data, size)
        with site.running(), httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE) as http:
            eventually(lambda: is_listening(port) and site.metric("scanroute_sweep_age_seconds"))
            time_intake(watch, http, mailbox, lots)
            time_console(watch, http)
    return watch.seconds


def main(data: Path, size: int = 20, only_api: bool = False):
    time_api(data, 2 * size)
    if only_api:
        return
    usual, large = measure(data, size), measure(data, 10 * size)
    print(f"\n| | Seconds, {size} files | {10 * size} files | Ratio |\n|---|--:|--:|--:|")
    for name, seconds in usual.items():
        print(f"| {name} | {seconds:.3f} | {large[name]:.3f} | {large[name] / seconds:.1f} |")


if __name__ == "__main__":
    typer.run(main)
