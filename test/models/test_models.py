import itertools
import json
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from msgspec import structs
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import mutual_info_score, ndcg_score, roc_auc_score

from ros_tdbkt.errors import InputError
from ros_tdbkt.models import evaluation, relations
from ros_tdbkt.models.bkt import BKT, ForgetfulBKT
from ros_tdbkt.models.catalogue import MODELS, load, save
from ros_tdbkt.models.forest import Forest
from ros_tdbkt.models.hawkes import Hawkes, Network
from ros_tdbkt.models.log import Log
from ros_tdbkt.models.logistic import IRT, PFA, POOLED_SD, regress
from ros_tdbkt.models.model import POOLED, auc, sigmoid
from ros_tdbkt.sim.answers import answers, random_prerequisites
from ros_tdbkt.tracing import make_tracer

HAWKES = [name for name in MODELS if name.startswith("hawkes")]


def simulated(learners, each, skills=6, seed=0):
    rng = np.random.default_rng(seed)
    return answers(random_prerequisites(skills, rng), learners, each, rng)


def log_of(correct, skill="s", user="a", **columns):
    return Log.from_table(pd.DataFrame({"user_id": user, "skill_name": skill, "correct": correct, **columns}))


def bkt_learners(prior, learn, forget, guess, slip, learners=4000, each=12):
    rng = np.random.default_rng(0)
    known, correct = rng.random(learners) < prior, []
    for turn in range(each):
        correct.append(rng.random(learners) < np.where(known, 1 - slip, np.resize(guess, each)[turn]))
        known = rng.random(learners) < np.where(known, 1 - forget, learn)
    items = np.tile(np.arange(each) % np.size(guess), learners)
    return log_of(np.ravel(correct, "F"), user=np.arange(learners).repeat(each), problem_id=items)


@pytest.fixture(scope="module")
def split():
    table = simulated(240, 30)
    # Every third answer is to a problem with two skills.
    table["order_id"] = table.index - (table.index % 3 == 1)
    for column in ("problem_id", "timestamp"):
        table[column] = table.groupby("order_id")[column].transform("first")
    return next(evaluation.folds(Log.from_table(table), 4))


@pytest.fixture(scope="module", params=MODELS)
def fitted(request, split):
    return MODELS[request.param].fit(split[0])


def test_a_model_predicts_better_than_the_skills_rates_do(fitted, split):
    train, test = split
    rates = np.bincount(train.skill, train.correct) / np.bincount(train.skill)
    errors = [
        evaluation.score(test.correct, chances).rmse for chances in (fitted.predict(test), rates[test.skill])
    ]
    assert errors[0] < errors[1] - 0.005


def test_a_prediction_knows_nothing_of_its_own_answer_of_later_ones_or_of_other_learners(fitted, split):
    test = split[1]
    before = fitted.predict(test)
    for row in (test.starts[3], test.starts[3] + 9, test.starts[3] + 11):
        hidden = (test.learner != test.learner[row]) | (test.answer >= test.answer[row])
        after = fitted.predict(replace(test, correct=test.correct ^ hidden))
        upto = (test.learner == test.learner[row]) & (test.answer <= test.answer[row])
        assert after[upto] == pytest.approx(before[upto], abs=1e-6)
        assert np.abs(after - before)[(test.learner == test.learner[row]) & ~upto].max() > 0.01


def test_a_fit_repeats_and_survives_its_file(fitted, split, tmp_path):
    save(type(fitted).fit(split[0]), tmp_path / "model.json")
    assert (load(tmp_path / "model.json").predict(split[1]) == fitted.predict(split[1])).all()


def test_unseen_skills_and_items_get_pooled_values(fitted, split):
    chance = fitted.predict(log_of([1], "new", problem_id="new"))[0]
    assert chance == pytest.approx(split[0].correct.mean(), abs=0.2)


@pytest.mark.parametrize("name", ["bkt", "bkt-forget", "irt", "pfa", "hawkes", "best"])
@pytest.mark.parametrize("correct", [[1], [1] * 40, [0] * 40, [0, 1, 1]])
def test_scant_or_one_sided_answers_give_sensible_chances(name, correct):
    log = log_of(correct)
    chances = MODELS[name].fit(log).predict(log)
    assert ((chances > 0) & (chances < 1)).all()
    assert (chances[-1] > 0.5) == correct[-1] or len(correct) < 40


def test_a_damaged_or_newer_model_file_is_refused(fitted, tmp_path):
    save(fitted, path := tmp_path / "model.json")
    document = json.loads(path.read_text())
    for text, message in [
        (json.dumps(document | {"format": 2}), "reads format 1, not 2"),
        (json.dumps(document | {"model": document["model"] | {"skills": ["one"]}}), "do not match"),
        (path.read_text()[:-9], "not a model"),
    ]:
        path.write_text(text)
        with pytest.raises(InputError, match=message):
            load(path)


def test_bkt_predicts_as_a_sum_over_every_path_of_mastery_does():
    values, correct = (
        {"prior": 0.3, "learn": 0.2, "forget": 0.05, "guess": 0.25, "slip": 0.1},
        [0, 1, 1, 0, 1],
    )

    def chance_of(answers):
        total = 0.0
        for path in itertools.product([0, 1], repeat=len(answers)):
            known = [0.3, *(0.95 if before else 0.2 for before in path[:-1])]
            right = [0.9 if now else 0.25 for now in path]
            total += math.prod(
                p if yes else 1 - p for p, yes in zip(known + right, [*path, *answers], strict=True)
            )
        return total

    expected = [chance_of([*correct[:n], 1]) / (chance_of(correct[:n]) if n else 1) for n in range(5)]
    assert ForgetfulBKT.fit(log_of(correct), fixed=values).predict(log_of(correct)) == pytest.approx(expected)


@pytest.mark.parametrize(("kind", "forget"), [(BKT, 0), (ForgetfulBKT, 0.08)])
def test_bkt_finds_the_parameters_of_its_own_learners(kind, forget):
    truth = 0.25, 0.1, forget, 0.15, 0.2
    assert list(kind.fit(bkt_learners(*truth)).values()["s"].values()) == pytest.approx(truth, abs=0.025)


def test_bkt_finds_each_item_s_guess_and_keeps_what_is_fixed():
    model = BKT.fit(bkt_learners(0.2, 0.1, 0, [0.1, 0.3, 0.5], 0.1), fixed={"slip": 0.1}, per_item=True)
    assert model.by_item[0] == pytest.approx([0.1, 0.3, 0.5], abs=0.03)
    assert (model.by_item[1] == 0.1).all()


@pytest.mark.parametrize("seed", range(20))
def test_a_wrong_answer_is_never_evidence_for_mastery(seed):
    rng = np.random.default_rng(seed)
    # Learners who get worse, or who alternate, pull an unbounded fit the wrong way round.
    chances = np.tile([np.linspace(0.95, 0.05, 8), np.resize([0.95, 0.05], 8)][seed % 2], 50)
    log = log_of(
        rng.random(400) < chances, user=np.arange(50).repeat(8), problem_id=rng.integers(3, size=400)
    )
    fixed = [{}, {"guess": 0.9}, {"learn": 0.9}][seed % 3]
    model = ForgetfulBKT.fit(log, fixed=fixed, per_item=seed % 4 == 0)
    _, learn, forget, guess, slip = model.parameters.T
    assert max((guess + slip).max(), (learn + forget).max(), model.by_item.sum(axis=0).max(initial=0)) < 1
    after_wrong, after_right = (model.predict(log_of([first, 1]))[1] for first in (0, 1))
    assert after_wrong < after_right


def test_bkt_remarks_on_doubtful_skills_and_refuses_impossible_values():
    log = log_of([1] * 40 + [0] * 40 + [0, 1], ["easy"] * 40 + ["hard"] * 40 + ["rare"] * 2)
    assert [remark.split(": ")[1] for remark in BKT.fit(log).remarks] == ["rare", "easy", "hard"]
    for fixed in ({"guess": 0.6, "slip": 0.5}, {"slip": 0}, {"luck": 0.1}):
        with pytest.raises(InputError):
            BKT.fit(log, fixed=fixed)


def test_bkt_values_drive_a_live_tracer(split):
    model = BKT.fit(split[0])
    prior, _, _, guess, slip = model.values()["s2"].values()
    belief = make_tracer("e-bkt", model.for_tracer(["S2"])).step(0, [1])
    assert belief == pytest.approx(prior * (1 - slip) / (prior * (1 - slip) + (1 - prior) * guess))


def test_a_skill_is_found_however_its_accents_were_typed():
    model = PFA(skills=["r\u00e9sistance", "x2"], items=[], weights=np.zeros((3, 3)))
    assert model.skill_places(["RE\u0301SISTANCE", "X2", "x²"]).tolist() == [0, 1, POOLED]


def test_the_regression_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(2000, 3)).astype(np.float32)
    skill, item = rng.integers([[2], [20]], size=(2, 2000), dtype=np.int32)
    correct = rng.random(2000) < sigmoid(features @ [1, -0.5, 0] * (1 + skill) + item / 10 - 1)
    slopes, (biases,) = regress(features, correct, skill, [0.3] * 3, [(item, 0.7)])
    own = [0.3 * features * (skill == each)[:, None] for each in range(2)]
    design = np.hstack([POOLED_SD * features, *own, 0.7 * np.eye(20)[item]])
    peer = LogisticRegression(fit_intercept=False, tol=1e-8, max_iter=1000).fit(design, correct)
    assert (features * slopes[skill]).sum(axis=1) + biases[item] == pytest.approx(
        peer.decision_function(design), abs=0.05
    )


def test_irt_finds_the_ease_of_rasch_items():
    rng = np.random.default_rng(0)
    ease, ability = rng.normal(size=20), rng.normal(0, 1.2, 1000)
    correct = rng.random(20_000) < sigmoid(np.add.outer(ability, ease)).ravel()
    model = IRT.fit(
        log_of(correct, user=np.arange(1000).repeat(20), problem_id=np.tile(np.arange(100, 120), 1000))
    )
    assert model.skill_ease[0] + model.item_ease[:-1] == pytest.approx(ease, abs=0.3)
    assert model.ability_sd == pytest.approx(1.2, abs=0.15)


def test_the_stored_trees_predict_as_scikit_learn_does(monkeypatch):
    rng, grown, fit = np.random.default_rng(0), [], HistGradientBoostingClassifier.fit
    monkeypatch.setattr(HistGradientBoostingClassifier, "fit", lambda *given: grown.append(fit(*given)))
    features = rng.normal(size=(3000, 5)).round(1).astype(np.float32)
    forest = Forest.grow(features, features[:, 0] * features[:, 1] > rng.normal(size=3000), 0)
    assert forest.logits(features) == pytest.approx(grown[0].decision_function(features))


def random_weights(name, log, sd):
    rng = np.random.default_rng(0)
    return {
        key: rng.normal(0, sd, shape)
        for key, shape in MODELS[name].shapes(len(log.skills), len(log.items)).items()
    }


def test_hawkes_is_the_paper_s_equation(split):
    log = split[1].select(split[1].learner == split[1].learner[0])
    w = random_weights("hawkes", log, 0.3)
    expected = w["item_bias"][log.item] + w["skill_bias"][log.skill]
    for j, i in itertools.product(range(len(log)), repeat=2):
        if log.answer[i] < log.answer[j]:
            source, target = 2 * log.skill[i] + log.correct[i], log.skill[j]
            alpha = w["P_A"][source] @ w["Q_A"][target]
            beta = min(max(1 + w["P_B"][source] @ w["Q_B"][target], 0), 10)
            expected[j] += alpha * math.exp(-beta * math.log(max(log.time[j] - log.time[i], 1), 5))
    model = Hawkes(skills=log.skills, items=log.items, weights=w, timed=True, window=100)
    assert model.logits(log) == pytest.approx(expected, abs=1e-4)
    assert structs.replace(model, window=3).logits(log)[-1] != pytest.approx(expected[-1], abs=1e-2)


@pytest.mark.parametrize("name", HAWKES)
def test_hawkes_gradients_match_finite_differences(name):
    log = Log.from_table(simulated(3, 12, skills=3))
    weights, rows = random_weights(name, log, 0.3), np.arange(len(log), dtype=np.int32)
    network = Network(weights, log, log.skill, log.item, 8, True)

    def loss():
        return np.logaddexp(0, network.logits(rows) * np.where(log.correct, -1, 1)).mean()

    for key, gradient in network.gradients(rows).items():
        assert gradient.any()
        for place in range(0, gradient.size, 1 + gradient.size // 40):
            weights[key].flat[place] += 1e-6
            above = loss()
            weights[key].flat[place] -= 2e-6
            assert gradient.flat[place] == pytest.approx((above - loss()) / 2e-6, abs=1e-7)
            weights[key].flat[place] += 1e-6


def test_a_model_of_time_refuses_a_log_without_it(split):
    with pytest.raises(InputError, match="this log has none"):
        Hawkes.fit(split[1]).predict(log_of([1, 0]))


def test_the_prerequisite_score_is_equation_12():
    alpha = np.zeros((6, 3))
    alpha[0, 1], alpha[3, 0] = -math.log(2), math.log(3)  # Failing a harms b; passing b speaks for a.
    weights = {"A": alpha, "B": np.zeros((6, 3)), "skill_bias": np.zeros(3), "item_bias": np.zeros(1)}
    model = MODELS["hawkes-no-factors"](skills=["a", "b"], items=[], weights=weights, timed=True, window=9)
    assert relations.prerequisite_scores(model)[1] == pytest.approx([(3 / 4) / (1 / 3), (1 / 4) / (2 / 3)])


def test_known_prerequisites_are_recovered():
    rng = np.random.default_rng(0)
    needs = random_prerequisites(20, rng)
    log = Log.from_table(answers(needs, 2000, 50, rng))
    gap, others, has_needs = relations.usual_gap(log), ~np.eye(20, dtype=bool), needs.any(axis=1)
    scores = relations.prerequisite_scores(Hawkes.fit(log), gap)
    assert ndcg_score(*(each[others].reshape(20, 19)[has_needs] for each in (needs, scores))) >= 0.83
    edges = relations.prerequisite_graph(log, gap).edges
    true = [needs[int(edge.skill[1:]), int(edge.needs[1:])] for edge in edges]
    assert sum(true) >= 0.4 * max(needs.sum(), len(edges))  # Chance would give 0.06.
    assert relations.prerequisite_graph(log.select(log.learner < 40), gap).edges == []


def test_mutual_information_agrees_with_scikit_learn():
    table = simulated(80, 20, skills=3)
    pairs = table.merge(table, on="user_id").query("timestamp_x < timestamp_y")
    found = relations.information(Log.from_table(table))
    own = pairs[(pairs.skill_name_x == found.skills[0]) & (pairs.skill_name_y == found.skills[1])]
    assert found.by_skills[0, 1] == pytest.approx(mutual_info_score(own.correct_x, own.correct_y))
    own = pairs[np.log(pairs.timestamp_y - pairs.timestamp_x).astype(int) == 4]
    assert found.by_gap[4] == pytest.approx(mutual_info_score(own.correct_x, own.correct_y))
    assert np.isnan(found.by_gap[15])


def test_auc_agrees_with_scikit_learn_where_chances_tie():
    rng = np.random.default_rng(0)
    chances = rng.random(500).round(1)
    correct = rng.random(500) < chances
    assert auc(correct, chances) == pytest.approx(roc_auc_score(correct, chances))


def test_folds_test_each_learner_once_and_never_train_on_them(split):
    folds = [[set(part.learner) for part in fold] for fold in evaluation.folds(split[0], 5)]
    assert all(train.isdisjoint(test) and train | test == set(split[0].learner) for train, test in folds)
    assert sorted(learner for _, test in folds for learner in test) == sorted(set(split[0].learner))


def test_best_needs_the_problems_that_it_was_fitted_with_and_ignores_others(split):
    train, test = split
    bare = [replace(log, items=[""], item=0 * log.item) for log in split]
    model = MODELS["best"].fit(bare[0])
    assert (model.predict(test) == model.predict(bare[1])).all()
    with pytest.raises(InputError, match="with a problem_id"):
        MODELS["best"].fit(train).predict(bare[1])


@pytest.mark.parametrize("kind", ["student_step", "transactions"])
def test_best_is_not_led_astray_by_a_handful_of_learners(reference_data, kind):
    errors = {"best": [], "irt": []}
    for train, test in evaluation.folds(Log.read(reference_data / "logs" / f"datashop_{kind}.txt"), 4):
        for name, own in errors.items():
            own.append(evaluation.score(test.correct, MODELS[name].fit(train).predict(test)).rmse)
    assert np.mean(errors["best"]) < np.mean(errors["irt"]) + 0.01


@pytest.mark.parametrize(("name", "target"), [("bkt", 0.7336), ("bkt-forget", 0.7426)])
def test_bkt_is_as_good_as_pybkt_on_cloze(reference_data, name, target):
    train, test = (Log.read(reference_data / "logs" / f"cloze_{part}.csv") for part in ("train", "test"))
    assert auc(test.correct, MODELS[name].fit(train).predict(test)) >= target - 0.002
