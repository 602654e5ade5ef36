"""The strongest predictor here: logistic regression and boosted trees on a learner's past, with HawkesKT."""

from dataclasses import replace
from typing import Self

import numpy as np

from ros_tdbkt.errors import InputError
from ros_tdbkt.models.features import difficulty, features
from ros_tdbkt.models.forest import Forest
from ros_tdbkt.models.hawkes import MOST_SKILLS, Hawkes
from ros_tdbkt.models.log import Log
from ros_tdbkt.models.logistic import IRT, linear, regress
from ros_tdbkt.models.model import Model, Progress, sigmoid
from ros_tdbkt.tracing.tracer import Bools, Floats

HAWKES_SHARE, SLOPE_SD, POOLED_SD, FOLDS = 0.15, 0.12, 0.5, 5
FEW_LEARNERS = 10  # With this many, half the weight goes to IRT, which cannot learn their quirks by heart.
MOST_ROWS = 500_000  # Whose features are held at once, and that the regression and the trees learn from.


class Best(Model, frozen=True, kw_only=True, eq=False, tag="best"):
    timed: bool
    irt_share: float
    irt: IRT
    item_rows: np.ndarray
    slopes: np.ndarray
    forest: Forest
    hawkes: Hawkes | None

    def __post_init__(self) -> None:
        slopes = len(self.skills) + 1, *self.slopes.shape[-1:]
        self._require_shapes((self.item_rows, (len(self.irt.items) + 1,)), (self.slopes, slopes))

    @classmethod
    def fit(cls, log: Log, seed: int = 0, progress: Progress = iter) -> Self:
        rng, irt = np.random.default_rng(seed), IRT.fit(log)
        chosen = _sample(log, rng)
        sample, difficulties = log.select(chosen), _unseen_difficulties(log, rng, progress)[chosen]
        past = features(sample, difficulties, irt.ability_sd, log.timed)
        return cls(
            skills=sample.skills,
            items=log.items,
            timed=log.timed,
            irt_share=1 / (1 + ((len(log.starts) - 1) / FEW_LEARNERS) ** 2),
            irt=irt,
            item_rows=_item_rows(log),
            slopes=regress(past, sample.correct, sample.skill, [SLOPE_SD] * past.shape[1], (), POOLED_SD)[0],
            forest=Forest.grow(past, sample.correct, seed),
            hawkes=Hawkes.fit(log, seed, progress) if len(log.skills) <= MOST_SKILLS else None,
        )

    def predict(self, log: Log) -> Floats:
        self._require_times(log, self.timed)
        if self.irt.items == [""]:
            log = replace(log, items=[""], item=np.zeros_like(log.item))
        elif log.items == [""]:
            raise InputError("the model was fitted to a log with a problem_id, and this log has none")
        part = log.first_rows(log.learner) // MOST_ROWS
        logits = np.concatenate([self._logits(log.select(part == number)) for number in np.unique(part)])
        if self.hawkes:
            logits += HAWKES_SHARE * (self.hawkes.logits(log) - logits)
        return np.asarray(sigmoid(logits) * (1 - self.irt_share) + self.irt.predict(log) * self.irt_share)

    def _logits(self, log: Log) -> Floats:
        past = features(log, difficulty(self.irt, self.item_rows, log), self.irt.ability_sd, self.timed)
        if not self.forest.features_tested <= past.shape[1] == self.slopes.shape[1]:
            raise InputError("the model is damaged: its weights do not match its features")
        return (linear(past, self.places(log)[0], self.slopes) + self.forest.logits(past)) / 2


def _item_rows(log: Log) -> np.ndarray:
    return np.bincount(log.item, minlength=len(log.items) + 1)


def _sample(log: Log, rng: np.random.Generator) -> Bools:
    """Learners at random, each from their first row on."""
    lengths = np.diff(log.starts)
    order = rng.permutation(len(lengths))
    room = np.empty(len(lengths), int)
    room[order] = MOST_ROWS - np.cumsum(lengths[order]) + lengths[order]
    return np.asarray(log.positions < room.repeat(lengths))


def _unseen_difficulties(log: Log, rng: np.random.Generator, progress: Progress) -> Floats:
    """From other learners' rows. An ease that had seen its own row would be trusted too much."""
    units = log.learner if len(log.starts) > FOLDS else log.answer
    number = np.unique(units, return_inverse=True)[1]
    fold, difficulties = rng.permutation(number.max() + 1)[number] % FOLDS, np.zeros((len(log), 3))
    for each in progress(range(fold.max() + 1) if fold.any() else []):
        others = log.select(fold != each)
        difficulties[fold == each] = difficulty(IRT.fit(others), _item_rows(others), log.select(fold == each))
    return difficulties
