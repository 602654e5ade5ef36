"""The paper's second experiment: how much is learned when each tracer picks what to teach."""

import numpy as np

from ros_tdbkt.sim.experiments.worlds import MOST_SKILLS, STEPS, Cohort, PaperWorld
from ros_tdbkt.tracing import TRACERS, make_tracer
from ros_tdbkt.tracing.tracer import Floats

LESSON_EVERY = 20


def run_teaching(protocol: str, learners: int, seed: int) -> dict[str, Floats]:
    """Skills learned by each learner, by tracer. `optimal` knows what is mastered."""
    return {name: _teach(name, protocol == "corrected", learners, seed) for name in (*TRACERS, "optimal")}


def _teach(name: str, observe_as_taught: bool, learners: int, seed: int) -> Floats:
    cohort_rng, world_rng, lesson_rng = np.random.default_rng(seed).spawn(3)
    cohort = Cohort.draw(learners, cohort_rng)
    world = PaperWorld(cohort, world_rng)
    tracer = make_tracer(name, world.parameters) if name in TRACERS else None
    mastered, taught = cohort.mastered, np.array(False)
    for time in range(STEPS):
        beliefs = mastered.astype(float)
        if tracer:
            shown = world.observe(time, mastered if observe_as_taught else cohort.mastered)
            beliefs = tracer.step(time, shown, helped=taught, active=world.active)
        taught = np.array(False)
        if (time + 1) % LESSON_EVERY == 0:
            weakest = np.where(cohort.has_skill, beliefs, np.inf).argmin(axis=1, keepdims=True)
            taught = np.arange(MOST_SKILLS) == weakest
            mastered = mastered | (taught & (lesson_rng.random(taught.shape) < cohort.teachability))
    return np.asarray((mastered & ~cohort.mastered).sum(axis=1), dtype=float)
