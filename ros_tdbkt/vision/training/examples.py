"""Rendered scenes with their right answers."""

from typing import NamedTuple

import cv2
import numpy as np

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS, WIRES, Board, half_turned
from ros_tdbkt.vision.camera import CORNERS, VirtualCamera
from ros_tdbkt.vision.encoding import HAND, HEAD_SIZES, HIDDEN, LEAD, answers, footprint, turned_answers
from ros_tdbkt.vision.grid import rectify
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.layouts import grown_parts, random_parts
from ros_tdbkt.vision.render.scenes import Scene, random_scene, staged_scene

UNSURE = -100
"""A label that the loss skips, where either answer would be fair."""

_CAMERA_SHARE, _GROWN_SHARE = 0.04, 0.4


class Example(NamedTuple):
    view: Array
    labels: Array
    """For each quarter turn."""
    in_the_open: Array
    """Marks the pegs with nothing over them or over their neighbours."""


def labels(scene: Scene, quarter_turns: int = 0) -> Array:
    """The right choice for each head at each peg, for a view turned clockwise."""
    choices = np.zeros((len(HEAD_SIZES), ROWS, COLUMNS), np.int64)
    for index, part in enumerate(scene.parts):
        sharing = [(order, other) for order, other in enumerate(scene.parts) if part.pegs[0] in other.pegs]
        if part.part == "W1" and len(sharing) > 1:
            # A spacer cannot be seen under anything, nor told from the wire that it sits on.
            if sharing[-1][0] == index and sharing[-2][1].part not in WIRES:
                choices[answers(part)[0].head][POSITIONS[part.pegs[0]]] = 1
            continue
        covered = np.mean([scene.covered[position] for position in footprint(part)])
        if covered < 0.9:
            for head, row, column, choice in turned_answers(part, quarter_turns):
                out_of_sight = covered > 0.55 or scene.covered[row, column] > 0.9
                choices[head, row, column] = UNSURE if out_of_sight else choice
    for head, share in ((HIDDEN, scene.covered), (HAND, scene.by_hand)):
        choices[head] = np.select([share > 0.25, share > 0.06], [1, UNSURE], 0)
    choices[LEAD] = np.where(scene.leads & (scene.covered > 0.4), UNSURE, scene.leads)
    return choices


def example_of(scene: Scene) -> Example:
    turned = np.array([labels(scene, quarter_turns) for quarter_turns in range(4)], np.int8)
    return Example(scene.view, turned, cv2.dilate(scene.covered, np.ones((3, 3), np.uint8)) <= 0.06)


def upside_down(scene: Scene) -> Scene:
    return Scene(
        cv2.flip(scene.view, -1),
        [half_turned(part) for part in scene.parts],
        scene.covered[::-1, ::-1],
        scene.by_hand[::-1, ::-1],
        scene.leads[::-1, ::-1],
    )


class Renders:
    """Training examples by number, so that other processes can draw them and a run still repeats."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def __getitem__(self, number: int) -> Example:
        return example_of(_training_scene(np.random.default_rng([self._seed, number])))


def _training_scene(rng: np.random.Generator) -> Scene:
    if (kind := rng.random()) < _GROWN_SHARE:
        return staged_scene(grown_parts(rng), None, rng)
    if kind >= _GROWN_SHARE + _CAMERA_SHARE:
        return random_scene(rng)
    parts = random_parts(rng)
    frame = VirtualCamera(rng).capture(Board(tuple(parts)))
    clear = np.zeros((ROWS, COLUMNS))
    return Scene(rectify(frame, CORNERS), parts, clear, clear, clear > 0)
