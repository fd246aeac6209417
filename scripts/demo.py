"""Starts a fleet on folders, drops generated pages into its inbox, and shows where each went."""

import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pipelines.samples.generate import sample_page, sample_pdf

SCANROUTE = str(Path(sys.executable).with_name("scanroute"))
# The starter model has learnt from pages of these templates, so this shows the way and not the accuracy.
SEED = 900_001


def write_samples(folder: Path) -> None:
    folder.mkdir()
    sample_page("invoice", SEED).save(folder / "scan001.tif", compression="tiff_lzw")
    sample_page("letter", SEED).save(folder / "scan002.jpg")
    sample_page("memo", SEED).rotate(180).save(folder / "fed upside down.png")
    sample_page("form", SEED).save(folder / "scan003.pdf", resolution=120)
    (folder / "printed.pdf").write_bytes(sample_pdf("email", SEED))
    (folder / "application.pdf").write_bytes(sample_pdf("resume", SEED))
    (folder / "notes.txt").write_text("This is no scan.")


def main() -> int:
    site = Path(tempfile.mkdtemp(prefix="scanroute-demo-"))
    write_samples(site / "samples")
    print("Starting a fleet. The first start fetches the backbone, which takes a minute or two.", flush=True)
    with (site / "fleet.log").open("w") as log:
        fleet = subprocess.Popen([SCANROUTE, "up"], cwd=site, stderr=log, stdout=log)
    try:
        while fleet.poll() is None and '"started"' not in (site / "fleet.log").read_text():
            time.sleep(0.2)
        if fleet.poll() is not None:
            print((site / "fleet.log").read_text(), file=sys.stderr)
            return 1
        code = subprocess.call([SCANROUTE, "submit", "samples", "--wait", "--timeout", "300"], cwd=site)
    finally:
        fleet.send_signal(signal.SIGINT)
        fleet.wait()
    print(f"\nThe fleet has stopped. The files, their records and its log are in {site}")
    print(f"To sort your own scans: {SCANROUTE} up")
    return code


if __name__ == "__main__":
    sys.exit(main())
