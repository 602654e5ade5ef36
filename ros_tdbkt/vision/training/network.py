"""The convolutional network, and its export to ONNX."""

import warnings
from copy import deepcopy
from functools import partial
from pathlib import Path

import onnx
import torch
from torch import nn

from ros_tdbkt.vision.encoding import FEATURES, HEAD_SIZES, SCORES
from ros_tdbkt.vision.training.folding import fold_first_layer, unfolded
from ros_tdbkt.vision.training.quantising import stored_weights

_ONNX_OPSET = 11


class Residual(nn.Module):
    def __init__(self, channels: int, kernel: tuple[int, int] = (3, 3), dilation: int = 1) -> None:
        super().__init__()
        self.branch = convolution(channels, channels, kernel, dilation=dilation)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return features + self.branch(features)


def convolution(
    inputs: int, outputs: int, kernel: tuple[int, int] = (3, 3), stride: int = 1, dilation: int = 1
) -> nn.Module:
    padding = (dilation * (kernel[0] // 2), dilation * (kernel[1] // 2))
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(True),
    )


class _Head(nn.Module):
    """Gives the scores, then the features that they come from, which enrolment builds on."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.scores = nn.Conv2d(features, SCORES, 1)
        nn.init.zeros_(self.scores.weight)
        self.scores.bias.data = torch.cat(
            [torch.eye(size)[0] * 4 for size in HEAD_SIZES]
        )  # Most pegs are bare.

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return torch.cat([self.scores(features), features], dim=1)


def build_network() -> nn.Sequential:
    """The strides multiply to one pitch, so the output has a cell for each peg and a ring for the margin."""
    return nn.Sequential(
        convolution(3, 32, (7, 7), stride=4),
        convolution(32, 48, stride=2),
        Residual(48),
        convolution(48, 96, stride=2),
        Residual(96),
        convolution(96, 128, stride=2),
        Residual(128),
        # A span must see both ends of its wire to know which span it is.
        Residual(128, (1, 7)),
        Residual(128, (7, 1)),
        Residual(128),
        _Head(FEATURES),
    ).to(memory_format=torch.channels_last)


def export(network: nn.Module, size: tuple[int, int], path: Path) -> None:
    frozen = deepcopy(network).eval().to(memory_format=torch.contiguous_format)
    draft = path.with_name(path.name + ".part")
    with warnings.catch_warnings():
        # The newer exporter cannot write this opset.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            frozen,
            (torch.zeros(1, 3, *size[::-1]),),
            str(draft),
            opset_version=_ONNX_OPSET,
            dynamo=False,
            input_names=["image"],
            dynamic_axes={"image": {2: "height", 3: "width"}},
        )
    fold_first_layer(draft)
    draft.replace(path)


def load_exported(network: nn.Sequential, path: Path, views: torch.Tensor) -> None:
    """Undoes `export`, which folds each normalisation into its convolution. `views` give the statistics."""
    graph = onnx.load(path).graph
    stored = {name: torch.tensor(array) for name, array in stored_weights(graph).items()}
    *hidden, head = (
        [stored[name] for name in node.input[1:]] for node in graph.node if node.op_type == "Conv"
    )
    layers = [layer for layer in network.modules() if isinstance(layer, nn.Conv2d | nn.BatchNorm2d)]
    hidden[0][0] = torch.tensor(unfolded(hidden[0][0].numpy(), layers[0].kernel_size[0]))
    hooks = []
    with torch.no_grad():
        for (kernel, bias), conv, norm in zip(hidden, layers[:-1:2], layers[1::2], strict=True):
            scale = kernel.flatten(1).norm(dim=1) + 1e-8
            conv.weight.copy_(kernel / scale[:, None, None, None])
            hooks.append(norm.register_forward_pre_hook(partial(_cancel_normalisation, scale, bias)))
        network(views)
        for hook in hooks:
            hook.remove()
        layers[-1].weight[: len(head[0])], layers[-1].bias[: len(head[1])] = head


def _cancel_normalisation(
    scale: torch.Tensor, bias: torch.Tensor, norm: nn.Module, inputs: tuple[torch.Tensor]
) -> None:
    variance, mean = torch.var_mean(inputs[0], dim=(0, 2, 3))
    norm.weight.copy_(scale * (variance + norm.eps).sqrt())
    norm.bias.copy_(scale * mean + bias)
