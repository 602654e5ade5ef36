"""A circuit up to layout: which components there are, and which of their snaps are joined."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache

from ros_tdbkt.circuit.board import BATTERIES, POSITIONS, WIRES, Board, Part
from ros_tdbkt.circuit.netlist import nets

# The snaps of the parts that act differently when turned around. A motor runs either way.
PINS = {
    **dict.fromkeys((*BATTERIES, "D1"), ("+", "-")),
    "U1": (".trigger", "+", ".hold", "-", ".out"),
    **dict.fromkeys(("U2", "U3"), (".1", ".2", ".3", ".4", ".5")),
}

_nets = lru_cache(maxsize=256)(nets)  # A search meets the same wires under many boards.


def components(board: Board) -> list[Part]:
    return [part for part in board.parts if part.part not in WIRES]


def wire_nets(board: Board) -> Mapping[str, str]:
    return _nets(tuple(part for part in board.parts if part.part in WIRES))


def schematic(board: Board) -> Board:
    """A board with no wires that behaves the same. It could not be built, since each net is a single peg."""
    net, unused = wire_nets(board), iter(POSITIONS)
    pegs: dict[str, str] = defaultdict(lambda: next(unused))
    return Board(
        tuple(
            Part(part.part, tuple(pegs[net[peg]] for peg in part.pegs)) for part in sorted(components(board))
        )
    )


def tokens(board: Board) -> list[str]:
    """One for each net, naming the snaps on it, such as `D1+=R1`. A second net of the same name gets `#2`."""
    net = wire_nets(board)
    snaps = defaultdict(list)
    for part in components(board):
        for peg, pin in zip(part.pegs, PINS.get(part.part, ("", "")), strict=True):
            snaps[net[peg]].append(part.part + pin)
    names = Counter("=".join(sorted(joined)) for joined in snaps.values())
    return [name + (f"#{copy + 1}" if copy else "") for name, count in names.items() for copy in range(count)]
