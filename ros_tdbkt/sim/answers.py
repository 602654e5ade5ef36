"""Answers from simulated learners whose skills depend on each other in a known way."""

import numpy as np
import pandas as pd

from ros_tdbkt.tracing.tracer import Bools

ITEMS_PER_SKILL, GUESS, SLIP, LEARN = 10, 0.2, 0.1, 0.15


def random_prerequisites(skills: int, rng: np.random.Generator) -> Bools:
    """[k, s] says that k needs s. The first fifth need nothing; the others need one or two before them."""
    needs = np.zeros((skills, skills), bool)
    for skill in range(max(skills // 5, 1), skills):
        needs[skill, rng.choice(skill, min(skill, int(rng.integers(1, 3))), replace=False)] = True
    return needs


def answers(needs: Bools, learners: int, each: int, rng: np.random.Generator) -> pd.DataFrame:
    """Skills are asked at random. One is known at first, or learned, only if all that it needs is known."""
    skills, everyone = len(needs), np.arange(learners)
    known, schooling = np.zeros((learners, skills), bool), rng.uniform(0.5, 0.9, learners)
    for skill in range(skills):
        known[:, skill] = known[:, needs[skill]].all(axis=1) & (rng.random(learners) < schooling)
    asked, correct = rng.integers(skills, size=(each, learners)), np.empty((each, learners), bool)
    for turn, now in enumerate(asked):
        correct[turn] = rng.random(learners) < np.where(known[everyone, now], 1 - SLIP, GUESS)
        known[everyone, now] |= (known | ~needs[now]).all(axis=1) & (rng.random(learners) < LEARN)
    names = [f"s{skill:0{len(str(skills))}}" for skill in range(skills)]
    return pd.DataFrame(
        {
            "user_id": everyone.repeat(each),
            "skill_name": pd.Categorical.from_codes(asked.T.ravel(), names),
            "problem_id": (
                asked * ITEMS_PER_SKILL + rng.integers(ITEMS_PER_SKILL, size=asked.shape)
            ).T.ravel(),
            "timestamp": np.ceil(rng.lognormal(3.5, 1.0, (learners, each))).cumsum(axis=1).ravel(),
            "correct": correct.T.ravel().astype(int),
        }
    )
