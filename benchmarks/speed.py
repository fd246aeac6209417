"""The plain chain, OCRmyPDF, `classify` and the fleet, on the same pages and cores.

    python -m benchmarks.speed SCANS --full-resolution PAGES --model MODEL

SCANS has one folder a class. Every fifth file is used, so MODEL should be trained on the other four fifths.
"""

import argparse
import json
import tempfile
import time
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from statistics import harmonic_mean

from PIL import Image, ImageOps

from benchmarks.measured_fleet import Run, measured_fleet
from benchmarks.peers import ocrmypdf, plain_chain
from pipelines.samples.generate import sample_pdf
from pipelines.samples.kinds import KINDS
from tests.support.fleet import Site
from tests.support.servers import s3_server

CASES = (
    "scans",
    "full-resolution",
    "colour-jpeg",
    "colour-pdf",
    "born-digital",
    "folders",
    "always",
    "latency",
)
COMMANDS = {"classify": "classify --json scanroute-data/inbox", "fleet": "up --drain"}
WARM_UP = 16


def held_out(scans: Path) -> list[Path]:
    return [file for folder in sorted(scans.iterdir()) for file in sorted(folder.iterdir())[4::5]]


def in_colour(pages: list[Path], folder: Path, extension: str) -> list[Path]:
    """As a scanner in colour mode saves them: 300 dpi, on off-white paper."""
    folder.mkdir()
    for page in pages:
        with Image.open(page) as image:
            grey = image.convert("L").resize((round(3300 * image.width / image.height), 3300))
        colour = ImageOps.colorize(grey, (25, 25, 40), (250, 248, 240))
        colour.save(folder / f"{page.stem}.{extension}", dpi=(300, 300), quality=75)
    return sorted(folder.iterdir())


def born_digital(folder: Path, count: int) -> list[Path]:
    folder.mkdir()
    for seed, kind in enumerate(islice(cycle(KINDS), count)):
        (folder / f"{seed}.pdf").write_bytes(sample_pdf(kind, 800_000 + seed))
    return sorted(folder.iterdir())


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
        {"pages": len(records), "fleet": run.rate} | found | megabytes | {"cpu_ms_a_page": run.milliseconds}
    )


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return round(value, 3 if value < 1 else 1) if isinstance(value, float) else value


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("scans", type=Path)
    parser.add_argument("--full-resolution", type=Path, help="a folder of pages at a scanner's resolution")
    parser.add_argument("--model", type=lambda text: Path(text).absolute())
    parser.add_argument("--store", default="seaweedfs", choices=["seaweedfs", "minio", "moto"])
    parser.add_argument("--unversioned", action="store_true", help="`init` makes a versioned inbox")
    parser.add_argument("--cases", nargs="+", default=CASES, choices=CASES)
    parser.add_argument(
        "--pages", type=int, help="for the fleet in each case; default: as many as are held out"
    )
    parser.add_argument("--peer-pages", type=int, default=64, help="0 leaves the peers out")
    options = parser.parse_args()
    scans, large = (
        held_out(options.scans),
        sorted(options.full_resolution.iterdir()) if options.full_resolution else [],
    )
    count = options.pages or len(scans)

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(s3_server(options.store, folder))
        inputs = {
            "full-resolution": lambda: large,
            "colour-jpeg": lambda: in_colour(large, folder / "jpeg", "jpg"),
            "colour-pdf": lambda: in_colour(large, folder / "pdf", "pdf"),
            "born-digital": lambda: born_digital(folder / "digital", count),
        }

        def fleet_for(case, **config):
            config |= {"model": options.model} if options.model else {}
            return measured_fleet(folder / case, server, versioned=not options.unversioned, **config)

        def rates(case, fleet, files):
            # A shared machine's speed drifts, so the chain runs half before the fleet and half after it.
            sample = spread(files, options.peer_pages)
            before = plain_chain(sample[::2]) if sample else None
            found = figures(fleet.run(spread(files, count)), labelled=files is scans)
            if sample:
                plain = harmonic_mean([before, plain_chain(sample[1::2])])
                found = {"ratio": found["fleet"] / plain, "plain_chain": plain} | found
            if sample and case == "scans":
                found["ocrmypdf"] = ocrmypdf(sample[::2])
            print(json.dumps({"case": case} | rounded(found)), flush=True)

        if usual := [case for case in options.cases if case == "scans" or case in inputs]:
            with fleet_for("default") as fleet:
                fleet.run(spread(scans, WARM_UP))
                for case in usual:
                    if files := inputs.get(case, lambda: scans)():
                        rates(case, fleet, files)
        if "folders" in options.cases:
            found = {
                name: command_rate(command, spread(scans, 2 * count), options.model)
                for name, command in COMMANDS.items()
            }
            print(json.dumps({"case": "folders"} | rounded(found)), flush=True)
        if "always" in options.cases:
            with fleet_for("always", text_check="always") as fleet:
                fleet.run(spread(scans, WARM_UP))
                rates("always", fleet, scans)
        if "latency" in options.cases:
            events = stack.enter_context(s3_server("moto", folder))
            sqs = events.client("sqs")
            queue = sqs.create_queue(QueueName="events")["QueueUrl"]
            environment = {"AWS_ENDPOINT_URL_SQS": events.endpoint}
            with fleet_for("latency", environment=environment, intake={"queue": queue}) as fleet:
                fleet.latency_p95(spread(scans, 2), sqs, queue)
                p95 = fleet.latency_p95(spread(scans, 40), sqs, queue)
                print(json.dumps({"case": "latency", "p95_seconds": round(p95, 2)}))


if __name__ == "__main__":
    main()
