"""Finds PP-OCR's networks, and fits them to our use."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import onnx
import yaml
from google.protobuf.message import DecodeError
from onnx import helper, numpy_helper

from pipelines.domain.errors import UsageError
from pipelines.ocr.ppocr_graph import rebuilt, simplified, with_integer_mixers


def find_weights(kind: str, folder: Path | None) -> Path:
    """`kind` is "det" or "rec". With no folder, the file is the one that comes with RapidOCR."""
    if folder is None:
        return Path(str(files("rapidocr")), "models", f"PP-OCRv6_{kind}_small.onnx")
    found = [file for file in folder.rglob("*.onnx") if kind in str(file.relative_to(folder)).lower()]
    if len(found) != 1:
        raise UsageError(
            f"ocr_weights: {folder} must hold one .onnx file with '{kind}' in its name or its folder's name, "
            f"and holds {len(found)}."
        )
    return found[0]


def detector_graph(file: Path) -> bytes:
    return _finished(_load(file))


def recogniser_graph(file: Path, wanted: Callable[[str], bool]) -> bytes:
    """Only `wanted` characters are kept, which saves time and keeps look-alikes of other scripts out."""
    model = _load(file)
    characters = ["", *_characters(model, file), " "]
    kept = [n for n, character in enumerate(characters) if not character.strip() or wanted(character)]
    outputs = [tensor for tensor in model.graph.initializer if tensor.dims[-1:] == [len(characters)]]
    if not outputs:
        raise UsageError(f"ocr_weights: the list of characters does not fit the network in {file}.")
    for tensor in outputs:
        tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor)[..., kept], tensor.name))
    _pool_any_height(model.graph)
    helper.set_model_props(model, {"character": "\n".join(characters[n] for n in kept[1:-1])})
    return _finished(model)


def _load(file: Path) -> onnx.ModelProto:
    try:
        model = onnx.load(file)
    except (OSError, DecodeError) as error:
        raise UsageError(f"The OCR weights {file} cannot be read.") from error
    if not model.graph.node:
        raise UsageError(f"The OCR weights {file} hold no network.")
    del model.graph.value_info[:]
    for end in (*model.graph.input, *model.graph.output):
        end.type.tensor_type.ClearField("shape")
    return model


def _characters(model: onnx.ModelProto, file: Path) -> list[str]:
    """RapidOCR puts them into the file, and PaddlePaddle beside it."""
    for entry in model.metadata_props:
        if entry.key == "character":
            return str(entry.value).removesuffix("\n").split("\n")
    try:
        settings = yaml.safe_load(file.with_suffix(".yml").read_bytes())
        return list(map(str, settings["PostProcess"]["character_dict"]))
    except (OSError, yaml.YAMLError, LookupError, TypeError) as error:
        raise UsageError(f"ocr_weights: {file} needs its characters in {file.stem}.yml beside it.") from error


def _pool_any_height(graph: onnx.GraphProto) -> None:
    """The network was trained on lines of several heights, but is exported for 48 pixels alone."""
    for index, node in enumerate(graph.node):
        if node.op_type == "AveragePool":
            pooled = f"{node.output[0]}.columns"
            graph.node.insert(index, helper.make_node("ReduceMean", [node.input[0]], [pooled], axes=[2]))
            graph.node[index + 1].CopyFrom(
                helper.make_node("AveragePool", [pooled], node.output, kernel_shape=[1, 2], strides=[1, 2])
            )
            return


def _finished(model: onnx.ModelProto) -> bytes:
    nodes, weights = simplified(model.graph)
    return rebuilt(model, with_integer_mixers(nodes, weights), weights)
