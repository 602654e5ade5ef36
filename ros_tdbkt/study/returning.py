"""What a returning learner is likely to know, after their time away."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from ros_tdbkt.errors import InputError
from ros_tdbkt.models.catalogue import load
from ros_tdbkt.models.hawkes import Hawkes
from ros_tdbkt.models.log import Log
from ros_tdbkt.models.model import POOLED
from ros_tdbkt.study.answers import COLUMNS, read_answers
from ros_tdbkt.tutor.config import Config

_SUREST_PRIOR = 0.95  # A forecast over days must not outweigh what the learner is about to show.


def load_memory(path: Path, config: Config) -> Hawkes:
    if not (isinstance(model := load(path), Hawkes) and model.timed):
        raise InputError(f"{path}: must be a HawkesKT model, fitted to a log with times")
    if (model.skill_places(config.skills) == POOLED).all():
        raise InputError(f"{path}: knows none of the skills in skills.yaml")
    return model


def priors_on_return(
    model: Hawkes, visits: Sequence[Path], now: datetime, config: Config
) -> dict[str, float]:
    """For each skill that the model knows, the mastery that its forecast for the skill's tasks implies."""
    past = read_answers(visits)
    places = dict(zip(config.skills, model.skill_places(config.skills), strict=True))
    asked = [
        (name, skill)
        for name, task in config.tasks.items()
        for skill in task.skills
        if places[skill] != POOLED
    ]
    if past.empty or not asked:
        return {}
    # Each task is put to a copy of the learner, so that none is told the answer to another.
    time, order = max(now.timestamp(), past["timestamp"].max() + 1), len(past) + past["order_id"].max()
    questions = pd.DataFrame(
        [(task, order, task, time, skill, False) for task, skill in asked], columns=COLUMNS
    )
    copies = [past.assign(user_id=task) for task in questions["user_id"].unique()]
    log = Log.from_table(pd.concat([questions, *copies], ignore_index=True))
    is_question = log.source < len(questions)
    chances = pd.Series(model.predict(log)[is_question], log.source[is_question]).groupby(
        questions["skill_name"]
    )
    priors = {}
    for name, chance in chances.mean().items():
        skill = config.skills[name]
        mastery = (chance - skill.guess) / (1 - skill.slip - skill.guess)
        priors[name] = float(np.clip(mastery, 1 - _SUREST_PRIOR, _SUREST_PRIOR))
    return priors
