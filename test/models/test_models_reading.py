import numpy as np
import pandas as pd
import pytest

from ros_tdbkt.errors import InputError
from ros_tdbkt.models.log import Log
from ros_tdbkt.models.reading import files
from ros_tdbkt.models.reading.columns import Layout

CLEAN = """user_id,skill_name,correct,problem_id,timestamp
ann,add,0,p1,2026-03-12 10:00:00
ann,add,1,p2,2026-03-13 10:00:30
bo,take,1,p3,2026-03-12 15:00:00
bo,add,0,p1,2026-04-01 15:00:00
"""
STAMPS = [line.split(",")[-1] for line in CLEAN.splitlines()[1:]]


@pytest.fixture
def read(tmp_path):
    def read(text, **layout):
        (path := tmp_path / "log.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return Log.read(path, layout=Layout(**layout))

    return read


def rows(log):
    names = log.table()[["user_id", "skill_name", "correct"]].itertuples(index=False)
    return [(user, skill.lower(), right) for user, skill, right in names]


def gaps(log):
    return (log.time - log.time[0]).tolist()


def redated(spell):
    text = CLEAN
    for stamp in STAMPS:
        text = text.replace(stamp, spell(pd.Timestamp(stamp)))
    return text


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(";1;", ";1,0;"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n"),
        "Spring term, class 4\n\n" + CLEAN.replace("bo,take", "\n,,,,\nbo,take"),
        CLEAN.replace("user_id,skill_name,correct", "User_ID,SKILL_NAME,Correct").replace(
            "ann,add,0", "ann,Add,0"
        ),
        CLEAN.replace("skill_name", "skill_id").replace("problem_id", "item_id"),
        CLEAN.replace(",1,", ",TRUE,").replace(",0,", ",False,"),
        CLEAN.replace(",1,", ",100%,"),
        CLEAN.replace("bo,take", CLEAN.splitlines()[0] + "\nbo,take"),
        "\n".join([CLEAN.splitlines()[0], *reversed(CLEAN.splitlines()[1:])]),
        CLEAN.replace("timestamp", "timestamp,typed").replace(":30", ":30,café").encode("latin-1"),
        redated(lambda t: f"{t:%d/%m/%Y %H:%M:%S}"),
        redated(lambda t: f"{t.month}/{t.day}/{t:%y %I:%M:%S %p}"),
        redated(lambda t: f"{t:%d.%m.%Y %H:%M:%S}"),
        redated(lambda t: f"{t:%d %b %Y %H:%M:%S}"),
        redated(lambda t: t.tz_localize("UTC").tz_convert("Europe/Paris").isoformat()),
        redated(lambda t: f"{t.timestamp():.0f}"),
        redated(lambda t: f"{t.timestamp() * 1e6:.0f}"),
        redated(lambda t: f"{t:%Y%m%d%H%M%S}"),
        redated(lambda t: f"{t.timestamp() * 1000:.0f}"),
        redated(lambda t: f'"{t.timestamp():.0f},5"'),
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(read, text):
    log = read(text)
    assert rows(log) == [("ann", "add", 0), ("ann", "add", 1), ("bo", "take", 1), ("bo", "add", 0)]
    assert gaps(log) == [0, 86430, 5 * 3600, 20 * 86400 + 5 * 3600]
    assert (len(log.skills), log.items) == (2, ["p1", "p2", "p3"])
    assert all(remark.endswith(("the order of their times", "read add as Add")) for remark in log.remarks)


def test_dates_that_read_both_ways_need_an_option(read, tmp_path):
    text = "user_id,skill_name,correct,timestamp\na,s,1,01/02/2026\na,s,1,01/03/2026\n"
    for name in "ab":
        (tmp_path / name).write_text(text.rsplit("a,s", 1)[0])
    with pytest.raises(InputError, match="may have the day or the month first"):
        Log.read(tmp_path / "a", tmp_path / "b")
    with pytest.raises(InputError, match=r"line 2: '01/02/2026' may have the day or the month first"):
        read(text)
    assert gaps(read(text, day_first=True)) == [0, 28 * 86400]
    assert gaps(read(text, day_first=False)) == [0, 86400]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no column named user_id"),
        ("user_id,correct\na,1\n", "no column named skill_name; say which"),
        ("user_id,skill_name,correct\n", "holds no answers"),
        ("user_id,skill_name,correct,correct\na,s,1,0\n", "two columns are named 'correct'"),
        (CLEAN.replace("bo,take,1", "bo,take,2"), "line 4: correct must be from 0 to 1, not '2'"),
        (CLEAN.replace("bo,take,1", "bo,take,maybe"), "line 4: correct must be a number"),
        (CLEAN.replace("bo,take", ",take"), "line 4: user_id is empty"),
        (
            "user_id,correct,skill_name\na,1,add\na,1,add, then take\n",
            "line 3: more cells than the header's 3",
        ),
        (CLEAN.replace(STAMPS[1], ""), "line 3: the timestamp is missing"),
        (CLEAN.replace(STAMPS[1], "soon"), "line 3: the timestamp 'soon' is not a date"),
        (CLEAN.replace(STAMPS[0], "13/01/2026").replace(STAMPS[1], "01/14/2026"), "line 3: the timestamp"),
        (CLEAN.replace("bo,take", 'bo,"take'), "EOF inside string"),
        (redated(lambda t: f"{t.timestamp() / 86400 + 25569}"), "a spreadsheet's day numbers"),
        (redated(lambda t: f"{t:%y-%m-%d}"), "may have the year first or last"),
        (redated(lambda t: f"{t:%M:%S}.0"), "has lost its date"),
        (redated(lambda t: f"{t.timestamp() * 1000:.5E}"), "only six digits left"),
        (CLEAN.replace("ann", "1.23457E+17"), "line 2: the id 1.23457E.17 has been rounded"),
        ("user_id,skill_name,correct,time\na,s,0,9.5\na,s,1,3.1\n", "like the time taken to answer"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_log_is_refused_with_its_place_and_cause(read, text, message):
    with pytest.raises(InputError, match=rf"log\.csv: .*{message}"):
        read(text)


def test_no_row_is_dropped_in_silence(read):
    log = read("user_id,skill_name,correct\na,s,1\na,,1\na,NA,0\na,s,\na,s,-1\na,s,0.6\na,t,0.4\n")
    assert rows(log) == [("a", "s", 1), ("a", "s", 1), ("a", "t", 0)]
    assert [remark.split("log.csv: ")[-1] for remark in log.remarks] == [
        "left out 2 of 7 rows, from line 5: neither right nor wrong",
        "left out 2 of 7 rows, from line 3: no skill",
        "2 partial scores count as right from 0.5 up, and as wrong below",
        "1 of 3 rows are exact duplicates of another, and were kept; "
        "with no times or ids, they may be honest repeats",
    ]


def test_a_long_file_is_read_whole_in_blocks(read, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", 100)
    log = read("user_id,skill_name,correct,typed\n" + 'a,s,1,"one\ntwo"\na,t,0\n' * 50)
    assert rows(log) == [("a", "s", 1), ("a", "t", 0)] * 50
    assert "50 lines lie inside quoted cells" in log.remarks[0]


def test_a_quote_typed_into_datashop_swallows_no_rows(read):
    text = 'Anon Student Id|Step Name|Input|Outcome|KC\na|x|"5|OK|s\na|y|6|HINT|s\na|z|7"|OK|s\n'
    assert read(text.replace("|", "\t")).correct.tolist() == [1, 0, 1]


def test_names_that_look_like_numbers_stay_names(read):
    log = read("user_id,skill_name,correct\n007,1.10,1\n7,1.1,0\n7.0,1.1,1\n")
    assert (log.learners, log.skills) == (["007", "7"], ["1.1", "1.10"])


def test_other_names_can_be_mapped(read):
    columns = {"user_id": "Pupil", "skill_name": "topic", "correct": "ok", "timestamp": ""}
    log = read("pupil,topic,ok,time\na,s,1,9\na,s,0,3\n", columns=columns)
    assert (rows(log), log.timed) == ([("a", "s", 1), ("a", "s", 0)], False)


@pytest.mark.parametrize(
    ("columns", "body", "lines", "answers"),
    [
        ("order_id", "s,1 t,1 s,2", [2, 3, 4], [0, 0, 1]),
        ("order_id", "s,1 s,3 t,1 t,2", [2, 4, 5, 3], [0, 0, 1, 2]),  # ASSISTments sorts by skill.
        ("order_id", "s,1 s,2 t,1 t,2 s,1", [2, 4, 6, 3, 5], [0, 0, 0, 1, 1]),  # A duplicate.
        ("order_id,problem_id", "s,1,p s,2,q t,1,r", [2, 3, 4], [0, 1, 2]),  # Each day counts from 1.
        ("order_id,problem_id", "s,1,p t,1,q s,2,p", [2, 3, 4], [0, 0, 1]),
        ("order_id", f"s,{10**18 + 1} s,{10**18 + 2}", [2, 3], [0, 1]),
        ("timestamp", "s,7 t,7 t,7 s,9", [2, 3, 4, 5], [0, 0, 1, 2]),
        ("timestamp", "s,2026-01-01 t,2026-01-01 s,2026-01-02", [2, 3, 4], [0, 1, 2]),
        ("order_id", "s,b t,b s,a", [2, 3, 4], [0, 0, 1]),
        ("order_id", "s,0 t,0 s,0", [2, 3, 4], [0, 1, 2]),
        ("order_id", "s, t, s,1", [2, 3, 4], [0, 1, 2]),
        ("problem_id", "s,p t,p s,q s,q", [2, 3, 4, 5], [0, 0, 1, 2]),
        ("problem_id,timestamp", "s,p,5 s,p,5 t,q,5 s,p,1", [5, 2, 3, 4], [0, 1, 1, 2]),
        ("timestamp", "s~~t,7 s,7", [2, 2, 3], [0, 0, 1]),
    ],
)
def test_the_rows_of_one_answer_are_found(read, columns, body, lines, answers):
    log = read(f"user_id,correct,skill_name,{columns}\n" + "".join(f"a,1,{row}\n" for row in body.split()))
    assert (log.source.tolist(), log.answer.tolist()) == (lines, answers)


def test_datashop_transactions_give_first_attempts(read):
    text = """\
Anon Student Id|Time|Problem Name|Problem View|Step Name|Attempt At Step|Outcome|KC (A)|KC (B)|KC (B)
a|2026-01-01 10:00:00|p|1|x|1|HINT|one|left|right
a|2026-01-01 10:00:05|p|1|x|2|CORRECT|one|left|right
a|2026-01-01 10:00:09|p|1|y|1|CORRECT|two||right
a|2026-01-01 10:00:20|p|1|z|1|STUDY|two|left|
a|2026-01-01 10:00:30|p|2|x|1|INCORRECT|one~~two|left|
""".replace("|", "\t")
    log = read(text)
    assert rows(log) == [("a", "one", 0), ("a", "two", 1), ("a", "one", 0), ("a", "two", 0)]
    assert (log.items, log.answer.tolist()) == (["p / x", "p / y"], [0, 1, 2, 2])
    assert "used KC (A), of 2 KC models" in log.remarks[0]
    expected = [("a", "left", 0), ("a", "right", 0), ("a", "right", 1), ("a", "left", 0)]
    assert rows(read(text, kc_model="b")) == expected
    assert rows(read(text.replace("Attempt At Step", "Level"), kc_model="b")) == expected
    with pytest.raises(InputError, match="no KC model is named 'C'; it has a, b"):
        read(text, kc_model="C")


def test_a_table_is_left_as_it_was_and_its_rows_can_be_found_again():
    table = pd.DataFrame(
        {"user_id": [2, 1, 2], "skill_name": list("sst"), "correct": [True, False, True]}, list("xyz")
    )
    before = table.copy()
    assert Log.from_table(table).source.tolist() == ["y", "x", "z"]
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("circuits_known_mastery.csv", (1956, 23, 14, False)),
        ("cloze_train.csv", (44030, 382, 36, True)),
        ("cloze_test.csv", (11092, 96, 36, True)),
        ("forget_se.csv", (10873, 186, 10, True)),
        ("datashop_student_step.txt", (230, 4, 15, True)),
        ("datashop_transactions.txt", (351, 7, 15, True)),
    ],
)
def test_real_logs_load_as_they_are(reference_data, name, counts):
    log = Log.read(reference_data / "logs" / name)
    assert (len(log), len(log.learners), len(log.skills), log.timed) == counts


def test_datashop_s_own_first_attempts_agree_with_those_found_in_its_transactions(reference_data):
    steps, transactions = (
        Log.read(reference_data / "logs" / f"datashop_{kind}.txt")
        for kind in ("student_step", "transactions")
    )
    first = [log.select(log.learner == 0).table() for log in (steps, transactions)]
    columns = ["problem_id", "skill_name", "correct"]
    one, other = (sorted(map(tuple, np.array(table[columns]).tolist())) for table in first)
    assert len(one) > 100
    assert one == other


def test_skills_are_joined_only_by_letter_case_and_never_silently(read):
    log = read(
        "user_id,skill_name,correct\n" + "".join(f"a,{name},1\n" for name in ("x²", "x2", "x2.", "Co", "CO"))
    )
    assert log.skills == ["CO", "x2", "x2.", "x²"]
    assert "skills that differ only in letter case are one: read Co as CO" in log.remarks
    assert read(CLEAN).remarks == ()
