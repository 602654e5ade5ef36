"""Momentum with orthogonalised steps, the idea of Muon, which suits short runs."""

from collections.abc import Iterable

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

_MOMENTUM = 0.9
_WEIGHT_DECAY = 0.03
_KERNEL_RATE = 0.012
_ADAM_RATE = 0.003
_FAINTEST, _NEWTON_STEPS = 1e-4, 14


class Optimiser:
    """Orthogonalised steps for the hidden kernels; Adam for the head, the scales and the biases."""

    def __init__(self, network: nn.Sequential) -> None:
        self._kernels = [weights for weights in network[:-1].parameters() if weights.ndim == 4]
        self._velocities = torch.zeros_like(_stacked(self._kernels))
        self._adam = torch.optim.Adam(_without(network.parameters(), self._kernels), betas=(0.9, 0.99))

    def step(self, pace: float) -> None:
        """Applies and clears the gradients. `pace` scales the learning rates."""
        self._adam.param_groups[0]["lr"] = _ADAM_RATE * pace
        self._adam.step()
        self._adam.zero_grad()
        rate, gradients = _KERNEL_RATE * pace, _stacked([weights.grad for weights in self._kernels])
        self._velocities.mul_(_MOMENTUM).add_(gradients)
        directions = orthogonalised(gradients + _MOMENTUM * self._velocities)
        for weights, padded in zip(self._kernels, directions, strict=True):
            direction = padded[: len(weights), : weights.shape[1:].numel()].view(weights.shape)
            weights.data.mul_(1 - rate * _WEIGHT_DECAY).sub_(direction, alpha=rate)
            weights.grad = None


def orthogonalised(matrices: torch.Tensor) -> torch.Tensor:
    """The same singular vectors, with all but the faintest singular values set to one.

    Newton and Schulz's iteration finds each inverse square root by products alone, which a GPU does at once.
    """
    grams = matrices @ matrices.mT
    scales = torch.linalg.matrix_norm(grams, keepdim=True) + 1e-20
    identity = torch.eye(grams.shape[1], device=grams.device).expand_as(grams)
    roots, inverse_roots = grams / scales + _FAINTEST * identity, identity
    for _ in range(_NEWTON_STEPS):
        correction = torch.baddbmm(identity, inverse_roots, roots, beta=1.5, alpha=-0.5)
        roots, inverse_roots = roots @ correction, correction @ inverse_roots
    return inverse_roots * scales.rsqrt() @ matrices


def _stacked(kernels: list[torch.Tensor]) -> torch.Tensor:
    """A matrix for each, padded with zeros to one size."""
    width = max(kernel.shape[1:].numel() for kernel in kernels)
    rows = [kernel.detach().flatten(1) for kernel in kernels]
    return pad_sequence([nn.functional.pad(each, (0, width - each.shape[1])) for each in rows], True)


def _without(everything: Iterable[torch.Tensor], taken: list[torch.Tensor]) -> list[torch.Tensor]:
    return [weights for weights in everything if all(weights is not other for other in taken)]
