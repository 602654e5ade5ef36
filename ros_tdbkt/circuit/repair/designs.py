"""The usual ways to wire a goal, and which of them a board is nearest."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, permutations, product

import numpy as np

from ros_tdbkt.circuit.board import POSITIONS, Board, Part
from ros_tdbkt.circuit.goal import CONTROLS, Goal
from ros_tdbkt.circuit.repair.surface import BIT
from ros_tdbkt.circuit.schematic import PINS, components, schematic, wire_nets

MAX_DESIGNS = 128
# Only their ratios matter. Whole numbers add up the same on every machine.
WRONG_JOIN, MISSING_JOIN, WRONG_PART, PER_PEG = 120, 60, 100, 6

Block = tuple[str, ...]  # Parts in parallel.

_PLUS, _MINUS, _RAIL, _TRIGGER, _CHIP_PLUS, _HOLD, _CHIP_MINUS, _OUT, *_SPARE = POSITIONS
_LOOP = {"output": (_PLUS, _MINUS)}
_MUSIC = {
    "supply": (_PLUS, _RAIL),
    "chip": (_RAIL, _CHIP_PLUS),
    "output": (_RAIL, _OUT),
    "return": (_CHIP_MINUS, _MINUS),
    "hold": (_RAIL, _HOLD),
    "trigger": (_RAIL, _TRIGGER),
}


def designs(goal: Goal, battery: str) -> Iterator[Board]:
    """Schematics with the parts in every order along every line that could hold them. Not all need work."""
    lines, fixed = _MUSIC if goal.music else _LOOP, [Part(battery, (_PLUS, _MINUS))]
    if goal.music:
        fixed.append(Part("U1", (_TRIGGER, _CHIP_PLUS, _HOLD, _CHIP_MINUS, _OUT)))
    blocks = list(_blocks(goal))
    for homes in product(*([line for line in allowed if line in lines] for _, allowed in blocks)):
        on_line = {
            line: [b for (b, _), home in zip(blocks, homes, strict=True) if home == line] for line in lines
        }
        for orders in product(*map(permutations, on_line.values())):
            parts, spare = list(fixed), iter(_SPARE)
            for (line, (here, end)), order in zip(lines.items(), orders, strict=True):
                for block in order:
                    there = next(spare)
                    parts += [Part(kind, (here, there)) for kind in block]
                    here = there
                if order or line not in ("hold", "trigger"):
                    parts.append(Part("W2", (here, end)))
            yield schematic(Board(tuple(parts)))
            if goal.music and not on_line["hold"]:
                yield schematic(Board((*parts, Part("W2", lines["hold"]))))


def _blocks(goal: Goal) -> Iterator[tuple[Block, tuple[str, ...]]]:
    """Each block, with the lines that it may lie on."""
    switches = CONTROLS[goal.control][0]
    yield (goal.output,), ("output",)
    for block in [switches] if goal.control == "or" else [(switch,) for switch in switches]:
        yield block, ("supply", "return", "output")
    if goal.resistor:
        yield ("R1",), ("output",)
    if goal.light:
        yield ("RP",), ("chip", "supply", "return", "output", "hold")
    if goal.hold:
        yield ("S2",), ("hold",)
    if goal.trigger:
        yield ("M1",), ("trigger",)


class Catalogue:
    """A goal's designs, with each symmetric part both ways round, as a table of the net at each snap."""

    def __init__(self, goal: Goal, battery: str) -> None:
        self.designs = list(islice(designs(goal, battery), MAX_DESIGNS))
        self.kinds = [part.part for part in self.designs[0].parts]
        columns = iter(range(len(POSITIONS)))
        self.columns = [[next(columns) for _ in part.pegs] for part in self.designs[0].parts]
        ways = [
            [c] if kind in PINS else [c, c[::-1]] for kind, c in zip(self.kinds, self.columns, strict=True)
        ]
        self._ways = np.array([[column for part in way for column in part] for way in product(*ways)])
        nets = [
            [BIT[peg].bit_length() for part in design.parts for peg in part.pegs] for design in self.designs
        ]
        self.labels = np.array(nets)[:, self._ways].reshape(-1, self._ways.shape[1])
        self._same = (self.labels[:, :, None] == self.labels[:, None, :]).astype(np.float32)

    def design(self, row: int) -> Board:
        return self.designs[row // len(self._ways)]

    def cast(self, board: Board) -> tuple[list[Part | None], list[Part]]:
        """The part on the board that plays each of `kinds`, and the components left over."""
        cast, left = [], components(board)
        for kind in self.kinds:
            cast.append(part := next((part for part in left if part.part == kind), None))
            if part:
                left.remove(part)
        return cast, left

    def work_left(self, board: Board) -> float:
        return float(self.mismatch(board).min())

    def mismatch(self, board: Board) -> np.ndarray:
        """For each row, an estimate of the work that would turn the board into it."""
        (cast, surplus), net = self.cast(board), wire_nets(board)
        columns = [c for part, columns in zip(cast, self.columns, strict=True) if part for c in columns]
        pegs = [peg for part in cast if part for peg in part.pegs]
        names = np.array([BIT[net[peg]].bit_length() for peg in pegs])
        places = np.array([POSITIONS[peg] for peg in pegs]).reshape(-1, 2)
        joined, apart = names[:, None] == names, np.abs(places[:, None] - places).sum(axis=2)
        # A net's snaps share the cost, since one wire joins them all or parts one from the rest.
        sizes = joined.sum(axis=1)
        shares = sizes[:, None] * sizes
        wrong = joined * (WRONG_JOIN // np.maximum(sizes - 1, 1))
        weights = np.zeros((2, *self._same.shape[1:]), np.float32)
        weights[:, np.array(columns, int)[:, None], columns] = (
            ~joined * ((MISSING_JOIN + PER_PEG * apart) // shares) - wrong,
            2 * PER_PEG * np.abs(apart - 2) // shares,
        )
        costs = self._same.reshape(len(self.labels), -1) @ weights[0].ravel() + int(wrong.sum())
        for part, (first, *_, last) in zip(cast, self.columns, strict=True):
            if part is None:
                # It is easiest to put a part between snaps that are two pegs apart.
                costs += (self._same[:, first] @ weights[1] * self._same[:, last]).sum(axis=1)
        return np.asarray(costs + WRONG_PART * (cast.count(None) + len(surplus)))


catalogue = lru_cache(maxsize=32)(Catalogue)
