"""Rewrites the graphs of PP-OCR's networks, so that a CPU runs them about three times faster.

OpenVINO is not used: even in bf16 its recogniser was slower than this int8 one, and it installs a telemetry
package.
"""

from collections.abc import Iterator
from typing import Any

import onnx
from numpy.typing import NDArray
from onnx import NodeProto, helper, numpy_helper

from pipelines.system.onnx_session import in_seven_bits

Weights = dict[str, NDArray[Any]]

_GELU = ["Div", "Erf", "Add", "Mul", "Mul"]
# With fewer channels, integers save less than the change of layout costs.
_FEWEST_CHANNELS = 48
_CONTRIB = "com.microsoft"
_CHANNELS_LAST, _CHANNELS_FIRST = [0, 2, 3, 1], [0, 3, 1, 2]


def simplified(graph: onnx.GraphProto) -> tuple[list[NodeProto], Weights]:
    """The same function of a grey picture, in fewer nodes: a convolution has its bias, and a GELU is one."""
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes: list[NodeProto] = []
    for node in _without_identities(graph):
        before = nodes[-1] if nodes else NodeProto()
        if _is_bias(node, before, weights):
            weights[bias := f"{node.output[0]}.bias"] = weights[node.input[1]].ravel()
            before.input.append(bias)
            before.output[0] = node.output[0]
        elif [one.op_type for one in (*nodes[-4:], node)] == _GELU:
            nodes[-4:] = [helper.make_node("Gelu", nodes[-4].input[:1], node.output, domain=_CONTRIB)]
        elif node.op_type == "ReduceMean" and [2, 3] in (list(one.ints) for one in node.attribute):
            nodes.append(helper.make_node("GlobalAveragePool", node.input, node.output))
        else:
            nodes.append(node)
    for node in nodes:
        if node.op_type == "Conv" and node.input[0] == "x":
            weights[node.input[1]] = weights[node.input[1]].sum(axis=1, keepdims=True)
    return nodes, weights


def _mixers(nodes: list[NodeProto], weights: Weights) -> list[int]:
    """Where two convolutions of one pixel begin that have a GELU between them. They take most time."""

    def is_pointwise(node: NodeProto) -> bool:
        is_plain = node.op_type == "Conv" and len(node.input) == 3 and node.input[1] in weights
        return is_plain and weights[node.input[1]].shape[2:] == (1, 1)

    return [
        index
        for index, (first, middle, last) in enumerate(zip(nodes, nodes[1:], nodes[2:], strict=False))
        if middle.op_type == "Gelu" and is_pointwise(first) and is_pointwise(last)
    ]


def with_integer_mixers(nodes: list[NodeProto], weights: Weights) -> list[NodeProto]:
    nodes = list(nodes)
    for index in reversed(_mixers(nodes, weights)):
        first, _, last, after = nodes[index : index + 4]
        if weights[first.input[1]].shape[1] >= _FEWEST_CHANNELS:
            has_shortcut = after.op_type == "Add" and set(after.input) == {first.input[0], last.output[0]}
            mixer = _integer_mixer(first, last, after if has_shortcut else None, weights)
            nodes[index : index + 3 + has_shortcut] = list(mixer)
    return nodes


def rebuilt(model: onnx.ModelProto, nodes: list[NodeProto], weights: Weights) -> bytes:
    graph, used = model.graph, {name for node in nodes for name in node.input}
    tensors = [numpy_helper.from_array(array, name) for name, array in weights.items() if name in used]
    graph = helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors)
    sets = {one.domain: one for one in (*model.opset_import, helper.make_opsetid(_CONTRIB, 1))}
    whole = helper.make_model(graph, opset_imports=list(sets.values()), ir_version=model.ir_version)
    whole.metadata_props.extend(model.metadata_props)
    return bytes(whole.SerializeToString())


def _without_identities(graph: onnx.GraphProto) -> Iterator[NodeProto]:
    results = {output.name for output in graph.output}
    same: dict[str, str] = {}
    for node in graph.node:
        node.input[:] = [same.get(name, name) for name in node.input]
        if node.op_type == "Identity" and node.output[0] not in results:
            same[node.output[0]] = node.input[0]
        else:
            yield node


def _is_bias(node: NodeProto, before: NodeProto, weights: Weights) -> bool:
    if (before.op_type, node.op_type) != ("Conv", "Add") or len(before.input) != 2:
        return False
    kernel, added = weights.get(before.input[1]), weights.get(node.input[1])
    if kernel is None or added is None or node.input[0] != before.output[0]:
        return False
    return added.shape == (1, len(kernel), 1, 1)


def _integer_mixer(
    first: NodeProto, last: NodeProto, shortcut: NodeProto | None, weights: Weights
) -> Iterator[NodeProto]:
    """With the shortcut inside, ONNX Runtime merges each transposition with its own change of layout."""
    result = (shortcut or last).output[0]
    given, wide, gated, narrow, added = (f"{result}.{step}" for step in range(5))
    yield helper.make_node("Transpose", [first.input[0]], [given], perm=_CHANNELS_LAST)
    yield _integer_product(first, given, wide, weights)
    yield helper.make_node("Gelu", [wide], [gated], domain=_CONTRIB)
    yield _integer_product(last, gated, narrow, weights)
    if shortcut:
        yield helper.make_node("Add", [given, narrow], [added])
    yield helper.make_node("Transpose", [added if shortcut else narrow], [result], perm=_CHANNELS_FIRST)


def _integer_product(convolution: NodeProto, given: str, result: str, weights: Weights) -> NodeProto:
    matrix, steps = f"{result}.matrix", f"{result}.steps"
    weights[matrix], weights[steps] = in_seven_bits(weights[convolution.input[1]][:, :, 0, 0])
    inputs = [given, matrix, steps, "", convolution.input[2]]
    return helper.make_node("DynamicQuantizeMatMul", inputs, [result], domain=_CONTRIB)
