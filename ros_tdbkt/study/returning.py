"""What a returning learner is likely to know, after their time away."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.types import Event, Header
from ros_tdbkt.models.catalogue import load
from ros_tdbkt.models.hawkes import Hawkes
from ros_tdbkt.models.log import Log
from ros_tdbkt.models.model import POOLED
from ros_tdbkt.study.answers import COLUMNS, answers_of
from ros_tdbkt.study.results import summarise
from ros_tdbkt.tutor.config import MEMORY, Config

NEXT_TASK_SEC = 300  # After the last task began, when the next would have.
SUREST_PRIOR = 0.95  # A forecast over days must not outweigh what the learner is about to show.


def load_memory(config: Config) -> Hawkes:
    path = Path(config.directory, MEMORY)
    if not (isinstance(model := load(path), Hawkes) and model.timed):
        raise InputError(f"{path}: must be a HawkesKT model, fitted to a log with times")
    if (model.skill_places(skill for task in config.tasks.values() for skill in task.skills) == POOLED).all():
        raise InputError(f"{path}: knows none of the tasks' skills")
    return model


def forecast_priors(
    beliefs: Mapping[str, float], visits: Sequence[tuple[Header, list[Event]]], now: datetime, config: Config
) -> dict[str, float]:
    """Moves each belief by the change in the model's forecast, so a model that knows little moves it little.

    For a skill that was attempted, the change is since the last visit. For another, it is from a newcomer.
    """
    results = (summarise(header, number, events) for number, (header, events) in enumerate(visits, 1))
    model, past = load_memory(config), pd.DataFrame(answers_of("", results), columns=COLUMNS)
    if past.empty:
        return {}
    left = past["timestamp"].max() + NEXT_TASK_SEC
    then, newcomer = _chances(model, past, left, config), _chances(model, past[:0], left, config)
    priors = {}
    for name, chance in _chances(model, past, max(now.timestamp(), left), config).items():
        skill, before = config.skills[name], then if name in set(past["skill_name"]) else newcomer
        moved = beliefs.get(name, skill.prior) + (chance - before[name]) / (1 - skill.slip - skill.guess)
        priors[name] = float(np.clip(moved, 1 - SUREST_PRIOR, SUREST_PRIOR))
    return priors


def _chances(model: Hawkes, past: pd.DataFrame, time: float, config: Config) -> dict[str, float]:
    """Of showing each skill that the model knows, as a mean over its tasks."""
    known = set(compress(config.skills, model.skill_places(config.skills) != POOLED))
    # Each task is put to a copy of the learner, so that none is told the answer to another.
    rows: list[tuple[object, ...]] = [
        (name, -1, name, time, skill, False)
        for name, task in config.tasks.items()
        for skill in task.skills
        if skill in known
    ]
    questions = len(rows)
    rows += [(name, *row[1:]) for name in config.tasks for row in past.itertuples(index=False)]
    table = pd.DataFrame(rows, columns=COLUMNS)
    log = Log.from_table(table)
    chances = pd.Series(model.predict(log), log.source).sort_index()[:questions]
    return dict(chances.groupby(table["skill_name"]).mean())
