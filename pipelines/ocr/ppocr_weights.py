"""Finds PP-OCR's two networks, and rewrites their graphs for our use and for the device.

As they come, they cost more than the Tesseract program. OpenVINO is not used: even in bf16 its recogniser was
slower than this int8 one, and it installs a telemetry package.
"""

from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import yaml
from google.protobuf.message import DecodeError
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from pipelines.domain.errors import UsageError
from pipelines.system.onnx_session import in_seven_bits

# Two convolutions of one pixel with a GELU between them, each with its bias. Most of the time goes here.
_MIXER = ["Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]
# With fewer channels, integers save less than the change of layout costs.
_FEWEST_CHANNELS = 96
_CONTRIB = "com.microsoft"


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


def detector_graph(file: Path, *, gpu: bool) -> bytes:
    return _finished(_load(file), gpu=gpu)


def recogniser_graph(file: Path, wanted: Callable[[str], bool], *, gpu: bool) -> tuple[bytes, list[str]]:
    """With the character of each output, of which only the `wanted` are kept. The first is CTC's blank."""
    model = _load(file)
    characters = ["", *_characters(model, file), " "]
    kept = [n for n, character in enumerate(characters) if not character.strip() or wanted(character)]
    outputs = [tensor for tensor in model.graph.initializer if tensor.dims[-1:] == [len(characters)]]
    if not outputs:
        raise UsageError(f"ocr_weights: the list of characters does not fit the network in {file}.")
    for tensor in outputs:
        tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor)[..., kept], tensor.name))
    _pool_any_height(model.graph)
    return _finished(model, gpu=gpu), [characters[n] for n in kept]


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


def _finished(model: onnx.ModelProto, *, gpu: bool) -> bytes:
    graph = model.graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes = _without_identities(graph)
    # A CPU runs these about three times faster. ONNX Runtime has no such operator for a GPU.
    nodes = nodes if gpu else list(_with_integer_mixers(nodes, weights))
    used = {name for node in nodes for name in node.input}
    tensors = [numpy_helper.from_array(array, name) for name, array in weights.items() if name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors))
    model.opset_import.append(helper.make_opsetid(_CONTRIB, 1))
    return bytes(model.SerializeToString())


def _without_identities(graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    results = {output.name for output in graph.output}
    same: dict[str, str] = {}
    nodes = []
    for node in graph.node:
        node.input[:] = [same.get(name, name) for name in node.input]
        if node.op_type == "Identity" and node.output[0] not in results:
            same[node.output[0]] = node.input[0]
        else:
            nodes.append(node)
    return nodes


def _with_integer_mixers(
    nodes: list[onnx.NodeProto], weights: dict[str, NDArray[Any]]
) -> Iterator[onnx.NodeProto]:
    index = 0
    while index < len(nodes):
        run = nodes[index : index + len(_MIXER)]
        if not _is_mixer(run, weights):
            yield nodes[index]
            index += 1
            continue
        result = run[-1].output[0]
        last, wide, gated, narrow = (f"{result}.{step}" for step in range(4))
        yield helper.make_node("Transpose", [run[0].input[0]], [last], perm=[0, 2, 3, 1])
        yield _integer_product(run[0], run[1], last, wide, weights)
        yield helper.make_node("Gelu", [wide], [gated], domain=_CONTRIB)
        yield _integer_product(run[-2], run[-1], gated, narrow, weights)
        yield helper.make_node("Transpose", [narrow], [result], perm=[0, 3, 1, 2])
        index += len(run)


def _is_mixer(run: list[onnx.NodeProto], weights: dict[str, NDArray[Any]]) -> bool:
    if [node.op_type for node in run] != _MIXER:
        return False
    if not all(run[n].input[1] in weights for n in (0, 1, -2, -1)):
        return False
    shapes = [weights[run[n].input[1]].shape for n in (0, -2)]
    return all(shape[1] >= _FEWEST_CHANNELS and shape[2:] == (1, 1) for shape in shapes)


def _integer_product(
    convolution: onnx.NodeProto,
    bias: onnx.NodeProto,
    given: str,
    result: str,
    weights: dict[str, NDArray[Any]],
) -> onnx.NodeProto:
    matrix, steps, offsets = (f"{result}.{part}" for part in ("matrix", "steps", "bias"))
    weights[matrix], weights[steps] = in_seven_bits(weights[convolution.input[1]][:, :, 0, 0])
    weights[offsets] = np.ravel(weights[bias.input[1]])
    inputs = [given, matrix, steps, "", offsets]
    return helper.make_node("DynamicQuantizeMatMul", inputs, [result], domain=_CONTRIB)
