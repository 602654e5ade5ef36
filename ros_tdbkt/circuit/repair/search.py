"""The shortest safe repair that can be found quickly.

Each strategy picks its move from the board alone, so after a repair's first move the rest of that repair is
found again. The shortest repair therefore gets shorter with every move, and hints cannot go in circles.
"""

from collections.abc import Callable, Iterator, Set
from functools import cache
from itertools import islice

from ros_tdbkt.circuit.behaviour import Circuit
from ros_tdbkt.circuit.board import BATTERIES, Board, Part
from ros_tdbkt.circuit.goal import Goal, fault
from ros_tdbkt.circuit.kit import Kit
from ros_tdbkt.circuit.repair.edits import additions, joins, turns_and_removals
from ros_tdbkt.circuit.repair.moves import Move, tidied
from ros_tdbkt.circuit.repair.rebuild import Rebuild
from ros_tdbkt.circuit.repair.rewire import Rewire
from ros_tdbkt.circuit.repair.surface import snaps, union
from ros_tdbkt.circuit.schematic import schematic

MAX_MOVES = 80
LOOKAHEAD_MOVES = 24  # Spent on trying other first moves. A count, since a clock would not replay.


class Repairer:
    """`passes` has the last word on a safe circuit that meets the goal. No move takes a part in `keep`."""

    def __init__(
        self,
        goal: Goal,
        optional: tuple[str, ...],
        kit: Kit,
        passes: Callable[[Board], bool],
        keep: Set[Part] = frozenset(),
    ) -> None:
        self._goal, self._kit, self._passes, self._keep = goal, kit, passes, keep
        self._assess = cache(self._assessed)
        self._rewire = Rewire(goal, optional, kit, self.solves)
        self._strategies = cache(self._rewire.move), cache(Rebuild(goal, kit).move)

    def allows(self, move: Move, board: Board) -> bool:
        return self._keep.isdisjoint(move.taken) and self._is_safe(move, board)

    def _is_safe(self, move: Move, board: Board) -> bool:
        """There is no hazard after the move, nor halfway through it, with a part in the learner's hand."""
        stages = [move, Move(move.taken)] if move.taken and move.placed else [move]
        boards = (stage.on(board) for stage in stages)
        return all(self._assess(schematic(each))[0] for each in boards if any(map(each.has, BATTERIES)))

    def solves(self, board: Board) -> bool:
        return not self.missing(board) and self._assess(schematic(board))[1]

    def missing(self, board: Board) -> list[str]:
        present = {part.part for part in board.parts}
        wanted = self._goal.parts if present.intersection(BATTERIES) else [*self._goal.parts, "B1"]
        return [kind for kind in dict.fromkeys(wanted) if kind not in present]

    def shortest(self, board: Board) -> list[Move] | None:
        """No move leaves a hazard on the board, or takes a part that the kit has run out of."""
        board = tidied(board)
        best = self.within(board, MAX_MOVES)
        if best is not None and len(best) <= len(self.missing(board)):
            return best
        openings = {move: move.on(board) for move in self._openings(board)}
        for move, after in openings.items():
            if self.solves(after) and self.allows(move, board):
                return [move]
        if best is None or len(best) == 1:
            return best
        likeliest = sorted(openings, key=lambda move: self._rewire.work_left(openings[move]))
        completed = (self._rewire.completed(move, board) for move in likeliest)
        sensible = (move for move in completed if not self._loses_a_part(move, board))
        others = (move for move in sensible if move != best[0] and self.allows(move, board))
        for move in islice(others, LOOKAHEAD_MOVES // len(best)):
            if (rest := self.within(move.on(board), len(best) - 2)) is not None:
                best = [move, *rest]
        return best

    def within(self, board: Board, most: int) -> list[Move] | None:
        """The shortest of the strategies' repairs, if it takes at most this many moves."""
        best = None
        for strategy in self._strategies:
            if (moves := self._follow(strategy, tidied(board), most)) is not None:
                best, most = moves, len(moves) - 1
        return best

    def _follow(self, strategy: Callable[[Board], Move | None], board: Board, most: int) -> list[Move] | None:
        moves: dict[Board, Move] = {}
        while len(moves) + len(self.missing(board)) <= most and board not in moves:
            if self.solves(board):
                return list(moves.values())
            if len(moves) == most or (move := strategy(board)) is None:
                break
            if not self._is_safe(move, board):
                move = Move(tuple(part for part in board.parts if part.part in BATTERIES))
            if not self._keep.isdisjoint(move.taken):
                break
            moves[board] = move
            board = tidied(move.on(board))
        return None

    def _loses_a_part(self, move: Move, board: Board) -> bool:
        """Swapping one needed part for another may save a wire, but reads as if the first were wrong."""
        return bool(move.placed) and not set(self.missing(move.on(board))) <= set(self.missing(board))

    def _openings(self, board: Board) -> Iterator[Move]:
        built = union(map(snaps, board.parts))
        yield from turns_and_removals(board)
        for move in additions(board, self._kit, self.missing(board)):
            if move.placed and (snaps(move.placed) & built).bit_count() > 1:
                yield move
        yield from (move for move, _ in joins(board, self._kit))

    def _assessed(self, board: Board) -> tuple[bool, bool]:
        """Whether it is safe, and whether it is a solution."""
        circuit = Circuit(board, self._kit)
        if circuit.hazards:
            return False, False
        return True, not (self.missing(board) or fault(circuit, self._goal)) and self._passes(board)
