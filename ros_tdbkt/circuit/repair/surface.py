"""Where there is room on a board for a part, or for a run of wire.

A set of pegs is an integer with a bit for each, so that one shift advances every possible wire at once.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from operator import or_

from ros_tdbkt.circuit.board import COLUMNS, PEGS, POSITIONS, WIRES, Board, Part, place, under_cells
from ros_tdbkt.circuit.kit import Kit
from ros_tdbkt.circuit.schematic import components, wire_nets

STRIDE = COLUMNS + 1  # The spare bit keeps a wire from running off one row onto the next.
DIRECTIONS = (1, -1, STRIDE, -STRIDE)
BIT = {peg: 1 << (row * STRIDE + column) for peg, (row, column) in POSITIONS.items()}
PEG = {bit: peg for peg, bit in BIT.items()}
BASE = sum(PEG)


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def shifted(mask: int, by: int) -> int:
    return (mask << by if by > 0 else mask >> -by) & BASE


def pegs_in(mask: int) -> Iterator[str]:
    while mask:
        yield PEG[lowest := mask & -mask]
        mask ^= lowest


@cache
def snaps(part: Part) -> int:
    return union(BIT[peg] for peg in part.pegs)


@cache
def body(part: Part) -> int:
    """The pegs between a part's snaps."""
    rows, columns = zip(*(POSITIONS[peg] for peg in part.pegs), strict=True)
    box = ((r, c) for r in range(min(rows), max(rows) + 1) for c in range(min(columns), max(columns) + 1))
    return union(BIT[PEGS[position]] for position in box) & ~snaps(part)


@cache
def cells(part: Part) -> int:
    return union(BIT[PEGS[position]] for position in under_cells(part) & PEGS.keys())


@cache
def placements(kind: str) -> list[Part]:
    return list(filter(None, (place(kind, peg, turns) for peg in POSITIONS for turns in range(4))))


class Surface:
    def __init__(self, board: Board, kit: Kit) -> None:
        self.board, self.net = board, wire_nets(board)
        self._kit, self._used = kit, Counter(part.part for part in board.parts)
        self.nets: dict[str, int] = defaultdict(int)
        for peg in sorted({peg for part in board.parts for peg in part.pegs}):
            self.nets[self.net[peg]] |= BIT[peg]
        self.snapped = union(self.nets.values())
        ends = union(map(snaps, components(board)))
        self._tall = union([ends, *map(body, components(board))])
        self.live = [mask for mask in self.nets.values() if mask & ends]  # The nets that reach a component.
        self._loose = [mask for mask in self.nets.values() if not mask & ends]
        # Cells that already lie over something show that the learner has built in layers there.
        spare_cells = (mask for mask in map(cells, board.parts) if not mask & self.snapped)
        self.covered = union([*map(body, components(board)), *spare_cells]) & ~self.snapped
        self.vacant = BASE & ~union(self.live) & ~self.covered
        self._lengths = [
            length for length, wire in enumerate(WIRES, 1) if length > 1 and self.has_spare(wire)
        ]

    def has_spare(self, kind: str) -> bool:
        return self._used[kind] < self._kit[kind].count

    def fits(self, part: Part) -> bool:
        """It lies over nothing and under nothing, and no wire joins two of its snaps."""
        if (
            body(part) & (self.snapped | self.covered)
            or snaps(part) & self.covered
            or cells(part) & self._tall
        ):
            return False
        return len({self.net[peg] for peg in part.pegs}) == len(part.pegs)

    def spread(self, start: int, end: int = 0) -> Iterator[int]:
        """The pegs that no, one, two... wires can join to `start`, touching no other net but `end`."""
        reached, room = 0, self.vacant | end
        while start != reached:
            yield (reached := start)
            for direction in DIRECTIONS:
                tips = reached
                for length in range(2, max(self._lengths, default=0) + 1):
                    tips = shifted(tips, direction) & room
                    start |= tips if length in self._lengths else 0
            start |= union(loose for loose in self._loose if loose & start)

    def wire_towards(self, start: int, end: int) -> Part | None:
        """The first of the fewest wires that lead from one net to another."""
        nearer = 0
        for reached in self.spread(end, start):
            if reached & start:
                wires = (
                    [shifted(BIT[peg], direction * along) for along in range(length)]
                    for length in self._lengths
                    for peg in pegs_in(reached & start)
                    for direction in DIRECTIONS
                )
                room = self.vacant | start | end
                bits = next(wire for wire in wires if wire[-1] & nearer and all(bit & room for bit in wire))
                return Part(f"W{len(bits)}", tuple(PEG[bit] for bit in bits))
            nearer = reached
        return None
