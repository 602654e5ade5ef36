"""What a board does in every position of its switches, in the light and in the dark."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

from ros_tdbkt.circuit.board import BATTERIES, WIRES, Board, Part
from ros_tdbkt.circuit.kit import Battery, Kit, Led, Output, Photoresistor, Resistor
from ros_tdbkt.circuit.netlist import nets
from ros_tdbkt.circuit.network import Branch, currents
from ros_tdbkt.errors import InputError

SWITCHES = ("S1", "S2")
OUTPUTS = ("D1", "L1", "M1", "SP")

# The states to solve double with each switch.
MAX_SWITCHES = 6
MAX_COMPONENTS = 30
NEGLIGIBLE_AMPS = 1e-6

Hazard = Literal["short_circuit", "led_unprotected"]


class Pins(NamedTuple):
    """The nets at the music IC's snaps."""

    trigger: str
    plus: str
    hold: str
    minus: str
    out: str


@dataclass(frozen=True)
class State:
    """The board with some switches closed. Parts are named by their index in the board."""

    closed: frozenset[int]
    bright: bool
    shorted: bool
    peak_amps: dict[int, float]  # Forward current, for an LED.
    working: frozenset[int]  # Outputs that shine, turn or sound.
    playing: frozenset[int]  # Outputs that follow the tune.
    powered: bool  # A music IC has its supply.
    held: bool  # Its tune repeats.


class Circuit:
    def __init__(self, board: Board, kit: Kit) -> None:
        self.board, self.kit, self.parts = board, kit, board.parts
        self.switches = self.find(*SWITCHES)
        self._wires = [part for part in self.parts if part.part in WIRES]
        if len(self.switches) > MAX_SWITCHES or len(self.parts) - len(self._wires) > MAX_COMPONENTS:
            raise InputError(
                f"parts: the limit is {MAX_SWITCHES} switches, and {MAX_COMPONENTS} parts other than wires"
            )
        self.states = [
            self._solve(frozenset(closed), bright)
            for count in range(len(self.switches) + 1)
            for closed in combinations(self.switches, count)
            for bright in ((True, False) if board.has("RP") else (True,))
        ]

    def find(self, *kinds: str) -> list[int]:
        return [index for index, part in enumerate(self.parts) if part.part in kinds]

    def nets(self, closed: frozenset[int]) -> dict[str, str]:
        return nets([*self._wires, *(self.parts[index] for index in closed)])

    def pins(self, net: dict[str, str]) -> list[Pins]:
        return [Pins(*(net[peg] for peg in self.parts[index].pegs)) for index in self.find("U1")]

    def changed(self, index: int, part: Part) -> "Circuit":
        return Circuit(Board((*self.parts[:index], part, *self.parts[index + 1 :])), self.kit)

    def without(self, kind: str) -> "Circuit":
        return Circuit(Board(tuple([part for part in self.parts if part.part != kind])), self.kit)

    def peak_amps(self, index: int) -> float:
        return max(state.peak_amps[index] for state in self.states)

    @property
    def shorted(self) -> bool:
        return any(state.shorted for state in self.states)

    @property
    def hazards(self) -> list[Hazard]:
        found: list[Hazard] = ["short_circuit"] if self.shorted else []
        if any(self.peak_amps(led) > self.kit.D1.max_amps for led in self.find("D1")):
            found.append("led_unprotected")
        return found

    def _solve(self, closed: frozenset[int], bright: bool) -> State:
        net = self.nets(closed)
        two_snap = dict(self._two_snap_branches(net, bright))
        chip, chips = self.kit.U1, self.pins(net)
        supplies = [Branch(pins.plus, pins.minus, chip.ohms) for pins in chips]
        holds = [Branch(pins.hold, pins.minus, chip.input_ohms) for pins in chips]
        branches = [*two_snap.values(), *supplies, *holds]

        # The tune switches OUT to `-` and back, so it has a quiet phase and a loud one.
        quiet = currents(branches)
        outputs, held = [], False
        for index, pins in enumerate(chips, len(two_snap)):
            supply_volts = quiet[index] * chip.ohms
            if supply_volts >= chip.working_volts:
                outputs.append(Branch(pins.out, pins.minus, chip.output_ohms))
                held |= quiet[index + len(chips)] * chip.input_ohms > supply_volts / 2
        loud = currents(branches + outputs) if outputs else quiet

        peak_amps, working, playing = {}, set(), set()
        for index, *phases in zip(two_snap, quiet, loud, strict=False):
            low, peak_amps[index] = sorted(map(abs, phases))
            item = self.kit[self.parts[index].part]
            if isinstance(item, Output) and peak_amps[index] >= item.working_amps:
                speaker = item is self.kit.SP
                # A speaker sounds on a changing current; any other output must go off to blink.
                if (abs(phases[1] - phases[0]) >= item.working_amps) if speaker else low < item.working_amps:
                    playing.add(index)
                if index in playing or not speaker:
                    working.add(index)

        batteries_alone = currents([two_snap[index] for index in self.find(*BATTERIES)])
        shorted = any(abs(amps) > NEGLIGIBLE_AMPS for amps in batteries_alone)
        return State(
            closed, bright, shorted, peak_amps, frozenset(working), frozenset(playing), bool(outputs), held
        )

    def _two_snap_branches(self, net: dict[str, str], bright: bool) -> Iterator[tuple[int, Branch]]:
        for index, part in enumerate(self.parts):
            ends = net[part.pegs[0]], net[part.pegs[-1]]
            match self.kit[part.part]:
                case Battery() as battery:
                    yield index, Branch(*ends, battery.ohms, battery.volts)
                case Led() as led:
                    yield index, Branch(*ends, led.ohms, led.forward_volts, diode=True)
                case Photoresistor() as sensor if not bright:
                    yield index, Branch(*ends, sensor.dark_ohms)
                case Resistor() as load if len(part.pegs) == 2:
                    yield index, Branch(*ends, load.ohms)
