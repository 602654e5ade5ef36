"""Task selection by the difficulty vector (Equations 18 and 19 of the paper)."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ros_tdbkt.errors import InputError
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.curriculum import require_known


def rating(task: str, beliefs: Mapping[str, float], config: Config) -> float:
    """R: how hard the task should be for this learner."""
    return sum((1 - beliefs[skill]) * config.skills[skill].difficulty for skill in config.tasks[task].skills)


def select_task(
    beliefs: Mapping[str, float], remaining: Sequence[str], seed: int, config: Config
) -> tuple[str, float]:
    """The remaining task rated nearest the ideal V, and its rating. The seed breaks ties."""
    if not remaining:
        raise InputError("no tasks remain")
    require_known(remaining, config.tasks, "task", "remaining")
    for skill in (skill for task in remaining for skill in config.tasks[task].skills):
        if not 0 <= beliefs.get(skill, math.nan) <= 1:
            raise InputError(f"beliefs: {skill} needs a value from 0 to 1")
    ratings = {task: rating(task, beliefs, config) for task in remaining}
    distances = {task: abs(ratings[task] - config.tutor.flow.ideal_rating) for task in remaining}
    nearest = min(distances.values())
    tied = sorted(task for task in remaining if math.isclose(distances[task], nearest, abs_tol=1e-9))
    chosen = tied[np.random.default_rng([seed, len(remaining)]).integers(len(tied))]
    return chosen, ratings[chosen]
