"""The strategy library and its command, on telemetry that has nothing to do with circuits."""

import json
import pickle

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from ros_tdbkt.errors import InputError
from ros_tdbkt.models.strategy.classifier import load_classifier, save_classifier
from ros_tdbkt.models.strategy.comparison import baselines, left_out, score
from ros_tdbkt.models.strategy.rules import Rule, read_rules
from ros_tdbkt.models.strategy.tables import read_mastery, read_telemetry, write_telemetry
from ros_tdbkt.models.strategy.telemetry import STRATEGIES, Action, Label, Play
from ros_tdbkt.models.strategy.tracer import trace
from ros_tdbkt.models.strategy.training import FAMILIES, HIDDEN_UNITS, ITERATIONS, PRUNING, train
from ros_tdbkt.models.strategy.windows import Window, by_learner, features, windows

TRIAL, SEQUENTIAL, WHOLE = STRATEGIES
HEADER = "user_id,problem_id,time,action,object,strategy,skills\n"


def steady(learner, strategy, gap_sec, name="drag"):
    actions = [Action(float(time), name) for time in np.arange(0, 100, gap_sec)]
    return Play(learner, strategy, (f"{strategy} skill",), actions, [Label(0, strategy)], 100)


@pytest.fixture
def game():
    gaps = dict(zip(STRATEGIES, (1, 4, 9), strict=True))
    return [steady(learner, strategy, gaps[strategy]) for learner in "abc" for strategy in STRATEGIES]


def test_equation_3_by_hand():
    first = Play("u", "one", ("lock", "signal"), [Action(2, "link"), Action(12, "link")], seconds=20)
    second = Play("u", "two", ("signal",), [Action(3, "hover")], seconds=15)
    some = windows([first, second], 10)
    assert [(window.start, window.end) for window in some] == [(0, 10), (5, 15), (10, 20), (0, 10), (5, 15)]
    strategies = TRIAL, SEQUENTIAL, WHOLE, WHOLE, TRIAL
    rules = {"lock": (Rule(action="link"),), "looking": (Rule(action="hover"),)}
    # lock: ML = 0 + 0.5 + 1 and I = 3. One link lies in one window and the other in two, so R = 3.
    both = {"lock": (1.5 + 3) / (3 + 3), "signal": 2.5 / 5, "looking": 1 / 1}
    assert trace(some, strategies, rules).beliefs == both
    assert trace(some, strategies, {}).beliefs == {"lock": 0.5, "signal": 0.5}
    assert trace(some, [WHOLE, WHOLE, TRIAL, TRIAL, TRIAL], {}).beliefs == {"lock": 2 / 3, "signal": 0.4}
    assert [trace(some, (), rules).belief(skill) for skill in ("lock", "signal")] == [1, 0.5]


def test_features_by_hand():
    moves = [
        (9, "a", "x"),
        (12, "a", "x"),
        (13, "correct", "s"),
        (14, "b", "x"),
        (20, "c", "y"),
        (30, "a", "x"),
    ]
    play = Play("u", "p", actions=list(map(Action._make, moves)))
    assert features([Window(play, 10, 30), Window(play, 40, 60)], ["a", "b"]).tolist() == [
        [9, 2, 4, 6, 2, 2, 10, 3, 2, 1, 1 / 3, 2, 1, 1, 18, 16],
        [0, 20, 20, 20, 0, 20, 20, 0, 0, 0, 0, 0, 0, 0, 20, 20],
    ]


def test_a_window_takes_the_label_that_covers_most_of_it():
    play = Play("u", "p", labels=[Label(4, TRIAL), Label(15, WHOLE), Label(22, None)], seconds=34)
    assert [window.label for window in windows([play], 10)] == [TRIAL, TRIAL, None, WHOLE, None]
    play.label_from(11, SEQUENTIAL)
    assert [window.label for window in windows([play], 10)] == [TRIAL, TRIAL, *[SEQUENTIAL] * 3]


def test_rules_look_before_and_after(tmp_path):
    (path := tmp_path / "rules.yaml").write_text(
        "rules:\n  kept: {action: [Put, drop], object: a, unless: lift, within_sec: 5}\n"
        "  careful: [{action: submit, after: test}, {action: help}]"
    )
    moves = (
        "0 put a,3 lift a,4 put b,10 drop a,11 lift b,16 lift a,20 submit,30 test,40 submit,50 submit,51 help"
    )
    play = Play("u", "p", actions=[Action(int(t), *rest) for t, *rest in map(str.split, moves.split(","))])
    fired = {skill: [rule.firings(play) for rule in rules] for skill, rules in read_rules(path).items()}
    assert fired == {"kept": [[10]], "careful": [[40], [51]]}
    path.write_text("rules: {kept: {action: put, unles: lift}}")
    with pytest.raises(InputError, match=r"rules\.yaml: rules\.kept: .*unles"):
        read_rules(path)


SAMME = {"algorithm": "SAMME"} if getattr(AdaBoostClassifier(), "algorithm", "") == "SAMME.R" else {}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("family", "reference"),
    {
        "tree": DecisionTreeClassifier(criterion="entropy", random_state=0, **PRUNING),
        "forest": RandomForestClassifier(50, random_state=0, **PRUNING),
        "bagging": BaggingClassifier(DecisionTreeClassifier(**PRUNING), random_state=0),
        "adaboost": AdaBoostClassifier(random_state=0, **SAMME),
        "naive-bayes": GaussianNB(),
        "bayes-net": make_pipeline(KBinsDiscretizer(5, encode="ordinal"), CategoricalNB()),
        "perceptron": make_pipeline(
            StandardScaler(),
            MLPClassifier((HIDDEN_UNITS,), solver="lbfgs", alpha=10, max_iter=ITERATIONS, random_state=0),
        ),
    }.items(),
)
def test_the_plain_numbers_give_scikit_learns_chances(family, reference, classes):
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=150)
    x = rng.normal(3 * y[:, None] * [1, -1, 0, 0.5] + 7, 3)
    assert FAMILIES[family](x, y.tolist(), 0).chances(x) == pytest.approx(
        reference.fit(x, y).predict_proba(x)
    )


@pytest.mark.parametrize("family", FAMILIES)
def test_a_classifier_survives_its_file(family, game, tmp_path):
    some = windows(game, 20)
    save_classifier(path := tmp_path / "strategy.json", trained := train(some, family))
    assert load_classifier(path) == trained
    assert [strategy for strategy, _ in trained.classify(some)] == [window.label for window in some]


@pytest.mark.parametrize(
    ("family", "damage", "cause"),
    [
        ("tree", lambda d: d.update(format=2), "format 1, not 2"),
        ("tree", lambda d: d.update(tau=0), "tau"),
        ("tree", lambda d: d["model"]["trees"][0]["left"].__setitem__(0, 0), "children of node 0"),
        ("tree", lambda d: d["model"]["trees"][0]["feature"].__setitem__(2, 99), "does not fit"),
        ("perceptron", lambda d: d["actions"].append("more"), "does not fit"),
        ("naive-bayes", lambda d: d["model"]["variances"][0].__setitem__(0, -1), "does not fit"),
        ("bayes-net", lambda d: d["model"]["log_likelihoods"][0].pop(), "does not fit"),
    ],
)
def test_a_damaged_classifier_is_refused(family, damage, cause, game, tmp_path):
    save_classifier(path := tmp_path / "strategy.json", train(windows(game, 20), family))
    damage(document := json.loads(path.read_text()))
    for data, words in ((json.dumps(document).encode(), cause), (pickle.dumps(document), "UTF-8")):
        path.write_bytes(data)
        with pytest.raises(InputError, match=f"strategy.json: .*{words}"):
            load_classifier(path)


def test_a_learner_is_never_trained_on(game):
    contrary = [steady("d", TRIAL, 9, "own"), steady("d", WHOLE, 1, "own")]
    learners = by_learner(game + contrary, 20)
    guesses = dict(left_out(learners, "tree", 0))
    assert guesses["d"] == [WHOLE] * 9 + [TRIAL] * 9
    mastery = {("d", f"{TRIAL} skill"): 0.0, ("d", f"{WHOLE} skill"): 0.5}
    result = score("tree", {"d": learners["d"]}, guesses, {f"{WHOLE} skill": (Rule(action="x"),)}, mastery)
    assert (result.accuracy, result.majority, result.confusion[TRIAL][WHOLE]) == (0, 0.5, 9)
    assert result.skill_mse == {"classifier": (1 + 0.25) / 2, "rules": 0.25 / 2, "both": (1 + 0.25) / 2}
    with pytest.raises(InputError, match=r"with a left out.*found none"):
        dict(left_out(by_learner([*game[:3], Play("b", "p")], 20), "tree", 0))


def test_pfa_goes_by_a_learners_own_answers(game):
    assert baselines(game, {("a", "s"): 0.25}) == {"always 1": 0.5625, "always 0.5": 0.0625}
    mastery = {(f"u{n}", "s"): n % 2 for n in range(6)}
    plays = [
        Play(who, "p", actions=[Action(0, ("incorrect", "correct")[knows], skill)] * 6)
        for (who, skill), knows in mastery.items()
    ]
    assert baselines(plays, mastery)["pfa"] < 0.02


def test_telemetry_is_read_as_people_save_it(game, tmp_path):
    (path := tmp_path / "game.csv").write_text(
        "\ufeffLevel 1\n\nTime;Action;User_ID;problem_id;Strategy;skills\n"
        "107,5;Test;u;p;Parallel thinking;\n100;drag;u;p;Trial & Error;Use locks | b\n;;;;;\n120;;u;p;NA\n"
    )
    labels = [Label(0, TRIAL), Label(7.5, WHOLE), Label(20, None)]
    assert read_telemetry(path) == [
        Play("u", "p", ("Use locks", "b"), [Action(0, "drag"), Action(7.5, "test")], labels, 20)
    ]
    write_telemetry(path, game + game)
    assert read_telemetry(path) == game + game
    write_telemetry(path, [steady("=1+1", TRIAL, 50)])
    assert "\n'=1+1," in path.read_text()


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (read_telemetry, HEADER, "no rows"),
        (read_telemetry, f"{HEADER}u,p,soon,a", "line 2: time must be a number"),
        (read_telemetry, f"{HEADER}u,p,0,a\n,p,1,a", "line 3: user_id"),
        (read_telemetry, f"{HEADER}u,p,0,a,,guessing", "line 2: strategy must be"),
        (read_telemetry, f"{HEADER}u,p,0,correct", "line 2: .*needs its skill"),
        (read_telemetry, f"{HEADER}u,p,0,a\nu,p,360000,a", "100 hours.*in seconds"),
        (read_mastery, "user_id,skill_name,mastery\nu,s,80", "line 2: mastery must be from 0 to 1"),
        (read_mastery, "user_id,skill_name,mastery\nu,s,TRUE\nu,s,0", "line 3: u has another value"),
    ],
)
def test_a_mistake_in_a_table_is_named(reader, text, cause, tmp_path):
    (path := tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=f"t.csv: .*{cause}"):
        reader(path)


def test_the_command_compares_trains_and_traces_another_domain(game, tdbkt, tmp_path):
    write_telemetry(tmp_path / "game.csv", game)
    (tmp_path / "known.csv").write_text(f"user_id,skill_name,mastery\na,{TRIAL} skill,0.5\na,unmet,0")
    options = "--family", "tree", "--mastery", "known.csv", "--json"
    result = json.loads(tdbkt("strategy", "compare", "game.csv", *options).stdout)
    assert [(s["tau"], s["accuracy"], s["skill_mse"]) for s in result["scores"]] == [
        (tau, 1, {"classifier": 0.25}) for tau in (10, 20, 30)
    ]
    assert "not trained on the actions drag" in tdbkt("strategy", "trace", "game.csv", status=2).stderr
    (tmp_path / "notes.json").write_text('{"trained_on": "Monday"}')
    assert "would be lost" in tdbkt("strategy", "train", "game.csv", "--out", "notes.json", status=2).stderr
    save_classifier(tmp_path / "game.json", train(windows(game, 10), "tree"))
    tdbkt("strategy", "train", "game.csv", "--family", "forest", "--out", "game.json")
    traced = tdbkt("strategy", "trace", "game.csv", "--classifier", "game.json").stdout.splitlines()
    assert traced[1:4] == [f"a,{name} skill,{p}" for name, p in zip(STRATEGIES, (0.0, 0.5, 1.0), strict=True)]
