"""What every tracer takes and gives. One array element is one skill of one learner."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import Section

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

MAX_WINDOW = 1000


class Dynamics(Section, frozen=True, kw_only=True):
    """How the filter thinks that attempts come and go. The defaults are for a real board."""

    reattempt: float = 0.003  # The chance that a move on the board is a fresh attempt at a skill.
    learning: float = 0.4  # The chance that one piece of help teaches the skill.
    retry_sec: float = 15.0  # The mean time to try again after help.
    late: float = 0.25  # The share of first attempts for which attempt_time is the mean, not the limit.
    lifts_per_sec: float = 0.015  # How often a placed part is picked up,
    lifted_sec: float = 10.0  # and for how long.
    building_pace: float = 2.0  # What a second counts for while the learner builds,
    thinking_pace: float = 0.5  # and while they only look.
    trial_and_error: float = 0.5  # How far it raises a guess, from its own chance to a master's.

    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            value = np.array(getattr(self, name))
            if name in ("reattempt", "learning", "late", "lifts_per_sec", "trial_and_error"):
                _require(name, value, (value >= 0) & (value <= 1), "from 0 to 1")
            else:
                _require(name, value, (value >= 1e-3) & (value <= 1e6), "from 0.001 to a million")


@dataclass(frozen=True)
class Parameters:
    """Numbers, or arrays that broadcast together. The defaults are those of the paper's Figure 7."""

    prior: ArrayLike = 0.5
    guess: ArrayLike = 0.3
    slip: ArrayLike = 0.1
    attempt_time: ArrayLike = 60.0
    window: int = 10
    # Only the filter uses the rest.
    sensor_error: ArrayLike = 0.1
    dynamics: Dynamics = field(default_factory=Dynamics)
    needs: Sequence[tuple[int, int]] = ()  # (skill, a skill that it needs), as places along the last axis.

    def __post_init__(self) -> None:
        prior, guess, slip, attempt_time, error = self.arrays()
        _require("prior", prior, (prior >= 0) & (prior <= 1), "from 0 to 1")
        _require("guess", guess, (guess > 0) & (guess < 1), "above 0 and below 1")
        _require("slip", slip, (slip > 0) & (slip < 1), "above 0 and below 1")
        _require(
            "guess + slip", guess + slip, guess + slip < 1, "below 1, or success would suggest ignorance"
        )
        _require("attempt_time", attempt_time, np.isfinite(attempt_time) & (attempt_time > 0), "above 0")
        _require("sensor_error", error, (error >= 1e-12) & (error < 0.5), "above 0 and below 0.5")
        if not 1 <= self.window <= MAX_WINDOW:
            raise InputError(f"window is {self.window} but must be from 1 to {MAX_WINDOW}")
        skills = prior.shape[-1] if prior.ndim else 0
        if not all(0 <= place < skills for pair in self.needs for place in pair):
            raise InputError(f"needs must name places among the {skills} skills of the parameters' last axis")

    def arrays(self) -> list[Floats]:
        values = (self.prior, self.guess, self.slip, self.attempt_time, self.sensor_error)
        return [np.array(array, dtype=float) for array in np.broadcast_arrays(*values)]


class Step(NamedTuple):
    """One step's input. The arrays broadcast to the tracer's shape."""

    elapsed_sec: float
    shown: Bools
    seen: Bools
    finished: Bools
    helped: Bools
    active: Bools | None
    guessing: Bools


class Tracer(ABC):
    """`belief` is the estimate during a task; `prior` is what the next task starts from."""

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.prior, self.guess, self.slip, self.attempt_time, self.sensor_error = parameters.arrays()
        self.start_task()

    def start_task(self) -> None:
        self.time = 0.0
        self.belief = self.prior

    def step(
        self,
        time: float,
        shown: ArrayLike,
        finished: ArrayLike = False,
        helped: ArrayLike = False,
        active: ArrayLike | None = None,
        guessing: ArrayLike = False,
    ) -> Floats:
        """The beliefs `time` seconds into the task.

        `shown` is 1, 0, or NaN for missing. `finished` and `helped` mark skills that the learner has just
        called finished, or been helped with. `active` is whether they were building, if that is known,
        and `guessing` whether by trial and error.
        """
        require_in_order(self.time, time)
        observed = np.asarray(shown, dtype=float)
        if observed.shape != (shape := self.prior.shape)[len(shape) - observed.ndim :] and observed.ndim:
            raise InputError(f"shown has the shape {observed.shape}, but the parameters have {shape}")
        right = observed == 1
        seen = right | (observed == 0)
        _require("shown", observed, seen | np.isnan(observed), "1, 0 or missing")
        elapsed_sec, self.time = time - self.time, time
        busy = None if active is None else np.asarray(active, dtype=bool)
        pressed = seen & np.asarray(finished, dtype=bool)
        helped, guessing = np.asarray(helped, dtype=bool), np.asarray(guessing, dtype=bool)
        self._update(Step(elapsed_sec, right, seen, pressed, helped, busy, guessing))
        return self.belief

    @abstractmethod
    def _update(self, step: Step) -> None:
        """Sets `belief`, and `prior` where it changes."""


def require_in_order(before: float, time: float) -> None:
    if not before <= time < math.inf:
        raise InputError(f"time goes from {before:g} to {time:g}, but it must count up from 0 in a task")


def _require(name: str, values: Floats, valid: Bools, rule: str) -> None:
    if not valid.all():
        raise InputError(f"{name} is {values[~valid].flat[0]:g} but must be {rule}")
