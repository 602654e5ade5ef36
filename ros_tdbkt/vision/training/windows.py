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


def around_the_worst(peg_losses: Array, rng: np.random.Generator) -> tuple[slice, slice]:
    worst = np.unravel_index(peg_losses.argmax(), peg_losses.shape)
    corner = worst - rng.integers(1, _SIDE_PEGS - 1, 2)
    top, left = corner.clip(0, (ROWS - _SIDE_PEGS, COLUMNS - _SIDE_PEGS))
    return np.s_[top : top + _SIDE_PEGS, left : left + _SIDE_PEGS]
