"""Rewrites a network's first, strided convolution to read blocks of pixels as channels.

The result is the same. It runs faster, since convolution kernels want more than three channels.
"""

from pathlib import Path

import numpy as np
import onnx

from ros_tdbkt.vision.images import Array


def fold_first_layer(path: Path) -> None:
    model = onnx.load(path)
    conv = next(node for node in model.graph.node if node.op_type == "Conv")
    stored = next(array for array in model.graph.initializer if array.name == conv.input[1])
    attributes = {attribute.name: attribute for attribute in conv.attribute}
    kernel, block = onnx.numpy_helper.to_array(stored), attributes["strides"].ints[0]
    reach = kernel.shape[-1] // 2
    before, after = -(-reach // block), reach // block
    taps, spare = before + 1 + after, (before * block - reach, (after + 1) * block - reach - 1)
    blocks = np.pad(kernel, ((0, 0), (0, 0), spare, spare)).reshape(-1, 3, taps, block, taps, block)
    folded = blocks.transpose(0, 3, 5, 1, 2, 4).reshape(len(kernel), -1, taps, taps)
    stored.CopyFrom(onnx.numpy_helper.from_array(folded, stored.name))
    attributes["kernel_shape"].ints[:] = taps, taps
    attributes["strides"].ints[:] = 1, 1
    attributes["pads"].ints[:] = before, before, after, after
    model.graph.input[0].type.tensor_type.shape.dim[1].dim_value = folded.shape[1]
    onnx.save(model, path)


def unfolded(kernel: Array, size: int) -> Array:
    """The kernel as it was, `size` pixels square. One that was never folded comes back as it is."""
    block, taps = round((kernel.shape[1] / 3) ** 0.5), kernel.shape[-1]
    pixels = kernel.reshape(-1, block, block, 3, taps, taps).transpose(0, 3, 4, 1, 5, 2)
    first = -(size // 2) % block
    return pixels.reshape(len(kernel), 3, taps * block, -1)[..., first : first + size, first : first + size]
