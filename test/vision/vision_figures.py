"""Prints the accuracy figures of docs/vision.md: python test/vision/vision_figures.py [WEIGHTS] [BOARDS]"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from vision_cases import OTHER_KITS, REFERENCE_DATA, composed_board, jittered, netlist, photo, variants

from ros_tdbkt.circuit.board import POSITIONS, Board, half_turned
from ros_tdbkt.circuit.layout import build, moved
from ros_tdbkt.sim.mistakes import Stopgap, flawed_plan
from ros_tdbkt.tutor.config import load_config
from ros_tdbkt.vision.calibration import find_corners
from ros_tdbkt.vision.camera import CORNERS, VirtualCamera
from ros_tdbkt.vision.detector import WEIGHTS, Detector
from ros_tdbkt.vision.encoding import centre
from ros_tdbkt.vision.grid import PITCH_PX, VIEW_CORNERS, rectify
from ros_tdbkt.vision.render.canvas import Canvas
from ros_tdbkt.vision.render.clutter import obstacle_layer
from ros_tdbkt.vision.render.hands import lay_over, random_hand, skin_tone
from ros_tdbkt.vision.render.layouts import random_parts
from ros_tdbkt.vision.render.optics import develop
from ros_tdbkt.vision.render.scenes import staged_scene

SEED = 1000  # Not a training seed.
JITTERS = 20
GREEN = np.array([70, 160, 40])
CONFIG = load_config()


def compare(reading, parts):
    """Spacers are left out: most lie under other parts, and none changes a circuit."""
    found, wanted = ({p.canonical() for p in each if p.part != "W1"} for each in (reading.board.parts, parts))
    return Counter(
        reads=1,
        netlist=int(netlist(found) == netlist(wanted)),
        all_but_one=int(len(wanted - found) <= 1 and len(found - wanted) <= 1),
        parts=len(wanted),
        right=len(found & wanted),
        false=len(found - wanted),
        hand=int(reading.hand),
        hidden=int(bool(reading.hidden)),
        unknown=int(bool(reading.unknown)),
    )


def show(title, results):
    total = Counter()
    for result in results:
        total.update(result)
    print(f"{title:48}", ", ".join(f"{key} {count}" for key, count in total.items()), flush=True)


def photographs(weights, rng):
    for name in ("black_base", "clear_base"):
        image, corners, truth = photo(name)
        detector = Detector(corners, weights)
        reading, odds = detector.read(image), detector.evidence(rectify(image, corners)).hand.max()
        show(f"{name}, given corners", [compare(reading, truth.parts)])
        print(f"  hand log odds {odds:.1f}, unknown at {reading.unknown}")
        for variant, (picture, grid, board) in variants(image, corners, truth).items():
            readings = (Detector(jittered(grid, rng), weights).read(picture) for _ in range(JITTERS))
            show(f"  {variant}, jittered", (compare(reading, board.parts) for reading in readings))
            upright = [half_turned(part) if "turned" in variant else part for part in board.parts]
            show(
                f"  {variant}, corners found",
                [compare(Detector(find_corners(picture), weights).read(picture), upright)],
            )


def composed(weights, rng, count):
    detector = Detector(CORNERS, weights)

    def read():
        image, parts = composed_board(rng)
        reading, others = detector.read(image), [part for part in parts if part.part in OTHER_KITS]
        result = compare(reading, set(parts) - set(others))
        result["other_kits"] = len(others)
        result["reported"] = sum(centre(part) in map(POSITIONS.get, reading.unknown) for part in others)
        return result

    show("composed from photos of parts", (read() for _ in range(count)))


def lesson(rng):
    """An attempt at one of the tasks, with a beginner's mistakes, in any place."""
    task = CONFIG.tasks[rng.choice(list(CONFIG.tasks))]
    failing = {CONFIG.skills[skill].check for skill in task.skills if rng.random() < 0.1}
    steps = flawed_plan(task.goal, failing, {part: rng.choice(list(Stopgap)) for part in task.goal.parts})
    place = int(rng.integers(3)), bool(rng.integers(2))
    parts = build(steps.values(), CONFIG.kit)
    return [moved(parts[index], *place) for index in rng.permutation(len(parts))]


def renders(weights, rng, count):
    staged, simulated = Detector(VIEW_CORNERS, weights), Detector(CORNERS, weights)

    def on_any_bench(parts, hand=None):
        while (scene := staged_scene(parts, hand, rng)).by_hand.max() <= 0.25 and hand:
            pass
        return compare(staged.read(develop(scene.view, rng)), parts)

    def on_the_simulated_bench(parts):
        return compare(simulated.read(VirtualCamera(rng).capture(Board(tuple(parts)))), parts)

    def obstructed():
        view = Canvas(staged_scene(parts := lesson(rng), None, rng).view, PITCH_PX, VIEW_CORNERS[0])
        lay_over(view, *obstacle_layer(view, rng), 1)
        result = compare(staged.read(develop(view.image, rng)), parts)
        return Counter(reads=1, hand=result["hand"], hidden=result["hidden"])

    show("task circuits, any bench", (on_any_bench(lesson(rng)) for _ in range(count)))
    show("task circuits, the simulator's bench", (on_the_simulated_bench(lesson(rng)) for _ in range(count)))
    show("crowded random boards, any bench", (on_any_bench(random_parts(rng)) for _ in range(count // 2)))
    show("paper or a robot's arm over the board", (obstructed() for _ in range(count // 5)))
    looks = {f"skin tone {n + 1} of 5": {"skin": skin_tone(n / 4), "gloved": False} for n in range(5)}
    looks["green glove and sleeve"] = {"skin": GREEN, "sleeve": GREEN, "gloved": True}
    for name, look in looks.items():
        results = (on_any_bench(lesson(rng), replace(random_hand(rng), **look)) for _ in range(count // 5))
        show(f"a hand over a peg, {name}", (Counter(reads=1, hand=result["hand"]) for result in results))


if __name__ == "__main__":
    weights = Path(sys.argv[1]) if sys.argv[1:] else WEIGHTS
    count = int(sys.argv[2]) if sys.argv[2:] else 1000
    if REFERENCE_DATA:
        photographs(weights, np.random.default_rng(SEED))
        composed(weights, np.random.default_rng(SEED), count // 5)
    renders(weights, np.random.default_rng(SEED), count)
