"""Tesseract's line recogniser as an ONNX graph. The same weights run several times faster that way."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import numpy_helper, parser

from pipelines.domain.arrays import Floats
from pipelines.ocr.traineddata import LineNetwork, Recurrent
from pipelines.system.onnx_session import in_seven_bits

# The network takes a step for every third column.
STEP = 3
# Takes lines side by side, from -1 for ink to 1 for paper. `places` has each line's steps in that strip,
# and `lengths` their number. Gives each output's probability, by step and line.
GRAPH = """
<ir_version: 9, opset_import: ["" : 17, "com.microsoft" : 1]>
recogniser (float[1, 1, height, width] strip, int64[steps, lines] places, int32[lines] lengths)
    => (float[steps, lines, outputs] probabilities)
<int64[1] first = {{0}}, int64[1] second = {{1}}>
{{
    filtered = Conv <pads = [1, 1, 1, 1]> (strip, filters, filter_bias)
    pooled = MaxPool <kernel_shape = [3, 3], strides = [3, 3]> (filtered)
    strokes = Tanh (pooled)
    planes = Squeeze (strokes, first)
    rows = Transpose <perm = [1, 2, 0]> (planes)
    unused, columns = LSTM <hidden_size = {units}> (rows, down_inputs, down_state, down_bias)
    summaries = Squeeze (columns, first)
    x0 = Gather (summaries, places)
    {along}
    products = MatMul (x{depth}, output)
    scores = Add (products, output_bias)
    probabilities = Softmax (scores)
}}
"""
ALONG = """
    y{n} = com.microsoft.DynamicQuantizeLSTM <hidden_size = {units}, direction = "{direction}"> (
        x{n}, inputs{n}, state{n}, bias{n}, lengths, , , , inputs_step{n}, zero{n}, state_step{n}, zero{n}
    )
    x{following} = Squeeze (y{n}, second)
"""
# Tesseract's gates in ONNX's order: input, output, forget, cell.
GATES = [1, 3, 2, 0]


def as_onnx(network: LineNetwork) -> bytes:
    arrays: dict[str, NDArray[Any]] = {
        "filters": network.filters[:, :-1].reshape(-1, 1, 3, 3).swapaxes(2, 3),
        "filter_bias": network.filters[:, -1],
        "output": network.output[:, :-1].T,
        "output_bias": network.output[:, -1],
    }
    arrays["down_inputs"], arrays["down_state"], arrays["down_bias"] = _weights(network.down)
    along = ""
    for n, layer in enumerate(network.along):
        inputs, state, arrays[f"bias{n}"] = _weights(layer)
        arrays[f"inputs{n}"], arrays[f"inputs_step{n}"] = in_seven_bits(inputs)
        arrays[f"state{n}"], arrays[f"state_step{n}"] = in_seven_bits(state)
        arrays[f"zero{n}"] = np.zeros(state.shape[:2], np.int8)
        direction = "reverse" if layer.backwards else "forward"
        along += ALONG.format(n=n, following=n + 1, units=state.shape[2], direction=direction)
    model = parser.parse_model(
        GRAPH.format(units=network.down.gates.shape[1], along=along, depth=len(network.along))
    )
    model.graph.initializer.extend(numpy_helper.from_array(array, name) for name, array in arrays.items())
    return bytes(model.SerializeToString())


def _weights(layer: Recurrent) -> tuple[Floats, Floats, Floats]:
    """For the inputs, for the last output, and the biases, of which ONNX has two."""
    units = layer.gates.shape[1]
    gates = layer.gates[GATES].reshape(1, 4 * units, -1)
    return (
        gates[..., : -units - 1],
        gates[..., -units - 1 : -1],
        np.pad(gates[..., -1], [(0, 0), (0, 4 * units)]),
    )
