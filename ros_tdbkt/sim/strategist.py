"""A simulated learner who moves between the three strategies. No number here is fitted to people."""

import math
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from ros_tdbkt.circuit.board import POLARISED, POSITIONS, SNAPS, Part, place
from ros_tdbkt.events.tracing import Strategy
from ros_tdbkt.events.types import Help
from ros_tdbkt.models.strategy.telemetry import STRATEGIES
from ros_tdbkt.sim.learner import Learner
from ros_tdbkt.tutor.config import Config

HEEDING_CHANCE = 0.6  # That being asked to predict ends a stretch of trial and error.
PULL_OF_GAPS = 4.0  # Log-odds towards trial and error, from knowing all of a task's skills to knowing none.

T = TypeVar("T")
Range = tuple[float, float]


class Population(NamedTuple):
    """Each learner's habits are drawn evenly from these ranges."""

    try_sec: Range = 0.5, 2.0  # The usual pause between tries,
    step_sec: Range = 4.0, 8.0  # after a sequential step,
    plan_sec: Range = 12.0, 25.0  # before building a whole circuit,
    run_sec: Range = 0.5, 2.0  # and between its parts.
    spread: Range = 0.2, 0.5  # The SD of a pause's logarithm.
    stretch_sec: Range = 40.0, 90.0  # For which a strategy lasts.
    straying: Range = 0.4, 0.7  # The chance that a try is aimless,
    handling: Range = 0.3, 0.7  # that an aimless one turns or moves a part,
    pressing: Range = 0.2, 0.5  # and that a finished attempt is put to the tutor.
    lapsing: Range = 0.0, 0.05  # The chance of acting once in another strategy's way.
    leaning: Range = -1.0, 1.0  # Log-odds towards trial and error.


TRAINING = "training"
POPULATIONS = {
    TRAINING: Population(),
    "slow": Population(try_sec=(2, 5), step_sec=(8, 16), plan_sec=(25, 50), run_sec=(2, 5)),
    "hasty": Population(try_sec=(0.1, 0.5), step_sec=(1.5, 4), plan_sec=(4, 12), run_sec=(0.1, 0.5)),
    "erratic": Population(spread=(0.6, 1), stretch_sec=(15, 40), lapsing=(0.15, 0.3)),
    "discreet": Population(straying=(0.15, 0.4), handling=(0, 0), pressing=(0.02, 0.1)),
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
        self.strategy, self._stretch_ends = strategy, self._now + self._pause("stretch_sec")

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
        """Something aimless, and its undoing."""
        before = self._parts
        if before and self._does("handling"):
            old = self._any(before)
            turnable = old.part in POLARISED and len(old.pegs) == 2
            touched = old.reversed() if turnable else self._anywhere(old.part)
            after = [touched if part is old else part for part in before]
        elif spare := [
            kind for kind in SNAPS if sum(p.part == kind for p in before) < self._config.kit[kind].count
        ]:
            touched = self._anywhere(self._any(spare))
            after = [*before, touched]
        else:
            touched, after = before[-1], before[:-1]
        yield from self._move(touched, after, "try_sec")
        yield from self._move(touched, before, "try_sec")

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

    def _anywhere(self, kind: str) -> Part:
        while not (part := place(kind, self._any(list(POSITIONS)), int(self._rng.integers(4)))):
            pass
        return part

    def _move(self, part: Part, parts_after: list[Part], pause: str) -> Iterator[float]:
        yield from self._touch(part, parts_after)
        yield self._pause(pause)

    def _pause(self, habit: str) -> float:
        return self._style[habit] * self._rng.lognormal(0, self._style["spread"])

    def _does(self, habit: str) -> bool:
        return self._rng.random() < self._style[habit]

    def _any(self, choices: list[T]) -> T:
        return choices[self._rng.integers(len(choices))]
