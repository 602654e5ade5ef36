"""The paper's Step 3: skills from strategies and rules."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from ros_tdbkt.events.tracing import Strategy
from ros_tdbkt.models.strategy.rules import Rules
from ros_tdbkt.models.strategy.windows import Window

SCORES: dict[Strategy, float] = {"trial_and_error": 0.0, "sequential": 0.5, "whole_system": 1.0}
NO_EVIDENCE = 0.5  # Ours: there the paper's equation is 0 / 0.


def understanding(ml: float, r: int, i: int) -> float:
    """Equation 3: p = (ML + R) / (I + R)."""
    return (ml + r) / (i + r) if i + r else NO_EVIDENCE


class StrategyTracer:
    """One learner's sums, by skill."""

    def __init__(self) -> None:
        self._ml: dict[str, float] = defaultdict(float)
        self._r: Counter[str] = Counter()
        self._i: Counter[str] = Counter()

    def add_window(self, skills: Iterable[str], strategy: Strategy) -> None:
        """`skills` are those that the window's problem involves."""
        for skill in skills:
            self._ml[skill] += SCORES[strategy]
            self._i[skill] += 1

    def add_evidence(self, skill: str, firings: int) -> None:
        self._r[skill] += firings

    def belief(self, skill: str) -> float:
        return understanding(self._ml[skill], self._r[skill], self._i[skill])

    @property
    def beliefs(self) -> dict[str, float]:
        """Of the skills for which there is evidence."""
        return {skill: self.belief(skill) for skill in self._i + self._r}


def trace(some: Sequence[Window], strategies: Iterable[Strategy], rules: Rules) -> StrategyTracer:
    """Over one learner's windows. With no strategies, or no rules, the other half stands alone."""
    tracer = StrategyTracer()
    for window, strategy in zip(some, strategies, strict=False):
        tracer.add_window(window.play.skills, strategy)
    for _, group in groupby(some, lambda window: id(window.play)):
        own = list(group)
        for skill in rules:
            for time in (time for rule in rules[skill] for time in rule.firings(own[0].play)):
                # As in the paper it counts in each window that holds it. The last takes the play's end too.
                tracer.add_evidence(skill, sum(window.start <= time < window.end for window in own) or 1)
    return tracer
