"""A simulated learner who moves between the three strategies. No number here is fitted to people."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ros_tdbkt.circuit.board import POLARISED, POSITIONS, SNAPS, Part, place
from ros_tdbkt.events.tracing import Strategy
from ros_tdbkt.events.types import Help
from ros_tdbkt.models.strategy.telemetry import STRATEGIES
from ros_tdbkt.sim.learner import Learner
from ros_tdbkt.tutor.config import Config

HEEDING_CHANCE = 0.6  # That being asked to predict ends a stretch of trial and error.
PULL_OF_GAPS = 4.0  # Log-odds towards trial and error, from knowing all of a task's skills to knowing none.

Range = tuple[float, float]


class Population(NamedTuple):
    """Each learner's habits are drawn evenly from these ranges."""

    tempo: Range = 0.4, 1.5  # Multiplies every reach and pause.
    try_sec: Range = 0.5, 2.0  # The usual pause between tries,
    step_sec: Range = 4.0, 8.0  # after a sequential step,
    plan_sec: Range = 12.0, 25.0  # before building a whole circuit,
    run_sec: Range = 0.5, 2.0  # and between its parts.
    spread: Range = 0.2, 0.5  # The SD of a pause's logarithm.
    stretch_sec: Range = 40.0, 90.0  # For which a strategy lasts.
    tries: Range = 1.5, 3.5  # With one part, on average.
    straying: Range = 0.2, 0.5  # The chance that a try is aimless,
    handling: Range = 0.3, 0.7  # that an aimless one turns or moves a part without putting it down,
    pressing: Range = 0.2, 0.5  # and that a finished attempt is put to the tutor.
    lapsing: Range = 0.0, 0.05  # The chance of acting once in another strategy's way.
    leaning: Range = -1.0, 1.0  # Log-odds towards trial and error.


TRAINING = "training"
POPULATIONS = {
    TRAINING: Population(),
    "slow": Population(tempo=(1.8, 3)),
    "hasty": Population(tempo=(0.15, 0.35)),
    "erratic": Population(spread=(0.6, 1), stretch_sec=(15, 40), lapsing=(0.15, 0.3)),
    "discreet": Population(tries=(1, 1.3), straying=(0.1, 0.25), handling=(0, 0), pressing=(0.02, 0.1)),
}


class Strategist(Learner):
    """The fewer of a task's skills they have, the likelier trial and error is: the paper's assumption."""

    def __init__(self, config: Config, rng: np.random.Generator, population: Population) -> None:
        super().__init__(config, rng)
        self._style = {name: rng.uniform(*bounds) for name, bounds in population._asdict().items()}
        self.strategy: Strategy | None = None
        self._now = self._stretch_ends = 0.0

    def act(self, time: float) -> bool:
        self._now = time
        return super().act(time)

    def start(self, time: float, task_id: str) -> None:
        super().start(time, task_id)
        self.strategy = None

    def _take_in(self, help: Help) -> None:
        asked_while_trying = help.kind == "predict" and self.strategy == "trial_and_error"
        if asked_while_trying and self._rng.random() < HEEDING_CHANCE:
            self._adopt("sequential")
        super()._take_in(help)

    def _adopt(self, strategy: Strategy) -> None:
        self.strategy, self._stretch_ends = strategy, self._now + self._lasting("stretch_sec")

    def _carry_on(self) -> Iterator[float]:
        if self.strategy is None or self._now >= self._stretch_ends:
            gaps = np.mean([skill not in self.mastered for skill in self._task.skills])
            pull = math.exp(self._style["leaning"] + PULL_OF_GAPS * (gaps - 0.5))
            odds = np.array([pull, 1, 1 / pull])
            self._adopt(STRATEGIES[self._rng.choice(len(odds), p=odds / odds.sum())])
        ways = self._try_something, self._take_one_step, self._build_it_all
        return ways[
            self._rng.integers(len(ways))
            if self._does("lapsing")
            else STRATEGIES.index(self.strategy or "sequential")
        ]()

    def _try_something(self) -> Iterator[float]:
        if self._built() and not self._failing:
            yield from self._look_over()
            return
        if self._built():
            if self._does("pressing"):
                yield from self._press()
            # Luck mends the circuit, and teaches nothing.
            if self._failing and self._tries(skill := self._any(sorted(self._failing))):
                self._failing.discard(skill)
                self._rethink()
        if self._built() or self._does("straying"):
            yield from self._stray()
        else:
            yield from self._move(*self._next_move(self._any), "try_sec")

    def _stray(self) -> Iterator[float]:
        """One part is tried in one way after another, and then the board is as it was."""
        before, counts = self._parts, Counter(part.part for part in self._parts)
        spare = [kind for kind in SNAPS if counts[kind] < self._config.kit[kind].count]
        old = self._any(before) if before and (not spare or self._does("handling")) else None
        others, tried = [part for part in before if part is not old], old
        kind = old.part if old else self._any(spare)
        for _ in range(self._rng.geometric(1 / self._style["tries"])):
            if tried and not self._does("handling"):
                yield from self._move(tried, others, "try_sec")
            turnable = tried and kind in POLARISED and len(tried.pegs) == 2 and self._rng.integers(2)
            tried = tried.reversed() if tried and turnable else self._against(others, kind)
            yield from self._move(tried, [*others, tried], "try_sec")
        assert tried
        yield from self._move(tried, before, "try_sec")

    def _take_one_step(self) -> Iterator[float]:
        if not self._built():
            yield from self._move(*self._next_move(self._along_the_loop), "step_sec")
        elif self._failing and self._parts and self._rng.integers(2):  # They check a part, and put it back.
            yield from self._move(self._parts[0], self._parts[1:], "step_sec")
        else:
            yield from self._look_over(share=1 / 3)

    def _build_it_all(self) -> Iterator[float]:
        if self._built():
            yield from self._look_over()
            return
        yield self._pause("plan_sec")
        while not self._built():
            yield from self._move(*self._next_move(), "run_sec")

    def _along_the_loop(self, missing: list[Part]) -> Part:
        """The battery still goes on last."""
        last = set(self._parts[-1].pegs) if self._parts else set()
        return min(missing, key=lambda part: (part.part == "B1", last.isdisjoint(part.pegs)))

    def _against(self, others: list[Part], kind: str) -> Part:
        """Anywhere, but as often as not on a snap of the last part."""
        while True:
            pegs = list(others[-1].pegs if others and self._rng.integers(2) else POSITIONS)
            if part := place(kind, self._any(pegs), int(self._rng.integers(4))):
                return part

    def _move(self, part: Part, parts_after: list[Part], pause: str) -> Iterator[float]:
        for seconds in self._touch(part, parts_after):
            yield seconds * self._style["tempo"]
        yield self._pause(pause)

    def _pause(self, habit: str) -> float:
        return self._lasting(habit) * self._style["tempo"]

    def _lasting(self, habit: str) -> float:
        return self._style[habit] * self._rng.lognormal(0, self._style["spread"])

    def _does(self, habit: str) -> bool:
        return self._rng.random() < self._style[habit]

    def _any[T](self, choices: list[T]) -> T:
        return choices[self._rng.integers(len(choices))]
