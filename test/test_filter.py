import itertools
import math

import numpy as np
import pytest

from ros_tdbkt.errors import InputError
from ros_tdbkt.tracing import TRACERS, Dynamics, Parameters, make_tracer

SURE = 1e-9


def run(shown, parameters=None, first=0, **inputs):
    tracer = make_tracer("filter", parameters)
    return [tracer.step(time, value, **inputs).copy() for time, value in enumerate(shown, first)]


def test_in_the_papers_world_it_is_bayes_rule_on_every_frame():
    shown = np.random.default_rng(0).integers(2, size=40)
    dynamics = Dynamics(reattempt=1, late=0, building_pace=1)
    beliefs = run(
        shown, Parameters(0.4, 0.2, 0.25, 30, sensor_error=SURE, dynamics=dynamics), first=1, active=True
    )
    odds = 0.4 / 0.6
    for time, (value, belief) in enumerate(zip(shown, beliefs, strict=True), 1):
        tried = min(1, time / 30)
        odds *= 0.75 / 0.2 if value else (1 - tried * 0.75) / (1 - tried * 0.2)
        assert belief == pytest.approx(odds / (1 + odds), rel=1e-6)


def test_it_agrees_with_summing_over_every_history():
    """A history is the step of the attempt, its result, and the steps on which the part is lifted."""
    shown, limit, error, lift, back = [0, 1, None, 0, 1, 1], 4, 0.1, 1 - math.exp(-0.2), 1 - math.exp(-1 / 3)
    weight = {True: 0.0, False: 0.0}
    for mastered, right, tried_at in itertools.product([True, False], [True, False], range(limit)):
        success = 0.9 if mastered else 0.3
        for lifts in itertools.product([False, True], repeat=len(shown) - tried_at - 1):
            lifted = [False] * (tried_at + 1) + list(lifts)
            chance = (success if right else 1 - success) / limit
            for before, after in itertools.pairwise(lifted[tried_at:]):
                change = back if before else lift
                chance *= change if before != after else 1 - change
            for step, value in enumerate(shown):
                if value is not None:
                    chance *= (
                        1 - error if value == (right and step >= tried_at and not lifted[step]) else error
                    )
            weight[mastered] += chance
    dynamics = Dynamics(reattempt=0, late=0, lifts_per_sec=0.2, lifted_sec=3)
    belief = run(shown, Parameters(attempt_time=limit, dynamics=dynamics), first=1)[-1]
    assert belief == pytest.approx(weight[True] / sum(weight.values()))


@pytest.mark.parametrize("active", [None, False])
@pytest.mark.parametrize(("shown", "one_answer"), [(1, 0.75), (0, 0.125)])
def test_staring_is_worth_one_answer(shown, one_answer, active):
    beliefs = run([shown] * 3000, active=active)
    assert beliefs[-1] == pytest.approx(one_answer, abs=1e-4)
    assert beliefs[-1] == pytest.approx(beliefs[2000], abs=1e-7)
    assert 0.125 - 1e-4 <= min(beliefs) <= max(beliefs) <= 0.75 + 1e-4


def test_a_flickering_camera_adds_no_certainty():
    shown = (np.random.default_rng(0).random((5000, 2)) < 0.1) ^ [True, False]
    beliefs = np.array(run(shown, Parameters(prior=[0.5, 0.5])))
    assert np.median(beliefs[-500:], axis=0) == pytest.approx([0.75, 0.125], abs=0.01)


def test_a_mistake_mended_unaided_is_a_second_attempt():
    beliefs = run([0] * 400 + [1] * 50)
    assert beliefs[-1] > beliefs[399] + 0.1


def test_missing_observations_say_nothing():
    assert run([None] * 200, finished=True)[-1] == pytest.approx(0.5)


def test_building_counts_for_more_than_thinking():
    building, unknown, thinking = (run([0] * 25, active=active)[-1] for active in (True, None, False))
    assert building < unknown < thinking < 0.5


def test_a_skills_clock_starts_when_its_needs_are_shown():
    ordered = Parameters(prior=[0.5, 0.5], needs=[(1, 0)])
    beliefs = run([[0, 0]] * 100 + [[1, 0]] * 30, ordered)
    assert beliefs[99][1] == pytest.approx(0.5)
    assert beliefs[-1][1] == pytest.approx(run([0] * 30)[-1])


def test_help_may_teach_and_a_failed_retry_takes_that_back():
    tracer = make_tracer("filter", Parameters(sensor_error=SURE, dynamics=Dynamics(lifts_per_sec=0)))
    assert tracer.step(5, 0, finished=True) == pytest.approx(0.125)
    helped = 0.125 + 0.875 * 0.4
    assert tracer.step(6, None, helped=True) == pytest.approx(helped)
    failed = helped * 0.1**2 / (helped * 0.1**2 + (1 - helped) * 0.7)
    assert tracer.step(7, 0, finished=True) == pytest.approx(failed, rel=1e-4)
    tracer.start_task()
    assert tracer.step(0, 0) == pytest.approx(failed, rel=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", TRACERS)
@pytest.mark.parametrize("dynamics", [Dynamics(), Dynamics(reattempt=1, learning=1, late=0, lifts_per_sec=1)])
def test_beliefs_stay_in_range_under_extremes(name, dynamics):
    rng, size = np.random.default_rng(0), 400
    guess = rng.choice([1e-12, 0.3, 0.49], size)
    extremes = (
        rng.choice([0, 1e-300, 0.5, 1], size),
        guess,
        rng.permutation(guess),
        rng.choice([1e-9, 60, 1e12], size),
    )
    tracer = make_tracer(name, Parameters(*extremes, 3, rng.choice([1e-12, 0.49], size), dynamics))
    habit = rng.choice([0, 0.5, 1], size)
    for time in np.cumsum(rng.choice([0, 1e-9, 1, 1e9], 600)):
        shown = np.where(rng.random(size) < 0.2, np.nan, rng.random(size) < habit)
        beliefs = tracer.step(time, shown, *(rng.random((3, size)) < 0.3))
        assert ((beliefs >= 0) & (beliefs <= 1) & (tracer.prior >= 0) & (tracer.prior <= 1)).all()


@pytest.mark.parametrize("name", TRACERS)
@pytest.mark.parametrize(
    ("time", "shown", "cause"),
    [(4, 1, "time goes from 5 to 4"), (math.nan, 1, "time"), (6, 0.5, "shown is 0.5"), (6, [1, 0], "shape")],
)
def test_a_bad_step_is_refused_and_changes_nothing(name, time, shown, cause):
    tracer, untouched = make_tracer(name), make_tracer(name)
    assert tracer.step(5, 1) == untouched.step(5, 1)
    with pytest.raises(InputError, match=cause):
        tracer.step(time, shown)
    assert tracer.step(7, 0) == untouched.step(7, 0)
