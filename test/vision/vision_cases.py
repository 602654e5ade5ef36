"""Boards and real photographs that the vision tests and figures share."""

import json
import os
from pathlib import Path

import cv2
import numpy as np

from ros_tdbkt.circuit.board import POSITIONS, Board, Part, checked
from ros_tdbkt.vision.encoding import half_turned
from ros_tdbkt.vision.grid import CORNER_PEGS
from ros_tdbkt.vision.images import read_image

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


def shifts(built):
    """The board in every place where it fits."""
    pegs = {position: peg for peg, position in POSITIONS.items()}
    for down in range(-6, 7):
        for right in range(-9, 10):
            moved = {peg: pegs.get((row + down, column + right)) for peg, (row, column) in POSITIONS.items()}
            parts = tuple(Part(part.part, tuple(map(moved.get, part.pegs))) for part in built.parts)
            if all(all(part.pegs) for part in parts):
                yield Board(parts)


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


def variants(image, corners, truth):
    """The photo as taken, and as other cameras might have taken it."""
    turned = Board(tuple(map(half_turned, truth.parts))).canonical()
    stop = 2 ** (1 / 2.2)
    return {
        "as taken": (image, corners, truth),
        "base turned 180 degrees": (image, np.roll(corners, 2, axis=0), turned),
        "half size": (
            cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
            corners / 2,
            truth,
        ),
        "a stop darker": (cv2.convertScaleAbs(image, alpha=1 / stop), corners, truth),
        "a stop brighter": (cv2.convertScaleAbs(image, alpha=stop), corners, truth),
    }
