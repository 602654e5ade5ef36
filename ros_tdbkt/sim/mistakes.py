"""The circuit that a beginner builds when they cannot pass some of the checks."""

from collections.abc import Collection, Mapping
from enum import Enum, auto

from msgspec.structs import replace

from ros_tdbkt.circuit.board import Part
from ros_tdbkt.circuit.goal import Goal
from ros_tdbkt.circuit.layout import WIRE, Plan, plan


class Stopgap(Enum):
    """What takes the place of a part that the learner does not think of."""

    LOOKALIKE = auto()
    GAP = auto()
    WIRE = auto()


LOOKALIKES = {"D1": "L1", "M1": "L1", "SP": "L1", "S1": "S2", "S2": "S1", "U1": "U2"}
IN_THE_LOOP = ("series", "control", "sensor", "resistor")
LEFT_OUT = {"closed_circuit": "return", "music_power": "rail", "music_output": "chip_out"}
UNCONNECTED = {"music_hold": "hold", "music_trigger": "trigger"}
LOOSE_PEGS = [("A3", "A5"), ("G3", "G5"), ("A7", "A9"), ("G7", "G9"), ("B4", "B6"), ("F4", "F6")]


def flawed_plan(goal: Goal, failing: Collection[str], stopgaps: Mapping[str, Stopgap]) -> Plan:
    if f"{goal.control}_gate" in failing:
        goal = replace(goal, control="or" if goal.control == "and" else "and")
    roles = plan(goal)
    if "led_direction" in failing:
        roles["output"] = roles["output"].reversed()
    for check, role in UNCONNECTED.items():
        if check in failing and role in roles:
            roles[role] = Part(roles[role].part, LOOSE_PEGS[0] if role == "hold" else LOOSE_PEGS[-1])
    for check, role in LEFT_OUT.items():
        if check in failing:
            roles.pop(role, None)
    for role, part in list(roles.items()):
        if part.part in failing:
            stopgap, lookalike = stopgaps[part.part], LOOKALIKES.get(part.part)
            if (
                stopgap is Stopgap.LOOKALIKE
                and lookalike
                and all(p.part != lookalike for p in roles.values())
            ):
                roles[role] = Part(lookalike, part.pegs)
            elif role in IN_THE_LOOP or (role == "output" and stopgap is Stopgap.WIRE):
                roles[role] = Part(WIRE, part.pegs)
            else:
                del roles[role]
    return _scattered(roles) if "connect_pieces" in failing else roles


def _scattered(roles: Plan) -> Plan:
    in_place = {role: roles[role] for role in ("battery", "chip") if role in roles}
    loose = [role for role, part in roles.items() if part.part != WIRE and role not in in_place]
    return in_place | {
        role: Part(roles[role].part, pegs) for role, pegs in zip(loose, LOOSE_PEGS, strict=False)
    }
