"""The shortest safe repair that can be found quickly.

Each strategy picks its move from the board alone, so after a repair's first move the rest of that repair is
found again. The shortest repair therefore gets shorter with every move, and hints cannot go in circles.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain

from ros_tdbkt.circuit.behaviour import Circuit
from ros_tdbkt.circuit.board import BATTERIES, Board
from ros_tdbkt.circuit.goal import Goal, fault
from ros_tdbkt.circuit.kit import Kit
from ros_tdbkt.circuit.repair.edits import additions, joins, turns_and_removals
from ros_tdbkt.circuit.repair.moves import Move
from ros_tdbkt.circuit.repair.rebuild import Rebuild
from ros_tdbkt.circuit.repair.rewire import Rewire
from ros_tdbkt.circuit.repair.surface import snaps, union
from ros_tdbkt.circuit.schematic import schematic

MAX_MOVES = 80


class Repairer:
    """`passes` has the last word on a safe circuit that meets the goal."""

    def __init__(
        self, goal: Goal, optional: tuple[str, ...], kit: Kit, passes: Callable[[Board], bool]
    ) -> None:
        self._goal, self._kit, self._passes = goal, kit, passes
        self._assess = cache(self._assessed)
        self._strategies = (
            cache(Rebuild(goal, kit).move),
            cache(Rewire(goal, optional, kit, self.solves).move),
        )

    def is_safe(self, board: Board) -> bool:
        return self._assess(schematic(board))[0]

    def solves(self, board: Board) -> bool:
        return not self.missing(board) and self._assess(schematic(board))[1]

    def missing(self, board: Board) -> list[str]:
        present = {part.part for part in board.parts}
        wanted = self._goal.parts if present.intersection(BATTERIES) else [*self._goal.parts, "B1"]
        return [kind for kind in wanted if kind not in present]

    def shortest(self, board: Board) -> list[Move] | None:
        """No move leaves a hazard on the board, or takes a part that the kit has run out of."""
        board = board.canonical()
        found = self.within(board, MAX_MOVES)
        if found is None or len(found) > 1:
            return next(([move] for move in self._last_moves(board) if self.solves(move.on(board))), found)
        return found

    def within(self, board: Board, most: int) -> list[Move] | None:
        """The shortest of the strategies' repairs, if it takes at most this many moves."""
        best = None
        for strategy in self._strategies:
            if (moves := self._follow(strategy, board.canonical(), most)) is not None:
                best, most = moves, len(moves)
        return best

    def _follow(self, strategy: Callable[[Board], Move | None], board: Board, most: int) -> list[Move] | None:
        moves: dict[Board, Move] = {}
        while not self.solves(board):
            if len(moves) >= most or board in moves or (move := strategy(board)) is None:
                return None
            if not self.is_safe(move.on(board)):
                move = Move(tuple(part for part in board.parts if part.part in BATTERIES))
            moves[board] = move
            board = move.on(board).canonical()
        return list(moves.values())

    def _last_moves(self, board: Board) -> Iterator[Move]:
        missing = self.missing(board)
        if not missing:
            yield from chain(turns_and_removals(board), (move for move, _ in joins(board, self._kit)))
        elif len(missing) == 1:
            built = union(map(snaps, board.parts))
            for move in additions(board, self._kit, missing):
                if move.placed and (snaps(move.placed) & built).bit_count() > 1:
                    yield move

    def _assessed(self, board: Board) -> tuple[bool, bool]:
        """Whether it is safe, and whether it is a solution."""
        if not any(map(board.has, BATTERIES)):
            return True, False
        circuit = Circuit(board, self._kit)
        safe = not circuit.hazards
        return safe, safe and not self.missing(board) and not fault(circuit, self._goal) and self._passes(
            board
        )
