"""The hardest spot of each scene, cut out to be learned from again. Most of a board teaches nothing."""

from typing import NamedTuple

import numpy as np

from ros_tdbkt.circuit.board import COLUMNS, ROWS
from ros_tdbkt.vision.encoding import HIDDEN
from ros_tdbkt.vision.grid import cut_out
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.scenes import Scene
from ros_tdbkt.vision.training.examples import UNSURE, in_the_open, labels

_SIDE_PEGS = 4
_LEAST_LOSS = 0.03


class Example(NamedTuple):
    view: Array
    labels: Array


def window(scene: Scene, rows: slice, columns: slice) -> list[Example]:
    """At each quarter turn. Only parts are asked about, since a hand takes more of the picture to tell."""
    view, shown = cut_out(scene.view, rows, columns).copy(), np.zeros((ROWS, COLUMNS), bool)
    shown[rows, columns] = True
    choices = np.stack([labels(scene, turns, shown) for turns in range(4)])
    choices[:, HIDDEN:] = choices[..., ~in_the_open(scene)] = UNSURE
    return [
        Example(np.rot90(view, -turns), np.rot90(each[:, rows, columns], -turns, (1, 2)).astype(np.int8))
        for turns, each in enumerate(choices)
    ]


class Pool:
    """The latest windows, drawn more often the higher their loss."""

    def __init__(self, rng: np.random.Generator, capacity: int) -> None:
        self._rng = rng
        self._windows: dict[int, list[Example]] = {}
        self._losses = np.zeros(capacity)
        self._added = 0

    def __len__(self) -> int:
        return len(self._windows)

    def add(self, scene: Scene, peg_losses: Array) -> None:
        if peg_losses.max() < _LEAST_LOSS:
            return
        worst = np.unravel_index(peg_losses.argmax(), peg_losses.shape)
        corner = worst - self._rng.integers(1, _SIDE_PEGS - 1, 2)
        top, left = corner.clip(0, (ROWS - _SIDE_PEGS, COLUMNS - _SIDE_PEGS))
        pegs, slot = np.s_[top : top + _SIDE_PEGS, left : left + _SIDE_PEGS], self._added % len(self._losses)
        self._windows[slot], self._losses[slot] = window(scene, *pegs), peg_losses[pegs].sum()
        self._added += 1

    def draw(self, count: int) -> tuple[Array, list[Example]]:
        """Their slots, and the windows, each turned at random."""
        # By rank, so that a few unreadable windows cannot take over.
        ranks = self._losses[: len(self)].argsort(kind="stable").argsort()
        odds = (ranks / len(ranks)) ** 2 + 0.05
        slots = self._rng.choice(len(ranks), count, replace=False, p=odds / odds.sum())
        return slots, [self._windows[slot][self._rng.integers(4)] for slot in slots]

    def record(self, slots: Array, losses: Array) -> None:
        self._losses[slots] = (self._losses[slots] + losses) / 2
