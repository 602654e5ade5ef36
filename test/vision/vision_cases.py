"""Boards and real photographs that the vision tests and figures share."""

import json
import os
from collections import defaultdict
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from ros_tdbkt.circuit.board import POSITIONS, WIRES, Board, Part, checked, half_turned
from ros_tdbkt.circuit.netlist import nets
from ros_tdbkt.vision.camera import CORNERS
from ros_tdbkt.vision.grid import CORNER_PEGS
from ros_tdbkt.vision.images import read_image
from ros_tdbkt.vision.render.base import draw_base, random_base
from ros_tdbkt.vision.render.canvas import Canvas, blend, box
from ros_tdbkt.vision.render.layouts import loose_parts
from ros_tdbkt.vision.render.textures import random_table

REFERENCE_DATA = os.environ.get("TDBKT_REFERENCE_DATA")


def board(text):
    return checked(Part(name, tuple(pegs)) for name, *pegs in map(str.split, text.split(";")))


MUSIC = board(
    "B1 D8 F8; S1 D8 B8; S2 B8 B6; W4 B6 B5 B4 B3; RP B4 D4; U1 D3 D4 D5 E3 E5; M1 B3 D3; SP B6 D6;"
    "W2 D6 E6; W2 E6 E5; W3 E3 F3 G3; W6 G3 G4 G5 G6 G7 G8; W2 G8 F8"
)
OR_GATE = board(
    "B1 D8 F8; W3 D8 C8 B8; S1 B8 B6; S2 A8 A6; W2 A8 B8; W2 A6 B6; W3 B6 B5 B4; R1 B4 D4; D1 D4 F4;"
    "W5 F4 F5 F6 F7 F8"
)


def stages(built):
    """The board after each part is added, both ways up."""
    for parts in (built.parts, tuple(map(half_turned, built.parts))):
        for count in range(len(parts) + 1):
            yield Board(parts[:count])


def photo(name):
    """The image, its corners and its board."""
    stem = Path(REFERENCE_DATA) / "boards" / name
    truth = json.loads(stem.with_suffix(".json").read_text())
    parts = Board(tuple(Part(part["part"], tuple(part["pegs"])) for part in truth["parts"]))
    corners = np.array([truth["corners"][peg] for peg in CORNER_PEGS], float)
    return read_image(stem.with_suffix(".jpg")), corners, parts.canonical()


def jittered(corners, rng, sigma_pitches=0.04):
    pitch_px = np.linalg.norm(corners[1] - corners[0]) / 9
    return corners + rng.normal(0, sigma_pitches * pitch_px, corners.shape)


def netlist(parts):
    """What matters electrically: the components, and which of their snaps are joined."""
    components = sorted(part.canonical() for part in parts if part.part not in WIRES)
    net, joined = nets(part for part in parts if part.part in WIRES), defaultdict(set)
    for peg in (peg for part in components for peg in part.pegs):
        joined[net[peg]].add(peg)
    return components, set(map(frozenset, joined.values()))


# The first two snaps in each photo of a single part (the last, for a wire), in pixels. Model-labelled.
SNAP_PIXELS = {
    "B3": ((563, 718), (563, 290)),
    "D1": ((322, 327), (327, 763)),
    "D10": ((392, 245), (392, 698)),
    "R1": ((347, 245), (359, 678)),
    "RP": ((335, 233), (335, 714)),
    "S1": ((355, 278), (359, 735)),
    "S2": ((376, 302), (384, 727)),
    "SP": ((310, 339), (310, 780)),
    "U1": ((433, 322), (433, 718)),
    "U2": ((465, 327), (465, 718)),
    "U3": ((412, 310), (420, 698)),
    "W2": ((388, 412), (384, 649)),
    "W3": ((351, 290), (351, 763)),
    "W4": ((363, 204), (359, 824)),
    "W5": ((343, 188), (331, 882)),
    "W6": ((335, 73), (339, 861)),
    "WC": ((347, 269), (347, 706)),
    "L1": ((351, 237), (359, 739)),
}
OTHER_KITS = ("D10", "WC")


@cache
def part_photo(name):
    """A third of the size, so that pasting it does not alias."""
    image = read_image(Path(REFERENCE_DATA) / "parts" / f"{'lamp' if name == 'L1' else name}.jpg")
    return cv2.resize(image, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA)


def composed_board(rng):
    """Real photos of parts, pasted on a rendered base. Gives the image and every part in it."""
    names = rng.permutation(list(SNAP_PIXELS))[:10].tolist()
    parts, taken = [], []
    canvas = Canvas(random_table(rng, (720, 960)), 80, CORNERS[0])
    draw_base(canvas, random_base(rng), rng)
    for placed in loose_parts(["R1" if name in OTHER_KITS else name for name in names], rng):
        name = next(n for n in names if n not in taken and placed.part in (n, "R1" if n in OTHER_KITS else n))
        taken.append(name)
        first, second = (np.array(POSITIONS[peg][::-1], float) for peg in placed.pegs[:2])
        length, mask = len(placed.pegs) - 1 if name in WIRES else 2, canvas.blank()
        pen = mask.pen(first, np.sign(second - first))
        top, bottom = {"B3": (2.3, 0.45), "SP": (0.65, 0.4), "U": (0.3, 1.3)}.get(
            name.rstrip("123") if name[0] == "U" else name, (0.4, 0.4)
        )
        if name in WIRES:
            pen.fill(box(0, -0.15, length, 0.15), (255,))
            for x in range(length + 1):
                pen.disc((x, 0), 0.23, (255,))
        else:
            pen.fill(box(-0.3, -top, 2.3, bottom, 0.35), (255,))
        move = cv2.estimateAffinePartial2D(
            np.array(SNAP_PIXELS[name]) / 3, pen.pixels([(0, 0), (length, 0)])
        )[0]
        blend(canvas.image, cv2.warpAffine(part_photo(name), move, (960, 720)), mask.image / np.float32(255))
        parts.append(Part(name, placed.pegs).canonical())
    return canvas.image, parts


def variants(image, corners, truth):
    """The photo as taken, and as other cameras might have taken it."""
    stop = 2 ** (1 / 2.2)
    return {
        "as taken": (image, corners, truth),
        "image turned 180 degrees": (cv2.flip(image, -1), np.array(image.shape[1::-1]) - 1 - corners, truth),
        "half size": (
            cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
            corners / 2,
            truth,
        ),
        "a stop darker": (cv2.convertScaleAbs(image, alpha=1 / stop), corners, truth),
        "a stop brighter": (cv2.convertScaleAbs(image, alpha=stop), corners, truth),
    }
