"""The plain chain, OCRmyPDF, `classify` and the fleet, on the same pages and cores.

    python -m benchmarks.speed DATA --model MODEL --families FILE

DATA holds scans, present-day and full-resolution. Of the scans, every fifth file is used. MODEL should
have learnt neither from those nor from the families in FILE.
"""

import argparse
import csv
import json
import tempfile
import time
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import harmonic_mean

from PIL import Image

from benchmarks.measured_fleet import Run, measured_fleet
from benchmarks.peers import ocrmypdf, plain_chain
from pipelines.domain.options import Limits
from pipelines.formats.document import open_document
from tests.support.fleet import Site
from tests.support.servers import s3_server

CASES = ("scans", "present-day", "present-day-scans", "full-resolution", "full-text", "classify", "latency")
COMMANDS = {"classify": "classify --json scanroute-data/inbox", "fleet": "up --drain"}
WARM_UP = 16


def held_out(scans: Path) -> list[Path]:
    return [file for folder in sorted(scans.iterdir()) for file in sorted(folder.iterdir())[4::5]]


def present_day(data: Path, families: Path | None) -> list[Path]:
    wanted = set(families.read_text().splitlines()) if families else None
    with (data / "present-day" / "manifest.csv").open(encoding="utf-8") as manifest:
        rows = [row for row in csv.DictReader(manifest) if row["file"].startswith("kinds/")]
    return [data / "present-day" / row["file"] for row in rows if not wanted or row["family"] in wanted]


def as_scans(documents: list[Path], folder: Path) -> list[Path]:
    """Each as a PDF of grey 300 dpi JPEG pages, a little askew, as an office scanner saves it."""
    random, scans = Random(0), []
    for document in documents:
        with open_document(document, Limits()) as opened:
            pages = [opened.picture(number, 3508).convert("L") for number in range(1, opened.page_count + 1)]
        first, *rest = (page.rotate(random.uniform(-1, 1), Image.BILINEAR, fillcolor=255) for page in pages)
        scans.append(folder / document.parent.name / f"{document.stem}.pdf")
        scans[-1].parent.mkdir(parents=True, exist_ok=True)
        first.save(scans[-1], save_all=True, append_images=rest, resolution=300, quality=75)
    return scans


def spread(files: list[Path], count: int) -> list[Path]:
    """That many: evenly from throughout, or all of them again and again."""
    if count <= len(files):
        return [files[index * len(files) // count] for index in range(count)]
    return list(islice(cycle(files), count))


def command_rate(command: str, files: list[Path], model: Path | None) -> float:
    """On folders, with start-up and stopping taken out, which a run on two files measures."""
    seconds = []
    for some in (files[:2], files):
        with tempfile.TemporaryDirectory() as folder:
            site = Site(folder, **({"model": model} if model else {}))
            del site.config["intake"]
            site.configure()
            for number, file in enumerate(some):
                site.drop(f"{number}-{file.name}", file.read_bytes())
            started = time.perf_counter()
            site.run(*command.split())
            seconds.append(time.perf_counter() - started)
    return (len(files) - 2) / (seconds[1] - seconds[0])


def figures(run: Run, *, labelled: bool) -> dict:
    records = run.records
    routed = [record for record in records if record["outcome"] == "routed"]
    by_ocr = [r for r in records if any(page["read"] in ("part", "all") for page in r["explanation"])]
    found = {"routed": len(routed) / len(records), "needed_ocr": len(by_ocr) / len(records)}
    if labelled:
        right = [record for record in records if record["source"].split("/")[-2] == record["label"]]
        found["accuracy"] = len(right) / len(records)
        found["precision"] = sum(record in routed for record in right) / max(len(routed), 1)
    megabytes = {
        "peak_mb": max(run.megabytes),
        "mb_over_the_run": spread(run.megabytes, min(6, len(run.megabytes))),
    }
    return (
        {"documents": len(records), "fleet": run.rate}
        | found
        | megabytes
        | {"cpu_ms_an_upload": run.milliseconds}
    )


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return round(value, 3 if value < 1 else 1) if isinstance(value, float) else value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=lambda text: Path(text).absolute())
    parser.add_argument("--families", type=Path, help="a file that lists the present-day families to use")
    parser.add_argument("--store", default="seaweedfs", choices=["seaweedfs", "minio", "moto"])
    parser.add_argument("--unversioned", action="store_true", help="`init` makes a versioned inbox")
    parser.add_argument("--cases", nargs="+", default=CASES, choices=CASES)
    parser.add_argument("--uploads", type=int, help="for the fleet in each case; default: each file once")
    parser.add_argument("--peer-files", type=int, default=64, help="0 leaves the peers out")
    options = parser.parse_args()
    scans, modern = held_out(options.data / "scans"), present_day(options.data, options.families)

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(s3_server(options.store, folder))

        def fleet_for(case, **config):
            config |= {"model": options.model} if options.model else {}
            return measured_fleet(folder / case, server, versioned=not options.unversioned, **config)

        def compare(case, files, **config):
            # A shared machine's speed drifts, so the chain runs half before the fleet and half after it.
            sample = spread(files, min(options.peer_files, len(files)))
            before = plain_chain(sample[::2]) if sample else None
            with fleet_for(case, **config) as fleet:
                fleet.run(spread(files, WARM_UP))
                fleet.wait_for_idle_reading()
                run = fleet.run(spread(files, options.uploads or len(files)))
            found = figures(run, labelled=case != "full-resolution")
            if sample:
                plain = harmonic_mean([before, plain_chain(sample[1::2])])
                found = {"ratio": found["fleet"] / plain, "plain_chain": plain} | found
            if sample and case == "full-text":
                found["ocrmypdf"] = ocrmypdf(sample[::2])
            return found

        def against_classify():
            files = spread(scans, 4 * len(scans))
            return {name: command_rate(command, files, options.model) for name, command in COMMANDS.items()}

        def latency():
            events = stack.enter_context(s3_server("moto", folder))
            sqs = events.client("sqs")
            queue = sqs.create_queue(QueueName="events")["QueueUrl"]
            environment = {"AWS_ENDPOINT_URL_SQS": events.endpoint}
            with fleet_for("latency", environment=environment, intake={"queue": queue}) as fleet:
                fleet.latency_p95(spread(scans, 2), sqs, queue)
                return {"p95_seconds": fleet.latency_p95(spread(scans, 40), sqs, queue)}

        cases = {
            "scans": lambda: compare("scans", scans),
            "present-day": lambda: compare("present-day", modern),
            "present-day-scans": lambda: compare("present-day-scans", as_scans(modern, folder / "drawn")),
            "full-resolution": lambda: compare(
                "full-resolution", sorted((options.data / "full-resolution").iterdir())
            ),
            "full-text": lambda: compare("full-text", scans, include=["text", "fields"], text_check="always"),
            "classify": against_classify,
            "latency": latency,
        }
        for case in options.cases:
            print(json.dumps({"case": case} | rounded(cases[case]())), flush=True)


if __name__ == "__main__":
    main()
