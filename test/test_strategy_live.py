"""Strategies in a session."""

import json
import subprocess
import sys

import numpy as np
import pytest
from boards import BACK, LED, LED_REVERSED
from test_records import written
from test_session import NO_LED, kinds, of
from test_visit import Operated, visit  # noqa: F401

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.events.types import Help, StrategySeen
from ros_tdbkt.models.strategy.classifier import load_classifier
from ros_tdbkt.models.strategy.telemetry import Action, Label, Play
from ros_tdbkt.models.strategy.windows import Window, windows
from ros_tdbkt.sim.session import simulate
from ros_tdbkt.sim.strategist import POPULATIONS, TRAINING, Strategist
from ros_tdbkt.sim.telemetry import labelled_session
from ros_tdbkt.study.replay import replay
from ros_tdbkt.tracing import Parameters, make_tracer
from ros_tdbkt.tutor.config import CLASSIFIER, SHIPPED_STRATEGY, load_config
from ros_tdbkt.tutor.plays import read_plays

# ruff: noqa: F811


def tinker(bench, seconds=60):
    for turn in range(seconds // 2):
        bench.show((BACK, f"{BACK}; D1 G1 G3", f"{BACK}; D1 G3 G1", f"{BACK}; D1 E1 E3")[turn % 4])
        bench.wait(2)


def test_board_changes_and_presses_become_telemetry(config, visit):
    bench = visit(config)
    bench.wait(1)
    for text in ("B1 A1 C1", BACK, f"{BACK}; D1 G1 G3", f"{BACK}; D1 G3 G1", f"{BACK}; D1 E1 E3", BACK):
        bench.wait(1)
        bench.show(text)
    bench.order("pause")
    bench.wait(50)
    bench.show(NO_LED)
    bench.order("start")
    bench.press(then_wait=2)
    bench.show("")
    actions = bench.session.plays[0].actions
    assert [action for action in actions if action.is_move] == [
        *[(1, "place", "B1"), (2, "extend", "W5"), (3, "place", "D1"), (4, "turn", "D1"), (5, "move", "D1")],
        *[(6, "remove", "D1"), (7, "finish", ""), (8, "clear", "")],
    ]
    assert {action[1:] for action in actions} >= {("incorrect", "led"), ("correct", "resistor")}


@pytest.mark.parametrize(
    ("settings", "seen", "guessing", "asked"),
    [
        ({}, False, False, 0),
        ({"strategy": "watch"}, True, False, 0),
        ({"strategy": "respond"}, True, True, 2),
        ({"strategy": "respond", "help": "none"}, True, True, 0),
    ],
)
def test_trial_and_error_is_answered_only_when_that_is_turned_on(
    settings, seen, guessing, asked, config, visit
):
    bench = visit(config.changed("flow", **settings))
    tinker(bench, 160)
    assert {each.strategy for each in of(StrategySeen, bench.log)} == ({"trial_and_error"} if seen else set())
    assert (of(Observations, bench.log)[-1].guessing, kinds(bench.log).count("predict")) == (guessing, asked)
    bench.show(LED_REVERSED)
    assert not of(Observations, bench.wait(40))[-1].guessing


@pytest.mark.parametrize("gap_sec", [0.3, 1, 4])
def test_one_part_put_on_and_off_is_trial_and_error_at_any_pace(gap_sec):
    moves = [Action(n * gap_sec, ("place", "remove")[n % 2], "M1") for n in range(100)]
    window = Window(Play("u", "led", actions=moves), 0, 20)
    assert load_classifier(SHIPPED_STRATEGY / CLASSIFIER).classify([window])[0][0] == "trial_and_error"


def test_a_steady_builder_is_not_asked_to_predict(config, visit):
    bench, parts = visit(config.changed("flow", strategy="respond")), LED.split(";")
    for count in range(len(parts)):
        bench.show(";".join(parts[-1 - count :]))
        bench.wait(7)
    assert (len(of(StrategySeen, bench.log)), "predict" in kinds(bench.log)) == (2, False)


def test_the_filter_trusts_a_success_less_under_trial_and_error(config, visit):
    def after_one_look(guessing):
        tracer = make_tracer("filter", Parameters(guess=0.3, slip=0.1, sensor_error=1e-9))
        return tracer.step(0, 1, finished=True, guessing=guessing)

    # Half way from 0.3 to 0.9 is 0.6.
    assert [after_one_look(False), after_one_look(True)] == pytest.approx([0.9 / 1.2, 0.9 / 1.5])
    beliefs = []
    for policy in ("watch", "respond"):
        bench = visit(
            config.changed("flow", strategy=policy, help="none").changed("tracing", tracer="filter")
        )
        tinker(bench, 24)
        bench.show(LED)
        bench.press()
        beliefs.append(bench.session.priors["resistor"])
    assert beliefs[0] - 0.05 > beliefs[1]


def test_labels_hold_until_the_next_and_can_reach_back(config, visit):
    bench = visit(config)
    for text in ("sequential", "whole_system", "trial_and_error:15", ":0"):
        bench.wait(10)
        bench.order("label", text)
    assert bench.session.plays[0].labels == [
        Label(9, "sequential"),
        Label(14, "trial_and_error"),
        Label(39, None),
    ]
    for text in ("clever", "sequential:-5", "sequential:nan"):
        with pytest.raises(InputError, match="must"):
            bench.order("label", text)
    with pytest.raises(InputError, match="nothing to label"):
        Operated(config, None).order("label", "sequential")


def test_an_operators_labels_train_the_benchs_classifier_and_logs_outlive_it(config, tdbkt, tmp_path):
    bench = Operated(config)
    for label, seconds in (
        ("whole_system", 60),
        ("sequential", 0),
    ):  # The opposite of the shipped classifier.
        bench.order("label", label)
        tinker(bench, seconds)
        bench.wait(60 - seconds)
    written(tmp_path / "out", config, bench.log)
    assert "of 1 learners" in tdbkt("strategy", "train", "out", "--out", f"lab/{CLASSIFIER}").stdout
    bench = Operated(own := load_config(tmp_path / "lab").changed("flow", strategy="watch"))
    tinker(bench)
    assert {seen.strategy for seen in of(StrategySeen, bench.log)} == {"whole_system"}
    log = written(tmp_path / "out", own, bench.log)
    (tmp_path / "lab" / CLASSIFIER).unlink()
    assert replay(log).largest_difference == 0


def test_live_windows_are_those_of_the_log(short, tmp_path):
    own = short.changed("flow", strategy="respond").changed("tracing", tracer="filter")
    events = list(simulate(own, Strategist(own, np.random.default_rng(0), POPULATIONS[TRAINING]), 0))
    log = written(tmp_path, own, events)
    assert replay(log).largest_difference == 0
    classifier = load_classifier(SHIPPED_STRATEGY / CLASSIFIER)
    offline = classifier.classify(windows(read_plays([log]), classifier.tau))
    assert [(seen.strategy, seen.chance) for seen in of(StrategySeen, events)] == [
        (strategy, round(chance, 3)) for strategy, chance in offline
    ]
    written(tmp_path / "another study", own, events[:50])
    assert len({play.learner for play in read_plays([tmp_path])}) == 2
    assert {help.kind for help in of(Help, events)} >= {"predict", "hint"}


@pytest.mark.parametrize("population", list(POPULATIONS)[1:])
def test_the_shipped_classifier_finds_trial_and_error_among_other_habits(population, short):
    plays = [play for seed in range(6) for play in labelled_session(short, population, "u", seed)[0]]
    classifier = load_classifier(SHIPPED_STRATEGY / CLASSIFIER)
    some = [window for window in windows(plays, classifier.tau) if window.label]
    labels, guesses = [window.label for window in some], [each for each, _ in classifier.classify(some)]
    true, found = np.equal([labels, guesses], "trial_and_error")
    assert found[true].mean() > 0.3
    assert found[~true].mean() < 0.15


def test_the_live_tutor_needs_none_of_the_learning_libraries():
    program = """
import sys
from ros_tdbkt.sim.session import seeded_learner, simulate
from ros_tdbkt.tutor.config import load_config
import ros_tdbkt.study.participants, ros_tdbkt.web.story
config = load_config().changed("flow", tasks=1, strategy="respond")
assert any(hasattr(event, "strategy") for event in simulate(config, seeded_learner(config, 0), 0))
assert not {"sklearn", "pandas", "numba"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_experiment_pairs_each_extra_with_neither(tdbkt):
    extras = [word for name in ("neither", "next-step", "strategy") for word in ("--extras", name)]
    options = "--tracer", "filter", "--kind", "tinkering", "--learners", 4, "--tasks", 1, "--jobs", 1
    result = json.loads(tdbkt("experiment", "tutoring", *extras, *options, "--json").stdout)
    neither, _, strategy = result["arms"]
    assert (
        neither["predictions"]["mean"] == neither["next_steps"]["mean"] == 0 < strategy["predictions"]["mean"]
    )
    assert [each["extras"] for each in result["added"]] == ["next-step", "strategy"]
    assert result["added"][1]["minutes"]["mean"] == pytest.approx(
        strategy["minutes"]["mean"] - neither["minutes"]["mean"]
    )
