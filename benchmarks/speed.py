"""The fleet, the plain chain and OCRmyPDF, on the same files and cores.

    python -m benchmarks.speed DATA [--model MODEL]

The files are the held-out born-digital trade documents and old scans. The starter has learnt their classes,
so MODEL should be one that was built without them. It needs `weed` and `ocrmypdf` on the PATH.
"""

import argparse
import json
import tempfile
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from statistics import harmonic_mean

from benchmarks.measured_fleet import Run, measured_fleet
from benchmarks.ocr import shares_found
from benchmarks.peers import ocrmypdf, plain_chain
from pipelines.domain.fields import field_types
from pipelines.domain.options import Limits
from pipelines.evaluation.field_figures import field_figures
from pipelines.formats.document import open_document
from pipelines.senders.known_values import KnownDocument, read_known_values
from tests.support.servers import s3_server
from tools.corpus import draw_as_scan, is_held_out_scan, read_manifest
from workers.domain.decision import Decision

CASES = ("trade", "trade-scans", "trade-scans-text", "old-scans-text", "old-scans", "latency")
WARM_UP = 12


def old_scans(data: Path, *, held_out: bool = True) -> list[Path]:
    """A third of the half that `tools.starter` holds out, or of the other half."""
    files = sorted((data / "scans").glob("*/*"))
    return [file for file in files if is_held_out_scan(file) == held_out][::3]


def present_day(data: Path, *, held_out_only: bool = False) -> list[Path]:
    files = (file for name, file in read_manifest(data).items() if name.startswith("kinds/"))
    return [file.path for file in files if file.held_out or not held_out_only]


def own_text(file: Path) -> str | None:
    """Of a born-digital PDF."""
    with open_document(file, Limits()) as document:
        pages = [document.page(number).own_text for number in range(1, document.page_count + 1)]
    return "\n".join(page.text for page in pages if page) if pages[0] and pages[0].source == "text" else None


def as_scans(documents: list[Path], folder: Path) -> list[Path]:
    scans = [folder / document.parent.name / document.name for document in documents]
    for document, scan in zip(documents, scans, strict=True):
        if not scan.exists():
            scan.parent.mkdir(parents=True, exist_ok=True)
            draw_as_scan(document, scan)
    return scans


def spread(files: list[Path], count: int) -> list[Path]:
    """That many: evenly from throughout, or all of them again and again."""
    if count <= len(files):
        return [files[index * len(files) // count] for index in range(count)]
    return list(islice(cycle(files), count))


def name_of(decision: Decision) -> str:
    return decision.upload.key.rpartition("/")[2].partition("-")[2]


def figures(run: Run, known: dict[str, KnownDocument]) -> dict:
    """Of each upload's first document."""
    records = [decision.records[0] for decision in run.decisions]
    routed = [record for record in records if record.outcome == "routed"]
    right = [record for record in records if record.source.split("/")[-2] == record.label]
    found = {
        "files": len(records),
        "pages": sum(record.pages for record in records),
        "fleet": run.rate,
        "right": len(right) / len(records),
        "routed": len(routed) / len(records),
        "precision": sum(record in routed for record in right) / max(len(routed), 1),
        "peak_mb": max(run.megabytes),
        "cpu_ms_a_file": run.milliseconds,
    }
    if known:
        pairs = [(known[name_of(decision)], decision.records[0]) for decision in run.decisions]
        found["with_fields"] = sum(record.fields is not None for record in records) / len(records)
        found["fields"] = field_figures(pairs, field_types({})).model_dump(exclude={"fields"})
    return found


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    return round(value, 3 if value < 10 else 1) if isinstance(value, float) else value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=lambda text: Path(text).absolute())
    parser.add_argument("--store", default="seaweedfs", choices=["seaweedfs", "minio", "moto"])
    parser.add_argument("--cases", nargs="+", default=CASES, choices=CASES)
    parser.add_argument("--files", type=int, help="in each case; default: each file once")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--tuning", action="store_true", help="use files that are not held out")
    options = parser.parse_args()

    table = read_known_values(options.data / "present-day" / "fields.jsonl").documents
    known, kept_back = (
        {one.file.name: one for one in table},
        set(present_day(options.data, held_out_only=True)),
    )
    pdfs = [one.file for one in table if one.file.suffix == ".pdf"]
    timed = [file for file in pdfs if (file in kept_back) != options.tuning]
    timed = spread(timed, min(options.files or len(timed), len(timed)))
    texts = {file.name: text for file in timed if (text := own_text(file))}
    trade = [file for file in timed if file.name in texts]
    old = old_scans(options.data, held_out=not options.tuning)
    old = spread(old, options.files or len(old))
    warm_up = spread(old_scans(options.data, held_out=False)[1::2], WARM_UP)
    warm_up += spread([file for file in pdfs if file not in timed and file not in kept_back], WARM_UP)

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(s3_server(options.store, folder))

        def fleet_for(case, **config):
            config |= {"model": options.model} if options.model else {}
            return measured_fleet(folder / case, server, **config)

        def compare(case, files, include=()):
            # A shared machine's speed drifts, so a peer runs half before the fleet and half after it.
            peer = ocrmypdf if "text" in include else plain_chain
            always = {"text_check": "always"} if "text" in include else {}
            halves = [] if options.no_peers else [peer(files[::2])]
            with fleet_for(case, include=include, **always) as fleet:
                fleet.run(warm_up[:: 4 if options.tuning else 1])
                fleet.wait_for_idle_reading()
                run = fleet.run(files)
                idle = fleet.wait_for_idle_reading()
            found = figures(run, known if "fields" in include else {})
            seconds = sum(run.milliseconds.values()) * len(files) / 1000 + idle.seconds
            found |= {"cpu_ms_a_page_with_idle_reading": 1000 * seconds / found["pages"]}
            found |= {"peak_mb_when_idle": idle.megabytes}
            if "text" in include and files[0].name in texts:
                read = ["\n".join(decision.texts.values()) for decision in run.decisions]
                found["read"] = ", ".join(shares_found([texts[name_of(one)] for one in run.decisions], read))
            if halves:
                halves.append(peer(files[1::2]))
                rate = harmonic_mean([half.rate for half in halves])
                found |= {peer.__name__: rate, "ratio": run.rate / rate}
            if halves and "read" in found:
                truths = [texts[file.name] for file in (*files[::2], *files[1::2])]
                found["peer_read"] = ", ".join(shares_found(truths, halves[0].texts + halves[1].texts))
            return found

        def latency():
            events = stack.enter_context(s3_server("moto", folder))
            sqs = events.client("sqs")
            queue = sqs.create_queue(QueueName="events")["QueueUrl"]
            environment = {"AWS_ENDPOINT_URL_SQS": events.endpoint}
            with fleet_for("latency", environment=environment, intake={"queue": queue}) as fleet:
                fleet.latency_p95(warm_up[:2], sqs, queue)
                return {"p95_seconds": fleet.latency_p95(spread(old, 40), sqs, queue)}

        cases = {
            "trade": lambda name: compare(name, trade, ["fields"]),
            "trade-scans": lambda name: compare(name, as_scans(trade, folder / "drawn"), ["fields"]),
            "trade-scans-text": lambda name: compare(name, as_scans(trade, folder / "drawn"), ["text"]),
            "old-scans-text": lambda name: compare(name, old[::2], ["text"]),
            "old-scans": lambda name: compare(name, old),
            "latency": lambda _: latency(),
        }
        for case in options.cases:
            print(json.dumps({"case": case} | rounded(cases[case](case))), flush=True)


if __name__ == "__main__":
    main()
