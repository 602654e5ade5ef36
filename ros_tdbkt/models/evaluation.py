"""Scores a model on learners that it was not fitted to."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ros_tdbkt.errors import InputError
from ros_tdbkt.models.log import Log
from ros_tdbkt.models.model import POOLED, Model, auc
from ros_tdbkt.tracing.tracer import Bools, Floats

FEWEST_ROWS = 5  # That a learner needs, under the HawkesKT protocol.


class Score(NamedTuple):
    auc: float  # NaN unless there are right and wrong answers.
    rmse: float
    rows: int


def first_rows(log: Log, count: int) -> Log:
    """The HawkesKT protocol's part of a log."""
    lengths = np.diff(log.starts)
    kept = np.repeat(lengths >= FEWEST_ROWS, lengths) & (log.positions < count)
    if not kept.any():
        raise InputError(f"--first: no learner has the {FEWEST_ROWS} rows that the protocol asks for")
    return log.select(kept)


def after_first_answer(log: Log) -> Bools:
    return np.asarray(log.answer != log.answer[log.first_rows(log.learner)])


def folds(log: Log, count: int, seed: int = 0) -> Iterator[tuple[Log, Log]]:
    """Training and test logs. Each learner is tested once."""
    lengths = np.diff(log.starts)
    if not 2 <= count <= len(lengths):
        raise InputError(
            f"{count} folds need at least {max(count, 2)} learners, and the log has {len(lengths)}"
        )
    fold = np.repeat(np.random.default_rng(seed).permutation(len(lengths)) % count, lengths)
    return ((log.select(fold != number), log.select(fold == number)) for number in range(count))


def without_learners_of(test: Log, train: Log) -> Log:
    tested = {test.learners[learner] for learner in test.learner[test.starts[:-1]]}
    kept = np.array([name not in tested for name in train.learners])[train.learner]
    if not kept.any():
        raise InputError(
            "every learner in the training log is in the test log too; split by learner, or use --folds"
        )
    return train.select(kept)


def score(correct: Bools, predicted: Floats) -> Score:
    rmse = np.sqrt(np.mean((predicted - correct) ** 2)) if len(correct) else np.nan
    return Score(auc(correct, predicted), float(rmse), len(correct))


def mean_score(scores: list[Score]) -> Score:
    def mean(values: Iterable[float]) -> float:
        return float(np.mean([value for value in values if not np.isnan(value)] or np.nan))

    areas, errors, rows = zip(*scores, strict=True)
    return Score(mean(areas), mean(errors), sum(rows))


def strangers(model: Model, test: Log) -> list[str]:
    skills, items = (np.count_nonzero(places == POOLED) for places in model.places(test))
    counts = {"skills": skills, "problems": items * bool(model.items)}
    return [f"{n:,} test rows are of {kind} that the model has not seen" for kind, n in counts.items() if n]


def warm_up_rows(log: Log) -> Log:
    """Few enough to fit in no time, and varied enough to run all of a model's code."""
    return log.select((log.positions < 10) & (log.learner <= log.learner[log.starts[:-1]][:10].max()))
