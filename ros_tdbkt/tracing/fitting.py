"""Fits the filter's parameters to recorded sessions, with uncertainty.

Each skill has a prior, guess, slip and attempt time, and all share one sensor error. On a logit or log
scale each starts with a Gaussian around its present value, so few data move it little. The posterior is
worked out on grids that close in on it. Prior, guess and slip trade off against each other, so they share
one grid; attempt time and sensor error hardly do, so each is taken with the others held at their medians.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, logsumexp

from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.tracing.estimator import TracedSkill, Tracing
from ros_tdbkt.tracing.likelihood import Likelihood
from ros_tdbkt.tracing.tracer import Floats

NAMES = ("prior", "guess", "slip", "attempt_time")
POINTS = 13
NEGLIGIBLE = 8.0  # Nats below the peak.


@dataclass(frozen=True)
class Estimate:
    """A posterior median with its 90% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3g} ({self.low:.3g} to {self.high:.3g})"


@dataclass(frozen=True)
class Fit:
    skills: dict[str, dict[str, Estimate]]
    sensor_error: Estimate
    attempts: dict[str, int]  # Tasks in which each skill was seen.


class _Axis:
    """One parameter's grid and estimate for each skill. Grids are points by skills."""

    def __init__(self, centre: Floats, sd: float, unscale: Callable[[Floats], Floats]) -> None:
        self._centre, self._sd, self._unscale = centre, sd, unscale
        self._grid = centre + sd * np.linspace(-4, 4, POINTS)[:, None]
        self.quantiles = unscale(np.stack([centre] * 3))

    @property
    def value(self) -> Floats:
        return np.asarray(self.quantiles[0])

    @property
    def points(self) -> Floats:
        return self._unscale(self._grid)

    @property
    def log_prior(self) -> Floats:
        return -0.5 * ((self._grid - self._centre) / self._sd) ** 2

    def update(self, log_posterior: Floats) -> None:
        """Reads the quantiles off the grid, and then moves the grid to where the posterior lies."""
        quantiles, grids = [], []
        for grid, log_density in zip(
            self._grid.T, (log_posterior - log_posterior.max(axis=0)).T, strict=True
        ):
            fine = np.linspace(grid[0], grid[-1], 50 * POINTS)
            density = np.exp(np.interp(fine, grid, np.maximum(log_density, -700)))
            quantiles.append(
                np.interp([0.5, 0.05, 0.95], (density.cumsum() - density / 2) / density.sum(), fine)
            )
            first, last = np.flatnonzero(log_density > -NEGLIGIBLE)[[0, -1]]
            reach = (grid[-1] - grid[0]) / 2
            wider = np.concatenate([[grid[0] - reach], grid, [grid[-1] + reach]])
            grids.append(np.linspace(wider[first], wider[last + 2], POINTS))
        self.quantiles, self._grid = self._unscale(np.array(quantiles).T), np.clip(np.array(grids).T, -20, 20)

    def estimate(self, skill: int) -> Estimate:
        return Estimate(*self.quantiles[:, skill].tolist())


class _Posterior:
    def __init__(
        self, likelihood: Likelihood, skills: Mapping[str, TracedSkill], sensor_error: float
    ) -> None:
        self._likelihood = likelihood
        start = np.array([[getattr(skill, name) for skill in skills.values()] for name in NAMES])
        self.prior, self.guess, self.slip = (_Axis(logit(chances), 1.0, expit) for chances in start[:3])
        self.attempt_time = _Axis(np.log(start[3]), 0.7, np.exp)
        # Half a logistic keeps it below 0.5, where a camera would say nothing.
        self.sensor_error = _Axis(logit(np.array([2 * sensor_error])), 2.0, lambda x: expit(x) / 2)

    def update_sensor_error(self) -> None:
        scores = self._log(
            self.prior.value,
            self.guess.value,
            self.slip.value,
            self.attempt_time.value,
            self.sensor_error.points,
        )
        self.sensor_error.update(scores.sum(axis=(1, 2))[:, None] + self.sensor_error.log_prior)

    def update_attempt_time(self) -> None:
        scores = self._log(
            self.prior.value,
            self.guess.value,
            self.slip.value,
            self.attempt_time.points,
            self.sensor_error.value,
        )
        self.attempt_time.update(scores.sum(axis=1) + self.attempt_time.log_prior)

    def update_outcomes(self) -> None:
        guess, slip = np.broadcast_arrays(self.guess.points[:, None], self.slip.points[None])
        held = self.attempt_time.value, self.sensor_error.value
        # A session's likelihood is linear in the prior, and a master's does not depend on the guess.
        novice = self._log(np.array(0.0), np.concatenate(guess), np.concatenate(slip), *held)
        master = self._log(np.array(1.0), (1 - slip[0]) / 2, slip[0], *held)
        novice = novice.reshape(POINTS, *master.shape)
        joint = np.stack(
            [np.logaddexp(np.log1p(-p) + novice, np.log(p) + master).sum(axis=2) for p in self.prior.points]
        )
        joint += self.prior.log_prior[:, None, None] + self.guess.log_prior[:, None] + self.slip.log_prior
        joint[:, guess + slip >= 1] = -np.inf
        for axis, others in ((self.prior, (1, 2)), (self.guess, (0, 2)), (self.slip, (0, 1))):
            axis.update(logsumexp(joint, axis=others))

    def _log(self, prior: Floats, guess: Floats, slip: Floats, time: Floats, error: Floats) -> Floats:
        # The filter refuses a guess and slip that sum to 1 or more. The posterior leaves such points out.
        scale = np.minimum(1, (1 - 1e-9) / (guess + slip))
        return self._likelihood.log(prior, guess * scale, slip * scale, time, error)


def fit(
    sessions: Sequence[Sequence[Observations]],
    skills: Mapping[str, TracedSkill],
    tracing: Tracing,
    progress: Callable[[list[Callable[[], None]]], Iterable[Callable[[], None]]] = iter,
) -> Fit:
    likelihood = Likelihood(sessions, skills, tracing.filter)
    posterior = _Posterior(likelihood, skills, tracing.sensor_error)
    timing = [posterior.update_sensor_error, posterior.update_attempt_time]
    for update in progress(
        [*timing, *timing, posterior.update_outcomes, *timing, posterior.update_outcomes, *timing, *timing]
    ):
        update()
    estimates = {
        skill: {name: getattr(posterior, name).estimate(place) for name in NAMES}
        for place, skill in enumerate(skills)
    }
    return Fit(
        estimates, posterior.sensor_error.estimate(0), dict(zip(skills, likelihood.attempts, strict=True))
    )
