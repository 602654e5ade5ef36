"""Momentum with orthogonalised steps, the idea of Muon, which suits short runs on a CPU."""

from collections.abc import Iterable

import torch
from torch import nn

_MOMENTUM = 0.9
_WEIGHT_DECAY = 0.03
_KERNEL_RATE = 0.012
_ADAM_RATE = 0.003


class Optimiser:
    """Orthogonalised steps for the hidden kernels; Adam for the head, the scales and the biases."""

    def __init__(self, network: nn.Sequential) -> None:
        self._kernels = [weights for weights in network[:-1].parameters() if weights.ndim == 4]
        self._velocities = [torch.zeros_like(weights) for weights in self._kernels]
        self._adam = torch.optim.Adam(_without(network.parameters(), self._kernels), betas=(0.9, 0.99))

    def step(self, pace: float) -> None:
        """Applies and clears the gradients. `pace` scales the learning rates."""
        self._adam.param_groups[0]["lr"] = _ADAM_RATE * pace
        self._adam.step()
        self._adam.zero_grad()
        rate = _KERNEL_RATE * pace
        for weights, velocity in zip(self._kernels, self._velocities, strict=True):
            velocity.mul_(_MOMENTUM).add_(weights.grad)
            direction = _orthogonalised((weights.grad + _MOMENTUM * velocity).flatten(1))
            weights.data.mul_(1 - rate * _WEIGHT_DECAY).sub_(direction.view(weights.shape), alpha=rate)
            weights.grad = None


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """The same singular vectors, with all but the faintest singular values set to one."""
    values, vectors = torch.linalg.eigh(matrix @ matrix.T)
    return (vectors * (values.clamp(min=0) + 1e-4 * values[-1] + 1e-20).rsqrt()) @ vectors.T @ matrix


def _without(everything: Iterable[torch.Tensor], taken: list[torch.Tensor]) -> list[torch.Tensor]:
    return [weights for weights in everything if all(weights is not other for other in taken)]
