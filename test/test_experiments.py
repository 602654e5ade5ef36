import json

import cv2
import numpy as np
import pytest
from scipy import stats

from ros_tdbkt.sim.experiments.accuracy import REPORTED_STEPS, run_accuracy
from ros_tdbkt.sim.experiments.mastery import prediction_scores
from ros_tdbkt.sim.experiments.statistics import compare
from ros_tdbkt.sim.experiments.teaching import run_teaching
from ros_tdbkt.sim.experiments.worlds import Cohort, PersistentWorld
from ros_tdbkt.tutor.selection import information, select_task

LEARNERS = 10_000
# At steps 30, 80, 130 and 180. The divergences are the authors'; the Brier scores are from separate code.
DIVERGENCE = {
    "t-bkt": [1.33, 1.33, 1.33, 1.33],
    "i-bkt": [1.95, 1.06, 0.77, 0.73],
    "e-bkt": [3.50, 2.79, 1.55, 0.44],
    "tdbkt": [1.20, 0.85, 0.66, 0.63],
}
BRIER = {
    "t-bkt": [0.250, 0.250, 0.250, 0.250],
    "i-bkt": [0.279, 0.181, 0.148, 0.143],
    "e-bkt": [0.499, 0.394, 0.217, 0.060],
    "tdbkt": [0.215, 0.133, 0.094, 0.089],
    "filter": [0.090, 0.001, 0.000, 0.000],
}
LEARNED = {
    "published": {"t-bkt": 0.42, "i-bkt": 0.91, "e-bkt": 1.00, "tdbkt": 1.44, "optimal": 1.89},
    "corrected": {"t-bkt": 0.45, "i-bkt": 1.34, "e-bkt": 1.80, "tdbkt": 1.93, "optimal": 1.92},
}


def means(result, measure, tracer):
    return np.array([result.scores[measure][step][tracer].mean() for step in REPORTED_STEPS])


def test_the_papers_accuracy_is_reproduced_and_the_filter_halves_its_error():
    result = run_accuracy("paper", LEARNERS, 0)
    for tracer, published in DIVERGENCE.items():
        assert means(result, "divergence", tracer) == pytest.approx(published, abs=0.08)
    for tracer, reference in BRIER.items():
        assert means(result, "brier", tracer) == pytest.approx(reference, abs=0.01)
    assert (means(result, "brier", "filter") <= means(result, "brier", "tdbkt") / 2).all()


@pytest.mark.parametrize("protocol", LEARNED)
def test_the_papers_teaching_is_reproduced(protocol):
    learned = run_teaching(protocol, LEARNERS, 0)
    assert {name: learned[name].mean() for name in LEARNED[protocol]} == pytest.approx(
        LEARNED[protocol], abs=0.08
    )


def test_on_a_persistent_board_the_filter_halves_the_excess_over_the_floor():
    result = run_accuracy("persistent", LEARNERS, 0)
    floor, ours, theirs = (means(result, "brier", name) for name in ("floor", "filter", "tdbkt"))
    assert floor == pytest.approx([0.210, 0.160, 0.143, 0.141], abs=0.005)
    assert (ours - floor).sum() <= (theirs - floor).sum() / 2


@pytest.mark.parametrize("slowness", [0.5, 2])
def test_the_filter_is_no_worse_with_wrong_attempt_times(slowness):
    result = run_accuracy("persistent", LEARNERS, 0, slowness)
    assert (means(result, "brier", "filter") <= means(result, "brier", "tdbkt")).all()


def test_the_persistent_world_hides_the_board_in_bursts():
    rng = np.random.default_rng(0)
    world = PersistentWorld(Cohort.draw(500, rng), rng)
    hidden = np.array([np.isnan(world.observe(time)[:, 0]) for time in range(300)])
    assert hidden.mean() == pytest.approx(0.32, abs=0.01)
    assert hidden[:-1].sum() / (hidden[:-1] & ~hidden[1:]).sum() == pytest.approx(5, abs=0.2)


@pytest.mark.parametrize("size", [12, 600])
def test_statistics_agree_with_scipy(size):
    rng = np.random.default_rng(0)
    groups = {
        name: rng.normal(shift / size**0.5, 1, size) for name, shift in zip("abc", (0, 1, 3), strict=True)
    }
    ours, anova, tukey = compare(groups), stats.f_oneway(*groups.values()), stats.tukey_hsd(*groups.values())
    assert (ours.anova_f, ours.anova_p) == pytest.approx(tuple(anova))
    assert [pair.tukey_p for pair in ours.pairs] == pytest.approx(
        tukey.pvalue[np.triu_indices(3, 1)], abs=1e-3
    )
    assert ours.pairs[0].cohens_d == pytest.approx(
        stats.ttest_ind(groups["a"], groups["b"])[0] * (2 / size) ** 0.5
    )
    interval = stats.ttest_1samp(groups["a"], 0).confidence_interval()
    assert ours.groups["a"].margin == pytest.approx((interval.high - interval.low) / 2)


def test_prediction_scores_by_hand():
    scores = prediction_scores(np.array([0.9, 0.4, 0.4, 0.1]), np.array([1.0, 1, 0, 0]))
    assert scores == pytest.approx({"brier": 0.135, "auc": 0.875, "accuracy": 0.75})


def test_the_commands_give_json_tables_and_plots(tdbkt, tmp_path):
    small = ("--learners", 2)
    report = json.loads(tdbkt("experiment", "accuracy", "--world", "persistent", *small, "--json").stdout)
    assert report["brier"]["t-bkt"] == {"30": 0.25, "80": 0.25, "130": 0.25, "180": 0.25}
    assert "floor" in report["brier"]
    assert "Tukey" in tdbkt("experiment", "accuracy", "--plot", "a.png").stdout
    assert (
        json.loads(tdbkt("experiment", "teaching", "--plot", "t.png", "--json").stdout)["learned"]["optimal"]
        > 1.5
    )
    (tmp_path / "obs.csv").write_text("time,skill,shown,finished\n0,$\\x$,0,0\n1,$\\x$,1,1\n0,=b,,0\n")
    assert "'=b" in tdbkt("trace", "obs.csv", "--tracer", "filter", "--plot", "s.png").stdout
    assert all(cv2.imread(str(tmp_path / name)).std() > 10 for name in ("a.png", "t.png", "s.png"))


def test_the_oracle_notices_gaps_before_any_tracer(tdbkt):
    tracers = ("--tracer", "oracle", "--tracer", "filter", "--tracer", "t-bkt")
    arms = json.loads(
        tdbkt("experiment", "tutoring", *tracers, "--learners", 12, "--tasks", 1, "--json").stdout
    )["arms"]
    oracle, ours, traditional = (arm["sec_to_notice"]["mean"] for arm in arms)
    assert oracle == 1 < ours < traditional
    assert all(0 < arm["needless_hints"]["mean"] < arm["hints"]["mean"] for arm in arms)


def test_final_beliefs_predict_real_peoples_mastery(tdbkt, reference_data):
    report = json.loads(
        tdbkt("experiment", "mastery", reference_data / "logs/circuits_known_mastery.csv", "--json").stdout
    )
    assert (report["people"], report["skills"]) == (23, 322)
    assert all(score["auc"] > 0.85 for score in report["scores"].values())


def test_the_other_task_policies(config):
    beliefs, remaining = dict.fromkeys(config.skills, 1.0) | {"motor": 0.5}, ["music", "motor", "led_or"]
    # A fair coin seen through guess 0.3 and slip 0.1: H(0.6) - (H(0.1) + H(0.3)) / 2.
    assert information("motor", beliefs, config) == pytest.approx(0.9710 - (0.4690 + 0.8813) / 2, abs=1e-4)

    def chosen(policy):
        return {
            select_task(beliefs, remaining, seed, config.changed("flow", task_policy=policy))[0]
            for seed in range(20)
        }

    assert (chosen("information"), chosen("fixed"), chosen("random")) == (
        {"motor"},
        {"led_or"},
        set(remaining),
    )
