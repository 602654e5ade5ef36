"""TD-BKT and its three baselines (Salomons and Scassellati, 2024)."""

import numpy as np

from ros_tdbkt.tracing.tracer import Bools, Floats, Step, Tracer


def attempted(t: Floats | float, E: Floats) -> Floats:
    """A: the chance that the skill has been attempted by time t, if an attempt is expected to take E."""
    return np.minimum(t, E) / E


def posterior(shown: Bools, L: Floats, G: Floats, S: Floats, A: Floats | float = 1.0) -> Floats:
    """H: the chance of mastery given prior L, guess G and slip S. With A = 1 it is the classic update."""
    mastered = L * np.where(shown, 1 - S, 1 - A + A * S)
    not_mastered = (1 - L) * np.where(shown, G, 1 - A * G)
    return mastered / (mastered + not_mastered)


class TraditionalBKT(Tracer):
    """Learns nothing until the learner has finished."""

    def _update(self, step: Step) -> None:
        self.belief = self._during_task(step)
        if step.finished.any():
            self.prior = np.where(step.finished, self._classic(step, self.prior), self.prior)

    def _during_task(self, step: Step) -> Floats:
        return self.prior

    def _classic(self, step: Step, prior: Floats) -> Floats:
        return posterior(step.shown, prior, self.guess, self.slip)


class InitialBKT(TraditionalBKT):
    """Updates the task's initial prior with the latest observation alone."""

    def _during_task(self, step: Step) -> Floats:
        return np.where(step.seen, self._classic(step, self.prior), self.belief)


class EveryStepBKT(Tracer):
    """Treats every step as a fresh answer."""

    def _update(self, step: Step) -> None:
        self.belief = np.where(
            step.seen, posterior(step.shown, self.belief, self.guess, self.slip), self.belief
        )
        self.prior = np.where(step.finished, self.belief, self.prior)


class TimeDependentBKT(TraditionalBKT):
    """Forgives what is not shown yet, and averages H over a window of steps."""

    def start_task(self) -> None:
        super().start_task()
        self._window = np.stack([self.prior] * self.parameters.window)

    def _during_task(self, step: Step) -> Floats:
        H = posterior(step.shown, self.prior, self.guess, self.slip, attempted(self.time, self.attempt_time))
        self._window = np.where(step.seen, np.concatenate([self._window[1:], H[None]]), self._window)
        return np.asarray(self._window.sum(axis=0) / len(self._window))
