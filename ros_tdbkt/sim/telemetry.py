"""Labelled telemetry from simulated learners, whose strategies and mastery are known."""

from dataclasses import replace

import numpy as np

from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.models.strategy.telemetry import Play
from ros_tdbkt.sim.session import simulate
from ros_tdbkt.sim.strategist import POPULATIONS, Strategist
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.visit import Visit


def labelled_session(config: Config, population: str, name: str, seed: int) -> tuple[list[Play], set[str]]:
    """The plays, and the skills that were mastered at the end."""
    learner, session = Strategist(config, np.random.default_rng(seed), POPULATIONS[population]), Visit(config)
    for event in simulate(config, learner, seed, session=session):
        if (
            isinstance(event, Observations)
            and session.plays[-1].strategy_at(event.task_time) != learner.strategy
        ):
            session.plays[-1].label_from(event.task_time, learner.strategy)
    return [replace(play, learner=name) for play in session.plays], learner.mastered
