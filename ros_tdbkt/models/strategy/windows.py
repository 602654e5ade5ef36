"""The paper's Step 1: windows of length tau every tau/2, and their features."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ros_tdbkt.events.tracing import Strategy
from ros_tdbkt.models.strategy.telemetry import TIME, Action, Label, Play
from ros_tdbkt.tracing.tracer import Floats

SHARED_FEATURES, FEATURES_PER_ACTION = 12, 2
MOST_ACTIONS = 50


class Window(NamedTuple):
    play: Play
    start: float
    end: float

    @property
    def moves(self) -> list[Action]:
        first, last = (bisect_left(self.play.actions, t, key=TIME) for t in self[1:])
        return [action for action in self.play.actions[first:last] if action.is_move]

    @property
    def label(self) -> Strategy | None:
        """The strategy that it was labelled with for more than half its length."""
        seconds: dict[Strategy | None, float] = {}
        for label, following in pairwise([*self.play.labels, Label(self.end, None)]):
            overlap = min(following.time, self.end) - max(label.time, self.start)
            seconds[label.strategy] = seconds.get(label.strategy, 0) + max(overlap, 0)
        return next((name for name in seconds if seconds[name] > (self.end - self.start) / 2), None)


def nth_window(play: Play, tau: float, n: int) -> Window:
    return Window(play, n * tau / 2, n * tau / 2 + tau)


def windows(plays: Iterable[Play], tau: float) -> list[Window]:
    """The whole ones. A play that is shorter than tau is padded to one, as if the learner sat on."""
    return [
        nth_window(play, tau, n) for play in plays for n in range(max(1, int(2 * play.seconds / tau) - 1))
    ]


def by_learner(plays: Iterable[Play], tau: float) -> dict[str, list[Window]]:
    grouped = defaultdict(list)
    for window in windows(plays, tau):
        grouped[window.play.learner].append(window)
    return grouped


def commonest_actions(some: Iterable[Window]) -> tuple[str, ...]:
    counts = Counter(move.name for window in some for move in window.moves)
    return tuple(sorted(name for name, _ in counts.most_common(MOST_ACTIONS)))


def features(some: Sequence[Window], actions: Sequence[str]) -> Floats:
    """A row for each window. Actions that are not listed count only towards the shared features."""
    width = SHARED_FEATURES + FEATURES_PER_ACTION * len(actions)
    return np.array([_features(window, actions) for window in some], dtype=float).reshape(-1, width)


def _features(window: Window, actions: Sequence[str]) -> list[float]:
    moves, tau = window.moves, window.end - window.start
    times = [move.time - window.start for move in moves]
    gaps = np.diff(times) if len(moves) > 1 else np.array([tau])
    objects = [move.object for move in moves if move.object]
    counts, latest = Counter(move.name for move in moves), {move.name: move.time for move in moves}
    return [
        60 * len(moves) / tau,
        *(gaps.min(), gaps.mean(), gaps.max(), gaps.std()),
        min(times, default=tau),
        tau - max(times, default=0),
        len(counts),
        len(set(objects)),
        sum(one == other for one, other in pairwise(objects)),  # Second thoughts about the same thing.
        (len(objects) - len(set(objects))) / max(len(objects), 1),
        sum(one.name != other.name for one, other in pairwise(moves)),
        *(counts[name] for name in actions),
        *(window.end - latest.get(name, window.start) for name in actions),
    ]
