from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.types import Fault
from ros_tdbkt.models.bkt import BKT
from ros_tdbkt.models.catalogue import save
from ros_tdbkt.models.hawkes import HawkesWithoutFactors
from ros_tdbkt.models.log import Log
from ros_tdbkt.sim.learner import Habits, Learner
from ros_tdbkt.sim.session import simulate
from ros_tdbkt.study.answers import read_answers
from ros_tdbkt.study.participants import receive
from ros_tdbkt.tutor.config import load_config

NOW = datetime(2027, 1, 2, 9, 30, tzinfo=UTC)


def first_visit(out, config):
    """One task, led, by a learner who knows it all and does not slip."""
    one = config.changed("flow", tasks=1, task_policy="fixed")
    record = receive(out, "kim", 1, one, None, 0, NOW)
    learner = Learner(one, np.random.default_rng(0), set(config.skills), Habits(carelessness=-1))
    record.log.write(list(simulate(one, learner, 0)))
    record.log.close()


def return_visit(out, lab, days):
    record = receive(out, "kim", 2, load_config(lab), None, 0, NOW + timedelta(days=days))
    record.log.close()
    return record


def test_time_away_and_a_related_skill_set_a_returning_learner_s_priors(config, tmp_path):
    first_visit(out := tmp_path / "out", config)
    asked_at = read_answers([out])["timestamp"][0]
    # A right answer on led helps led and motor, and fades as the inverse of the gap to the power 0.1 / ln 5.
    alpha = np.zeros((8, 4))
    alpha[1, :2] = 2, 1
    weights = {"A": alpha, "B": np.full((8, 4), -0.9), "skill_bias": np.zeros(4), "item_bias": np.zeros(1)}
    model = HawkesWithoutFactors(
        skills=["led", "motor", "speaker"], items=[], weights=weights, timed=True, window=99
    )
    save(model, tmp_path / "lab" / "hawkes.json")

    def chance(effect, gap):
        return 1 / (1 + np.exp(-effect * gap ** (-0.1 / np.log(5))))

    for days in (1, 90):
        gap = (NOW + timedelta(days=days)).timestamp() - asked_at
        forgotten, related = chance(2, 300) - chance(2, gap), chance(1, gap) - 0.5
        skills = return_visit(out, tmp_path / "lab", days).visit.config.skills
        found = [skills[name].prior for name in ("led", "motor", "speaker")]
        assert found == pytest.approx([0.75 - forgotten / 0.6, 0.5 + related / 0.6, 0.5], abs=1e-4)
    assert skills["resistor"].prior == pytest.approx(0.75)  # Unknown to the model, it keeps its last belief.

    record = receive(out, "kim", 2, load_config(tmp_path / "lab"), None, 0, NOW + timedelta(days=90))
    record.log.write(record.visit.begin(0, next(iter(config.tasks)), 1))
    record.log.close()
    resumed = return_visit(out, tmp_path / "lab", 91)
    assert resumed.visit.config.skills == skills
    assert not any(isinstance(event, Fault) for event in resumed.past)


def test_another_kind_of_model_is_refused(config, tmp_path):
    first_visit(tmp_path / "out", config)
    save(BKT.fit(Log.from_table(read_answers([tmp_path / "out"]))), tmp_path / "lab" / "hawkes.json")
    with pytest.raises(InputError, match="must be a HawkesKT model"):
        return_visit(tmp_path / "out", tmp_path / "lab", 1)


def test_sessions_and_both_exports_are_one_log_and_configure_the_tutor(tdbkt, tmp_path):
    tdbkt("study", "simulate", "--participants", 4)
    tdbkt("export", "simulated")
    logs = [Log.from_table(read_answers([tmp_path / "simulated"]))]
    logs += [Log.read(tmp_path / "export" / name) for name in ("pybkt.csv", "datashop.txt")]
    columns = ["order_id", "problem_id", "skill_name", "correct"]
    tables = [log.table()[columns].astype(str).sort_values(columns, ignore_index=True) for log in logs]
    assert len(tables[0]) > 3 * tables[0]["order_id"].nunique()
    for table in tables[1:]:
        pd.testing.assert_frame_equal(table, tables[0])

    tdbkt("fit", "simulated", "--model", "hawkes", "--out", "tuned")
    tdbkt("fit", "simulated", "--model", "bkt", "--config", "tuned", "--out", "both")
    assert list(load_config(tmp_path / "both").learned) == ["hawkes.json"]
    first_visit(tmp_path / "out", load_config())
    day, year = (return_visit(tmp_path / "out", tmp_path / "both", n).visit.config.skills for n in (1, 365))
    assert day["led"].prior != year["led"].prior


def test_two_studies_first_participants_are_two_people(config, tmp_path):
    for out in ("a", "b"):
        first_visit(tmp_path / out, config)
    assert len({*read_answers([tmp_path / "a"])["user_id"], *read_answers([tmp_path / "b"])["user_id"]}) == 2
