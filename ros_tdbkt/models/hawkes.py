"""HawkesKT (Wang et al., 2021) and its three ablations.

logit_j = item bias + skill bias + the sum over earlier i of alpha_ij exp(-beta_ij log_5(t_j - t_i))
"""

import math
from typing import ClassVar, Self

import numpy as np

from ros_tdbkt.errors import InputError
from ros_tdbkt.models.adam import Adam
from ros_tdbkt.models.log import Ints, Log
from ros_tdbkt.models.model import Model, Progress, auc, sigmoid, validation_rows
from ros_tdbkt.models.pairs import Array, History, Pairs, add_rows, dots, scaled, sum_by_cell, sum_by_row
from ros_tdbkt.tracing.tracer import Bools, Floats

Weights = dict[str, Array]

WIDTH, INITIAL_SD, LOG_BASE, MOST_BETA = 64, 0.01, 5, 10
RATE, DECAY, MOST_EPOCHS, PATIENCE = 5e-3, 1e-5, 200, 10
STRETCH, BATCH = 50, 100  # A batch is this many stretches of one learner's rows.
FEWEST_BATCHES, FEWEST_ROWS_FOR_AUC = 3, 1000
WINDOW = 100
MOST_SKILLS = 5000


class Hawkes(Model, frozen=True, kw_only=True, eq=False, tag="hawkes"):
    """alpha is A, and beta is 1 + B. Each is P . Q, a table of its own, one number, or absent."""

    FORMS: ClassVar[dict[str, str]] = {"A": "factors", "B": "factors"}

    weights: dict[str, np.ndarray]
    timed: bool
    window: int
    epochs: int = 0  # That were run.

    def __post_init__(self) -> None:
        shapes = self.shapes(len(self.skills), len(self.items))
        self._require_shapes(
            *((self.weights.get(name, np.zeros(0)), shape) for name, shape in shapes.items())
        )
        if self.weights.keys() != shapes.keys() or not 0 < self.window <= 10_000:
            raise ValueError("its weights or its window are not this model's")

    @classmethod
    def shapes(cls, skills: int, items: int) -> dict[str, tuple[int, ...]]:
        require_few(skills)
        S = skills + 1
        shapes: dict[str, tuple[int, ...]] = {"item_bias": (items + 1,), "skill_bias": (S,)}
        for name, form in cls.FORMS.items():
            factors = {f"P_{name}": (2 * S, WIDTH), f"Q_{name}": (S, WIDTH)}
            shapes |= factors if form == "factors" else {name: (2 * S, S) if form == "table" else (1,)}
        return shapes

    @classmethod
    def fit(cls, log: Log, seed: int = 0, progress: Progress = iter) -> Self:
        """Keeps the epoch with the best score on validation learners."""
        rng = np.random.default_rng(seed)
        weights = {
            name: INITIAL_SD * rng.standard_normal(shape, np.float32)
            for name, shape in cls.shapes(len(log.skills), len(log.items)).items()
        }
        network = Network(weights, log, log.skill, log.item, WINDOW, log.timed)
        adam, held_out = Adam(weights, RATE, DECAY), validation_rows(log, rng)
        stretches, checked = _stretches(log, ~held_out), np.flatnonzero(held_out).astype(np.int32)
        batch = min(BATCH, math.ceil(len(stretches) / FEWEST_BATCHES))
        best, best_score, best_epoch = weights, -math.inf, 0
        for epoch in progress(range(1, MOST_EPOCHS + 1)):
            order = rng.permutation(len(stretches))
            for start in range(0, len(order), batch):
                adam.step(
                    network.gradients(np.concatenate([stretches[n] for n in order[start : start + batch]]))
                )
            score = _score(log.correct[checked], network.logits(checked))
            if score > best_score:
                best = {name: array.copy() for name, array in weights.items()}
                best_score, best_epoch = score, epoch
            elif epoch - best_epoch >= PATIENCE:
                break
        remarks = [f"still improving after {MOST_EPOCHS} epochs"] if epoch - best_epoch < PATIENCE else []
        if not log.timed:
            remarks.append("the log has no times, so gaps are counted in answers")
        return cls(
            skills=log.skills,
            items=log.items,
            remarks=tuple(remarks),
            weights=_pooled(best),
            timed=log.timed,
            window=WINDOW,
            epochs=epoch,
        )

    def predict(self, log: Log) -> Floats:
        return sigmoid(self.logits(log))

    def logits(self, log: Log) -> Floats:
        self._require_times(log, self.timed)
        skill, item = self.places(log)
        network = Network(self._single(), log, skill % (len(self.skills) + 1), item, self.window, self.timed)
        return network.logits(np.arange(len(log), dtype=np.int32)).astype(float)

    def alpha_and_beta(self) -> tuple[Floats, Floats]:
        """By the earlier skill, whether it was right, and the later skill."""
        shape = len(self.skills), 2, len(self.skills)
        source, target = np.indices((2 * shape[0], shape[2]), np.int32).reshape(2, -1)
        alpha, beta = _alpha_and_beta(self._single(), source, target)
        return alpha.reshape(shape).astype(float), beta.reshape(shape).astype(float)

    def _single(self) -> Weights:
        return {name: array.astype(np.float32) for name, array in self.weights.items()}


class HawkesWithoutKernel(Hawkes, frozen=True, kw_only=True, eq=False, tag="hawkes-no-kernel"):
    FORMS: ClassVar[dict[str, str]] = {"A": "factors"}


class HawkesWithOneBeta(Hawkes, frozen=True, kw_only=True, eq=False, tag="hawkes-one-beta"):
    FORMS: ClassVar[dict[str, str]] = {"A": "factors", "B": "number"}


class HawkesWithoutFactors(Hawkes, frozen=True, kw_only=True, eq=False, tag="hawkes-no-factors"):
    FORMS: ClassVar[dict[str, str]] = {"A": "table", "B": "table"}


class Network:
    """The equation and its gradient, on one log. alpha and beta are worked out only for the cells in use."""

    def __init__(self, weights: Weights, log: Log, skill: Ints, item: Ints, window: int, timed: bool) -> None:
        self._weights, self._skill, self._item, self._correct = weights, skill, item, log.correct
        self._history = History(log, skill, len(weights["skill_bias"]), window, timed)

    def logits(self, rows: Ints) -> Array:
        return np.concatenate(
            [self._forward(part)[0] for part in np.array_split(rows, len(rows) // 2000 + 1)]
        )

    def gradients(self, rows: Ints) -> Weights:
        """Of the mean cross-entropy."""
        logits, pairs, alpha, beta, log_gap, kernel = self._forward(rows)
        errors = (sigmoid(logits) - self._correct[rows]) / len(rows)
        gradients = {name: np.zeros_like(array) for name, array in self._weights.items()}
        np.add.at(gradients["item_bias"], self._item[rows], errors)
        np.add.at(gradients["skill_bias"], self._skill[rows], errors)
        of_alpha, of_decay = sum_by_cell(errors, kernel, log_gap, pairs.cell, pairs.starts, len(alpha)).T
        self._backward("A", pairs, of_alpha.copy(), gradients)
        self._backward("B", pairs, -alpha * of_decay * ((beta > 0) & (beta < MOST_BETA)), gradients)
        return gradients

    def _forward(self, rows: Ints) -> tuple[Array, Pairs, Array, Array, Array, Array]:
        pairs = self._history.pairs(rows)
        alpha, beta = _alpha_and_beta(self._weights, pairs.source, pairs.target)
        log_gap = np.log(pairs.gap, out=pairs.gap)
        log_gap /= math.log(LOG_BASE)
        kernel = scaled(-beta, pairs.cell, log_gap)
        np.exp(kernel, out=kernel)
        base = self._weights["item_bias"][self._item[rows]] + self._weights["skill_bias"][self._skill[rows]]
        return base + sum_by_row(alpha, pairs.cell, kernel, pairs.starts), pairs, alpha, beta, log_gap, kernel

    def _backward(self, name: str, pairs: Pairs, by_cell: Array, gradients: Weights) -> None:
        P, Q = f"P_{name}", f"Q_{name}"
        if P in gradients:
            add_rows(gradients[P], pairs.source, self._weights[Q], pairs.target, by_cell)
            add_rows(gradients[Q], pairs.target, self._weights[P], pairs.source, by_cell)
        elif name in gradients and gradients[name].ndim == 2:
            gradients[name][pairs.source, pairs.target] = by_cell
        elif name in gradients:
            gradients[name] += by_cell.sum()


def require_few(skills: int) -> None:
    if skills > MOST_SKILLS:
        raise InputError(f"{skills:,} skills is more than HawkesKT's limit of {MOST_SKILLS:,}")


def _alpha_and_beta(weights: Weights, source: Ints, target: Ints) -> tuple[Array, Array]:
    def cells(name: str) -> Array:
        if f"P_{name}" in weights:
            return dots(weights[f"P_{name}"], weights[f"Q_{name}"], source, target)
        table = weights.get(name, -np.ones(1, weights["skill_bias"].dtype))
        return np.asarray(table[source, target] if table.ndim == 2 else table.repeat(len(source)))

    return cells("A"), np.clip(1 + cells("B"), 0, MOST_BETA)


def _stretches(log: Log, trained: Bools) -> list[Array]:
    rows = np.flatnonzero(trained).astype(np.int32)
    return np.split(rows, np.flatnonzero(log.positions[rows] % STRETCH == 0)[1:])


def _score(correct: Bools, logits: Array) -> float:
    """The paper's AUC. On few rows that can peak before anything is learned, so there, the likelihood."""
    if len(correct) >= FEWEST_ROWS_FOR_AUC and not math.isnan(area := auc(correct, logits)):
        return area
    return -float(np.logaddexp(0, np.where(correct, -logits, logits)).sum())


def _pooled(weights: Weights) -> Weights:
    """An unseen skill or item gets the mean of the others."""
    skills = len(weights["skill_bias"])
    for name, array in weights.items():
        if array.size > 1:
            each = array if name == "item_bias" else array.reshape(skills, -1)
            each[-1] = each[:-1].mean(axis=0)
    return weights
