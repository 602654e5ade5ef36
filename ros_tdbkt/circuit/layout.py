"""Lays out a circuit that meets a goal, with the wires that the kit holds."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ros_tdbkt.circuit.board import PEGS, POSITIONS, SNAPS, WIRES, Part, half_turned
from ros_tdbkt.circuit.goal import CONTROLS, Goal
from ros_tdbkt.circuit.kit import Kit
from ros_tdbkt.errors import InputError

WIRE = "wire"
FREE_COLUMNS = 2  # Columns 1 and 2 stay empty, so a plan can slide left.

# Each role is a part, or a straight run of wire from its first peg to its last.
Plan = dict[str, Part]


def plan(goal: Goal) -> Plan:
    """A loop that leaves the battery's `+` along row B and comes back along the bottom."""

    def slot(part: str | None, pegs: str) -> Part:
        return Part(part or WIRE, tuple(pegs.split()))

    switches = CONTROLS[goal.control][0]
    sensor, resistor = "RP" if goal.light else None, "R1" if goal.resistor else None
    roles = {
        "battery": slot("B1", "D8 F8"),
        "series": slot("S2" if goal.control == "and" else None, "D8 B8"),
        "control": slot(switches[0] if switches else None, "B8 B6"),
    }
    if goal.control == "or":
        roles |= {
            "branch_in": slot(WIRE, "B8 A8"),
            "branch": slot("S2", "A8 A6"),
            "branch_out": slot(WIRE, "A6 B6"),
        }
    if not goal.music:
        return roles | {
            "sensor": slot(sensor, "B6 B4"),
            "resistor": slot(resistor, "B4 D4"),
            "output": slot(goal.output, "D4 F4"),
            "return": slot(WIRE, "F4 F8"),
        }
    roles |= {
        "chip": slot("U1", "D3 D4 D5 E3 E5"),
        "rail": slot(WIRE, "B6 B3" if goal.trigger else "B6 B4"),
        "sensor": slot(sensor, "B4 D4"),
        "chip_minus": slot(WIRE, "E3 G3"),
        "return": slot(WIRE, "G3 G8"),
        "battery_minus": slot(WIRE, "G8 F8"),
        "output": slot(goal.output, "B6 D6"),
    }
    if goal.resistor:
        roles |= {
            "resistor": slot("R1", "D6 F6"),
            "bend": slot(WIRE, "F6 F5"),
            "chip_out": slot(WIRE, "F5 E5"),
        }
    else:
        roles |= {"bend": slot(WIRE, "D6 E6"), "chip_out": slot(WIRE, "E6 E5")}
    if goal.hold:
        roles["hold"] = slot("S2", "B5 D5")
    if goal.trigger:
        roles["trigger"] = slot("M1", "B3 D3")
    return roles


def build(steps: Iterable[Part], kit: Kit) -> list[Part]:
    """The steps as parts from the kit. Each run takes the longest wires left."""
    stock = Counter({part: kit[part].count for part in SNAPS})
    parts = []
    for step in steps:
        for part in _wires(step, stock) if step.part == WIRE else [step]:
            if stock[part.part] == 0:
                have = kit[part.part].count
                raise InputError(f"needs more {part.part} ({kit[part.part].name}) than the kit's {have}")
            stock[part.part] -= 1
            parts.append(part)
    return parts


def moved(part: Part, left: int, half_turn: bool) -> Part:
    """The part slid left, then turned with the whole base."""
    positions = [(row, column - left) for row, column in map(POSITIONS.__getitem__, part.pegs)]
    slid = Part(part.part, tuple(PEGS[position] for position in positions))
    return half_turned(slid) if half_turn else slid


def _wires(run: Part, stock: Counter[str]) -> Iterator[Part]:
    (top, left), (bottom, right) = sorted(POSITIONS[peg] for peg in run.pegs)
    pegs = [PEGS[row, column] for row in range(top, bottom + 1) for column in range(left, right + 1)]
    while len(pegs) > 1:
        length = max((n for n, wire in enumerate(WIRES, 1) if 1 < n <= len(pegs) and stock[wire]), default=2)
        yield Part(f"W{length}", tuple(pegs[:length]))
        pegs = pegs[length - 1 :]
