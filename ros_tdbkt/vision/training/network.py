"""The convolutional network, and its export to ONNX."""

import warnings
from copy import deepcopy
from pathlib import Path

import torch
from torch import nn

from ros_tdbkt.vision.encoding import HEAD_SIZES
from ros_tdbkt.vision.grid import VIEW_SIZE

_ONNX_OPSET = 11  # Old enough for OpenCV 4.6.


class _Residual(nn.Module):
    def __init__(self, channels: int, kernel: tuple[int, int] = (3, 3)) -> None:
        super().__init__()
        self.branch = _convolution(channels, channels, kernel)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return features + self.branch(features)


def _convolution(inputs: int, outputs: int, kernel: tuple[int, int] = (3, 3), stride: int = 1) -> nn.Module:
    padding = (kernel[0] // 2, kernel[1] // 2)
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(True),
    )


def build_network() -> nn.Sequential:
    """The strides multiply to one pitch, so the output has a cell for each peg and a ring for the margin."""
    head = nn.Conv2d(128, sum(HEAD_SIZES), 1)
    nn.init.zeros_(head.weight)
    head.bias.data = torch.cat([torch.eye(size)[0] * 4 for size in HEAD_SIZES])  # Most pegs are bare.
    return nn.Sequential(
        _convolution(3, 32, (7, 7), stride=4),
        _convolution(32, 48, stride=2),
        _Residual(48),
        _convolution(48, 96, stride=2),
        _Residual(96),
        _convolution(96, 128, stride=2),
        _Residual(128),
        # A span must see both ends of its wire to know which span it is.
        _Residual(128, (1, 7)),
        _Residual(128, (7, 1)),
        _Residual(128),
        head,
    ).to(memory_format=torch.channels_last)


def export(network: nn.Module, path: Path) -> None:
    frozen = deepcopy(network).eval().to(memory_format=torch.contiguous_format)
    partial = path.with_name(path.name + ".part")
    with warnings.catch_warnings():
        # The newer exporter cannot write this opset.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            frozen,
            (torch.zeros(1, 3, *VIEW_SIZE[::-1]),),
            str(partial),
            opset_version=_ONNX_OPSET,
            dynamo=False,
        )
    partial.replace(path)
