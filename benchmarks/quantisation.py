"""Do thresholds that were chosen on int8 features hold for unquantised ones, such as a GPU gives?

    python -m benchmarks.quantisation DATA MODEL

The files are the held-out ones. The unquantised network runs in fp32 on the CPU.
"""

from pathlib import Path

import torch
import typer

from benchmarks.speed import old_scans, present_day
from pipelines.classifier.folder import load_model
from pipelines.domain.options import Options
from pipelines.flow.local import classify_files
from pipelines.flow.pipeline import Pipeline
from pipelines.vision.gpu import Batcher
from pipelines.vision.network import build_network


class FloatBackbone:
    def __init__(self, spec):
        self._batcher = Batcher(build_network(spec))

    def features(self, pages):
        with torch.inference_mode():
            return self._batcher(pages).numpy()


def first_records(files, model, backbone=None):
    pipeline = Pipeline(Options(device="cpu", split="none"), model)
    if backbone:
        pipeline.backbone = lambda: backbone
    with pipeline.sandbox:
        return [results[0].record for _, results in classify_files(pipeline, files)]


def main(data: Path, model_folder: Path) -> None:
    torch.set_num_threads(1)
    model = load_model(model_folder)
    unquantised = FloatBackbone(model.vision)
    for name, files in (
        ("old scans", old_scans(data)),
        ("present-day", present_day(data, held_out_only=True)),
    ):
        runs = {"int8": first_records(files, model), "fp32": first_records(files, model, unquantised)}
        for kind, records in runs.items():
            pairs = zip(files, records, strict=True)
            right = [record.label == file.parent.name for file, record in pairs if record.outcome == "routed"]
            print(f"{name}, {kind}: {len(right)} of {len(files)} routed, {sum(right)} of them rightly")
        print(f"{name}: {sum(a.label != b.label for a, b in zip(*runs.values(), strict=True))} labels differ")


if __name__ == "__main__":
    typer.run(main)
