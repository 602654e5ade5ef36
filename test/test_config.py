import json

import pytest
from boards import LED_SWITCH, board
from msgspec import to_builtins

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import read_yaml, write_yaml
from ros_tdbkt.tutor.config import SHIPPED, load_config
from ros_tdbkt.tutor.selection import rating, select_task
from ros_tdbkt.tutor.validation import solutions


def edited(tmp_path, name, old, new):
    text = (SHIPPED / name).read_text()
    assert old in text
    (tmp_path / name).write_text(text.replace(old, new, 1))
    return tmp_path


def test_validate_builds_every_shipped_task(tdbkt):
    report = json.loads(tdbkt("validate", "--json").stdout)
    assert (len(report["solutions"]), len(report["skills"]), report["unused"]) == (30, 17, [])


def test_each_task_lists_the_skills_of_its_goal(config):
    brings = {
        "D1": "led led_direction",
        "R1": "resistor",
        "M1": "motor",
        "S1": "switch",
        "S2": "button",
        "RP": "photoresistor",
        "SP": "speaker",
        "U1": "music_ic music_power music_output",
    }
    for name, task in config.tasks.items():
        last = {"and": "and_gate", "or": "or_gate", "hold": "music_hold", "trigger": "music_trigger"}
        words = [
            "connect_pieces closed_circuit",
            *map(brings.get, task.goal.parts),
            last.get(name.split("_")[-1], ""),
        ]
        assert set(task.skills) == set(" ".join(words).split()), name
    assert len({task.goal for task in config.tasks.values()}) == 30


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("skills.yaml", "check: D1", "check: d1", "skills.led.check: unknown check 'd1'; did you mean D1"),
        ("skills.yaml", "    hint:", "    hnt:", "skills.led: .* unknown field `hnt`"),
        (
            "skills.yaml",
            "    praise: Good, the LED is the right part for this.\n",
            "",
            "skills.led: .*`praise`",
        ),
        ("skills.yaml", "guess: 0.3", "guess: 0.95", "skills.led: guess . slip"),
        ("skills.yaml", "difficulty: 1.0", "difficulty: 9", "skills.led.difficulty"),
        (
            "skills.yaml",
            "check: D1",
            "check: D1\n    needs: [led_direction]",
            r"skills\.led\w*\.needs: a circle",
        ),
        ("skills.yaml", "  resistor:", "  led:", r"line \d+: `led` appears twice"),
        ("skills.yaml", "question: Which", "question: Think: which", "line 12: .* colon in quotes"),
        ("skills.yaml", "format: 1", "format: 2", "format: this release reads format 1"),
        (
            "tasks.yaml",
            "led_direction, resistor]",
            "led_direction, resister]",
            "tasks.led.skills: .* resistor",
        ),
        (
            "tasks.yaml",
            "[connect_pieces, closed",
            "[closed",
            "tasks.led.skills: closed_circuit needs connect",
        ),
        ("tasks.yaml", "resistor]", "resistor, motor]", "tasks.led.skills: .* does not show motor"),
        ("tasks.yaml", "D1, resistor: true}", "D1}", "tasks.led.goal: .*led unprotected"),
        ("tasks.yaml", "control: switch", "control: xor", "tasks.led_switch.goal.control"),
        ("tasks.yaml", "output: M1}", "output: M1, hold: true}", "tasks.motor.goal: .*music: true"),
        ("tasks.yaml", "music_hold]", "]", "tasks.music_hold.skills: `hold: true` needs"),
        ("tutor.yaml", "  welcome: ", "  welcome: Yes # ", "phrases.welcome: .*put it in quotes"),
        ("kit.yaml", "ohms: 100}", "ohms: -1}", "R1.ohms"),
        ("tutor.yaml", "tracer: tdbkt", "tracer: magic", "tracing: unknown tracer"),
        ("tutor.yaml", "the $name. See", "the $nam. See", "phrases: hand_over can use only"),
        ("tutor.yaml", "tasks: 10", "tasks: " + "[" * 50, r"line \d+: nested more than 20 deep"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_by_file_and_key(name, old, new, message, tmp_path):
    with pytest.raises(InputError, match=f"{name}: {message}"):
        solutions(load_config(edited(tmp_path, name, old, new)), tmp_path / "tasks.yaml")


def test_a_kit_that_lacks_a_part_fails_the_task_that_needs_it(tdbkt, tmp_path):
    (tmp_path / "kit.yaml").write_text("RP: {count: 0}")
    assert "tasks.music_light.goal: needs more RP" in tdbkt("validate", tmp_path, status=2).stderr


def test_short_wires_stand_in_for_long_ones(tmp_path):
    (tmp_path / "kit.yaml").write_text("W5: {count: 0}\nW6: {count: 0}")
    assert not any(board.has("W6") for board in solutions(load_config(tmp_path), tmp_path).values())


def test_a_labs_settings_change_only_what_they_name(tmp_path, config):
    (tmp_path / "Tutor.yml").write_bytes(b"\xef\xbb\xbfflow:\r\n  tasks: '4'\r\npacing:\r\nvoice:\r\n  name:")
    (tmp_path / "kit.yaml").write_text("# Nothing yet")
    assert load_config(tmp_path) == config.changed("flow", tasks=4)


def test_a_number_with_a_leading_zero_is_decimal(tmp_path):
    (path := tmp_path / "own.yaml").write_text("a: [010, 09, -010, 00, 0, 010.5, 0x10, '010', =]")
    assert read_yaml(path)["a"] == [10, 9, -10, 0, 0, 10.5, 16, "010", "="]
    write_yaml(path, document := {"a": ["09", "010", 9]}, "")
    assert read_yaml(path) == document


@pytest.mark.parametrize("name", ["hints.json", "strategy.json", "hawkes.json"])
def test_validate_loads_each_learned_file(name, tdbkt, tmp_path):
    (tmp_path / name).write_text("[1]")
    assert name in tdbkt("validate", tmp_path, status=2).stderr


def test_a_misnamed_file_is_not_ignored(tmp_path):
    (tmp_path / "task.yaml").write_text("tasks:")
    with pytest.raises(InputError, match=r"task\.yaml: the tutor reads only"):
        load_config(tmp_path)


def test_check_prints_the_verdict(tdbkt, tmp_path):
    parts = json.dumps(to_builtins(board(LED_SWITCH)) | {"note": 1}).lower()
    (tmp_path / "board.json").write_text(parts)
    verdict = json.loads(tdbkt("check", "board.json", "--task", "led_switch", "--json").stdout)
    assert (verdict["solved"], verdict["hazards"], verdict["skills"]["switch"]) == (True, [], True)
    assert json.loads(tdbkt("check", "board.json", "--json").stdout)["solved"] is None
    assert "not solved (goes_off)" in tdbkt("check", "board.json", "--task", "led").stdout
    (tmp_path / "board.json").write_text(parts.replace("a3", "z3"))
    assert "board.json: parts[2]: 'Z3' is not a peg" in tdbkt("check", "board.json", status=2).stderr


def test_the_task_rated_nearest_five_is_chosen(config):
    beliefs = dict.fromkeys(config.skills, 0.5) | {"or_gate": 0.9}
    assert rating("motor_or", beliefs, config) == pytest.approx(0.5 * (1 + 2 + 1 + 1.5 + 1.5) + 0.1 * 4.5)
    assert select_task(beliefs, ["motor", "motor_or", "music_or"], 0, config)[0] == "motor_or"
    assert select_task(dict.fromkeys(config.skills, 0), ["motor", "motor_or"], 0, config) == ("motor", 4)


def test_ties_are_broken_by_the_seed(config):
    beliefs = dict.fromkeys(config.skills, 0.5)
    choices = [select_task(beliefs, list(config.tasks), seed % 10, config)[0] for seed in range(20)]
    assert set(choices) == {"led_switch", "led_button"}
    assert choices[:10] == choices[10:]
