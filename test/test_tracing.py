import csv
import io

import numpy as np
import pytest

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.tracing import TRACERS, Parameters, make_tracer
from ros_tdbkt.tracing.estimator import Estimator, TracedSkill
from ros_tdbkt.tracing.table import trace_file


def test_trace_gives_the_papers_figure_7(tdbkt, reference_data):
    path = reference_data / "paper" / "figure7.csv"
    published = [float(row["published_belief"]) for row in csv.DictReader(io.StringIO(path.read_text()))]
    ours = [float(row["belief"]) for row in csv.DictReader(io.StringIO(tdbkt("trace", path).stdout))]
    assert len(ours) == 129
    assert ours == pytest.approx(published, abs=0.002)


def test_td_bkt_by_hand():
    tracer = make_tracer("tdbkt", Parameters(window=2))
    half_way = 0.5 * 0.55 / (0.5 + 0.5 * (0.05 + 0.35))
    assert tracer.step(0, 0) == 0.5
    assert tracer.step(30, 0) == pytest.approx((0.5 + half_way) / 2)
    assert tracer.step(31, None, finished=True) == pytest.approx((0.5 + half_way) / 2)
    assert tracer.prior == 0.5
    assert tracer.step(32, 1, finished=True) == pytest.approx((half_way + 0.75) / 2)
    assert tracer.prior == pytest.approx(0.75)
    assert tracer.step(33, 1) == pytest.approx((0.75 + 0.9) / 2)
    tracer.start_task()
    assert tracer.step(0, 0) == pytest.approx(0.75)


@pytest.mark.parametrize(
    ("name", "beliefs", "prior"),
    [
        ("t-bkt", [0.5] * 4, 0.125),
        ("i-bkt", [0.75, 0.75, 0.75, 0.125], 0.125),
        ("e-bkt", [0.75, 0.9, 0.9, 0.5625], 0.5625),
    ],
)
def test_baselines_by_hand(name, beliefs, prior):
    tracer = make_tracer(name, Parameters())
    assert [tracer.step(t, shown, t == 3) for t, shown in enumerate([1, 1, None, 0])] == pytest.approx(
        beliefs
    )
    assert tracer.prior == pytest.approx(prior)


@pytest.mark.parametrize("name", TRACERS)
def test_an_array_of_learners_equals_each_alone(name):
    rng = np.random.default_rng(0)
    guess, attempt_time = rng.uniform(0.1, 0.3, 6), rng.uniform(10, 50, 6)
    together = make_tracer(name, Parameters(guess=guess, attempt_time=attempt_time))
    apart = [
        make_tracer(name, Parameters(guess=g, attempt_time=e))
        for g, e in zip(guess, attempt_time, strict=True)
    ]
    for time in range(60):
        shown, finished = rng.choice([0, 1, np.nan], 6), rng.random(6) < 0.1
        alone = [float(tracer.step(time, shown[i], finished[i])) for i, tracer in enumerate(apart)]
        assert together.step(time, shown, finished) == pytest.approx(alone)


@pytest.mark.parametrize(
    "values",
    [
        {"prior": 1.5},
        {"guess": 0},
        {"slip": np.nan},
        {"guess": 0.6, "slip": 0.5},
        {"attempt_time": 0},
        {"window": 0},
    ],
)
def test_impossible_parameters_are_named(values):
    with pytest.raises(InputError, match=next(iter(values))):
        Parameters(**values)


def test_the_estimator_leaves_other_skills_alone_and_restarts_with_each_task(config):
    skill = TracedSkill(guess=0.3, slip=0.1, attempt_time=60)
    estimator = Estimator({"knot": skill, "splice": skill}, config.tutor.tracing)
    first = estimator.update(
        Observations(time=0, task=1, step=0, task_time=90, shown={"knot": True}, finished=("knot",))
    )
    assert first.beliefs == pytest.approx({"knot": 0.525, "splice": 0.5})
    second = estimator.update(Observations(time=1, task=2, step=1, task_time=0, shown={"splice": False}))
    assert second.beliefs == pytest.approx({"knot": 0.75, "splice": 0.5})
    with pytest.raises(InputError, match="expected step 2"):
        estimator.update(Observations(time=1, task=2, step=1, task_time=0, shown={}))


CLEAN = "time,skill,shown,finished\n0,led,0,0\n0.5,led,,0\n30,led,1,1\n31,led,1,0\n"


def traced(text, tmp_path):
    (path := tmp_path / "obs.csv").write_bytes(text.encode())
    return [row.belief for row in trace_file(path, "tdbkt", Parameters())]


@pytest.mark.parametrize("name", TRACERS)
def test_skills_in_one_table_are_traced_as_if_alone(name, tmp_path):
    rng, alone = np.random.default_rng(0), {skill: make_tracer(name) for skill in "abcd"}
    lines, expected = ["time,skill,shown,finished"], []
    for time in range(80):
        # Two skills have every step, in either order; the others have gaps of their own.
        for skill in (skill for skill in rng.permutation(list(alone)) if skill < "c" or rng.random() < 0.7):
            shown, finished = rng.choice([0, 1, np.nan], p=[0.7, 0.2, 0.1]), rng.random() < 0.05
            lines.append(f"{time},{skill},{shown},{finished}")
            expected.append(float(alone[skill].step(time, shown, finished)))
    (path := tmp_path / "obs.csv").write_text("\n".join(lines))
    assert [row.belief for row in trace_file(path, name, Parameters())] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("x²", "x2", False),
        ("½", "1\N{FRACTION SLASH}2", False),
        ("x2", "X\N{FULLWIDTH DIGIT TWO}.", True),
        ("é a", "e\N{COMBINING ACUTE ACCENT}\N{NO-BREAK SPACE}a", True),
    ],
)
def test_only_other_typings_of_a_skill_are_joined(first, second, same, tmp_path):
    beliefs = traced(f"time,skill,shown,finished\n1,{first},1,1\n2,{second},,0\n", tmp_path)
    assert beliefs == pytest.approx([0.525, 0.525 if same else 0.5])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        "Participant 4, second task\n\n" + CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace("31,", "time,skill,shown,finished\n31,"),
        "note,finished,shown,skill,time\nx,FALSE,FALSE,led,0\n,,NA,LED,0.5\n,TRUE,1.0,led,30\n,no,yes,led,3.1e1\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, tmp_path):
    assert traced(text, tmp_path) == pytest.approx([0.5, 0.5, 0.525, 0.565])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no column named time"),
        ("time,skill,finished\n0,led,0\n", "no column named shown"),
        ("time,skill,shown,finished\n", "no rows"),
        (CLEAN + "5,led,1,0\n", "line 6: time goes from 31 to 5"),
        (CLEAN + "-1,motor,1,0\n", "line 6: time goes from 0 to -1"),
        (CLEAN + "31,led,1,0\n", "line 6: a second row"),
        (CLEAN + "40,led,2,0\n", "line 6: shown must be 1, 0 or empty"),
        (CLEAN + "soon,led,1,0\n", "line 6: time must be a number"),
        (CLEAN + '"1,200",led,1,0\n', "line 6: time '1,200' is ambiguous"),
        (CLEAN + "40,5,led,1,0\n", "line 6: 5 cells"),
        (CLEAN + "40,le", "line 6: 2 cells"),
    ],
)
def test_a_bad_table_names_the_line_and_the_cause(text, cause, tmp_path):
    with pytest.raises(InputError, match=rf"obs\.csv: {cause}"):
        traced(text, tmp_path)
