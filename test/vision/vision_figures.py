"""Prints the accuracy figures of docs/vision.md: python test/vision/vision_figures.py [WEIGHTS] [BOARDS]"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from vision_cases import MUSIC, OR_GATE, REFERENCE_DATA, jittered, photo, shifts, stages, variants

from ros_tdbkt.circuit.board import POSITIONS, Board
from ros_tdbkt.vision.camera import CORNERS, VirtualCamera
from ros_tdbkt.vision.detector import WEIGHTS, Detector
from ros_tdbkt.vision.encoding import FOREIGN
from ros_tdbkt.vision.grid import GRID_CORNERS, PITCH_PX
from ros_tdbkt.vision.render.layouts import random_parts
from ros_tdbkt.vision.render.optics import develop
from ros_tdbkt.vision.render.scenes import random_scene

SEED = 1000  # Not the training seed.
JITTERS = 20


def compare(reading, truth):
    """Spacers are left out: most lie under other parts, and none changes a circuit."""
    found, wanted = (
        {p for p in b.canonical().parts if p.part not in ("W1", FOREIGN)} for b in (reading.board, truth)
    )
    return Counter(
        reads=1,
        exact=int(found == wanted),
        parts=len(wanted),
        right=len(found & wanted),
        false=len(found - wanted),
        hand=int(reading.hand),
        any_hidden=int(bool(reading.hidden)),
    )


def show(title, results):
    total = Counter()
    for result in results:
        total.update(result)
    print(f"{title:52}", ", ".join(f"{key} {count}" for key, count in total.items()), flush=True)


def photographs(weights):
    rng = np.random.default_rng(SEED)
    for name in ("black_base", "clear_base"):
        image, corners, truth = photo(name)
        show(f"{name}, given corners", [compare(Detector(corners, weights).read(image), truth)])
        for variant, (picture, grid, board) in variants(image, corners, truth).items():
            readings = (Detector(jittered(grid, rng), weights).read(picture) for _ in range(JITTERS))
            show(f"{name}, jittered, {variant}", (compare(reading, board) for reading in readings))


def virtual_camera(weights, count):
    rng, detector = np.random.default_rng(SEED), Detector(CORNERS, weights)

    def read(board, hand_at=None):
        return compare(detector.read(VirtualCamera(rng).capture(board, hand_at)), board)

    lessons = [stage for built in (MUSIC, OR_GATE) for moved in shifts(built) for stage in stages(moved)]
    show("camera, two circuits at each stage and place", map(read, lessons))
    show("camera, random crowded boards", (read(Board(tuple(random_parts(rng)))) for _ in range(count)))
    show("camera, a hand at each peg", (read(MUSIC, peg) for peg in POSITIONS))


def random_scenes(weights, count):
    rng, detector = np.random.default_rng(SEED), Detector((GRID_CORNERS + 1) * PITCH_PX, weights)
    groups = {"in full view": [], "with a hand over a peg": [], "with no base": []}
    for _ in range(count):
        scene = random_scene(rng)
        reading = detector.read(develop(scene.view, rng))
        result = compare(reading, Board(tuple(scene.parts)))
        if scene.covered.max() == 0:
            groups["in full view"].append(result)
        elif scene.by_hand.max() > 0.25:
            groups["with a hand over a peg"].append(result)
        elif scene.covered.min() == 1:
            groups["with no base"].append(
                Counter(reads=1, all_hidden=int(len(reading.hidden) == len(POSITIONS)))
            )
    for title, results in groups.items():
        show(f"random scenes {title}", results)


if __name__ == "__main__":
    weights = Path(sys.argv[1]) if sys.argv[1:] else WEIGHTS
    count = int(sys.argv[2]) if sys.argv[2:] else 1000
    if REFERENCE_DATA:
        photographs(weights)
    virtual_camera(weights, count)
    random_scenes(weights, count)
