"""Mends a board in the learner's own layout, towards the design that it is nearest."""

import math
from collections import defaultdict
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from ros_tdbkt.circuit.board import BATTERIES, POSITIONS, WIRES, Board, Part
from ros_tdbkt.circuit.goal import Goal
from ros_tdbkt.circuit.kit import Kit
from ros_tdbkt.circuit.repair.designs import Catalogue, catalogue
from ros_tdbkt.circuit.repair.moves import Move, replaces
from ros_tdbkt.circuit.repair.surface import (
    DIRECTIONS,
    Surface,
    cells,
    pegs_in,
    placements,
    shifted,
    snaps,
    union,
)
from ros_tdbkt.circuit.schematic import components, schematic

CENTRE = "D5"
CELLS_IN_THE_WAY = 1.5  # In wires.


class Rewire:
    def __init__(
        self, goal: Goal, optional: tuple[str, ...], kit: Kit, solves: Callable[[Board], bool]
    ) -> None:
        self._goal, self._optional, self._kit, self._solves = goal, optional, kit, solves

    def move(self, board: Board) -> Move | None:
        first = self._one_hand(board)
        return first and self.completed(first, board)

    def completed(self, first: Move, board: Board) -> Move:
        """Makes one move of a part's removal and whatever takes its place."""
        second = None if first.placed else self._one_hand(first.on(board))
        if second and second.placed and replaces(second.placed, first.taken[0]):
            return Move(first.taken, second.placed)
        return first

    def work_left(self, board: Board) -> float:
        return self._catalogue(board).work_left(board)

    def _catalogue(self, board: Board) -> Catalogue:
        resistor = self._goal.resistor or ("R1" in self._optional and board.has("R1"))
        return catalogue(replace(self._goal, resistor=resistor), "B3" if board.has("B3") else "B1")

    def _one_hand(self, board: Board) -> Move | None:
        """Takes a part off or puts one on. Nothing goes on while anything is wrongly joined."""
        table = self._catalogue(board)
        if surplus := table.cast(board)[1]:
            return Move((surplus[0],))
        rows = map(int, np.argsort(table.mismatch(board), kind="stable"))
        row = next((row for row in rows if self._solves(table.design(row))), None)
        return None if row is None else _Draft(Surface(board, self._kit), table, row).move()


class _Draft:
    """A board whose snaps are labelled with the nets that they should be on."""

    def __init__(self, surface: Surface, table: Catalogue, row: int) -> None:
        self._surface, self._board, self._table = surface, surface.board, table
        self._missing: list[tuple[str, list[int]]] = []
        self._pieces: dict[int, set[int]] = defaultdict(set)  # The board's nets that have each label.
        for part, kind, columns in zip(table.cast(self._board)[0], table.kinds, table.columns, strict=True):
            labels = table.labels[row, columns].tolist()
            if part is None:
                self._missing.append((kind, labels))
            for peg, label in zip(part.pegs if part else (), labels, strict=False):
                self._pieces[label].add(surface.nets[surface.net[peg]])
        self._wanted = {label: union(pieces) for label, pieces in self._pieces.items()}

    def move(self) -> Move | None:
        labelled = list(self._wanted.values())
        if tangled := union(mask & other for at, mask in enumerate(labelled) for other in labelled[:at]):
            return self._untangle(tangled)
        if self._missing:
            kind, labels = max(self._missing, key=lambda m: (len(self._wanted.keys() & m[1]), len(m[1])))
            return self._place(kind, labels) or self._make_room(0)
        for label, pieces in self._pieces.items():
            if len(pieces) > 1:
                piece = min(sorted(pieces), key=int.bit_count)
                wire = self._surface.wire_towards(piece, self._wanted[label] & ~piece)
                return Move(placed=wire) if wire else self._make_room(piece)
        return None

    def _untangle(self, tangled: int) -> Move:
        def work_left(part: Part) -> tuple[float, bool]:
            return self._table.work_left(Move((part,)).on(self._board)), part.part in BATTERIES

        return Move((min((part for part in self._board.parts if snaps(part) & tangled), key=work_left),))

    def _place(self, kind: str, labels: list[int]) -> Move | None:
        surface, costs = self._surface, [self._cost_of_pegs(label) for label in labels]
        built = [POSITIONS[peg] for peg in pegs_in(surface.snapped)] or [POSITIONS[CENTRE]]
        row, column = (sum(along) / len(built) for along in zip(*built, strict=True))
        far = {peg: abs(down - row) + abs(right - column) for peg, (down, right) in POSITIONS.items()}
        options = []
        for part in placements(kind) if surface.has_spare(kind) else ():
            if all(map(dict.__contains__, costs, part.pegs)):
                wires = sum(map(dict.__getitem__, costs, part.pegs))
                awkward = CELLS_IN_THE_WAY * bool(cells(part) & (surface.snapped | surface.covered))
                options.append((wires + awkward, math.fsum(map(far.__getitem__, part.pegs)), part))
        return next((Move(placed=part) for *_, part in sorted(options) if surface.fits(part)), None)

    def _cost_of_pegs(self, label: int) -> dict[str, int]:
        """The wires that a snap with this label would need on each peg."""
        if label in self._wanted:
            costs: dict[str, int] = {}
            nearer = 0
            for wires, reached in enumerate(self._surface.spread(self._wanted[label])):
                costs |= dict.fromkeys(pegs_in(reached & ~nearer), wires)
                nearer = reached
            return costs
        # A new net is best begun where the next part can reach across from it.
        others = (other for _, ends in self._missing if len(ends) == 2 and label in ends for other in ends)
        spans = [
            set(pegs_in(union(shifted(shifted(self._wanted[other], way), way) for way in DIRECTIONS)))
            for other in others
            if other in self._wanted
        ]
        return {peg: sum(peg not in span for span in spans) for peg in pegs_in(self._surface.vacant)}

    def _make_room(self, walled_in: int) -> Move | None:
        """Takes off a wire that does nothing, or else lifts what cannot be reached."""
        circuit = schematic(self._board)
        for part in sorted(self._board.parts, key=lambda part: -len(part.pegs)):
            if part.part in WIRES and schematic(Move((part,)).on(self._board)) == circuit:
                return Move((part,))
        stuck = [part for part in components(self._board) if snaps(part) & walled_in]
        return Move((min(stuck, key=lambda part: len(part.pegs)),)) if stuck else None
