"""Adam (Kingma and Ba, 2015), over named arrays."""

from collections.abc import Mapping

import numpy as np

from ros_tdbkt.models.model import compiled
from ros_tdbkt.models.pairs import Array

MOMENTUM, MEMORY, EPSILON = 0.9, 0.999, 1e-8
_TINY = np.float32(1e-15)  # Keeps unused weights from decaying into subnormal numbers, which are slow.


class Adam:
    def __init__(self, weights: Mapping[str, Array], rate: float, decay: float) -> None:
        self._weights, self._rate, self._decay, self._steps = weights, rate, decay, 0
        self._moments = {name: np.zeros((2, array.size), array.dtype) for name, array in weights.items()}

    def step(self, gradients: Mapping[str, Array]) -> None:
        self._steps += 1
        unbias = (1 - MEMORY**self._steps) ** 0.5
        rate = self._rate * unbias / (1 - MOMENTUM**self._steps)
        settings = np.array([rate, self._decay, EPSILON * unbias, 1 - MOMENTUM, 1 - MEMORY], np.float32)
        for name, array in self._weights.items():
            _step(array.ravel(), gradients[name].ravel(), *self._moments[name], *settings)


@compiled
def _step(
    weights: Array,
    gradients: Array,
    mean: Array,
    square: Array,
    rate: float,
    decay: float,
    epsilon: float,
    mean_rate: float,
    square_rate: float,
) -> None:
    for n in range(len(weights)):
        gradient = gradients[n] + decay * weights[n] + _TINY
        mean[n] += mean_rate * (gradient - mean[n])
        square[n] += square_rate * (gradient * gradient + _TINY * _TINY - square[n])
        weights[n] -= rate * mean[n] / (np.sqrt(square[n]) + epsilon)
