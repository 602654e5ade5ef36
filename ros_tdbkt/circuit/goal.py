"""What a circuit is asked to do, and how a board falls short of it."""

from collections.abc import Callable
from itertools import product
from typing import Literal

from ros_tdbkt.circuit.behaviour import Circuit, State
from ros_tdbkt.files import Section

Control = Literal["always", "switch", "button", "and", "or"]
Fault = Literal["never_works", "stays_on", "goes_off", "ignores_light", "resistor_bypassed"]

# The switches that a control uses, and whether all or any of them must be closed.
CONTROLS: dict[Control, tuple[tuple[str, ...], Callable[[list[bool]], bool]]] = {
    "always": ((), all),
    "switch": (("S1",), all),
    "button": (("S2",), all),
    "and": (("S1", "S2"), all),
    "or": (("S1", "S2"), any),
}


class Goal(Section, frozen=True, kw_only=True):
    output: Literal["D1", "L1", "M1", "SP"]
    control: Control = "always"
    resistor: bool = False  # The output's current passes through R1.
    music: bool = False  # The output follows U1's tune.
    light: bool = False  # Covering RP stops the output, or stops the tune repeating.
    hold: bool = False  # S2 feeds HOLD.
    trigger: bool = False  # M1 feeds TRIGGER.

    def __post_init__(self) -> None:
        if (self.hold or self.trigger) and not self.music:
            raise ValueError("hold and trigger are snaps of the music IC, so they need `music: true`")

    @property
    def parts(self) -> list[str]:
        """What it takes, apart from a battery and wires."""
        wanted = {
            "R1": self.resistor,
            "U1": self.music,
            "RP": self.light,
            "S2": self.hold,
            "M1": self.trigger,
        }
        return [self.output, *CONTROLS[self.control][0], *(part for part in wanted if wanted[part])]


def fault(circuit: Circuit, goal: Goal) -> Fault | None:
    """How the output's behaviour differs from the goal. The best of several outputs or switches is judged."""
    faults = [
        _fault(circuit, goal, output, switches)
        for output in circuit.find(goal.output)
        if any(_works(state, goal, output) for state in circuit.states)
        for switches in product(*map(circuit.find, CONTROLS[goal.control][0]))
    ]
    if None not in faults:
        return faults[0] if faults else "never_works"
    if goal.resistor:
        bare = circuit.without("R1")
        if any(_works(state, goal, output) for state in bare.states for output in bare.find(goal.output)):
            return "resistor_bypassed"
    return None


def wanted_on(state: State, control: Control, switches: tuple[int, ...]) -> bool:
    return CONTROLS[control][1]([switch in state.closed for switch in switches])


def _works(state: State, goal: Goal, output: int) -> bool:
    return output in (state.playing if goal.music else state.working)


def _fault(circuit: Circuit, goal: Goal, output: int, switches: tuple[int, ...]) -> Fault | None:
    # 0 is off, 1 on, and 2 a tune that repeats.
    level = {
        (state.closed, state.bright): _works(state, goal, output) * (1 + (goal.music and state.held))
        for state in circuit.states
    }
    for state in circuit.states:
        here = level[state.closed, state.bright]
        if not wanted_on(state, goal.control, switches):
            if here:
                return "stays_on"
        elif not here and (state.bright or not goal.light):
            return "goes_off"
        elif goal.light and state.bright and level.get((state.closed, False), here) >= here:
            return "ignores_light"
    return None
