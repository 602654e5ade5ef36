"""Random boards that could be built: crowded, stacked and mostly connected."""

from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np

from ros_tdbkt.circuit.board import POSITIONS, SNAPS, WIRES, Part, place
from ros_tdbkt.vision.encoding import FOREIGN, footprint

Position = tuple[int, int]

_SHARES = {
    **{"W1": 1.2, "W2": 12, "W3": 8, "W4": 5, "W5": 4, "W6": 3.5},
    **{"B1": 3, "B3": 2, "S1": 3, "S2": 3, "D1": 3.5, "R1": 2.5, "RP": 2.5, "L1": 2.5, "M1": 3.5, "SP": 3},
    **{"U1": 2.6, "U2": 2, "U3": 1.8, FOREIGN: 3},
}
_BATTERIES = {"B1", "B3"}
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
    for name in wanted:
        options = _placements(name)
        crossing = rng.random() < 0.12
        tried = (options[index] for index in rng.integers(len(options), size=24))
        fitting = [part for part in tried if layout.admits(part, crossing)]
        if fitting:
            layout.add(max(fitting, key=lambda part: attraction * layout.joins(part) + rng.gumbel()))
    return layout.parts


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
        """Ends count most: that is how loops close."""
        met = [self._snaps[POSITIONS[peg]] > 0 for peg in part.pegs]
        return met[0] + met[-1] + 0.2 * any(met[1:-1])

    def add(self, part: Part) -> None:
        snaps, body, spans = _shape(part)
        self.parts.append(part)
        self._snaps.update(snaps)
        self._bodies.update(dict.fromkeys(body, part.part))
        self._spanned |= spans
        if part.part in WIRES:
            self._wired |= spans


@cache
def _placements(name: str) -> list[Part]:
    shape = name if name in SNAPS else "R1"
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
    body = under - set(positions)
    for step in (1, 2) if part.part in _BATTERIES else ():
        down, right = np.sign(np.subtract(positions[1], positions[0])).tolist()
        body |= {(row - step * right, column + step * down) for row, column in under}
    return set(positions), body, spans
