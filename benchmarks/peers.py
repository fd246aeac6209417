"""What scanroute is measured against. Each runs on all cores."""

import multiprocessing
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from pipelines.system.cores import usable_cores
from workers.chunks import chunks

BATCH = 8
_swin = None


class Peer(NamedTuple):
    rate: float  # files a second
    texts: list[str]


def plain_chain(files: list[Path]) -> Peer:
    """One process a core: decode, dwt2, eager fp32 Swin-T in batches of 8, pytesseract, on every page."""
    cores, spawn = usable_cores(), multiprocessing.get_context("spawn")
    ready = spawn.Barrier(cores + 1)
    with spawn.Pool(cores, _load, (files[0], ready)) as pool:
        ready.wait()
        # Each process is timed by itself, so that an uneven end does not count against the chain.
        rates = pool.map(_rate_of, [files[core::cores] for core in range(cores)], chunksize=1)
    return Peer(sum(rates), [])


def ocrmypdf(files: list[Path]) -> Peer:
    """One process a file, as paperless-ngx runs it, but without the slower PDF/A."""
    options = ["--quiet", "--jobs=1", "--skip-text", "--output-type=pdf", "--optimize=0"]

    def read(file: Path) -> str:
        dpi = [] if file.suffix == ".pdf" else ["--image-dpi=100"]
        target = Path(folder) / f"{file.name}.pdf"
        command = ["ocrmypdf", *options, *dpi, "--sidecar", text := target.with_suffix(".txt"), file, target]
        subprocess.run(command, check=True, env=one_thread)
        return text.read_text()

    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(usable_cores()) as threads:
        started = time.perf_counter()
        texts = list(threads.map(read, files))
        return Peer(len(files) / (time.perf_counter() - started), texts)


def _load(first: Path, ready) -> None:
    global _swin
    os.environ["OMP_THREAD_LIMIT"] = "1"
    import timm
    import torch

    torch.set_num_threads(1)
    _swin = timm.create_model("swin_tiny_patch4_window7_224.ms_in1k", pretrained=True).eval()
    _rate_of([first])
    ready.wait()


def _rate_of(files: list[Path]) -> float:
    import numpy as np
    import pytesseract
    import pywt
    import torch
    from PIL import Image

    started = time.perf_counter()
    for pages in chunks((page for file in files for page in _decode(file)), BATCH):
        bands = [pywt.dwt2(np.asarray(page, np.float32), "haar")[0] for page in pages]
        small = np.stack(
            [Image.fromarray(band).resize((224, 224), Image.Resampling.BILINEAR) for band in bands]
        )
        with torch.inference_mode():
            _swin(torch.from_numpy(small / 510)[:, None].expand(-1, 3, -1, -1))
        for page in pages:
            pytesseract.image_to_string(page)
    return len(files) / (time.perf_counter() - started)


def _decode(file: Path):
    import pypdfium2
    from PIL import Image, ImageSequence

    if file.suffix == ".pdf":
        with pypdfium2.PdfDocument(file) as pdf:
            yield from (page.render(scale=dpi_for(page) / 72).to_pil().convert("L") for page in pdf)
    else:
        with Image.open(file) as image:
            yield from (frame.convert("L") for frame in ImageSequence.Iterator(image))


def dpi_for(page) -> float:
    """300, or less for a page over A3: some PDFs store pixels as points, which would slow the chain."""
    return min(300, 4961 * 72 / max(page.get_size()))
