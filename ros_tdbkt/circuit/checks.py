"""The tests of a circuit that skills can name.

Each gives True or False, or None when a different mistake hides the answer.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import product

from ros_tdbkt.circuit.behaviour import NEGLIGIBLE_AMPS, OUTPUTS, Circuit
from ros_tdbkt.circuit.board import BATTERIES, SNAPS
from ros_tdbkt.circuit.goal import Control, wanted_on
from ros_tdbkt.circuit.netlist import Edge, on_path, reachable

LOADS = (*OUTPUTS, "R1", "RP")


def has_part(part: str, circuit: Circuit) -> bool:
    return circuit.board.has(part)


def connect_pieces(circuit: Circuit) -> bool:
    return any(count > 1 for count in Counter(peg for part in circuit.parts for peg in part.pegs).values())


def closed_circuit(circuit: Circuit) -> bool:
    net = circuit.nets(frozenset(circuit.switches))
    loads = list(_edges(circuit, net, *LOADS).values())
    loads += [(pin, pins.minus) for pins in circuit.pins(net) for pin in (pins.plus, pins.out)]
    batteries = list(_edges(circuit, net, *BATTERIES).values())
    return any(on_path(loads + batteries, load, *battery) for battery in batteries for load in loads)


def led_direction(circuit: Circuit) -> bool | None:
    leds = circuit.find("D1")
    if any(circuit.peak_amps(led) > NEGLIGIBLE_AMPS for led in leds):
        return True
    # Direction is to blame only if turning the LED around would light it.
    turned = (circuit.changed(led, circuit.parts[led].reversed()).peak_amps(led) for led in leds)
    return False if any(amps > NEGLIGIBLE_AMPS for amps in turned) else None


def music_power(circuit: Circuit) -> bool:
    return any(state.powered for state in circuit.states)


def music_output(circuit: Circuit) -> bool:
    net = circuit.nets(frozenset(circuit.switches))
    for pins in circuit.pins(net):
        loads = _avoiding(_edges(circuit, net, *LOADS), pins.minus)
        outputs = [loads[index] for index in circuit.find(*OUTPUTS) if index in loads]
        if any(on_path(list(loads.values()), output, pins.plus, pins.out) for output in outputs):
            return True
    return False


def feeds(kind: str, pin: str, circuit: Circuit) -> bool:
    """The only way from the `+` side to one of the music IC's inputs is through a part of this kind."""
    for feeder in circuit.find(kind):
        net = circuit.nets(frozenset(circuit.switches) - {feeder})
        for pins in circuit.pins(net):
            edges = _edges(circuit, net, *LOADS) | {feeder: _edges(circuit, net, kind)[feeder]}
            edges = _avoiding(edges, pins.minus, pins.out)
            others = [edge for index, edge in edges.items() if index != feeder]
            plus_side = {pins.plus, *(plus for plus, _ in _edges(circuit, net, *BATTERIES).values())}
            start = getattr(pins, pin)
            if pins.plus in reachable(list(edges.values()), start) and not plus_side & reachable(
                others, start
            ):
                return True
    return False


def gate(control: Control, circuit: Circuit) -> bool | None:
    lit = [state for state in circuit.states if state.bright]
    outputs = {output for state in lit for output in state.working}
    if not outputs:
        return None
    return any(
        all((output in state.working) == wanted_on(state, control, switches) for state in lit)
        for output in outputs
        for switches in product(circuit.find("S1"), circuit.find("S2"))
    )


CHECKS: dict[str, Callable[[Circuit], bool | None]] = {
    **{part: partial(has_part, part) for part in SNAPS},
    "connect_pieces": connect_pieces,
    "closed_circuit": closed_circuit,
    "led_direction": led_direction,
    "music_power": music_power,
    "music_output": music_output,
    "music_trigger": partial(feeds, "M1", "trigger"),
    "music_hold": partial(feeds, "S2", "hold"),
    "and_gate": partial(gate, "and"),
    "or_gate": partial(gate, "or"),
}


def _edges(circuit: Circuit, net: dict[str, str], *kinds: str) -> dict[int, Edge]:
    pegs = {index: circuit.parts[index].pegs for index in circuit.find(*kinds)}
    return {index: (net[first], net[second]) for index, (first, second) in pegs.items()}


def _avoiding(edges: dict[int, Edge], *nets: str) -> dict[int, Edge]:
    """A path through `-`, or through OUT which the tune pulls down, does not come from `+`."""
    return {index: edge for index, edge in edges.items() if set(nets).isdisjoint(edge)}
