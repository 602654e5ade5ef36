import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from ros_tdbkt.sim.answers import answers
from ros_tdbkt.tutor.config import load_config
from ros_tdbkt.tutor.fitted import added_needs

SKILLS = ["led", "resistor", "motor", "switch", "button", "=other"]


@pytest.fixture
def table(tmp_path):
    needs = np.zeros((len(SKILLS),) * 2, bool)
    needs[1, 0] = True
    table = answers(needs, 600, 30, np.random.default_rng(0))
    table["skill_name"] = table["skill_name"].cat.rename_categories(SKILLS)
    table.to_csv(tmp_path / "all.csv", index=False)
    table[table.user_id < 500].to_csv(tmp_path / "train.csv", index=False)
    table[table.user_id >= 500].to_csv(tmp_path / "test.csv", index=False)
    return table


def evaluate(tdbkt, *arguments):
    return json.loads(tdbkt("evaluate", *arguments, "--json").stdout)


def test_a_saved_model_scores_as_a_fresh_one_and_test_rows_are_never_trained_on(tdbkt, table, tmp_path):
    fresh = evaluate(
        tdbkt, "--model", "bkt", "--train", "train.csv", "--test", "test.csv", "--predictions", "p.csv"
    )
    written = pd.read_csv(tmp_path / "p.csv")
    assert fresh["rows"] == len(written) == 3000
    assert fresh["auc"] == pytest.approx(roc_auc_score(written.correct, written.predicted), abs=1e-4)
    assert "'=other" in set(written.skill_name)
    tdbkt("fit", "train.csv", "--out", "bkt.json")
    assert evaluate(tdbkt, "--model", "bkt.json", "--test", "test.csv")["auc"] == fresh["auc"]
    overlapping = evaluate(tdbkt, "--model", "bkt", "--train", "all.csv", "--test", "test.csv")
    assert overlapping["auc"] == fresh["auc"]
    assert "all.csv: left out 3,000 rows of learners who are tested" in overlapping["remarks"]


def test_the_protocol_scores_the_first_rows_but_one_of_learners_with_five(tdbkt, table, tmp_path):
    table[table.index % 30 < 2 + table.user_id % 20].to_csv(tmp_path / "ragged.csv", index=False)
    lengths = 2 + np.arange(600) % 20
    result = evaluate(tdbkt, "--model", "pfa", "ragged.csv", "--folds", 3, "--first", 10)
    assert result["rows"] == (np.minimum(lengths, 10) - 1)[lengths >= 5].sum()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evaluate --model bkt --train test.csv --test test.csv", "every learner in the training log"),
        ("evaluate --model bkt --train train.csv", "both --train and --test"),
        ("evaluate --model dkt all.csv", "unknown model 'dkt'"),
        ("evaluate --model bkt all.csv --predictions all.csv", "would be lost"),
        ("fit all.csv --model pfa --out tuned", "the tutor has no use for pfa"),
        ("fit all.csv --model pfa --per-item", "are for bkt"),
        ("fit all.csv --out board.json", "would be lost"),
        ("fit all.csv --model filter", "the filter is fitted to sessions"),
        ("fit absent.csv", "absent.csv: No such file"),
    ],
)
def test_a_bad_command_is_refused_and_loses_nothing(tdbkt, table, tmp_path, arguments, message):
    (tmp_path / "board.json").write_text('{"parts": []}')
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert message in tdbkt(*arguments.split(), status=2).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_fitted_bkt_values_become_the_tutor_s(tdbkt, table, tmp_path, config):
    fitted = json.loads(tdbkt("fit", "all.csv", "--fixed", "slip=0,12", "--out", "tuned", "--json").stdout)
    skills = load_config(tmp_path / "tuned").skills
    assert skills["led"].prior == pytest.approx(fitted["skills"]["led"]["prior"], abs=1e-5)
    assert (skills["led"].prior, skills["led"].guess) == pytest.approx((0.7, 0.2), abs=0.06)
    assert skills["led"].slip == 0.12
    assert all(skills[name] == config.skills[name] for name in config.skills.keys() - SKILLS)


def test_a_discovered_prerequisite_becomes_a_need(tdbkt, table, tmp_path, config):
    options = "--out tuned --plot graph.png --information information.png --json"
    found = json.loads(tdbkt("prerequisites", "all.csv", *options.split()).stdout)["edges"][0]
    assert (found["skill"], found["needs"], found["curriculum"]) == ("resistor", "led", "added")
    assert load_config(tmp_path / "tuned").skills["resistor"].needs == ("led",)
    assert all((tmp_path / f"{name}.png").stat().st_size > 5000 for name in ("graph", "information"))


def test_prerequisites_says_when_gaps_are_not_times(tdbkt, table, tmp_path):
    table.drop(columns="timestamp").to_csv(tmp_path / "untimed.csv", index=False)
    assert tdbkt("prerequisites", "untimed.csv").stderr.count("gaps are counted in answers") == 1


def test_a_need_that_would_stall_the_tutor_is_not_added(config):
    found = [
        ("Resistor", "led"),
        ("resistor", "led"),
        ("led", "resistor"),
        ("motor", "led"),
        ("led", "maths"),
    ]
    changes, verdicts = added_needs(found, config)
    assert changes == {"resistor": {"needs": ["led"]}}
    assert [verdict.split()[-1] for verdict in verdicts] == [
        "added",
        "already",
        "circle",
        "it",
        "skills.yaml",
    ]


@pytest.mark.parametrize(("model", "target"), [("hawkes", 0.7689 - 0.005), ("best", 0.855)])
def test_the_published_protocol_on_cloze(tdbkt, reference_data, model, target):
    logs = [reference_data / "logs" / f"cloze_{part}.csv" for part in ("train", "test")]
    assert evaluate(tdbkt, "--model", model, *logs, "--first", 50)["auc"] >= target
