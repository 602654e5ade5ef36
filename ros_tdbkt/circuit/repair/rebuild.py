"""Turns any board into the standard layout of a goal, wherever on the base that takes the least work."""

from collections import Counter
from functools import lru_cache

from ros_tdbkt.circuit.board import BATTERIES, PEGS, POSITIONS, WIRES, Board, Part, turned
from ros_tdbkt.circuit.goal import Goal
from ros_tdbkt.circuit.kit import Kit
from ros_tdbkt.circuit.layout import build, plan
from ros_tdbkt.circuit.repair.moves import Move, plain, replaces
from ros_tdbkt.errors import InputError


class Rebuild:
    def __init__(self, goal: Goal, kit: Kit) -> None:
        self._layouts = _layouts(goal, kit)

    def move(self, board: Board) -> Move | None:
        """Every move gets nearer a layout. The battery comes last, so lifting it undoes nothing."""
        batteries = {part for part in board.parts if part.part in BATTERIES}
        others = set(board.parts) - batteries
        layout = min(
            self._layouts, key=lambda layout: (-len(layout & others), -len(layout & batteries)), default=None
        )
        if layout is None:
            return None
        surplus = sorted(Counter(board.parts) - Counter(layout), key=_turn)
        wanted = sorted(layout.difference(board.parts), key=_turn)
        if not surplus:
            return Move(placed=wanted[0]) if wanted else None
        old, *rest = surplus
        in_the_way = {peg for part in rest for peg in part.pegs}
        for new in wanted:
            free = new.part == old.part or all(part.part != new.part for part in rest)
            if (
                replaces(new, old)
                and free
                and not (rest and (new.part in BATTERIES or in_the_way & {*new.pegs}))
            ):
                return Move((old,), new)
        return Move((old,))


def _turn(part: Part) -> tuple[bool, bool, Part]:
    return part.part in BATTERIES, part.part in WIRES, part


@lru_cache(maxsize=32)
def _layouts(goal: Goal, kit: Kit) -> list[frozenset[Part]]:
    try:
        parts = build(plan(goal).values(), kit)
    except InputError:
        return []
    layouts = []
    for turns in range(4):
        shapes = [turned(tuple(POSITIONS[peg] for peg in part.pegs), turns) for part in parts]
        top, left = shapes[0][0]
        for row, column in PEGS:
            places = [
                [(down - top + row, right - left + column) for down, right in shape] for shape in shapes
            ]
            if all(position in PEGS for shape in places for position in shape):
                moved = (
                    Part(p.part, tuple(map(PEGS.__getitem__, s))) for p, s in zip(parts, places, strict=True)
                )
                layouts.append(frozenset(map(plain, moved)))
    return layouts
