"""One thing that a learner can be asked to do to the board."""

from typing import NamedTuple

from ros_tdbkt.circuit.board import Board, Part


class Move(NamedTuple):
    """With both, a part is turned, moved or swapped. Only batteries are taken off several at a time."""

    taken: tuple[Part, ...] = ()
    placed: Part | None = None

    def on(self, board: Board) -> Board:
        parts = list(board.parts)
        for part in self.taken:
            del parts[[each.canonical() for each in parts].index(part.canonical())]
        return Board((*parts, self.placed) if self.placed else tuple(parts))


def replaces(new: Part, old: Part) -> bool:
    """Whether taking off one and putting on the other is a single act."""
    return new.part == old.part or len(set(new.pegs) & set(old.pegs)) > 1
