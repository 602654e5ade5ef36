"""Rendered scenes with their right answers, kept in a pool that favours the hard ones."""

from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS, WIRES, Board, half_turned
from ros_tdbkt.vision.camera import CORNERS, VirtualCamera
from ros_tdbkt.vision.encoding import (
    HAND,
    HEAD_SIZES,
    HIDDEN,
    LEAD,
    answers,
    footprint,
    network_input,
)
from ros_tdbkt.vision.grid import rectify
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.layouts import random_parts
from ros_tdbkt.vision.render.optics import develop, nudge
from ros_tdbkt.vision.render.scenes import Scene, random_scene

UNSURE = -100
"""A label that the loss skips, where either answer would be fair."""

_CAMERA_SHARE = 0.08


def labels(scene: Scene) -> Array:
    """The right choice for each head at each peg."""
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
            for head, row, column, choice in answers(part):
                out_of_sight = covered > 0.55 or scene.covered[row, column] > 0.9
                choices[head, row, column] = UNSURE if out_of_sight else choice
    for head, share in ((HIDDEN, scene.covered), (HAND, scene.by_hand)):
        choices[head] = np.select([share > 0.25, share > 0.06], [1, UNSURE], 0)
    choices[LEAD] = np.where(scene.leads & (scene.covered > 0.4), UNSURE, scene.leads)
    return choices


def upside_down(scene: Scene) -> Scene:
    return Scene(
        cv2.flip(scene.view, -1),
        [half_turned(part) for part in scene.parts],
        scene.covered[::-1, ::-1],
        scene.by_hand[::-1, ::-1],
        scene.leads[::-1, ::-1],
    )


class Renders:
    """Training scenes by number, so that another process can draw them and a run still repeats."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def __getitem__(self, number: int) -> Scene:
        rng = np.random.default_rng([self._seed, number])
        if rng.random() >= _CAMERA_SHARE:
            return random_scene(rng)
        parts = random_parts(rng)
        frame = VirtualCamera(rng).capture(Board(tuple(parts)))
        clear = np.zeros((ROWS, COLUMNS))
        return Scene(rectify(frame, CORNERS), parts, clear, clear, clear > 0)


class Pool:
    """The latest renders. Drawing a scene costs more than learning from it, so each is used several times."""

    def __init__(self, rng: np.random.Generator, capacity: int) -> None:
        self._rng = rng
        self._scenes: dict[int, Scene] = {}
        self._losses = np.zeros(capacity)
        self._added = 0

    def add(self, scenes: Iterable[Scene]) -> None:
        for scene in scenes:
            slot = self._added % len(self._losses)
            self._scenes[slot], self._losses[slot] = scene, np.inf
            self._added += 1

    def batch(self, size: int) -> tuple[Array, Array, Array]:
        """Slots, inputs and labels."""
        # By rank, so that a few unreadable scenes cannot take over.
        ranks = self._losses[: len(self._scenes)].argsort(kind="stable").argsort()
        odds = (ranks / len(ranks)) ** 2 + 0.05
        slots = self._rng.choice(len(ranks), size, replace=False, p=odds / odds.sum())
        scenes = [self._varied(self._scenes[slot]) for slot in slots]
        inputs = np.stack([network_input(scene.view) for scene in scenes])
        return slots, inputs, np.stack([labels(scene) for scene in scenes])

    def record(self, slots: Array, losses: Array) -> None:
        self._losses[slots] = losses

    def _varied(self, scene: Scene) -> Scene:
        scene = replace(scene, view=develop(nudge(scene.view, self._rng), self._rng))
        return upside_down(scene) if self._rng.random() < 0.5 else scene
