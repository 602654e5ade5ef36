"""Random boards that could be built: crowded, stacked and mostly connected."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from ros_tdbkt.circuit.board import COLUMNS, PEGS, POSITIONS, ROWS, SNAPS, WIRES, Part, place, under_cells
from ros_tdbkt.vision.encoding import FOREIGN, footprint
from ros_tdbkt.vision.images import Array

Position = tuple[int, int]

_SHARES = {
    **{"W1": 1.2, "W2": 12, "W3": 8, "W4": 5, "W5": 4, "W6": 3.5},
    **{
        "B1": 3,
        "B3": 3.5,
        "S1": 3,
        "S2": 3,
        "D1": 3.5,
        "R1": 2.5,
        "RP": 2.5,
        "L1": 3.2,
        "M1": 3.5,
        "SP": 3.5,
    },
    **{"U1": 6, "U2": 2.8, "U3": 2.5, FOREIGN: 5.5},
}
_ALONGSIDE = ("S1", "S1", "S2", "S2", "D1", "R1", "L1")
_IN_LOOPS = (*_ALONGSIDE, "RP", "M1", "M1", "M1", "SP", "SP", "SP", "B1", "B1", "B1")
_FLAT = {"S1", "S2", "D1", "R1", FOREIGN}


def random_parts(rng: np.random.Generator, foreign: bool = False) -> list[Part]:
    """Parts in stacking order, lowest first."""
    names = [name for name in _SHARES if foreign or name != FOREIGN]
    shares = np.array([_SHARES[name] for name in names])
    count = rng.integers(0, 6) if rng.random() < 0.08 else rng.integers(8, 27)
    wanted = [names[index] for index in rng.choice(len(names), count, p=shares / shares.sum())]
    if rng.random() < 0.5:
        wanted.sort(key=lambda name: name in WIRES)
    attraction = rng.choice([0, 1.5, 3], p=[0.12, 0.38, 0.5])
    layout = _Layout()
    if rng.random() < 0.6:
        for part in _loop(rng):
            if layout.admits(part, crossing=False):
                layout.add(part)
        wanted = wanted[: rng.integers(len(wanted) // 2 + 1)]
    for name in wanted:
        shape = name if name in SNAPS else "U1" if rng.random() < 0.15 else "R1"
        options = _placements(name, shape)
        crossing = rng.random() < 0.12
        tried = (options[index] for index in rng.integers(len(options), size=24))
        fitting = [part for part in tried if layout.admits(part, crossing)]
        if fitting:
            layout.add(max(fitting, key=lambda part: attraction * layout.joins(part) + rng.gumbel()))
    if rng.random() < 0.3:  # Wires are hardest to see from under the parts that they join.
        return _wires_underneath(layout.parts)
    return layout.parts


def _wires_underneath(parts: list[Part]) -> list[Part]:
    """A wire that runs along a part stays on top, or it would teach the network to imagine wires."""
    spanned = {span for part in parts if part.part not in WIRES for span in _shape(part)[2]}
    return sorted(parts, key=lambda part: 2 * bool(_shape(part)[2] & spanned) if part.part in WIRES else 1)


def _loop(rng: np.random.Generator) -> list[Part]:
    """A ring of parts and wires in any stacking order, some with a second part alongside, some with a gap."""
    sides = np.array([rng.integers(2, ROWS), rng.integers(2, COLUMNS)])
    at, parts = rng.integers((ROWS, COLUMNS) - sides), []

    def add(name: str, start: Array, step: Array) -> None:
        positions = [tuple(start + column * step) for _, column in SNAPS[name]]
        if all(position in PEGS for position in positions) and rng.random() < 0.93:
            parts.append(Part(name, tuple(PEGS[position] for position in positions)[:: rng.choice([1, -1])]))

    for step in np.array([(0, 1), (1, 0), (0, -1), (-1, 0)]):
        left = int(np.abs(step) @ sides)
        while left:
            is_part = left > 1 and rng.random() < 0.45
            length = 2 if is_part else min(left, int(rng.choice([1, 1, 2, 2, 3, 4, 5])))
            add(str(rng.choice(_IN_LOOPS)) if is_part else WIRES[length], at, step)
            if is_part and rng.random() < 0.4:
                aside = step[::-1] * rng.choice([1, -1])
                add(str(rng.choice(_ALONGSIDE)), at + aside, step)
                add("W2", at, aside)
                add("W2", at + 2 * step, aside)
            at, left = at + length * step, left - length
    return [parts[index] for index in rng.permutation(len(parts))]


def loose_parts(names: Sequence[str], rng: np.random.Generator) -> list[Part]:
    """As many of these parts as fit side by side on the base itself, so that they are quick to put down."""
    taken: set[Position] = set()
    parts = []
    for name in names:
        shapes = {part: set.union(*_shape(part)[:2]) for part in _placements(name, name)}
        if fitting := [part for part, under in shapes.items() if under <= PEGS.keys() - taken]:
            parts.append(fitting[rng.integers(len(fitting))])
            taken |= shapes[parts[-1]]
    return parts


class _Layout:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self._snaps: Counter[Position] = Counter()
        self._bodies: dict[Position, str] = {}
        self._wired: set[frozenset[Position]] = set()
        self._spanned: set[frozenset[Position]] = set()

    def admits(self, part: Part, crossing: bool) -> bool:
        snaps, body, spans = _shape(part)
        if spans & (self._wired if part.part in WIRES else self._spanned):
            return False
        if any(self._snaps[position] >= 4 for position in snaps) or body & self._bodies.keys():
            return False
        beneath = {self._bodies[position] for position in snaps & self._bodies.keys()}
        ends_on_body = any(POSITIONS[peg] in self._bodies for peg in (part.pegs[0], part.pegs[-1]))
        if beneath and (ends_on_body or not (crossing and part.part in WIRES and beneath <= _FLAT)):
            return False
        return (crossing and part.part in _FLAT) or not any(self._snaps[position] for position in body)

    def joins(self, part: Part) -> float:
        """Ends count most: that is how loops close. Wires in a line are the hardest to tell apart."""
        met = [self._snaps[POSITIONS[peg]] > 0 for peg in part.pegs]
        in_line = any(_in_line(part, other) for other in self.parts)
        return met[0] + met[-1] + 0.2 * any(met[1:-1]) + 0.6 * in_line

    def add(self, part: Part) -> None:
        snaps, body, spans = _shape(part)
        self.parts.append(part)
        self._snaps.update(snaps)
        self._bodies.update(dict.fromkeys(body, part.part))
        self._spanned |= spans
        if part.part in WIRES:
            self._wired |= spans


def _in_line(one: Part, other: Part) -> bool:
    if not (one.part in WIRES and other.part in WIRES and set(one.pegs) & set(other.pegs)):
        return False
    rows, columns = zip(*(POSITIONS[peg] for peg in one.pegs + other.pegs), strict=True)
    return len(set(rows)) == 1 or len(set(columns)) == 1


@cache
def _placements(name: str, shape: str) -> list[Part]:
    placed = (place(shape, peg, turns) for peg in POSITIONS for turns in range(4))
    return [Part(name, part.pegs) for part in placed if part]


@cache
def _shape(part: Part) -> tuple[set[Position], set[Position], set[frozenset[Position]]]:
    """The pegs that a part snaps to, those that it only covers, and the gaps between pegs that it spans."""
    positions, under = [POSITIONS[peg] for peg in part.pegs], footprint(part)
    spans = {
        frozenset(pair)
        for ordered in (sorted(under), sorted(under, key=lambda position: position[::-1]))
        for pair in pairwise(ordered)
        if np.abs(np.subtract(*pair)).sum() == 1
    }
    return set(positions), set(under) - set(positions) | under_cells(part), spans
