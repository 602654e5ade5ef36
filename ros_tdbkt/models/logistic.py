"""Logistic regression on what a learner has done so far: IRT and Performance Factors Analysis."""

from collections.abc import Callable, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ros_tdbkt.models.log import Ints, Log
from ros_tdbkt.models.model import Model, Progress, compiled, sigmoid
from ros_tdbkt.tracing.tracer import Bools, Floats

Features = NDArray[np.float32]

POOLED_SD, SKILL_SD, SLOPE_SD, ITEM_SD = 5.0, 0.7, 0.3, 0.7
MOST_STEPS = 300
ROWS_AT_ONCE = 100_000  # So that a step's arrays stay in the processor's cache.


def regress(
    features: Features,
    correct: Bools,
    skill: Ints,
    slope_sd: Sequence[float],
    groups: Sequence[tuple[Ints, float]] = (),
    pooled_sd: float = POOLED_SD,
) -> tuple[Floats, list[Floats]]:
    """The most probable weights of the features for each skill, and a bias for each member of each group.

    A skill's weights lie around the pooled ones, which come last, within `slope_sd`. A group's biases lie
    around 0, which comes last too, within its SD.
    """
    skills, width = int(skill.max()) + 1, features.shape[1]
    spread = [np.tile(slope_sd, skills), np.full(width, pooled_sd)]
    spread += [np.full(members.max() + 2, sd) for members, sd in groups]
    bounds = np.cumsum([0, *map(len, spread)])
    precision = np.concatenate(spread) ** -2
    places = np.empty((len(skill), len(groups)), np.int32)
    for column, (members, _) in enumerate(groups):
        places[:, column] = members + bounds[2 + column]

    def gathered(errors: Floats, power: int, rows: slice) -> Floats:
        totals = np.zeros(bounds[-1])
        slopes = totals[: bounds[1]].reshape(skills, width)
        _gather(errors, features[rows], power, skill[rows], places[rows], slopes, totals)
        totals[bounds[1] : bounds[2]] = slopes.sum(axis=0)
        return totals

    def slopes_of(weights: Floats) -> Floats:
        own, pooled = weights[: bounds[1]].reshape(skills, width), weights[bounds[1] : bounds[2]]
        return np.vstack([own + pooled, pooled])

    def loss(weights: Floats) -> tuple[float, Floats]:
        value, gradient, slopes = precision @ weights**2 / 2, precision * weights, slopes_of(weights)
        for rows in (slice(start, start + ROWS_AT_ONCE) for start in range(0, len(skill), ROWS_AT_ONCE)):
            biases = sum(weights[column] for column in places[rows].T)
            errors = sigmoid(linear(features[rows], skill[rows], slopes) + biases) - correct[rows]
            value -= np.log(1 - np.abs(errors)).sum()
            gradient += gathered(errors, 1, rows)
        return value, gradient

    weights = _minimum(loss, gathered(np.full(len(skill), 0.2), 2, slice(None)) + precision)
    return slopes_of(weights), np.split(weights, bounds[2:-1])[1:]


def _minimum(loss: Callable[[Floats], tuple[float, Floats]], curvature: Floats) -> Floats:
    from scipy.optimize import minimize

    scale = curvature**-0.5  # A rare item and a pooled weight then take steps of the same worth.

    def scaled(point: Floats) -> tuple[float, Floats]:
        value, gradient = loss(point * scale)
        return value, gradient * scale

    options = {"maxiter": MOST_STEPS, "ftol": 1e-6}
    return np.asarray(
        minimize(scaled, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options=options).x * scale
    )


@compiled
def linear(features: Features, skill: Ints, slopes: Floats) -> Floats:
    logits = np.zeros(len(skill))
    for row, s in enumerate(skill):
        own, total = slopes[s], 0.0
        for column in range(features.shape[1]):
            total += features[row, column] * own[column]
        logits[row] = total
    return logits


@compiled
def _gather(
    errors: Floats, features: Features, power: int, skill: Ints, places: Ints, slopes: Floats, biases: Floats
) -> None:
    for row, error in enumerate(errors):
        own = slopes[skill[row]]
        for column in range(features.shape[1]):
            value = features[row, column]
            own[column] += error * (value if power == 1 else value * value)
        for place in places[row]:
            biases[place] += error


class IRT(Model, frozen=True, kw_only=True, eq=False, tag="irt"):
    """The Rasch model. A new learner's ability is estimated afresh before each answer."""

    skill_ease: np.ndarray
    item_ease: np.ndarray
    ability_sd: float

    def __post_init__(self) -> None:
        self._require_shapes(
            (self.skill_ease, (len(self.skills) + 1,)), (self.item_ease, (len(self.items) + 1,))
        )

    @classmethod
    def fit(cls, log: Log, seed: int = 0, progress: Progress = iter) -> Self:
        ones, lengths = np.ones((len(log), 1), np.float32), np.diff(log.starts)
        learner = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        skill_ease, (item_ease, ability) = regress(
            ones, log.correct, log.skill, [SKILL_SD], [(log.item, ITEM_SD), (learner, 1.0)]
        )
        chances = sigmoid(skill_ease[log.skill, 0] + item_ease[log.item] + ability[learner])
        doubt = 1 / (1 + np.bincount(learner, chances * (1 - chances)))
        # The one extra learner, of the usual spread, keeps a small sample from claiming that all are alike.
        variance = (np.sum(ability[:-1] ** 2 + doubt) + 1) / (len(doubt) + 1)
        return cls(
            skills=log.skills,
            items=log.items,
            skill_ease=skill_ease[:, 0],
            item_ease=item_ease,
            ability_sd=float(variance**0.5),
        )

    def values(self) -> dict[str, dict[str, float]]:
        return {
            skill: {"ease": ease} for skill, ease in zip(self.skills, self.skill_ease.tolist(), strict=False)
        }

    def ease(self, log: Log) -> Floats:
        skill, item = self.places(log)
        return np.asarray(self.skill_ease[skill] + self.item_ease[item])

    def predict(self, log: Log) -> Floats:
        ease, everything = self.ease(log), np.zeros(len(log), np.int32)
        mean, variance = abilities(
            log.learner, log.answer, everything, log.correct, ease, self.ability_sd**2, 0.0
        )
        return sigmoid((ease + mean) / np.sqrt(1 + np.pi / 8 * variance))


@compiled
def abilities(
    learner: Ints, answer: Ints, topic: Ints, correct: Bools, ease: Floats, prior: float, drift: float
) -> tuple[Floats, Floats]:
    """The mean and variance of the learner's ability in each row's topic, before its answer."""
    means, variances = np.empty(len(topic)), np.empty(len(topic))
    mean, variance, whose = np.empty(topic.max() + 1), np.empty(topic.max() + 1), np.full(topic.max() + 1, -1)
    revealed = 0
    for row, t in enumerate(topic):
        while answer[revealed] != answer[row]:
            past = topic[revealed]
            chance = 1 / (1 + np.exp(-ease[revealed] - mean[past]))
            variance[past] /= 1 + variance[past] * chance * (1 - chance)
            mean[past] += variance[past] * (correct[revealed] - chance)
            variance[past] += drift
            revealed += 1
        if whose[t] != learner[row]:
            mean[t], variance[t], whose[t] = 0.0, prior, learner[row]
        means[row], variances[row] = mean[t], variance[t]
    return means, variances


class PFA(Model, frozen=True, kw_only=True, eq=False, tag="pfa"):
    """Pavlik, Cen and Koedinger (2009), on the logarithms of the counts, so that long practice levels off."""

    weights: np.ndarray  # For each skill: its ease, and the worth of earlier successes and failures.

    def __post_init__(self) -> None:
        self._require_shapes((self.weights, (len(self.skills) + 1, 3)))

    @classmethod
    def fit(cls, log: Log, seed: int = 0, progress: Progress = iter) -> Self:
        weights, _ = regress(_practice(log), log.correct, log.skill, [SKILL_SD, SLOPE_SD, SLOPE_SD])
        return cls(skills=log.skills, items=[], weights=weights)

    def predict(self, log: Log) -> Floats:
        return sigmoid(linear(_practice(log), self.places(log)[0], self.weights))

    def values(self) -> dict[str, dict[str, float]]:
        rows = zip(self.skills, self.weights.tolist(), strict=False)
        return {skill: dict(zip(("ease", "success", "failure"), row, strict=True)) for skill, row in rows}


def _practice(log: Log) -> Features:
    counts = [earlier(log, log.skill, outcome) for outcome in (log.correct, ~log.correct)]
    return np.column_stack([np.ones(len(log), np.float32), *np.log1p(counts, dtype=np.float32)])


def earlier(log: Log, topic: Ints, values: NDArray[np.generic], fading: ArrayLike = 1.0) -> Floats:
    """The sum of `values` over the learner's earlier answers in each row's topic.

    Each answer multiplies the sum so far by `fading`.
    """
    fadings = np.full(len(log), fading, float)
    return _earlier(log.learner, log.answer, topic, values.astype(float), fadings)


@compiled
def _earlier(learner: Ints, answer: Ints, topic: Ints, values: Floats, fading: Floats) -> Floats:
    sums, total, whose = np.empty(len(topic)), np.empty(topic.max() + 1), np.full(topic.max() + 1, -1)
    revealed = 0
    for row, t in enumerate(topic):
        while answer[revealed] != answer[row]:
            total[topic[revealed]] = total[topic[revealed]] * fading[revealed] + values[revealed]
            revealed += 1
        if whose[t] != learner[row]:
            total[t], whose[t] = 0.0, learner[row]
        sums[row] = total[t]
    return sums
