"""Which task comes next. The default is the paper's difficulty-vector rule (Equations 18 and 19)."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ros_tdbkt.errors import InputError
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.curriculum import require_known

Beliefs = Mapping[str, float]


def rating(task: str, beliefs: Beliefs, config: Config) -> float:
    """R: how hard the task should be for this learner."""
    return sum((1 - beliefs[skill]) * config.skills[skill].difficulty for skill in config.tasks[task].skills)


def information(task: str, beliefs: Beliefs, config: Config) -> float:
    """The bits about mastery that one attempt at each of the task's skills is expected to give."""
    bits = 0.0
    for name in config.tasks[task].skills:
        belief, skill = beliefs[name], config.skills[name]
        bits += _entropy(belief * (1 - skill.slip) + (1 - belief) * skill.guess)
        bits -= belief * _entropy(skill.slip) + (1 - belief) * _entropy(skill.guess)
    return bits


# Each policy's cost, of which it takes the least, and its reason.
POLICIES: dict[str, tuple[Callable[[str, Beliefs, Config], float], str]] = {
    "difficulty": (
        lambda task, beliefs, config: abs(rating(task, beliefs, config) - config.tutor.flow.ideal_rating),
        "the nearest to {ideal:g}",
    ),
    "random": (lambda *_: 0, "drawn at random out"),
    "fixed": (lambda task, _, config: list(config.tasks).index(task), "the first"),
    "information": (lambda *arguments: -information(*arguments), "the most informative"),
}


def select_task(beliefs: Beliefs, remaining: Sequence[str], seed: int, config: Config) -> tuple[str, float]:
    """The next task and its rating. The seed breaks ties."""
    if not remaining:
        raise InputError("no tasks remain")
    require_known(remaining, config.tasks, "task", "remaining")
    for skill in (skill for task in remaining for skill in config.tasks[task].skills):
        if not 0 <= beliefs.get(skill, math.nan) <= 1:
            raise InputError(f"beliefs: {skill} needs a value from 0 to 1")
    cost, _ = POLICIES[config.tutor.flow.task_policy]
    costs = {task: cost(task, beliefs, config) for task in remaining}
    least = min(costs.values())
    tied = sorted(task for task in remaining if math.isclose(costs[task], least, abs_tol=1e-9))
    chosen = tied[np.random.default_rng([seed, len(remaining)]).integers(len(tied))]
    return chosen, rating(chosen, beliefs, config)


def why_chosen(rating: float, choices: int, config: Config) -> str:
    _, reason = POLICIES[config.tutor.flow.task_policy]
    return f"rated {rating:.2f}, {reason.format(ideal=config.tutor.flow.ideal_rating)} of {choices} tasks"


def _entropy(chance: float) -> float:
    return -chance * math.log2(chance) - (1 - chance) * math.log2(1 - chance)
