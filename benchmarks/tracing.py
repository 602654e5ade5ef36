"""Times the tracers: a cohort at once against one learner at a time, and a live step."""

import time
from dataclasses import replace

import msgspec
import numpy as np

from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.sim.experiments.worlds import STEPS, Cohort, PaperWorld
from ros_tdbkt.tracing import TRACERS, Parameters, make_tracer
from ros_tdbkt.tracing.estimator import Estimator
from ros_tdbkt.tracing.tracer import Floats
from ros_tdbkt.tutor.config import load_config

LEARNERS, LIVE_STEPS, BLOCK = 1000, 30_000, 2000


def final_beliefs(parameters: Parameters, observations: Floats) -> Floats:
    tracers = [make_tracer(name, parameters) for name in TRACERS]
    for step, shown in enumerate(observations):
        beliefs = [tracer.step(step, shown, active=True) for tracer in tracers]
    return np.array(beliefs)


def cohort() -> None:
    rng = np.random.default_rng(0)
    learners = Cohort.draw(LEARNERS, rng)
    world = PaperWorld(learners, rng)
    observations = np.array([world.observe(step) for step in range(STEPS)])
    began = time.process_time()
    together = final_beliefs(world.parameters, observations)
    together_sec, began = time.process_time() - began, time.process_time()
    for one in range(LEARNERS):
        own = {name: getattr(learners, name)[one] for name in ("guess", "slip", "attempt_time")}
        alone = final_beliefs(replace(world.parameters, **own), observations[:, one])
        np.testing.assert_allclose(alone, together[:, one], atol=1e-9)
    alone_sec = time.process_time() - began
    print(f"{LEARNERS} learners: {together_sec:.2f} s at once, {alone_sec:.1f} s one by one")
    print(f"ratio {alone_sec / together_sec:.0f}")


def live() -> None:
    config, rng = load_config(), np.random.default_rng(0)
    for name in ("tdbkt", "filter"):
        estimator = Estimator(config.skills, msgspec.structs.replace(config.tutor.tracing, tracer=name))
        costs = []
        for step, shown in enumerate((rng.random((LIVE_STEPS, len(config.skills))) < 0.5).tolist()):
            seen = Observations(
                time=step,
                task=1,
                step=step,
                task_time=step,
                shown=dict(zip(config.skills, shown, strict=True)),
            )
            began = time.process_time()
            estimator.update(seen)
            costs.append(1e6 * (time.process_time() - began))
        early, late = np.median(costs[:BLOCK]), np.median(costs[-BLOCK:])
        print(f"{name}: a live step takes {early:.0f} µs at first, {late:.0f} µs after {LIVE_STEPS} steps")


if __name__ == "__main__":
    cohort()
    live()
