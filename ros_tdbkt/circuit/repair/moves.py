"""One thing that a learner can be asked to do to the board."""

from functools import cache
from typing import NamedTuple

from ros_tdbkt.circuit.board import Board, Part
from ros_tdbkt.circuit.schematic import PINS


class Move(NamedTuple):
    """With both, a part is turned, moved or swapped. Only batteries are taken off several at a time."""

    taken: tuple[Part, ...] = ()
    placed: Part | None = None

    def on(self, board: Board) -> Board:
        parts = list(board.parts)
        for part in self.taken:
            del parts[list(map(plain, parts)).index(plain(part))]
        return Board((*parts, self.placed) if self.placed else tuple(parts))


@cache
def plain(part: Part) -> Part:
    """One spelling for a part that acts the same either way round, so that nobody is told to turn a motor."""
    return part if part.part in PINS else min(part, part.reversed())


def tidied(board: Board) -> Board:
    return Board(tuple(sorted(map(plain, board.parts))))


def replaces(new: Part, old: Part) -> bool:
    """Whether taking off one and putting on the other is a single act."""
    return new.part == old.part or len(set(new.pegs) & set(old.pegs)) > 1
