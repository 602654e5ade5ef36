"""An exact Bayesian filter over mastery and the state of the attempt.

The hidden state of a skill is whether it is mastered, times one of five stages. The skill is on the board
only in RIGHT, and the camera reports that wrongly with chance `sensor_error`. Mastery shows only in how an
attempt turns out, so looking at one attempt for longer says more about the stage and nothing more about
mastery.
"""

import math

import numpy as np

from ros_tdbkt.tracing.bkt import attempted
from ros_tdbkt.tracing.tracer import Bools, Floats, Parameters, Step, Tracer

UNTRIED, RIGHT, LIFTED, WRONG, RETRYING = STAGES = range(5)
LASTING_STEPS = 4  # For which an observation must differ, to count as a change on the board.
TINY = 1e-300


def untried(clock: Floats, E: Floats, late: float) -> Floats:
    """The chance that no attempt has been made: the paper's 1 - A, with a tail for those who take longer."""
    return (1 - late) * (1 - attempted(clock, E)) + late * np.exp(-np.minimum(clock, 1e3 * E) / E)


class Filter(Tracer):
    """`likelihood` is the chance that the filter gave to the last step's observation."""

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self._dynamics = parameters.dynamics
        self._usual_success = self._successes(self.guess)
        self._dependents, self._needed = np.array(parameters.needs, dtype=int).reshape(-1, 2).T

    def start_task(self) -> None:
        super().start_task()
        shape = self.prior.shape
        self._chances = np.zeros((len(STAGES), 2, *shape))  # By stage, then not mastered or mastered.
        self._chances[UNTRIED] = 1 - self.prior, self.prior
        self._clock, self._untried = np.zeros(shape), np.ones(shape)
        self._settled, self._last_failed = np.zeros(shape, bool), np.zeros(shape, bool)
        self._steps_against = np.zeros(shape, int)
        self._started = np.ones(shape, bool)
        if self.parameters.needs:
            self._started[..., [skill for skill, _ in self.parameters.needs]] = False

    def _successes(self, guess: Floats) -> tuple[Floats, Floats]:
        """Unaided, and after help. Having been reminded, a master must slip twice over to fail."""
        return np.stack([guess, 1 - self.slip]), np.stack([guess, 1 - self.slip**2])

    def _update(self, step: Step) -> None:
        self._success, self._success_after_help = self._usual_success
        if step.guessing.any():
            luck = step.guessing * self._dynamics.trial_and_error * (1 - self.slip - self.guess)
            self._success, self._success_after_help = self._successes(self.guess + luck)
        if step.helped.any():
            self._learn(step.helped)
        self._advance(step)
        self._observe(step)
        not_mastered, mastered = self._chances.sum(axis=0)
        self.likelihood = not_mastered + mastered
        self._chances /= self.likelihood
        self.prior = self.belief = mastered / self.likelihood

    def _learn(self, helped: Bools) -> None:
        """Help may teach the skill, and sends a failed attempt back for another try."""
        chances = self._chances
        learned = chances[:, 0] * (self._dynamics.learning * helped)
        chances[:, 0] -= learned
        chances[:, 1] += learned
        chances[RETRYING] += chances[WRONG] * helped
        chances[WRONG] *= ~helped

    def _advance(self, step: Step) -> None:
        chances, dynamics, seconds = self._chances, self._dynamics, step.elapsed_sec
        pace = (
            1.0
            if step.active is None
            else np.where(step.active, dynamics.building_pace, dynamics.thinking_pace)
        )
        self._clock += seconds * pace * self._started
        # Whoever says that they have finished has tried everything.
        before = self._untried
        self._untried = np.minimum(
            before, untried(self._clock, self.attempt_time, dynamics.late) * ~step.finished
        )
        first_tries = chances[UNTRIED] * (1 - self._untried / np.maximum(before, TINY))
        retries = chances[RETRYING] * np.maximum(-math.expm1(-seconds / dynamics.retry_sec), step.finished)
        lifts = chances[RIGHT] * -math.expm1(-seconds * dynamics.lifts_per_sec)
        returns = chances[LIFTED] * -math.expm1(-seconds / dynamics.lifted_sec)
        successes = first_tries * self._success + retries * self._success_after_help
        chances[UNTRIED] -= first_tries
        chances[RETRYING] -= retries
        chances[LIFTED] += lifts - returns
        chances[RIGHT] += successes + returns - lifts
        chances[WRONG] += first_tries + retries - successes
        if (moved := self._moved(step)).any():
            self._reattempt(np.where(moved, dynamics.reattempt, 0.0))

    def _moved(self, step: Step) -> Bools:
        """Where a fresh attempt is possible. An untouched board holds none, even if the camera flickers."""
        agrees = step.seen & (step.shown == self._settled)
        self._steps_against = (self._steps_against + step.seen) * ~agrees
        changed: Bools = self._steps_against == LASTING_STEPS
        self._settled ^= changed
        self._steps_against *= ~changed
        return changed if step.active is None else changed | (step.active & step.seen)

    def _reattempt(self, chance: Floats) -> None:
        """The stage is drawn afresh, as it is at every step in the paper's world."""
        redrawn = self._chances.sum(axis=0) * chance
        tries = redrawn * (1 - self._untried)
        self._chances *= 1 - chance
        self._chances[UNTRIED] += redrawn - tries
        self._chances[RIGHT] += tries * self._success
        self._chances[WRONG] += tries * (1 - self._success)

    def _observe(self, step: Step) -> None:
        failed = step.seen & ~step.shown
        error = self.sensor_error
        agrees, disagrees = 1 - error * step.seen, np.where(step.seen, error, 1)
        right = self._chances[RIGHT] * np.where(step.shown, agrees, disagrees)
        self._chances *= np.where(step.shown, disagrees, agrees)
        self._chances[RIGHT] = right
        self._last_failed = failed | (self._last_failed & ~step.shown)
        if not self._started.all():
            waiting = np.zeros_like(self._started)
            np.logical_or.at(waiting.T, self._dependents, self._last_failed.T[self._needed])
            self._started |= step.shown | (step.seen & ~waiting)
