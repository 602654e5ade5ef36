"""Seeded wrong boards, for finding out whether hints can mend anything that a learner might build."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ros_tdbkt.circuit.board import SNAPS, WIRES, Board, Part
from ros_tdbkt.circuit.layout import FREE_COLUMNS, build, moved, plan
from ros_tdbkt.circuit.repair.moves import Move
from ros_tdbkt.circuit.repair.search import MAX_MOVES
from ros_tdbkt.circuit.repair.surface import Surface, body, placements, snaps
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.curriculum import Task
from ros_tdbkt.tutor.judge import judge
from ros_tdbkt.tutor.next_step import repairer_for

MOST_SLIPS, MOST_JUMBLED = 4, 18


class WrongBoard(NamedTuple):
    board: Board
    origin: str
    slips: int = 0  # Moves that spoiled a solution, so that undoing them is a repair.


def wrong_boards(task: Task, config: Config, rng: np.random.Generator) -> Iterator[WrongBoard]:
    """In turn: a spoiled standard layout, a spoiled freehand one, another task's solution, a jumble."""
    for turn in count():
        slips = int(rng.integers(1, MOST_SLIPS + 1))
        match turn % 4:
            case 0:
                wrong = WrongBoard(
                    _spoiled(_standard(task, config, rng), slips, config, rng), "standard", slips
                )
            case 1:
                wrong = WrongBoard(
                    _spoiled(_freehand(task, config, rng), slips, config, rng), "freehand", slips
                )
            case 2:
                wrong = WrongBoard(
                    _freehand(_pick(list(config.tasks.values()), rng), config, rng), "leftover"
                )
            case _:
                wrong = WrongBoard(
                    _jumble(list(SNAPS), rng.integers(MOST_JUMBLED + 1), config, rng), "jumble"
                )
        if not judge(wrong.board, config, task).solved:
            yield wrong


def _pick[T](choices: Sequence[T], rng: np.random.Generator) -> T:
    return choices[int(rng.integers(len(choices)))]


def _standard(task: Task, config: Config, rng: np.random.Generator) -> Board:
    placement = int(rng.integers(FREE_COLUMNS + 1)), bool(rng.integers(2))
    return Board(tuple(moved(part, *placement) for part in build(plan(task.goal).values(), config.kit)))


def _freehand(task: Task, config: Config, rng: np.random.Generator) -> Board:
    """A solution that is wired up around parts dropped anywhere."""
    board = _jumble(["B1", *task.goal.parts], rng.integers(2, 6), config, rng)
    for move in repairer_for(task, config).within(board, MAX_MOVES) or ():
        board = move.on(board)
    return board


def _jumble(kinds: list[str], size: int | np.integer, config: Config, rng: np.random.Generator) -> Board:
    board = Board(())
    for _ in range(size):
        board = Move(placed=_dropped(_pick(kinds, rng), board, config, rng)).on(board)
    return board


def _dropped(kind: str, board: Board, config: Config, rng: np.random.Generator) -> Part | None:
    """Anywhere that it can lie, and more often than not touching something."""
    surface = Surface(board, config.kit)
    spots = [p for p in placements(kind) if not (snaps(p) & surface.covered or body(p) & surface.snapped)]
    touching = [part for part in spots if snaps(part) & surface.snapped]
    spots = touching if touching and rng.random() < 0.7 else spots
    return _pick(spots, rng) if spots and surface.has_spare(kind) else None


def _spoiled(board: Board, slips: int, config: Config, rng: np.random.Generator) -> Board:
    for _ in range(slips):
        old = _pick(board.parts, rng)
        rest, kind = Move((old,)).on(board), _pick(list(SNAPS), rng)
        twins = [p for p in placements(kind) if snaps(p) | body(p) == snaps(old) | body(old)]
        options = [
            Move((old,)),
            Move((old,), _dropped(old.part, rest, config, rng)),
            Move(placed=_dropped(_pick(WIRES[1:], rng), board, config, rng)),
            Move(placed=_dropped(kind, board, config, rng)),
            *(Move((part,), part.reversed()) for part in board.parts if part.part in ("B1", "D1")),
            *(Move((old,), twin) for twin in twins if Surface(rest, config.kit).has_spare(kind)),
        ]
        board = _pick(options, rng).on(board)
    return board
