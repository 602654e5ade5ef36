"""Next-step hints in a session."""

import gzip
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from boards import BACK, LED, LED_REVERSED, LED_SWITCH, MOTOR, MOTOR_OR, board
from msgspec.structs import replace
from test_records import NOW, written
from test_session import NO_LED, kinds, of
from test_study import study_in, table
from test_visit import Operated, visit  # noqa: F401

from ros_tdbkt.errors import InputError
from ros_tdbkt.events.log import read_log
from ros_tdbkt.events.tracing import Observations
from ros_tdbkt.events.types import Fault, Help, StepFound, TaskEnded, Withdrawn
from ros_tdbkt.models.hints.store import save_networks
from ros_tdbkt.sim.learner import Habits, Learner
from ros_tdbkt.sim.session import simulate
from ros_tdbkt.study.export import export
from ros_tdbkt.study.ledger import read_ledger
from ros_tdbkt.study.participants import receive
from ros_tdbkt.study.replay import replay
from ros_tdbkt.study.report import Report
from ros_tdbkt.study.results import read_results
from ros_tdbkt.tutor.config import load_config
from ros_tdbkt.tutor.next_step import networks_from
from ros_tdbkt.tutor.visit import Visit

# ruff: noqa: F811
BYPASSED = f"{LED_SWITCH}; W3 A1 A2 A3"
DATA = Path(__file__).parent / "data"


def followed(bench):
    """Takes each step until the tutor says to press Finish. Returns what was said."""
    first = len(bench.log)
    while "reminder" not in kinds(bench.log[first:]):
        assert bench.time < 590
        for help in of(Help, bench.wait(1)):
            if help.kind == "next_step":
                bench.wait(4)
                bench.lay(help.after)
    return of(Help, bench.log[first:])


def ask(bench):
    bench.log += bench.session.request(bench.time)
    return of(Help, bench.wait(1))


def test_steps_come_last_lead_to_a_solution_and_earn_no_credit(config, visit):
    bench = visit(config, "motor_and")
    bench.show(MOTOR_OR)
    said = followed(bench)
    assert kinds(said)[:5] == ["question", "hint", "explanation", "next_step", "next_step"]
    assert set(kinds(said)[5:]) <= {"next_step", "praise", "reminder"}
    steps = of(Observations, bench.log[bench.log.index(said[3]) :])
    assert True not in {step.shown["and_gate"] for step in steps}
    assert False not in {step.shown[skill] for step in steps for skill in ("button", "closed_circuit")}
    assert of(TaskEnded, bench.press())[0].solved
    assert bench.session.priors["and_gate"] == 0.5


def test_a_step_that_is_not_taken_is_followed_by_the_offer_to_skip(config, visit):
    for on, last in ((True, ["next_step", "offer_skip"]), (False, ["offer_skip"])):
        bench = visit(config.changed("flow", next_step=on), "led_switch")
        bench.show(BYPASSED)
        assert kinds(bench.wait(500)) == ["feedback", *last]


def test_a_step_is_heard_out_until_it_is_taken(config, visit):
    bench = visit(config)
    bench.show(LED_REVERSED)
    step = bench.wait_for("next_step")
    assert step.id not in {event.help for event in of(Withdrawn, bench.show(BACK))}
    assert step.id in {event.help for event in of(Withdrawn, bench.show(LED))}


def test_requests_climb_to_the_step_and_repeat_it_unless_help_is_off(config, visit):
    bench = visit(config.changed("flow", help="on_request"), "led_switch")
    bench.show(BYPASSED)
    assert kinds(bench.wait(100)) == []
    assert [kinds(ask(bench)) for _ in range(3)] == [["feedback"], ["next_step"], ["next_step"]]
    bench = visit(config.changed("flow", help="on_request"))
    bench.show(LED_REVERSED)
    assert [ask(bench)[0].kind for _ in range(4)] == ["question", "hint", "explanation", "next_step"]
    bench = visit(config.changed("flow", help="none"), "led_switch")
    bench.show(BYPASSED)
    assert [kinds(ask(bench)) for _ in range(3)] == [["feedback"]] * 3


def test_with_no_repair_a_request_is_still_answered(config, visit):
    kit = replace(config.kit, R1=replace(config.kit["R1"], ohms=1e6))
    bench = visit(replace(config, kit=kit).changed("flow", help="on_request"))
    bench.show(LED)
    assert all(len(ask(bench)) == 1 for _ in range(8))
    assert {found.text for found in of(StepFound, bench.log)} == {""}


def test_a_missing_part_is_handed_over_once_if_there_is_an_arm(config, visit):
    untaught = replace(config.tasks["motor"], skills=("connect_pieces",))
    for arm, expected in ((True, ["hand_over", "next_step"]), (False, ["next_step"])):
        bench = visit(replace(config, tasks={"motor": untaught}).changed("flow", hand_over=arm), "motor")
        bench.show(MOTOR.removesuffix("; M1 A5 C5"))
        said = followed(bench)
        assert [(help.kind, help.part) for help in said[1:-1]] == [(kind, "M1") for kind in expected]
    bench = visit(config)
    bench.show(NO_LED)
    assert kinds(followed(bench)).count("hand_over") == 1


def test_a_part_that_the_learner_has_lifted_is_not_brought_for_a_step(config, visit):
    untaught = replace(config.tasks["motor"], skills=("connect_pieces",))
    bench = visit(replace(config, tasks={"motor": untaught}), "motor")
    bench.show(MOTOR)
    bench.wait(2)
    bench.show(MOTOR.removesuffix("; M1 A5 C5"))
    assert kinds(followed(bench)) == ["feedback", "next_step", "reminder"]


def test_no_step_undoes_an_earlier_one(config, visit):
    untaught = replace(config.tasks["blink_button"], skills=("connect_pieces",))
    bench = visit(replace(config, tasks={"blink_button": untaught}), "blink_button")
    bench.show("W2 A6 B6")  # A fresh search for each board puts the chip on, then turns it around.
    boards = [set(help.after) for help in followed(bench) if help.kind == "next_step"]
    assert len(boards) > 5
    assert all(before < after for before, after in pairwise(boards))


def test_a_struggling_simulated_learner_follows_steps_and_they_are_counted(config, tmp_path):
    def session(on):
        own = config.changed("flow", tasks=2, next_step=on, task_policy="fixed")
        return own, list(simulate(own, Learner(own, np.random.default_rng(1), set(), Habits(uptake=0)), 1))

    (own, events), (_, without) = session(True), session(False)
    solved, solved_without = (sum(end.solved for end in of(TaskEnded, log)) for log in (events, without))
    assert solved > solved_without
    first = events.index(of(StepFound, events)[0])
    assert events[:first] == without[:first]
    assert replay(written(tmp_path, own, events)).largest_difference == 0
    export(results := read_results(tmp_path), tmp_path / "tables")
    (row,), steps = table(tmp_path / "tables" / "sessions.csv"), kinds(events).count("next_step")
    assert (int(row["next_steps"]), row["network_steps"]) == (steps, "0")
    assert f"<td>{row['hints']}<td>{steps}\n" in Report.of(results, []).html()


def test_a_benchs_network_is_used_and_its_log_outlives_it(config, tdbkt, tmp_path):
    earlier = Operated(config, "led_switch")
    for text in (BYPASSED, LED_SWITCH):
        earlier.show(text)
    save_networks(networks_from([earlier.log], config), path := tmp_path / "lab" / "hints.json")
    bench = Operated(own := load_config(path.parent), "led_switch")
    bench.show(BYPASSED)
    bench.wait_for("next_step")
    assert [found.from_network for found in of(StepFound, bench.log)] == [True]
    log = written(tmp_path / "out", own, bench.log, "kim")
    assert str(tmp_path) not in log.read_text()
    assert read_results(tmp_path / "out")[0].network_steps == 1

    save_networks({}, path)
    assert replay(log).largest_difference == 0
    record = receive(tmp_path / "out", "kim", 1, load_config(path.parent), None, 0, NOW)
    record.log.close()
    assert of(Fault, record.past)[0].text.endswith("used as it is now: hints.json")
    path.write_text("{")
    assert "hints.json" in tdbkt("validate", "lab", status=2).stderr


def test_a_crash_before_the_step_was_written_loses_only_that_step(config):
    bench = Operated(config, "led_switch")
    bench.show(BYPASSED)
    bench.wait_for("next_step")
    for kept, unwritten in ((-2, []), (-1, ["next_step"])):
        assert kinds(Visit(config).replay(bench.log[:kept])) == unwritten
    bench.session, bench.log = Visit(config), bench.log[:-2]
    bench.session.replay(bench.log)
    assert kinds(bench.wait(1)) == ["next_step"]
    assert Visit(config).replay(bench.log) == []
    with pytest.raises(InputError, match="would not have written"):
        Visit(config.changed("flow", next_step=False)).replay(bench.log)


def test_a_study_that_began_before_next_steps_goes_on_without_them(config, tmp_path):
    (log := tmp_path / "out" / "p001" / "events.jsonl").parent.mkdir(parents=True)
    log.write_bytes(stored := gzip.decompress((DATA / "format-2.jsonl.gz").read_bytes()))
    (tmp_path / "out" / "study.json").write_bytes(
        gzip.decompress((DATA / "study-format-1.json.gz").read_bytes())
    )
    text = "name: Begun\nseed: 1\ntests: false\ntasks: 2\nconditions: {only: {tracer: filter}}"

    def opened(name, text=text):
        study, own = study_in(tmp_path / "lab", config, text)
        record = receive(tmp_path / "out", name, 1, own, study, 0, NOW, simulated=True)
        record.log.close()
        return record.header.format, record.header.study.edition, record.visit.config.tutor.flow.next_step

    assert "offer_skip" in kinds(read_log(log)[1])
    assert (opened("p001"), log.read_bytes()) == ((2, 1, False), stored)
    assert replay(log).largest_difference < 1e-12  # Processors round `exp` differently.
    assert (opened("p002"), read_ledger(tmp_path / "out").edits) == ((3, 1, False), [])
    assert opened("p003", text.replace("filter", "filter, next_step: true")) == (3, 2, True)


def test_a_second_visit_is_no_edit_of_the_study(config, tmp_path):
    study, config = study_in(tmp_path / "lab", config, "name: S\nseed: 1\ntests: false\nconditions: {a: {}}")
    for number in (1, 2):
        record = receive(tmp_path / "out", "kim", number, config, study, 0, NOW)
        bench = Operated(record.visit.config)
        bench.show(LED)
        bench.press()
        record.log.write(bench.log)
        record.log.close()
    assert (record.visit.config.skills["led"].prior, record.header.study.edition) == (pytest.approx(0.75), 1)


def test_a_condition_switches_each_of_the_two(config, tmp_path):
    text = "name: S\nseed: 1\nconditions: {a: {next_step: false, strategy: respond}, b: {}}"
    study, config = study_in(tmp_path, config, text)
    flows = [study.configured(config, name).tutor.flow for name in "ab"]
    assert [(flow.next_step, flow.strategy) for flow in flows] == [(False, "respond"), (True, "ignore")]


def test_a_lab_can_reword_the_steps(tmp_path, visit):
    (tmp_path / "tutor.yaml").write_text("step_phrases: {take: Weg mit $old.}")
    bench = visit(load_config(tmp_path), "led_switch")
    bench.show(BYPASSED)
    assert bench.wait_for("next_step").text.startswith("Weg mit three-snap wire")
    assert board(LED_SWITCH).canonical().parts == bench.log[-1].after
