"""Steps on a learner's own board."""

from collections import Counter
from itertools import islice

import numpy as np
import pytest
from boards import BACK, BLINK, CHIP, LED, LED_BARE, LED_REVERSED, MOTOR, MOTOR_AND, MUSIC, OUT, POWER, board
from msgspec.structs import replace

from ros_tdbkt.circuit.board import Board, checked, half_turned
from ros_tdbkt.circuit.goal import Goal
from ros_tdbkt.circuit.repair.moves import tidied
from ros_tdbkt.circuit.repair.rebuild import Rebuild
from ros_tdbkt.circuit.schematic import schematic
from ros_tdbkt.events.types import BoardSeen, TaskEnded, TaskGiven
from ros_tdbkt.sim.wrong_boards import wrong_boards
from ros_tdbkt.tutor.config import load_config
from ros_tdbkt.tutor.curriculum import Task
from ros_tdbkt.tutor.judge import judge
from ros_tdbkt.tutor.next_step import StepPhrases, networks_from, next_step, repairer_for
from ros_tdbkt.tutor.steps.networks import boards_seen, state

TASKS = list(load_config().tasks)


def follow(start, task, config, network=None):
    """The steps to a solution, each checked on the way."""
    steps, seen, now = [], set(), start
    while step := next_step(now, task, config, network):
        assert now.canonical() not in seen
        seen.add(now.canonical())
        before, after = (Counter(part.part for part in each.parts) for each in (now, step.after))
        assert list((after - before).elements()) == [step.part] * bool(step.part)
        assert not step.part or after[step.part] <= config.kit[step.part].count
        assert len(set(step.after.parts) - set(now.parts)) <= 1
        halfway = Board(tuple(part for part in now.parts if part in step.after.parts))
        assert halfway == now or not judge(halfway, config).hazards
        now = checked(step.after.parts)
        assert not judge(now, config).hazards
        steps.append(step)
    assert judge(now, config, task).solved
    return steps


def session(task, *texts):
    return [
        TaskGiven(time=0, task=1, id=task, rating=1, reason=""),
        *(BoardSeen(time=1, parts=board(text).parts) for text in texts),
        TaskEnded(time=2, task=1, solved=True, reason=""),
    ]


def with_counts(config, **counts):
    items = {kind: replace(config.kit[kind], count=count) for kind, count in counts.items()}
    return replace(config, kit=replace(config.kit, **items))


def test_a_state_is_the_circuit_up_to_layout():
    square = board("B1 F8 F10; R1 D8 F8; D1 D8 D10; W3 D10 E10 F10; W2 A1 A2")
    assert state(square) == state(board(LED)) == "B1+=R1 B1-=D1- D1+=R1"
    assert state(Board(tuple(map(half_turned, board(MUSIC).parts[::-1])))) == state(board(MUSIC))
    assert state(board(f"{BACK}; W5 A1 A2 A3 A4 A5; M1 C5 A5")) == state(board(MOTOR))
    assert state(board(LED_REVERSED)) != state(board(LED))
    assert state(board("S1 A1 A3; S2 A1 A3")) != state(board("S1 A1 A3; S2 A3 A1; W3 A1 A2 A3"))


def test_a_schematic_is_judged_as_its_board_is(config):
    task = config.tasks["blink_or"]
    for wrong in islice(wrong_boards(task, config, np.random.default_rng(0)), 40):
        real, drawn = (judge(each, config, task) for each in (wrong.board, schematic(wrong.board)))
        assert (real.hazards, real.shown - {"connect_pieces"}) == (
            drawn.hazards,
            drawn.shown - {"connect_pieces"},
        )


@pytest.mark.parametrize(
    ("task", "text", "said", "part"),
    [
        ("led", LED_REVERSED, "Turn the LED around.", ""),
        ("led", f"{BACK}; R1 A3 A5; D1 A5 C5", "Join A1 to A3 with a three-snap wire.", "W3"),
        ("led", f"{BACK}; W3 A1 A2 A3; D1 A5 C5", "Put the resistor between A3 and A5.", "R1"),
        (
            "led",
            f"{BACK}; W3 A1 A2 A3; R1 A3 A5",
            "Put the LED between A5 and C5, with its plus on A5.",
            "D1",
        ),
        ("led", f"{LED}; W3 A2 B2 C2", "Take the three-snap wire between A2 and C2 off the board.", ""),
        ("motor", MOTOR.replace("M1", "L1"), "Take off the lamp, and put the motor between A5 and C5.", "M1"),
        (
            "motor",
            f"{BACK}; W5 A1 A2 A3 A4 A5; M1 G1 G3",
            "Move the motor so that it lies between A3 and C3.",
            "",
        ),
        ("music", MUSIC.replace("B1 A1 C1", "B1 C1 A1"), "Turn the battery around.", ""),
        ("music", f"{CHIP}; {POWER}; W2 C6 D6; SP A6 C6", "Join D5 to D6 with a two-snap wire.", "W2"),
        ("blink", f"{CHIP}; {POWER}; {OUT}; D1 C6 A6; L1 G1 G3; W1 G9", "Turn the LED around.", ""),
    ],
)
def test_one_slip_takes_one_step(config, task, text, said, part):
    assert [(step.text, step.part) for step in follow(board(text), config.tasks[task], config)] == [
        (said, part)
    ]


@pytest.mark.parametrize("name", TASKS)
def test_building_from_nothing_takes_nothing_off(config, name):
    steps = follow(board(""), config.tasks[name], config)
    assert len(steps[-1].after.parts) == len(steps)


def test_parts_to_keep_stay_unless_they_must_go(config):
    astray = board(f"{BACK}; W5 A1 A2 A3 A4 A5; M1 E1 E3")
    kept = set(board("M1 E3 E1").parts)
    assert next_step(astray, config.tasks["motor"], config).text.startswith("Move the motor")
    assert next_step(astray, config.tasks["motor"], config, keep=kept).text.startswith("Move the battery")
    shorted = board(f"{LED}; W3 A2 B2 C2")
    assert next_step(shorted, config.tasks["led"], config, keep=set(shorted.parts)).text.startswith("Take")


def test_the_batterys_cells_are_not_laid_on_a_part(config):
    (step,) = follow(board("M1 D2 D4; S2 F2 F4; W3 D4 E4 F4"), config.tasks["motor_button"], config)
    assert step.text == "Put the battery between F2 and D2, with its plus on F2."


def test_a_chip_is_placed_by_its_corners(config):
    (step,) = follow(board(MUSIC.replace("U1 C3 C4 C5 D3 D5; ", "")), config.tasks["music"], config)
    assert step.text == "Put the music chip with its plus on C4, and opposite corners on C3 and D5."


def test_a_solved_board_and_a_misread_one_get_no_step(config):
    assert next_step(board(BLINK), config.tasks["blink"], config) is None
    assert next_step(board("S1 A1 A3;" * 7 + "B1 C1 C3"), config.tasks["led"], config) is None
    assert next_step(board("W2 A1 A2;" * 200), config.tasks["led"], config) is None


def test_a_hazard_that_no_one_move_cures_has_the_battery_off_first(config):
    steps = follow(board(f"{LED}; W3 A1 B1 C1; W3 A2 B2 C2"), config.tasks["led"], config)
    assert steps[0].text == "Take the battery off the board."


def test_an_led_is_not_turned_into_danger(config):
    steps = follow(board(LED_BARE.replace("D1 A5 C5", "D1 C5 A5")), config.tasks["led"], config)
    assert len(steps) <= 3


def test_the_learners_own_layout_is_kept(config):
    steps = follow(board(MOTOR_AND), config.tasks["led_and"], config)
    assert len(steps) <= 4
    assert len(set(steps[-1].after.parts) & set(board(MOTOR_AND).parts)) >= 3


def test_the_order_of_the_parts_does_not_matter(config):
    task = config.tasks["music_and"]
    for wrong in islice(wrong_boards(task, config, np.random.default_rng(1)), 8):
        assert (
            next_step(wrong.board, task, config).text
            == next_step(Board(wrong.board.parts[::-1]), task, config).text
        )


@pytest.mark.parametrize("name", TASKS)
def test_hints_alone_solve_every_task(config, name):
    rng = np.random.default_rng(1000 + TASKS.index(name))
    for wrong in islice(wrong_boards(config.tasks[name], config, rng), 4):
        follow(wrong.board, config.tasks[name], config)


def test_rebuilding_alone_ends_in_a_solution_from_any_board(config):
    for seed, task in enumerate(config.tasks.values()):
        for wrong in islice(wrong_boards(task, config, np.random.default_rng(seed)), 4):
            now, rebuild = wrong.board, Rebuild(task.goal, config.kit)
            for _ in range(50):
                now = move.on(now) if (move := rebuild.move(tidied(now))) else now
            assert judge(now, config, task).solved


@pytest.mark.parametrize(
    ("goal", "counts"),
    [
        (Goal(output="L1", control="or"), {}),
        (Goal(output="D1", resistor=True, light=True, control="and"), {}),
        (Goal(output="SP", music=True, control="switch", hold=True, trigger=True), {}),
        (Goal(output="SP", music=True, control="button", hold=True), {"S2": 2}),
        (Goal(output="M1", control="switch"), {"W2": 8, "W3": 0, "W4": 0, "W5": 0, "W6": 0}),
    ],
)
def test_a_labs_own_tasks_and_kit(config, goal, counts):
    config = with_counts(config, **counts)
    skills = ("closed_circuit", *["music_hold"] * goal.hold, *["music_trigger"] * goal.trigger)
    task = Task(prompt="Build it.", goal=goal, skills=skills)
    for text in ("", MUSIC):
        follow(board(text), task, config)


def test_a_part_that_the_kit_lacks_is_never_asked_for(config):
    assert (
        next_step(board(f"{BACK}; W3 A1 A2 A3; D1 A5 C5"), config.tasks["led"], with_counts(config, R1=0))
        is None
    )


def test_only_clear_views_during_a_task_are_learned_from(config):
    events = session("led", "", LED_BARE, LED)
    events.insert(2, BoardSeen(time=1, parts=board("L1 A1 A3").parts, hand=True))
    events += [BoardSeen(time=3, parts=board("M1 A1 A3").parts), *session("not a task", MOTOR)]
    networks = networks_from([events], config)
    assert {name: {node.state: node.kind for node in each.nodes} for name, each in networks.items()} == {
        "led": {"": "start", state(board(LED_BARE)): "error", state(board(LED)): "goal"}
    }


@pytest.mark.parametrize(
    ("earlier", "part"), [(f"{BACK}; W3 A1 A2 A3; R1 A3 A5", "R1"), (f"{BACK}; W3 A1 A2 A3; D1 A5 C5", "D1")]
)
def test_the_network_picks_the_step_and_it_is_mapped_to_this_layout(config, earlier, part):
    network = networks_from([session("led", f"{BACK}; W3 A1 A2 A3", earlier, LED)], config)["led"]
    own = board("B1 E8 G8; W3 E8 E7 E6; W5 G8 G7 G6 G5 G4")
    step = next_step(own, config.tasks["led"], config, network)
    assert (step.from_network, step.part, state(step.after)) == (True, part, state(board(earlier)))


def test_joining_two_nets_is_not_rethinking(config):
    network = networks_from([session("led", "", gap := f"{BACK}; R1 A3 A5; D1 A5 C5", LED)], config)["led"]
    assert "(subgoal)" in next_step(board(gap), config.tasks["led"], config, network).reason


def test_a_detour_in_the_network_is_not_passed_on(config):
    network = networks_from([session("led", LED_REVERSED, f"{BACK}; W3 A1 A2 A3; R1 A3 A5", LED)], config)[
        "led"
    ]
    step = next_step(board(LED_REVERSED), config.tasks["led"], config, network)
    assert (step.text, step.from_network) == ("Turn the LED around.", False)


def test_a_network_from_a_session_never_lengthens_the_repair(config, events):
    networks, steps = networks_from([events], config), []
    for name, start in list(boards_seen(events))[::25]:
        steps += (found := follow(start, config.tasks[name], config, networks[name]))
        assert len(found) <= len(repairer_for(config.tasks[name], config).shortest(start))
    assert any(step.from_network for step in steps)


def test_phrases_can_be_changed_and_are_checked(config):
    phrases = StepPhrases(turn="Dreh die $old um.")
    assert (
        next_step(board(LED_REVERSED), config.tasks["led"], config, None, phrases).text == "Dreh die LED um."
    )
    with pytest.raises(ValueError, match=r"turn can use \$old"):
        StepPhrases(turn="Turn the $new.")
