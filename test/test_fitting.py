import json

import numpy as np
import pytest
from msgspec.structs import replace
from test_records import written

from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.sim.session import seeded_learner, simulate
from ros_tdbkt.tracing.estimator import TracedSkill
from ros_tdbkt.tracing.fitting import NAMES, fit
from ros_tdbkt.tutor.config import load_config

START = TracedSkill(guess=0.2, slip=0.2, attempt_time=30)
SENSOR_ERROR = 0.04


def drawn_skills(count, rng):
    """Truths that differ from where the fit starts."""
    return {
        f"skill{index}": TracedSkill(
            prior=rng.uniform(0.3, 0.7),
            guess=rng.uniform(0.05, 0.4),
            slip=rng.uniform(0.05, 0.4),
            attempt_time=rng.uniform(12, 60),
        )
        for index in range(count)
    }


def session(skills, rng, tasks=6, steps=90):
    """One learner, acted out event by event with none of the filter's code."""
    prior, guess, slip, limit = np.array(
        [[getattr(skill, name) for name in NAMES] for skill in skills.values()]
    ).T
    mastered, observations = rng.random(len(skills)) < prior, []
    for task in range(tasks):
        right = rng.random(len(skills)) < np.where(mastered, 1 - slip, guess)
        tried_at = np.where(rng.random(len(skills)) < 0.25, rng.exponential(limit), rng.uniform(0, limit))
        lifted, effort = np.zeros(len(skills), bool), 0.0
        for time in range(steps):
            active, hidden, last = rng.random() < 1 / 3, rng.random() < 0.2, time == steps - 1
            effort += (2 if active else 0.5) * (time > 0)
            placed = right & ((tried_at <= effort) | last)
            lifted = placed & (lifted ^ (rng.random(len(skills)) < np.where(lifted, 0.095, 0.015)))
            seen = (placed & ~lifted) ^ (rng.random(len(skills)) < SENSOR_ERROR)
            shown = (
                dict.fromkeys(skills)
                if hidden and not last
                else dict(zip(skills, seen.tolist(), strict=True))
            )
            finished = tuple(skills) if last else ()
            observations.append(
                Observations(
                    time=0, task=task, step=0, task_time=time, shown=shown, finished=finished, active=active
                )
            )
    return observations


def test_twenty_sessions_give_back_the_true_parameters(config):
    rng = np.random.default_rng(0)
    truth = drawn_skills(15, rng)
    result = fit([session(truth, rng) for _ in range(20)], dict.fromkeys(truth, START), config.tutor.tracing)
    cases = [
        (getattr(truth[skill], name), getattr(START, name), result.skills[skill][name], name)
        for skill in truth
        for name in NAMES
    ]
    assert 0.8 <= np.mean([found.low <= true <= found.high for true, _, found, _ in cases]) < 1
    for parameter in NAMES[1:]:
        errors = np.array(
            [(found.value - true, start - true) for true, start, found, name in cases if name == parameter]
        )
        after, before = np.abs(errors).mean(axis=0)
        assert after < 0.7 * before, parameter
    assert result.sensor_error.value == pytest.approx(SENSOR_ERROR, abs=0.002)


def test_few_data_move_little_and_none_move_nothing(config):
    rng = np.random.default_rng(1)
    truth = {"seen": replace(START, guess=0.45)}
    result = fit([session(truth, rng, tasks=1)], {"seen": START, "unseen": START}, config.tutor.tracing)
    assert [result.skills["unseen"][name].value for name in NAMES] == pytest.approx(
        [0.5, 0.2, 0.2, 30], rel=0.05
    )
    guess = result.skills["seen"]["guess"]
    assert guess.low < 0.1 < guess.value < 0.3 < guess.high
    assert result.attempts == {"seen": 1, "unseen": 0}


def test_fit_writes_a_configuration_that_the_nodes_load(tdbkt, config, tmp_path):
    short = config.changed("flow", tasks=1)
    for seed in range(3):
        written(tmp_path / "sessions", short, list(simulate(short, seeded_learner(short, seed), seed)))
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / "tutor.yaml").write_text("flow: {tasks: 4}")
    report = json.loads(tdbkt("fit", "sessions", "--config", "lab", "--out", "fitted", "--json").stdout)
    fitted = load_config(tmp_path / "fitted")
    assert report["sessions"] == 3
    assert fitted.skills["led"].attempt_time == pytest.approx(
        report["skills"]["led"]["attempt_time"]["value"], rel=1e-2
    )
    assert fitted.skills["led"].attempt_time != config.skills["led"].attempt_time
    assert fitted.skills["or_gate"] == config.skills["or_gate"]
    assert fitted.tutor.tracing.sensor_error < 0.05
    assert fitted.tutor.flow.tasks == 4
    assert "already exists" in tdbkt("fit", "sessions", "--out", "fitted", status=2).stderr
