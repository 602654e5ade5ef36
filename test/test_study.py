import csv
import json
import shutil
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from msgspec.structs import replace
from scipy import stats
from test_records import NOW

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.log import read_log
from ros_tdbkt.events.types import BoardSeen, Marked
from ros_tdbkt.study.design import load_study
from ros_tdbkt.study.ledger import read_ledger
from ros_tdbkt.study.participants import receive
from ros_tdbkt.study.statistics import Score, contrasts, paired, read_scores
from ros_tdbkt.tutor.config import EXAMPLE_STUDY

HOSTILE = '=1+1 <script>alert("x")</script>\t$\\frac$'
STUDY = """
name: Small
seed: 1
tasks: 2
conditions:
  a: {tracer: filter, embodiment: screen, pacing: {help_gap_sec: 20}}
  b: {help: none, task_policy: fixed}
"""


@pytest.fixture(scope="module")
def forty(tmp_path_factory):
    out = tmp_path_factory.mktemp("study")
    subprocess.run([sys.executable, "-m", "ros_tdbkt", "study", "simulate", "--out", out], check=True)
    return out


def study_in(directory, config, text=STUDY):
    directory.mkdir(exist_ok=True)
    (directory / "study.yaml").write_text(text)
    return load_study(directory, config)


def begun(out, study, config, participant=""):
    record = receive(out, participant, 1, config, study, 0, NOW)
    bare = BoardSeen(time=0, parts=())
    record.log.write([*record.visit.see(bare), *record.visit.tick(0)])
    record.log.close()
    return record


def table(path, delimiter=","):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def test_every_block_is_balanced_and_the_seed_fixes_the_order(config):
    study = load_study(EXAMPLE_STUDY, config)[0]
    orders = [
        tuple(replace(study, seed=seed).condition_of(place) for place in range(40)) for seed in (1, 1, 2)
    ]
    assert orders[0] == orders[1] != orders[2]
    blocks = [orders[0][start : start + 4] for start in range(0, 40, 4)]
    assert all(Counter(block) == {"arm": 2, "voice": 2} for block in blocks)
    assert len(set(blocks)) > 2


def test_a_condition_sets_the_session_and_stays_with_the_participant(config, tmp_path):
    study, config = study_in(tmp_path / "lab", config)
    records = [begun(tmp_path / "out", study, config) for _ in range(4)]
    settings = {record.header.study.condition: record.visit.config.tutor for record in records}
    a, b = settings["a"], settings["b"]
    assert (a.tracing.tracer, a.flow.voice, a.flow.hand_over, a.pacing.help_gap_sec) == (
        "filter",
        False,
        False,
        20,
    )
    assert (b.tracing.tracer, b.flow.help, b.flow.task_policy, b.flow.tasks) == ("tdbkt", "none", "fixed", 2)
    for record in records:
        again = receive(tmp_path / "out", record.header.participant, 2, config, study, 0, NOW)
        again.log.close()
        assert again.header.study == record.header.study
    for other, cause in ((replace(study, name="Other"), "not 'Other'"), (None, "give its `config`")):
        with pytest.raises(InputError, match=cause):
            begun(tmp_path / "out", other, config)
    with pytest.raises(InputError, match="cannot share"):
        receive(tmp_path / "out", "", 1, config, study, 0, NOW, simulated=True)


def test_a_place_that_was_not_used_goes_to_the_next_arrival(config, tmp_path):
    study, config = study_in(tmp_path / "lab", config)
    receive(tmp_path / "out", "tpyo", 1, config, study, 0, NOW).log.close()
    records = [begun(tmp_path / "out", study, config) for _ in range(4)]
    assert read_ledger(tmp_path / "out").conditions == {
        f"p00{n + 1}": study.condition_of(n) for n in range(4)
    }
    assert len({record.header.seed for record in records}) == 4


@pytest.mark.parametrize("names", [("on", "off"), ("Yes", "null"), ("010", "1.50"), ("2027-01-02", "1:30")])
def test_a_condition_is_named_as_it_was_typed(names, config, tmp_path):
    text = STUDY.replace("  a:", f"  {names[0]}:").replace("  b:", f"  {names[1]}:")
    assert tuple(study_in(tmp_path, config, text)[0].conditions) == names


def test_a_session_resumes_though_its_condition_was_renamed(config, tmp_path):
    before = begun(tmp_path / "out", *study_in(tmp_path / "lab", config))
    study, config = study_in(tmp_path / "lab", config, STUDY.replace("  a:", "  x:").replace("  b:", "  y:"))
    after = receive(tmp_path / "out", "p001", 1, config, study, 0, NOW)
    after.log.close()
    assert (after.header.study, read_ledger(tmp_path / "out").edits) == (before.header.study, [])


def test_an_edit_after_the_start_is_recorded_and_a_comment_is_not(config, tdbkt, tmp_path):
    texts = STUDY, f"{STUDY}# a remark", STUDY.replace("filter", "t-bkt")
    records = [begun(tmp_path / "out", *study_in(tmp_path / "lab", config, text)) for text in texts]
    assert [record.header.study.edition for record in records] == [1, 1, 2]
    (edit,) = read_ledger(tmp_path / "out").edits
    assert (edit.participant, edit.changes) == ("p003", ['study.conditions.a.tracer: "filter" to "t-bkt"'])
    tdbkt("report", "out", "--out", "report.html")
    assert "edited after it began, from p003 on" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("filter", "magic", "conditions.a: .*magic"),
        ("screen", "robot", "conditions.a.embodiment"),
        ("help_gap_sec", "gap", "conditions.a: .*gap"),
        ("seed: 1", "", "seed"),
    ],
)
def test_a_mistake_in_the_study_is_named(old, new, cause, config, tmp_path):
    with pytest.raises(InputError, match=cause):
        study_in(tmp_path, config, STUDY.replace(old, new))


def test_the_papers_scores_give_its_means_and_the_paired_t(tdbkt, reference_data):
    result = json.loads(
        tdbkt("report", "--scores", reference_data / "paper" / "pre_post.csv", "--json").stdout
    )
    figures = [
        round(result[key], 2) for key in ("n", "pre_mean", "post_mean", "paired_t", "pre_sd", "post_sd")
    ]
    assert figures == [18, 5.83, 9.67, 4.78, 3.24, 4.49]


def test_the_statistics_agree_with_scipys():
    rng = np.random.default_rng(0)
    a, b = rng.normal((5, 9), 2, (12, 2)), rng.normal((5, 7), 4, (7, 2))
    groups = {name: [Score("", *row) for row in rows] for name, rows in (("a", a), ("b", b))}
    (contrast,) = contrasts(groups)
    for ours, theirs in (
        (paired(groups["a"]).gain, stats.ttest_rel(a[:, 1], a[:, 0])),
        (contrast.difference, stats.ttest_ind(np.diff(a)[:, 0], np.diff(b)[:, 0], equal_var=False)),
    ):
        assert (ours.t, ours.p, ours.df, ours.low, ours.high) == pytest.approx(
            (*theirs, theirs.df, *theirs.confidence_interval())
        )
    # Gains of 1, 2, 3 against 0, 1, 2: a difference of one SD, times 1 - 3/15.
    small = {name: [Score("", 0, gain + more) for gain in range(3)] for name, more in (("a", 1), ("b", 0))}
    assert contrasts(small)[0].hedges_g == pytest.approx(0.8)
    assert [paired(scores).paired_t for scores in ([Score("", 1, 2)], [Score("", 1, 2)] * 3)] == [None, None]


def test_scores_are_read_as_spreadsheets_save_them(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("\ufeffResults\n\nPost;Participant;PRE;Condition\n7,5;a;3;x\n;b;4;x\n;;;\n9;c;2\n")
    assert read_scores(path) == ([Score("a", 3, 7.5, "x"), Score("c", 2, 9)], ["b"])
    for rows, cause in (
        ("a,1,2\nA,2,3", "also on line 2"),
        ("a,1,2\nMean,1,2", "summary row"),
        ("a,x,2", "pre must"),
    ):
        path.write_text(f"participant,pre,post\n{rows}")
        with pytest.raises(InputError, match=cause):
            read_scores(path)


def test_forty_simulated_participants_are_reported(forty, tdbkt, tmp_path):
    result = json.loads(tdbkt("report", forty, "--out", "r.html", "--figures", "figures", "--json").stdout)
    assert {name: test["n"] for name, test in result["conditions"].items()} == {"arm": 20, "voice": 20}
    logs = [read_log(path)[1] for path in forty.glob("*/events.jsonl")]
    pre, post = (
        [
            len({s for e in log if isinstance(e, Marked) and e.test == test for s in e.shown if e.shown[s]})
            for log in logs
        ]
        for test in ("pre", "post")
    )
    assert result["paired_t"] == pytest.approx(stats.ttest_rel(post, pre).statistic)
    assert result["post_mean"] > result["pre_mean"]
    page = (tmp_path / "r.html").read_text()
    assert (page.count("<img"), page.count("<details"), "http" in page.replace("http-equiv", "")) == (
        4,
        40,
        False,
    )
    assert "40 of these sessions had simulated learners" in page
    assert (tmp_path / "figures" / "pre_post.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "figures" / "gains.svg").read_text().count("<svg") == 1


def test_a_log_replays_exactly_or_under_another_tracer(forty, tdbkt):
    assert "exactly the same" in tdbkt("replay", forty / "p007").stdout
    for tracer, same in (("tdbkt", True), ("filter", False)):
        rows = list(csv.DictReader(tdbkt("replay", forty / "p007", "--tracer", tracer).stdout.splitlines()))
        assert (len(rows) > 1000, all(row["logged"] == row["belief"] for row in rows)) == (True, same)


def test_the_export_is_tidy_and_its_codebook_is_whole(forty, tdbkt, tmp_path):
    for name in ("p001", "p002"):
        shutil.copytree(forty / name, tmp_path / "two" / name)
    tdbkt("export", "two")
    out = tmp_path / "export"
    explained = {(row["file"], row["column"]) for row in table(out / "codebook.csv") if row["column"]}
    headers = {path.name: path.read_text().splitlines()[0].split(",") for path in out.glob("*.csv")}
    assert explained == {
        (name, column) for name in headers if name != "codebook.csv" for column in headers[name]
    }
    assert sum(int(row["solved"]) for row in table(out / "sessions.csv")) == sum(
        row["solved"] == "1" for row in table(out / "tasks.csv")
    )
    firsts = [row for row in table(out / "datashop.txt", "\t") if row["Attempt At Step"] == "1"]
    assert [(row["Anon Student Id"], row["KC (Default)"], row["Outcome"] == "CORRECT") for row in firsts] == [
        (row["user_id"], row["skill_name"], row["correct"] == "1") for row in table(out / "pybkt.csv")
    ]
    assert {row["Outcome"] for row in firsts} >= {"CORRECT", "HINT"}
    (tmp_path / "tasks.csv").write_text("mine")
    assert "would be lost" in tdbkt("export", "two", "--out", ".", status=2).stderr


def test_names_and_notes_stay_text(config, tdbkt, tmp_path):
    name = json.dumps(HOSTILE)
    study_in(tmp_path / "lab", config, f"name: {name}\nseed: 1\ntasks: 1\nconditions: {{{name}: {{}}}}")
    tdbkt("study", "simulate", "lab", "--participants", 2, "--out", "out", "--jobs", 1)
    path = tmp_path / "out" / "p001" / "events.jsonl"
    header, *lines = path.read_text().splitlines(True)
    path.write_text(
        "".join([header, f'{{"type":"operator","time":0,"command":"note","text":{name}}}\n', *lines])
    )
    tdbkt("report", "out", "--out", "r.html", "--figures", "figures")
    tdbkt("export", "out")
    page = (tmp_path / "r.html").read_text()
    assert ("<script" in page, "&lt;script" in page) == (False, True)
    (row,) = table(tmp_path / "export" / "operator.csv")
    assert (row["text"], row["condition"]) == (f"'{HOSTILE}", f"'{HOSTILE}")
    assert (
        len({line.count("\t") for line in (tmp_path / "export" / "datashop.txt").read_text().splitlines()})
        == 1
    )
