"""What a learner's earlier answers say about the next one, as numbers of about unit size."""

from collections.abc import Iterator

import numpy as np

from ros_tdbkt.models.log import Ints, Log
from ros_tdbkt.models.logistic import IRT, Features, abilities, earlier
from ros_tdbkt.models.model import sigmoid
from ros_tdbkt.tracing.tracer import Floats

FADINGS = (0.0, 0.6, 0.9)  # With each further answer.
MEMORIES_SEC = (120, 3600, 7 * 86400)
MEMORIES_IN_ANSWERS = (5, 50)


def difficulty(irt: IRT, item_rows: np.ndarray, log: Log) -> Floats:
    """Each row's ease, the item's part in it, and how many rows that rests on."""
    item = irt.places(log)[1]
    return np.column_stack([irt.ease(log), irt.item_ease[item], np.log1p(item_rows[item]) / 3])


def features(log: Log, difficulties: Floats, ability_sd: float, timed: bool) -> Features:
    return np.column_stack(
        [each.astype(np.float32) for each in _columns(log, difficulties, ability_sd**2, timed)]
    )


def _columns(log: Log, difficulties: Floats, variance: float, timed: bool) -> Iterator[Floats]:
    ease, everything = difficulties[:, 0].copy(), np.zeros(len(log), np.int32)
    yield np.ones(len(log))
    yield from difficulties.T

    def ability(topic: Ints, ease: Floats, prior: float, drift: float) -> Floats:
        return abilities(log.learner, log.answer, topic, log.correct, ease, prior, drift)[0]

    overall = ability(everything, ease, variance, 0.0)
    in_skill = ability(log.skill, ease + overall, 0.7, 0.05)
    yield from (overall, in_skill, ease + overall + in_skill, ability(everything, ease, variance, 0.05))
    yield ability(log.skill, ease, 1.5, 0.1)
    surprise = log.correct - sigmoid(ease + overall)
    for topic in (everything, log.skill, log.item):
        yield from _practice(log, topic, surprise)
        if topic is not everything:
            yield from _recency(log, topic, log.answer.astype(float), MEMORIES_IN_ANSWERS)
        if timed:
            yield from _recency(log, topic, log.time, MEMORIES_SEC)
    yield earlier(log, everything, ease, 0.0) - ease
    yield earlier(log, log.skill, ease, 0.6) * 0.4


def _practice(log: Log, topic: Ints, surprise: Floats) -> Iterator[Floats]:
    right, wrong = earlier(log, topic, log.correct), earlier(log, topic, ~log.correct)
    yield from (np.log1p(right), np.log1p(wrong), np.log((right + 1) / (wrong + 1)), right + wrong == 0)
    for fading in FADINGS:
        yield earlier(log, topic, 2.0 * log.correct - 1, fading) * (1 - fading)
    yield earlier(log, topic, surprise, FADINGS[1])
    yield np.log1p(earlier(log, topic, log.correct, log.correct))  # The run of right answers,
    yield np.log1p(earlier(log, topic, ~log.correct, ~log.correct))  # or of wrong ones.


def _recency(log: Log, topic: Ints, clock: Floats, memories: tuple[int, ...]) -> Iterator[Floats]:
    met = earlier(log, topic, np.ones(len(log)), 0.0)
    gap = (clock - earlier(log, topic, clock, 0.0)) * met
    log_gap = np.log1p(gap) / 3
    yield from (log_gap, earlier(log, topic, log_gap, 0.0), log_gap * earlier(log, topic, log.correct, 0.0))
    for memory in memories:
        kept = np.exp(-np.minimum(gap / memory, 30))
        for outcome in (log.correct, ~log.correct):
            yield np.log1p(earlier(log, topic, outcome, kept) * kept)
