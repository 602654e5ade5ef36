"""A simulated learner: hidden mastery, two hands, and ears for the robot."""

import math
from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ros_tdbkt.circuit.board import Board, Part
from ros_tdbkt.circuit.layout import FREE_COLUMNS, WIRE, build, moved
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.types import Help, Test
from ros_tdbkt.sim.mistakes import Stopgap, flawed_plan
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.curriculum import Task
from ros_tdbkt.tutor.questions import Question

# Chosen to be plausible; none is fitted to people.
LEARNING_CHANCE = {"question": 0.25, "hint": 0.5, "explanation": 0.8, "hand_over": 0.6, "name_part": 0.6}
FOLLOWING_CHANCE, STEP_LEARNING_CHANCE = 0.9, 0.25
STOPGAP_CHANCES = {Stopgap.LOOKALIKE: 0.45, Stopgap.GAP: 0.35, Stopgap.WIRE: 0.2}
FIDDLE_CHANCE = 0.08
THINK_SEC, REACH_SEC, CHECK_SEC, PUZZLE_SEC = (1.5, 5.0), (1.0, 2.5), (3.0, 8.0), (50.0, 110.0)
LISTEN_SEC, HAND_OVER_SEC, READ_SEC = 4.0, 9.0, 20.0


class Habits(NamedTuple):
    """Ways to differ from the learner that the skills file describes."""

    slowness: float = 1.0  # Multiplies the time spent thinking.
    luck: float = 0.0  # Is added to every chance of a guess,
    carelessness: float = 0.0  # and this to every chance of a slip.
    forgetting: float = 0.0  # The chance of losing each skill between tasks.
    uptake: float = 1.0  # Multiplies every chance of learning from help.


USUAL = Habits()
FIRST = itemgetter(0)


class Learner:
    """Builds what they believe to be right. Call `act` with the time, then look at `board` and `hand_at`."""

    def __init__(
        self,
        config: Config,
        rng: np.random.Generator,
        mastered: set[str] | None = None,
        habits: Habits = USUAL,
    ) -> None:
        self._config, self._rng, self._habits = config, rng, habits
        drawn = {name for name, skill in config.skills.items() if rng.random() < skill.prior}
        self.mastered = drawn if mastered is None else set(mastered)
        self.hand_at: str | None = None
        self._parts: list[Part] = []
        self._heard: list[Help] = []
        self._received: set[str] = set()
        self._actions: Iterator[float] | None = None
        self._busy_until = 0.0
        self._pressed, self._building, self.choice = False, False, 0

    @property
    def board(self) -> Board:
        return Board(tuple(self._parts))

    def start(self, time: float, task_id: str) -> None:
        self.mastered -= {
            name for name in self._config.skills if self._rng.random() < self._habits.forgetting
        }
        self._take_on(time, self._config.tasks[task_id])

    def face(self, time: float, question: Question, test: Test) -> None:
        """A circuit to complete is put before them. An answer appears in `choice`."""
        self.choice = 0
        if task := question.task:
            self._take_on(time, task, question.parts_in(test), turned=test == "post")
        else:
            self.hand_at, self._actions, self._busy_until = None, self._choose(question), time + READ_SEC

    def clear(self, time: float) -> None:
        self._actions, self._busy_until, self._building = self._sweep(), time + LISTEN_SEC, False
        self._heard.clear()

    def _sweep(self) -> Iterator[float]:
        if self._parts:
            yield from self._reach(self._parts[0], [])
        yield math.inf

    def _choose(self, question: Question) -> Iterator[float]:
        knows = all(self._tries(skill) for skill in question.skills)
        self.choice = question.answer if knows else 1 + question.answer % len(question.options)
        yield math.inf

    def _take_on(self, time: float, task: Task, given: tuple[Part, ...] = (), turned: bool = False) -> None:
        self._task, self._given, self._building = task, bool(given), True
        self._failing = {skill for skill in self._task.skills if not self._tries(skill)}
        kinds = list(STOPGAP_CHANCES)
        chances = list(STOPGAP_CHANCES.values())
        self._stopgaps = {
            part: kinds[self._rng.choice(len(kinds), p=chances)] for part in self._task.goal.parts
        }
        self._placement = int(self._rng.integers(FREE_COLUMNS + 1)), bool(self._rng.integers(2))
        if given:
            self._parts, self._placement = list(given), (0, turned)
        self._warned = self._guided = False
        self._heard.clear()
        self._received.clear()
        self._rethink()
        self.hand_at, self._actions, self._busy_until = None, self._work(), time + LISTEN_SEC

    def hear(self, help: Help) -> None:
        if self._building:
            self._heard.append(help)

    def receive(self, part: str) -> None:
        self._received.add(part)

    def expects_part(self, time: float) -> bool:
        """Whether by then they will have looked for a part that the robot offered."""
        return any(help.kind == "hand_over" for help in self._due(time))

    def act(self, time: float) -> bool:
        """Carries on until `time`. Returns whether they pressed Finish."""
        if self._actions is None:
            return False
        for help in self._due(time):
            self._heard.remove(help)
            self._take_in(help)
        self._pressed = False
        if time >= self._busy_until:
            self._busy_until = time + next(self._actions)
        return self._pressed

    def _due(self, time: float) -> list[Help]:
        # Reactions count from when the tutor spoke, so they do not depend on how soon the words arrived.
        return [
            h
            for h in self._heard
            if time >= h.time + (HAND_OVER_SEC if h.kind == "hand_over" else LISTEN_SEC)
        ]

    def _tries(self, name: str) -> bool:
        skill = self._config.skills[name]
        slip, guess = skill.slip + self._habits.carelessness, skill.guess + self._habits.luck
        return self._rng.random() < (1 - slip if name in self.mastered else guess)

    def _take_in(self, help: Help) -> None:
        if help.kind == "next_step":
            self._follow(help)
            return
        failing = set(self._failing)
        if help.kind in LEARNING_CHANCE and help.skill:
            if self._rng.random() < LEARNING_CHANCE[help.kind] * self._habits.uptake:
                self.mastered.add(help.skill)
            if help.skill in self.mastered or help.kind == "name_part" or help.part in self._received:
                self._failing.discard(help.skill)
        elif help.kind == "feedback":
            self._failing = {skill for skill in sorted(failing) if not self._tries(skill)}
        elif help.kind in ("wrong_part", "warning"):
            self._stopgaps = dict.fromkeys(self._stopgaps, Stopgap.GAP)
        mended = self._failing != failing or help.part == "B1"
        self._warned = help.kind == "warning" or (self._warned and not mended)
        # They stay with the robot's layout until they have an idea of their own.
        self._guided &= not (self._failing != failing or help.kind == "warning")
        if not self._guided:
            self._rethink()

    def _follow(self, step: Help) -> None:
        if self._rng.random() >= FOLLOWING_CHANCE:
            return
        own = {part.canonical(): part for part in self._parts}
        self._target, self._guided = [own.get(part, part) for part in step.after], True
        self._failing.discard(step.skill)
        if step.skill and self._rng.random() < STEP_LEARNING_CHANCE * self._habits.uptake:
            self.mastered.add(step.skill)

    def _rethink(self) -> None:
        failing = {self._config.skills[skill].check for skill in self._failing}
        roles = flawed_plan(self._task.goal, failing, self._stopgaps)
        battery = [roles.pop("battery")]
        # The parts that the task names come to mind first; the battery goes on last.
        steps = sorted(roles.values(), key=lambda part: part.part == WIRE) + ([] if self._warned else battery)
        while True:
            try:
                self._target = [moved(part, *self._placement) for part in build(steps, self._config.kit)]
                return
            except InputError:
                steps.pop()  # The mistake takes more wire than the kit holds.

    def _work(self) -> Iterator[float]:
        """What the learner does, as the seconds that each action takes."""
        if self._parts and not self._given:
            yield from self._reach(self._parts[0], [])
        while True:
            yield from self._carry_on()

    def _carry_on(self) -> Iterator[float]:
        return self._look_over() if self._built() else self._reach(*self._next_move())

    def _look_over(self, share: float = 1) -> Iterator[float]:
        """Then presses Finish, unless they have thought better of the circuit."""
        for _ in range(
            round(self._seconds(PUZZLE_SEC) * share if self._failing else self._seconds(CHECK_SEC))
        ):
            yield 1
            if not self._built():
                return
        yield from self._press()

    def _press(self) -> Iterator[float]:
        self._pressed = True
        yield 2 * LISTEN_SEC

    def _built(self) -> bool:
        return set(self._parts) == set(self._target)

    def _next_move(self, choose: Callable[[list[Part]], Part] = FIRST) -> tuple[Part, list[Part]]:
        """The part to touch, and the board afterwards."""
        if surplus := [part for part in self._parts if part not in self._target]:
            lifted = min(surplus, key=lambda part: part.part != "B1")
        elif self._parts and self._rng.random() < FIDDLE_CHANCE:
            lifted = self._parts[-1]
        else:
            placed = choose([part for part in self._target if part not in self._parts])
            return placed, [*self._parts, placed]
        return lifted, [part for part in self._parts if part != lifted]

    def _reach(self, part: Part, parts_after: list[Part]) -> Iterator[float]:
        yield from self._touch(part, parts_after)
        yield self._seconds(THINK_SEC) * self._habits.slowness

    def _touch(self, part: Part, parts_after: list[Part]) -> Iterator[float]:
        self.hand_at = part.pegs[len(part.pegs) // 2]
        yield self._seconds(REACH_SEC)
        self._parts, self.hand_at = parts_after, None

    def _seconds(self, bounds: tuple[float, float]) -> float:
        return self._rng.uniform(*bounds)
