import itertools
import random

import pytest
from boards import (
    BACK,
    BLINK,
    CHIP,
    LED,
    LED_BARE,
    LED_REVERSED,
    LED_SWITCH,
    MOTOR,
    MOTOR_AND,
    MOTOR_OR,
    MUSIC,
    OUT,
    POWER,
    SHORT,
    board,
)

from ros_tdbkt.circuit.behaviour import Circuit
from ros_tdbkt.circuit.board import COLUMNS, PEGS, POSITIONS, ROWS, WIRES, Board, Part, checked, place
from ros_tdbkt.circuit.goal import Goal, fault
from ros_tdbkt.circuit.layout import build
from ros_tdbkt.circuit.netlist import on_path
from ros_tdbkt.circuit.network import Branch, currents
from ros_tdbkt.errors import InputError
from ros_tdbkt.sim.mistakes import Stopgap, flawed_plan
from ros_tdbkt.tutor.judge import judge


def solved_tasks(text, config):
    return {name for name, task in config.tasks.items() if judge(board(text), config, task).solved}


def test_an_unbalanced_bridge_matches_the_worked_answer():
    # Thevenin: the arms give 6 V and 3 V behind 2 ohms each, so 3 V drives 2 + 2 + 2 ohms.
    arms = [Branch("+", "a", 3), Branch("a", "-", 6), Branch("+", "b", 6), Branch("b", "-", 3)]
    amps = currents([Branch("a", "b", 2), *arms, Branch("+", "-", 1e-6, 9)])
    assert amps[0] == pytest.approx(0.5, rel=1e-4)


def test_led_current_follows_ohms_law(config):
    assert Circuit(board(LED), config.kit).peak_amps(4) == pytest.approx((3 - 1.5) / (100 + 15 + 0.5))
    assert Circuit(board(LED_REVERSED), config.kit).peak_amps(4) == 0


def test_on_path_agrees_with_listing_every_path():
    rng = random.Random(0)
    for _ in range(300):
        edges = [tuple(rng.sample("abcdef", 2)) for _ in range(rng.randint(1, 7))]
        steps = {frozenset(edge) for edge in edges}
        used = set()
        for length in range(5):
            for middle in itertools.permutations("cdef", length):
                path = {frozenset(step) for step in itertools.pairwise(("a", *middle, "b"))}
                used |= path if path <= steps else set()
        assert {frozenset(edge) for edge in edges if on_path(edges, edge, "a", "b")} == used


@pytest.mark.parametrize(
    ("text", "tasks"),
    [
        ("", ""),
        (LED, "led"),
        (f"{LED}; W2 F1 F2; W2 A2 B2; S1 G1 G3", "led"),
        (LED_REVERSED, ""),
        (LED_BARE, ""),
        (f"{LED_BARE}; R1 F1 F3", ""),
        (f"{LED}; W3 A3 A4 A5", ""),
        (f"{BACK}; R1 A1 A3; R1 A3 A5; D1 A5 C5", "led"),
        (LED_SWITCH, "led_switch"),
        (f"{LED_SWITCH}; W3 A1 A2 A3", "led"),
        (f"{LED}; S1 A5 C5", ""),
        (f"{LED}; S2 A1 C1", ""),
        (MOTOR, "motor"),
        (f"{BACK}; W3 A1 A2 A3; R1 A3 A5; M1 A5 C5", ""),
        (MOTOR_AND, "motor_and"),
        (f"{MOTOR_AND}; W3 A3 A4 A5", "motor_switch"),
        (MOTOR_OR, "motor_or"),
        (MUSIC, "music"),
        (BLINK, "blink"),
        (f"{CHIP}; {POWER}; {OUT}; D1 C6 A6", ""),
        (f"{CHIP}; {POWER}; SP A1 C1", ""),
        (f"{CHIP}; {POWER}; R1 A2 C2; D1 C2 E2; W2 E2 D2", "led"),
        (f"{CHIP}; S1 A4 C4; {OUT}; SP A6 C6", "music_switch"),
        (f"{CHIP}; {POWER}; SP A6 C6; S2 C6 E6; W2 E6 E5; W2 E5 D5", "music_button"),
        (f"{MUSIC}; S2 A5 C5", "music music_hold"),
        (f"{MUSIC}; S2 A5 C5; W2 C4 C5", "music"),
        (f"{MUSIC}; S2 A3 C3", "music"),
        (f"{MUSIC}; S2 C5 E5; W2 E5 D5", "music"),
        (f"{MUSIC}; M1 C3 E3; W3 E3 E4 E5; W2 E5 D5", "music"),
        (f"{BLINK}; M1 A3 C3", "blink blink_trigger"),
        (f"{BLINK}; M1 A5 C5", "blink"),
        (f"{CHIP}; RP A4 C4; {OUT}; SP A6 C6", "music_light"),
        (f"{CHIP}; {POWER}; D1 A6 C6; RP C6 E6; W2 E6 E5; W2 E5 D5", "blink_light"),
        (f"{MUSIC}; RP A5 C5", "music music_light"),
        (f"{MUSIC}; RP A4 C4", "music"),
    ],
)
def test_boards_solve_exactly_the_tasks_that_they_should(text, tasks, config):
    assert solved_tasks(text, config) == set(tasks.split())


def test_a_resistor_beside_the_leds_path_does_not_count(config):
    blink_through_resistor = Goal(output="D1", music=True, resistor=True)
    beside, through = f"{BLINK}; R1 A1 C1", f"{CHIP}; {POWER}; D1 A6 C6; R1 C6 E6; W2 E6 E5; W2 E5 D5"
    assert fault(Circuit(board(beside), config.kit), blink_through_resistor) == "resistor_bypassed"
    assert fault(Circuit(board(through), config.kit), blink_through_resistor) is None


@pytest.mark.parametrize(
    ("text", "hazards"),
    [
        (LED, ()),
        (SHORT, ("short_circuit",)),
        (f"{LED}; S2 A1 C1", ("short_circuit",)),
        ("B1 A1 C1; S1 A1 A3; S2 A3 C3; W3 C1 C2 C3", ("short_circuit",)),
        ("B1 A1 C1; B1 C1 A1", ("short_circuit",)),
        (MOTOR, ()),
        (LED_BARE, ("led_unprotected",)),
        (f"{LED}; S2 A3 A5", ("led_unprotected",)),
        (f"{BACK}; W3 A1 A2 A3; L1 A3 A5; D1 A5 C5", ("led_unprotected",)),
        (LED_BARE.replace("D1 A5 C5", "D1 C5 A5"), ()),
        (BLINK, ()),
        (BLINK.replace("B1 A1 C1", "B1 C1 A1"), ()),
        (BLINK.replace("B1 A1 C1", "B3 A1 C1"), ()),
    ],
)
def test_hazards_in_any_switch_position(text, hazards, config):
    assert judge(board(text), config).hazards == hazards


LOOP = "connect_pieces closed_circuit"


@pytest.mark.parametrize(
    ("text", "skills"),
    [
        ("D1 A1 A3; R1 B1 B3; RP C1 C3", "led resistor photoresistor"),
        ("B1 A1 C1; R1 A1 A3", "resistor connect_pieces"),
        (SHORT, "connect_pieces"),
        (LED_REVERSED, f"{LOOP} led resistor"),
        (LED_SWITCH, f"{LOOP} led resistor switch led_direction"),
        (MOTOR_AND, f"{LOOP} motor switch button and_gate"),
        (MOTOR_OR, f"{LOOP} motor switch button or_gate"),
        (f"{CHIP}; {POWER}", f"{LOOP} music_ic music_power"),
        (MUSIC.replace("B1 A1 C1", "B1 C1 A1"), f"{LOOP} music_ic speaker music_output"),
        (f"{CHIP}; {POWER}; {OUT}; D1 C6 A6", f"{LOOP} music_ic music_power music_output led"),
        (f"{CHIP}; {POWER}; SP D3 D5", f"{LOOP} music_ic music_power speaker"),
    ],
)
def test_skills_shown(text, skills, config):
    assert judge(board(text), config).shown == set(skills.split())


@pytest.mark.parametrize(
    ("text", "task", "blamed"),
    [
        ("", "led", "connect_pieces led resistor"),
        ("B1 A1 C1; W3 C1 C2 C3; S1 A1 A3; S2 A3 A5; R1 A5 C5; D1 C3 C5", "led_and", "led_direction"),
        (BLINK.replace("B1 A1 C1", "B1 C1 A1"), "blink", "music_power"),
        (MOTOR_OR, "motor_and", "and_gate"),
        (f"{MUSIC}; S1 A1 C1", "music_switch", ""),
        (f"{MUSIC}; S2 A3 C3", "music_hold", "music_hold"),
    ],
)
def test_only_the_root_mistake_is_blamed(text, task, blamed, config):
    assert set(judge(board(text), config, config.tasks[task]).lacking) == set(blamed.split())


def random_case(seed, config):
    """A task, and an attempt at it that is right, mistaken, or has a stray part."""
    rng = random.Random(seed)
    task = rng.choice(list(config.tasks.values()))
    failing = {config.skills[skill].check for skill in task.skills if rng.random() < 0.07}
    stopgaps = {part: rng.choice(list(Stopgap)) for part in task.goal.parts}
    parts = build(flawed_plan(task.goal, failing, stopgaps).values(), config.kit)
    while rng.random() < 0.4:
        stray = place(
            rng.choice(["W2", "W3", "W4", "S1", "R1"]), rng.choice(list(POSITIONS)), rng.randrange(4)
        )
        parts += filter(None, [stray])
    return rng, task, parts


def mapped(parts, move):
    return [Part(part.part, tuple(PEGS[move(*POSITIONS[peg])] for peg in part.pegs)) for part in parts]


def half_turn(parts, rng):
    return mapped(parts, lambda row, column: (ROWS - 1 - row, COLUMNS - 1 - column))


def mirror(parts, rng):
    return mapped(parts, lambda row, column: (row, COLUMNS - 1 - column))


def reorder(parts, rng):
    either_way = [
        part.reversed()
        if part.part in (*WIRES, "R1", "S1", "S2", "SP", "RP") and rng.random() < 0.5
        else part
        for part in parts
    ]
    return rng.sample(either_way, len(parts))


def split_wires(parts, rng):
    pieces = []
    for part in parts:
        cut = rng.randrange(1, len(part.pegs) - 1) if part.part in WIRES[2:] else None
        halves = [part.pegs[: cut + 1], part.pegs[cut:]] if cut else []
        pieces += [Part(f"W{len(pegs)}", pegs) for pegs in halves] or [part]
    return pieces


def spare_wire(parts, rng):
    used = {peg for part in parts for peg in part.pegs}
    spares = (place("W2", peg, turns) for peg in POSITIONS for turns in (0, 1))
    return [*parts, rng.choice([wire for wire in spares if wire and used.isdisjoint(wire.pegs)])]


def outcome(parts, config, task):
    verdict = judge(checked(parts), config, task)
    return verdict.shown, verdict.lacking, verdict.hazards, verdict.solved


@pytest.mark.parametrize("change", [half_turn, mirror, reorder, split_wires, spare_wire])
def test_verdicts_survive(change, config):
    seen = set()
    for seed in range(200):
        rng, task, parts = random_case(seed, config)
        before = outcome(parts, config, task)
        if change is not split_wires or "connect_pieces" in before[0]:  # Two halves are connected pieces.
            assert outcome(change(parts, rng), config, task) == before, seed
            seen.add((bool(before[2]), before[3]))
    assert seen == {(False, True), (False, False), (True, False)}


def test_verdicts_survive_a_quarter_turn(config):
    turned = 0
    for seed in range(200):
        _, task, parts = random_case(seed, config)
        columns = [POSITIONS[peg][1] for part in parts for peg in part.pegs]
        if max(columns) - (left := min(columns)) < ROWS:
            quarter = mapped(parts, lambda row, column, left=left: (column - left, ROWS - 1 - row))
            assert outcome(quarter, config, task) == outcome(parts, config, task), seed
            turned += 1
    assert turned > 100


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("X9 A1 A3", "unknown part 'X9'"),
        ("D1 A1 H1", "'H1' is not a peg"),
        ("D1 A1 A2", "D1 cannot reach A1 A2"),
        ("W3 A1 A3", "W3 has 3 snaps"),
        ("W3 A1 A2 B2", "cannot reach"),
        ("U1 A1 A3 B1 B2 B3", "cannot reach"),
    ],
)
def test_boards_that_cannot_be_built_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        board(text)


def test_too_many_switches_are_refused(config):
    with pytest.raises(InputError, match="limit is 6 switches"):
        judge(Board((Part("S1", ("A1", "A3")),) * 40), config)
