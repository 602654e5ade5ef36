"""What every model of answers takes and gives."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import numba
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ros_tdbkt.errors import InputError
from ros_tdbkt.models.log import Ints, Log, run_starts
from ros_tdbkt.tables import skill_key
from ros_tdbkt.tracing.tracer import Bools, Floats

Progress = Callable[[Sequence[int]], Iterable[int]]

POOLED = -1  # The last entry of a model's arrays stands for every skill or item that it has not seen.
VALIDATION_SHARE = 0.1


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    loose = {"reassoc", "contract", "nsz", "arcp"}  # Lets sums be vectorised.
    return numba.njit(function, cache=True, error_model="numpy", fastmath=loose)  # type: ignore[no-any-return]


class Model(Struct, frozen=True, kw_only=True, eq=False, tag_field="kind"):
    skills: list[str]
    items: list[str]
    remarks: tuple[str, ...] = ()

    @classmethod
    def fit(cls, log: Log, seed: int = 0, progress: Progress = iter) -> Self:
        raise NotImplementedError

    def predict(self, log: Log) -> Floats:
        """The chance that each row is right, from that learner's earlier answers alone."""
        raise NotImplementedError

    def places(self, log: Log) -> tuple[Ints, Ints]:
        """Each row's skill and item among the model's own."""
        return self.skill_places(log.skills)[log.skill], _places(log.items, self.items)[log.item]

    def skill_places(self, skills: Iterable[str]) -> Ints:
        return _places(map(skill_key, skills), map(skill_key, self.skills))

    def values(self) -> dict[str, dict[str, float]]:
        """Each skill's parameters, where a reader can make sense of them."""
        return {}

    def _require_times(self, log: Log, timed: bool) -> None:
        if timed and not log.timed and len(run_starts(log.answer)) > len(log.starts):
            raise InputError("the model was fitted to a log with times, and this log has none")

    def _require_shapes(self, *arrays: tuple[NDArray[Any], tuple[int, ...]]) -> None:
        # Compiled code does not check its bounds.
        if any(array.shape != shape or not np.isfinite(array).all() for array, shape in arrays):
            raise ValueError("its numbers do not match its skills and items")


def _places(names: Iterable[str], known: Iterable[str]) -> Ints:
    place = {name: number for number, name in enumerate(known)}
    return np.array([place.get(name, POOLED) for name in names], np.int32)


def sigmoid(logits: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))


def auc(correct: Bools, predicted: NDArray[Any]) -> float:
    """The chance that a right answer is ranked above a wrong one; NaN unless there are both."""
    right, wrong = np.sort(predicted[correct]), np.sort(predicted[~correct])
    if not (len(right) and len(wrong)):
        return np.nan
    below = np.searchsorted(wrong, right, "left") + np.searchsorted(wrong, right, "right")
    return float(below.sum() / (2 * len(right) * len(wrong)))


def validation_rows(log: Log, rng: np.random.Generator) -> Bools:
    """A tenth of the learners. Where they are too few for that, the last tenth of each one's rows."""
    lengths = np.diff(log.starts)
    if count := int(VALIDATION_SHARE * len(lengths)):
        return np.repeat(rng.permutation(len(lengths)) < count, lengths)
    return np.asarray(log.positions >= (1 - VALIDATION_SHARE) * np.repeat(lengths, lengths))
