"""What learners did and when, in any domain."""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple, get_args

from ros_tdbkt.events.tracing import Strategy

STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)
CORRECT, INCORRECT = ANSWERS = "correct", "incorrect"  # Not moves, but marks. Their object is a skill.
TIME = attrgetter("time")


class Action(NamedTuple):
    time: float  # Seconds into the play.
    name: str
    object: str = ""

    @property
    def is_move(self) -> bool:
        return self.name not in ANSWERS


class Label(NamedTuple):
    """Holds until the next one. None leaves a stretch unlabelled."""

    time: float
    strategy: Strategy | None


@dataclass
class Play:
    """One learner's go at one problem. Actions and labels are in order of time."""

    learner: str
    problem: str
    skills: tuple[str, ...] = ()
    actions: list[Action] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    seconds: float = 0.0

    def label_from(self, time: float, strategy: Strategy | None) -> None:
        self.labels = [*(label for label in self.labels if label.time < time), Label(time, strategy)]

    def strategy_at(self, time: float) -> Strategy | None:
        return next((label.strategy for label in reversed(self.labels) if label.time <= time), None)


def strategy_named(text: str) -> Strategy:
    """By our name, the paper's, or the paper's score."""
    words = text.lower().replace("&", " and ").replace("-", " ").replace("_", " ").replace(",", ".").split()
    if (name := "_".join(words).removesuffix("_thinking")) not in _SPELLINGS:
        raise ValueError(f"strategy must be {', '.join(STRATEGIES)} or empty, not {text[:40]!r}")
    return _SPELLINGS[name]


_SPELLINGS: dict[str, Strategy] = {
    **dict.fromkeys(("trial_and_error", "0", "0.0"), STRATEGIES[0]),
    **dict.fromkeys(("sequential", "0.5"), STRATEGIES[1]),
    **dict.fromkeys(("whole_system", "whole_circuit", "parallel", "1", "1.0"), STRATEGIES[2]),
}
