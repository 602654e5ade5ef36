"""What every tracer takes and gives. One array element is one skill of one learner."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ros_tdbkt.errors import InputError

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

MAX_WINDOW = 1000


@dataclass(frozen=True)
class Parameters:
    """Numbers, or arrays that broadcast together. The defaults are those of the paper's Figure 7."""

    prior: ArrayLike = 0.5
    guess: ArrayLike = 0.3
    slip: ArrayLike = 0.1
    attempt_time: ArrayLike = 60.0
    window: int = 10

    def __post_init__(self) -> None:
        prior, guess, slip, attempt_time = self.arrays()
        _require("prior", prior, (prior >= 0) & (prior <= 1), "from 0 to 1")
        _require("guess", guess, (guess > 0) & (guess < 1), "above 0 and below 1")
        _require("slip", slip, (slip > 0) & (slip < 1), "above 0 and below 1")
        _require(
            "guess + slip", guess + slip, guess + slip < 1, "below 1, or success would count against mastery"
        )
        _require(
            "attempt_time", attempt_time, np.isfinite(attempt_time) & (attempt_time > 0), "above 0 seconds"
        )
        if not 1 <= self.window <= MAX_WINDOW:
            raise InputError(f"window is {self.window} but must be from 1 to {MAX_WINDOW}")

    def arrays(self) -> list[Floats]:
        values = (self.prior, self.guess, self.slip, self.attempt_time)
        return [np.array(array, dtype=float) for array in np.broadcast_arrays(*values)]


class Tracer(ABC):
    """`belief` is the estimate during a task; `prior` is what the next task starts from."""

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.prior, self.guess, self.slip, self.attempt_time = parameters.arrays()
        self.start_task()

    def start_task(self) -> None:
        self.time = 0.0
        self.belief = self.prior

    def step(self, time: float, shown: ArrayLike, finished: ArrayLike = False) -> Floats:
        """The beliefs `time` seconds into the task. `shown` is 1, 0, or None or NaN for missing."""
        if not self.time <= time < math.inf:
            raise InputError(
                f"time goes from {self.time:g} to {time:g}, but it must count up from 0 in a task"
            )
        observed = np.asarray(shown, dtype=float)
        right, seen = observed == 1, ~np.isnan(observed)
        _require("shown", observed, right | (observed == 0) | ~seen, "1, 0 or missing")
        self.time = time
        self.belief = self._update(right, seen)
        if (pressed := seen & np.asarray(finished, dtype=bool)).any():
            self.prior = np.where(pressed, self._final_prior(right), self.prior)
        return self.belief

    @abstractmethod
    def _update(self, shown: Bools, seen: Bools) -> Floats: ...

    @abstractmethod
    def _final_prior(self, shown: Bools) -> Floats:
        """The prior once the learner has said that they are finished."""


def _require(name: str, values: Floats, valid: Bools, rule: str) -> None:
    if not valid.all():
        raise InputError(f"{name} is {values[~valid].flat[0]:g} but must be {rule}")
