"""The paper's first experiment: how near each tracer's beliefs are to the truth."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ros_tdbkt.sim.experiments.worlds import STEPS, WORLDS, Cohort, PersistentWorld
from ros_tdbkt.tracing import TRACERS, make_tracer
from ros_tdbkt.tracing.tracer import Bools, Floats

REPORTED_STEPS = (30, 80, 130, 180)


def brier(b: Floats, T: Bools) -> Floats:
    return (b - T) ** 2


def log_loss(b: Floats, T: Bools) -> Floats:
    return -np.log(np.maximum(np.where(T, b, 1 - b), 1e-15))


def published_divergence(b: Floats, T: Bools, e: float = 0.001) -> Floats:
    """What the paper's figures measure. It lacks a bracket, so it is not a KL divergence."""
    return b * np.log(b + e / (T + e)) + (1 - b + e) * np.log((1 - b + e) / (1 - T + e))


MEASURES: dict[str, Callable[[Floats, Bools], Floats]] = {
    "brier": brier,
    "log_loss": log_loss,
    "divergence": published_divergence,
}


@dataclass(frozen=True)
class Accuracy:
    scores: dict[str, dict[int, dict[str, Floats]]]  # By measure, reported step and tracer: one per learner.
    curves: dict[str, dict[str, list[float]]]  # By measure and tracer: the mean at every step.
    examples: dict[bool, dict[str, list[float]]]  # By mastery: one skill's observations and beliefs.


def run_accuracy(
    world_name: str, learners: int, seed: int, slowness: float = 1.0, curves: bool = False
) -> Accuracy:
    """All tracers watch the same learners. `slowness` scales true attempt times, unknown to them."""
    rng = np.random.default_rng(seed)
    cohort = Cohort.draw(learners, rng)
    world = WORLDS[world_name](cohort, rng, slowness)
    tracers = {name: make_tracer(name, world.parameters) for name in TRACERS}
    result = Accuracy(
        {m: {} for m in MEASURES},
        {m: defaultdict(list) for m in MEASURES},
        {m: defaultdict(list) for m in (True, False)},
    )
    for time in range(STEPS):
        shown = world.observe(time)
        beliefs = {name: tracer.step(time, shown, active=world.active) for name, tracer in tracers.items()}
        if isinstance(world, PersistentWorld):
            beliefs["floor"] = world.floor(time)
        for mastered, example in result.examples.items():
            for name, values in {"shown": shown, **beliefs}.items():
                example[name].append(values.flat[np.argmax(cohort.mastered == mastered)])
        reported = time + 1 in REPORTED_STEPS
        for name, measure in MEASURES.items() if reported or curves else ():
            scores = {
                tracer: cohort.per_learner(measure(b, cohort.mastered)) for tracer, b in beliefs.items()
            }
            if reported:
                result.scores[name][time + 1] = scores
            for tracer in scores if curves else ():
                result.curves[name][tracer].append(scores[tracer].mean())
    return result
