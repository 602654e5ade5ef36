import json

import msgspec
import pytest
from boards import LED, LED_REVERSED, board

from ros_tdbkt.events.types import Header

TRACES = """user_id,problem_id,order,state,outcome
ann,boxes,1,,
ann,boxes,2,a b c,goal
bob,boxes,3,b a,
bob,boxes,1,,
bob,boxes,2,a x,error
bob,boxes,4,c b a,goal
ann,other,1,z,goal
"""


@pytest.fixture
def hints(tdbkt, tmp_path):
    (tmp_path / "t.csv").write_text(TRACES)
    return lambda *arguments: json.loads(tdbkt("hints", *arguments, "--json").stdout)


@pytest.mark.parametrize(
    ("options", "following", "transition"),
    [
        (["--state", ""], "a b", "subgoal"),
        (["--state", "", "--policy", "classic"], "a b c", "simple solution"),
        (["--state", "x a"], "a b", "correction"),
        (["--state", "unseen"], None, None),
    ],
)
def test_a_hint(hints, options, following, transition):
    assert hints("t.csv", "--problem", "boxes", *options) == {"next": following, "transition": transition}


def test_saved_networks_give_the_same_hints(hints, tmp_path):
    assert hints("t.csv", "--out", "hints.json")["states"].keys() == {"boxes", "other"}
    assert hints("hints.json", "--problem", "boxes", "--state", "", "--plot", "n.svg")["next"] == "a b"
    assert "V 100" in (tmp_path / "n.svg").read_text()


def test_out_replaces_only_networks(hints, tdbkt, tmp_path):
    assert hints("t.csv", "--out", "hints.json") == hints("t.csv", "--out", "hints.json")
    (tmp_path / "board.json").write_text(mine := '{"parts": []}')
    assert "would be lost" in tdbkt("hints", "t.csv", "--out", "board.json", status=2).stderr
    assert (tmp_path / "board.json").read_text() == mine


def test_coverage(hints):
    assert hints("t.csv", "--coverage")["policies"]["classic"]["coverage"] == 2 / 4


def test_networks_from_logs(hints, events, tmp_path):
    header = Header(version="0", participant="p", started="2027-01-01T00:00:00+00:00", seed=4, config={})
    (tmp_path / "p").mkdir()
    (tmp_path / "p/events.jsonl").write_bytes(msgspec.json.Encoder().encode_lines([header, *events]))
    assert hints("p")["states"].keys() == {event.id for event in events if hasattr(event, "rating")}


def test_a_step_on_a_board(hints, tmp_path):
    (tmp_path / "b.json").write_bytes(msgspec.json.encode(board(LED_REVERSED)))
    step = hints("--board", "b.json", "--problem", "led")["step"]
    assert (step["text"], step["after"]) == (
        "Turn the LED around.",
        json.loads(msgspec.json.encode(board(LED))),
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["t.csv", "--problem", "box", "--state", "a"],
            "t.csv: --problem: unknown problem 'box'; did you mean",
        ),
        (["t.csv", "--problem", "boxes", "--state", "a", "--policy", "best"], "--policy: unknown policy"),
        (["t.csv", "--state", "a"], "--problem"),
        (["t.csv", "--out", "t.csv"], "must end in .json"),
    ],
)
def test_bad_arguments(hints, tdbkt, arguments, message):
    assert message in tdbkt("hints", *arguments, status=2).stderr
