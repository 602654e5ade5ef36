"""Turns a detector's weights and activations into 8-bit integers, which run twice as fast."""

import logging
from collections.abc import Iterable
from pathlib import Path

import onnx
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

from ros_tdbkt.vision.detector import BLOCK
from ros_tdbkt.vision.encoding import network_input
from ros_tdbkt.vision.images import Array

_OPSET = 13  # The first with a scale for each channel.


class _Inputs(CalibrationDataReader):
    def __init__(self, views: Iterable[Array]) -> None:
        self._inputs = ({"image": network_input(view, BLOCK)[None]} for view in views)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._inputs, None)


def quantise(path: Path, views: Iterable[Array]) -> None:
    """`views` show the range of each layer's activations. The scores keep their precision."""
    model = onnx.version_converter.convert_version(onnx.load(path), _OPSET)
    *_, head = (node.name for node in model.graph.node if node.op_type == "Conv")
    logging.disable(logging.WARNING)  # It advises steps that the export has already taken.
    quantize_static(
        model,
        path,
        _Inputs(views),
        op_types_to_quantize=["Conv", "Relu", "Add"],
        nodes_to_exclude=[head],
        per_channel=True,
        reduce_range=True,  # Without VNNI, the sum of two full-range products overflows.
        activation_type=QuantType.QUInt8,
    )
    logging.disable(logging.NOTSET)


def stored_weights(graph: onnx.GraphProto) -> dict[str, Array]:
    """As floats, by the names that the convolutions know them by."""
    stored = {array.name: onnx.numpy_helper.to_array(array) for array in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in stored:
            integers, scales = stored[node.input[0]], stored[node.input[1]]
            stored[node.output[0]] = (integers.T * scales).T.astype(scales.dtype)
    return stored
