"""Writes the trained networks as ONNX files: `python -m tools.ocr.export WORK`."""

from pathlib import Path
from tempfile import NamedTemporaryFile

import onnx
import torch
import typer
from torch import nn

from pipelines.system.onnx_session import quantise_products
from tools.ocr.alphabet import PRINTED
from tools.ocr.networks import NETWORKS

PACKAGE = Path(__file__).parents[2] / "pipelines/ocr"


def export(work: Path, out: Path = PACKAGE) -> None:
    for name, ending in (("detector", nn.Sigmoid()), ("recogniser", nn.Softmax(-1))):
        network = NETWORKS[name]()
        network.load_state_dict(torch.load(work / f"{name}.pt", map_location="cpu"))
        with NamedTemporaryFile(suffix=".onnx") as file:
            torch.onnx.export(
                nn.Sequential(network, ending).eval(),
                (torch.zeros(1, 1, 32, 64),),
                file.name,
                input_names=["x"],
                dynamic_axes={"x": {2: "height", 3: "width"} if name == "detector" else {3: "width"}},
                dynamo=False,
            )
            quantise_products(Path(file.name), out / f"{name}.onnx")
    model = onnx.load(out / "recogniser.onnx")
    model.metadata_props.add(key="character", value="\n".join(PRINTED))
    onnx.save(model, out / "recogniser.onnx")


if __name__ == "__main__":
    typer.run(export)
