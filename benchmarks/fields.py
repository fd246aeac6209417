"""Fields and the touchless share on the held-out families: `python -m benchmarks.fields DATA CACHE`.

It runs `scanroute evaluate --fields` on the born-digital files, on the scans, and on the born-digital files
drawn as scans. CACHE keeps the text on which the choice of fields is timed.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import typer

from pipelines.fields.reader import read_fields
from tools.corpus import draw_as_scan, read_manifest, texts_of


def main(data: Path, cache: Path, model: Path | None = None) -> None:
    """The starter has learnt these files' classes, so give a `model` that has not."""
    manifest, groups, texts = read_manifest(data), defaultdict(list), []
    with tempfile.TemporaryDirectory() as name:
        for row in map(json.loads, (data / "present-day/fields.jsonl").read_text().splitlines()):
            if not (file := manifest[row["file"]]).held_out:
                continue
            pages, *as_scan = texts_of(data, file.path, cache)
            texts += [pages, *as_scan]
            is_digital = next(iter(pages.values())).source == "text"
            groups["Born-digital" if is_digital else "Scans and photos"].append(
                row | {"file": str(file.path.resolve())}
            )
            if is_digital and as_scan:
                draw_as_scan(file.path, scan := Path(name, file.path.name))
                groups["Born-digital, drawn as scans"].append(row | {"file": str(scan)})
        for group, rows in groups.items():
            (table := Path(name, "truth.jsonl")).write_text("\n".join(map(json.dumps, rows)))
            print(f"\n{group}", flush=True)
            command = [Path(sys.executable).with_name("scanroute"), "evaluate", "--fields", table]
            subprocess.run([*command, *(("--model", model) if model else ())], check=True)
    read_fields(texts[0])
    started = time.process_time()
    for pages in texts:
        read_fields(pages)
    seconds = (time.process_time() - started) / sum(map(len, texts))
    print(f"\nChoosing the fields: {1000 * seconds:.1f} ms a page")


if __name__ == "__main__":
    typer.run(main)
