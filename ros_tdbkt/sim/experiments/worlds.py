"""Abstract learners: arrays of skills, with no board. Arrays are learners by skills."""

from dataclasses import dataclass

import numpy as np

from ros_tdbkt.tracing import Dynamics, Parameters
from ros_tdbkt.tracing.bkt import attempted, posterior
from ros_tdbkt.tracing.tracer import Bools, Floats

STEPS = 180
MOST_SKILLS = 10


@dataclass(frozen=True)
class Cohort:
    has_skill: Bools  # Learners have 5 to 10 skills; the other columns are padding.
    mastered: Bools
    guess: Floats
    slip: Floats
    attempt_time: Floats
    teachability: Floats

    @classmethod
    def draw(cls, learners: int, rng: np.random.Generator) -> "Cohort":
        shape = (learners, MOST_SKILLS)
        return cls(
            has_skill=np.arange(MOST_SKILLS) < rng.integers(5, MOST_SKILLS + 1, (learners, 1)),
            mastered=rng.random(shape) < 0.5,
            guess=rng.uniform(0.1, 0.25, shape),
            slip=rng.uniform(0.1, 0.25, shape),
            attempt_time=rng.integers(40, 151, shape).astype(float),
            teachability=rng.uniform(0.15, 0.35, shape),
        )

    def succeeds(self, mastered: Bools, rng: np.random.Generator) -> Bools:
        return rng.random(mastered.shape) < np.where(mastered, 1 - self.slip, self.guess)

    def per_learner(self, values: Floats) -> Floats:
        """The mean over each learner's own skills."""
        return np.asarray(np.mean(values, axis=1, where=self.has_skill))


class PaperWorld:
    """Every step draws the attempt afresh, and the camera is perfect. The filter is told so."""

    active = True

    def __init__(self, cohort: Cohort, rng: np.random.Generator, slowness: float = 1.0) -> None:
        self._cohort, self._rng, self._true_time = cohort, rng, slowness * cohort.attempt_time
        dynamics = Dynamics(reattempt=1, late=0, building_pace=1, learning=0.25)
        self.parameters = Parameters(
            0.5, cohort.guess, cohort.slip, cohort.attempt_time, sensor_error=1e-9, dynamics=dynamics
        )

    def observe(self, time: int, mastered: Bools | None = None) -> Floats:
        tried = self._rng.random(self._true_time.shape) < attempted(time, self._true_time)
        right = self._cohort.succeeds(self._cohort.mastered if mastered is None else mastered, self._rng)
        return (tried & right).astype(float)


class PersistentWorld:
    """Each skill is attempted once and the result stays. The filter runs on its defaults."""

    active = None
    FLIP, HIDDEN_SHARE, HIDDEN_STEPS, LIFT, LIFTED_STEPS = 0.1, 0.32, 5, 0.02, 4

    def __init__(self, cohort: Cohort, rng: np.random.Generator, slowness: float = 1.0) -> None:
        self._cohort, self._rng = cohort, rng
        self.parameters = Parameters(0.5, cohort.guess, cohort.slip, cohort.attempt_time)
        self._attempt_at = rng.uniform(0, slowness * cohort.attempt_time)
        self._right = cohort.succeeds(cohort.mastered, rng)
        self._lifted = np.zeros_like(self._right)
        self._hidden = rng.random((len(self._right), 1)) < self.HIDDEN_SHARE

    def observe(self, time: int) -> Floats:
        placed = self._right & (self._attempt_at <= time)
        hide = self.HIDDEN_SHARE / (1 - self.HIDDEN_SHARE) / self.HIDDEN_STEPS
        self._lifted = placed & self._switched(self._lifted, on=self.LIFT, off=1 / self.LIFTED_STEPS)
        self._hidden = self._switched(self._hidden, on=hide, off=1 / self.HIDDEN_STEPS)
        flipped = self._rng.random(placed.shape) < self.FLIP
        return np.where(self._hidden, np.nan, (placed & ~self._lifted) ^ flipped)

    def floor(self, time: int) -> Floats:
        """The belief of an oracle that sees each attempt's result as it happens."""
        prior = np.full(self._right.shape, 0.5)
        after = posterior(self._right, prior, self._cohort.guess, self._cohort.slip)
        return np.where(self._attempt_at <= time, after, prior)

    def _switched(self, state: Bools, on: float, off: float) -> Bools:
        return state ^ (self._rng.random(state.shape) < np.where(state, off, on))


WORLDS: dict[str, type[PaperWorld | PersistentWorld]] = {"paper": PaperWorld, "persistent": PersistentWorld}
