"""The single moves that change a board's circuit, whatever its design."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from ros_tdbkt.circuit.board import BATTERIES, Board, Part
from ros_tdbkt.circuit.kit import Kit
from ros_tdbkt.circuit.repair.moves import Move
from ros_tdbkt.circuit.repair.surface import Surface, body, pegs_in, placements, snaps
from ros_tdbkt.circuit.schematic import PINS, components


def turns_and_removals(board: Board) -> Iterator[Move]:
    for part in sorted(components(board), key=lambda part: part.part in BATTERIES):
        if part.part in PINS:
            footprint = snaps(part) | body(part)
            for other in placements(part.part):
                if other != part and not snaps(other) & ~footprint:
                    yield Move((part,), other)
    yield from (Move((part,)) for part in board.parts)


def joins(board: Board, kit: Kit) -> Iterator[tuple[Move, Board]]:
    """The first wire between each pair of nets, and a board that behaves as if the run were complete."""
    surface = Surface(board, kit)
    for pair in combinations(surface.live, 2):
        if wire := surface.wire_towards(*pair):
            jumper = Part("W2", tuple(next(pegs_in(net)) for net in pair))
            yield Move(placed=wire), Board((*board.parts, jumper))


def additions(board: Board, kit: Kit, kinds: Iterable[str]) -> Iterator[Move]:
    """A new part in the place of another, or wherever there is room for it."""
    surface = Surface(board, kit)
    for kind in filter(surface.has_spare, kinds):
        spots = placements(kind)
        for old in board.parts:
            footprint = snaps(old) | body(old)
            yield from (Move((old,), new) for new in spots if snaps(new) | body(new) == footprint)
        yield from (Move(placed=new) for new in spots if surface.fits(new))
