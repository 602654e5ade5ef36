"""Whole sessions of the real tutor with simulated learners, scored against their hidden mastery."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ros_tdbkt.events.tracing import Beliefs, Observations
from ros_tdbkt.events.types import Help, StepFound, TaskEnded, TaskGiven
from ros_tdbkt.sim.learner import LEARNING_CHANCE, Habits, Learner
from ros_tdbkt.sim.session import simulate
from ros_tdbkt.sim.strategist import Population, Strategist
from ros_tdbkt.tracing import TRACERS
from ros_tdbkt.tracing.estimator import Estimator
from ros_tdbkt.tracing.tracer import Floats
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.selection import POLICIES

ORACLE = "oracle"

# The learner's habits, and the share of observations that the camera gets wrong.
KINDS: dict[str, tuple[Habits | Population, float]] = {
    "usual": (Habits(), 0.0),
    "slow": (Habits(slowness=3), 0.0),
    "lucky": (Habits(luck=0.3), 0.0),
    "careless": (Habits(carelessness=0.25), 0.0),
    "forgetful": (Habits(forgetting=0.15), 0.0),
    "misread": (Habits(), 0.1),
    "struggling": (Habits(uptake=0.2), 0.0),
    # Not the habits that the shipped classifier was trained on.
    "tinkering": (Population(try_sec=(1, 3), spread=(0.4, 0.8), leaning=(0.5, 2)), 0.0),
}
NEITHER = "neither"
EXTRAS: dict[str, dict[str, object]] = {
    NEITHER: {"next_step": False, "strategy": "ignore"},
    "next-step": {"next_step": True, "strategy": "ignore"},
    "strategy": {"next_step": False, "strategy": "respond"},
    "both": {"next_step": True, "strategy": "respond"},
}
GAINS = "learned", "hints", "needless_hints", "solved", "minutes", "brier"


class Score(NamedTuple):
    learned: float  # Skills mastered at the end that were not at the start.
    hints: float  # Questions, hints, explanations and hand-overs with a skill.
    needless_hints: float  # Those on a skill that the learner had mastered.
    gaps: float  # Unmastered skills that a task called on.
    gaps_noticed: float  # Those whose belief fell below `help_below` while they were unmastered.
    sec_to_notice: float  # Summed over gaps: time in tasks with one, while it was open and unnoticed.
    solved: float
    minutes: float
    next_steps: float
    network_steps: float  # Those that came from earlier learners.
    predictions: float  # Asked for.
    brier: float  # Of the task's beliefs, over all steps.


def score_session(config: Config, tracer: str, kind: str, seed: int) -> Score:
    """The same seed is the same learner at the start, whatever the tracer."""
    habits, misread = KINDS[kind]
    rng = np.random.default_rng(seed)
    learner = (
        Learner(config, rng, habits=habits) if isinstance(habits, Habits) else Strategist(config, rng, habits)
    )
    at_start, step_sec = set(learner.mastered), config.tutor.tracing.step_sec
    estimate = _oracle(config, learner) if tracer == ORACLE else _tracer(config, tracer, misread, seed)
    needless: list[bool] = []
    open_sec: dict[str, float] = {}
    noticed: set[str] = set()
    errors: list[float] = []
    said: Counter[str] = Counter()
    solved = network_steps = 0
    for event in simulate(config, learner, seed, estimate):
        match event:
            case TaskGiven():
                skills = config.tasks[event.id].skills
            case Beliefs():
                errors += [(event.beliefs[skill] - (skill in learner.mastered)) ** 2 for skill in skills]
                for skill in set(skills) - learner.mastered - noticed:
                    open_sec[skill] = open_sec.get(skill, 0) + step_sec
                    if event.beliefs[skill] < config.tutor.pacing.help_below:
                        noticed.add(skill)
            case Help() if event.kind in LEARNING_CHANCE and event.skill:
                needless.append(event.skill in learner.mastered)
            case Help():
                said[event.kind] += 1
            case StepFound():
                network_steps += event.from_network
            case TaskEnded():
                solved += event.solved
    learned, waited_sec = len(learner.mastered - at_start), sum(open_sec.values())
    return Score(
        learned,
        len(needless),
        sum(needless),
        len(open_sec),
        len(noticed),
        waited_sec,
        solved,
        event.time / 60,
        said["next_step"],
        network_steps,
        said["predict"],
        float(np.mean(errors)),
    )


def _tracer(config: Config, name: str, misread: float, seed: int) -> Callable[[Observations], Beliefs]:
    estimator = Estimator(config.skills, replace(config.tutor.tracing, tracer=name))
    rng = np.random.default_rng([seed, 1])

    def through_a_poor_camera(seen: Observations) -> Beliefs:
        shown = {
            skill: None if value is None else value ^ (rng.random() < misread)
            for skill, value in seen.shown.items()
        }
        return estimator.update(replace(seen, shown=shown))

    return through_a_poor_camera if misread else estimator.update


def _oracle(config: Config, learner: Learner) -> Callable[[Observations], Beliefs]:
    def truth(seen: Observations) -> Beliefs:
        known = {skill: float(skill in learner.mastered) for skill in config.skills}
        return Beliefs(time=seen.time, task=seen.task, step=seen.step, beliefs=known, priors=known)

    return truth


class Arm(NamedTuple):
    tracer: str
    policy: str
    kind: str
    extras: str = NEITHER


def standard_arms() -> list[Arm]:
    """One thing varies at a time."""
    return [
        *(Arm(tracer, "difficulty", "usual") for tracer in (*TRACERS, ORACLE)),
        *(Arm(tracer, policy, "usual") for policy in list(POLICIES)[1:] for tracer in ("tdbkt", "filter")),
        *(
            Arm(tracer, "difficulty", kind)
            for kind in list(KINDS)[1:]
            for tracer in ("tdbkt", "filter", ORACLE)
        ),
        *(
            Arm("filter", "difficulty", kind, extras)
            for kind in ("usual", "struggling", "tinkering")
            for extras in ("next-step", "strategy")
        ),
    ]


def run_tutoring(config: Config, arms: Sequence[Arm], learners: int, seed: int, jobs: int) -> Iterator[Score]:
    """Each arm's scores in turn. Every arm meets the same learners."""
    seeds = np.random.SeedSequence(seed).generate_state(learners).tolist()
    with ProcessPoolExecutor(jobs) as pool:
        for arm in arms:
            score = partial(
                score_session,
                config.changed("flow", task_policy=arm.policy, **EXTRAS[arm.extras]),
                arm.tracer,
                arm.kind,
            )
            yield from pool.map(score, seeds, chunksize=5)


def gains(scores: Mapping[Arm, Sequence[Score]]) -> dict[Arm, dict[str, Floats]]:
    """What its extras add for each learner, in every arm that was also run with neither."""
    measures = {arm: summarise(scores[arm]) for arm in scores}
    return {
        arm: {name: measures[arm][name] - measures[without][name] for name in GAINS}
        for arm in scores
        if (without := arm._replace(extras=NEITHER)) in scores and without != arm
    }


def summarise(scores: Sequence[Score]) -> dict[str, Floats]:
    """The measures of each learner. The wait is per gap, for those who had one."""
    measures = dict(zip(Score._fields, np.array(scores, dtype=float).T, strict=True))
    gaps = measures["gaps"]
    measures["sec_to_notice"] = measures["sec_to_notice"][gaps > 0] / gaps[gaps > 0]
    return measures
