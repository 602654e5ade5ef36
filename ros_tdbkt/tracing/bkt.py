"""TD-BKT and its three baselines (Salomons and Scassellati, 2024)."""

import numpy as np

from ros_tdbkt.tracing.tracer import Bools, Floats, Tracer


def attempted(t: float, E: Floats) -> Floats:
    """A: the chance that the skill has been attempted by time t, if an attempt is expected to take E."""
    return np.minimum(t, E) / E


def posterior(shown: Bools, L: Floats, G: Floats, S: Floats, A: Floats | float = 1.0) -> Floats:
    """H: the chance of mastery given prior L, guess G and slip S. With A = 1 it is the classic update."""
    mastered = L * np.where(shown, 1 - S, 1 - A + A * S)
    not_mastered = (1 - L) * np.where(shown, G, 1 - A * G)
    return mastered / (mastered + not_mastered)


class TraditionalBKT(Tracer):
    """Learns nothing until the learner has finished."""

    def _update(self, shown: Bools, seen: Bools) -> Floats:
        return self.prior

    def _final_prior(self, shown: Bools) -> Floats:
        return posterior(shown, self.prior, self.guess, self.slip)


class InitialBKT(TraditionalBKT):
    """Updates the task's initial prior with the latest observation alone."""

    def _update(self, shown: Bools, seen: Bools) -> Floats:
        return np.where(seen, posterior(shown, self.prior, self.guess, self.slip), self.belief)


class EveryStepBKT(Tracer):
    """Treats every step as a fresh answer."""

    def _update(self, shown: Bools, seen: Bools) -> Floats:
        return np.where(seen, posterior(shown, self.belief, self.guess, self.slip), self.belief)

    def _final_prior(self, shown: Bools) -> Floats:
        return self.belief


class TimeDependentBKT(TraditionalBKT):
    """Forgives what is not shown yet, and averages H over a window of steps."""

    def start_task(self) -> None:
        super().start_task()
        self._window = np.stack([self.prior] * self.parameters.window)

    def _update(self, shown: Bools, seen: Bools) -> Floats:
        H = posterior(shown, self.prior, self.guess, self.slip, attempted(self.time, self.attempt_time))
        self._window = np.where(seen, np.concatenate([self._window[1:], [H]]), self._window)
        return np.asarray(self._window.mean(axis=0))
