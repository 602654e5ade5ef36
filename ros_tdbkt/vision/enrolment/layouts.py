"""The layouts that enrolment asks for, and how well a detector reads photos of them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ros_tdbkt.circuit.board import POSITIONS, WIRES, Board, Part
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.alignment import Alignment
from ros_tdbkt.vision.detector import Detector, Reading
from ros_tdbkt.vision.encoding import footprint
from ros_tdbkt.vision.grid import VIEW_CORNERS, parse_corners, rectify
from ros_tdbkt.vision.images import Array, read_image
from ros_tdbkt.vision.render.layouts import loose_parts

_COMPONENTS_EACH, _WIRES_EACH = 7, 5


class Accuracy(NamedTuple):
    parts: int
    right: int
    false: int  # Parts, unknown parts and hands that were not there.

    @property
    def errors(self) -> int:
        return self.parts - self.right + self.false


def enrolment_layouts(counts: Mapping[str, int], how_many: int, rng: np.random.Generator) -> list[Board]:
    """Each takes the parts that have had the fewest turns, and no more of them than the kit has."""
    turns = {part: 0.0 for part, count in counts.items() if count}
    layouts = []
    for _ in range(how_many):
        waiting = sorted(turns, key=lambda part: turns[part] + rng.random())
        components = [part for part in waiting if part not in WIRES][:_COMPONENTS_EACH]
        layouts.append(
            Board(tuple(loose_parts(components + [p for p in waiting if p in WIRES][:_WIRES_EACH], rng)))
        )
        for placed in layouts[-1].parts:
            turns[placed.part] += 1
    return layouts


def view_of(photo: Path, corners: str, layout: Board) -> tuple[Array, Reading]:
    """The rectified photo, the same way up as its layout. One that shows something else is refused."""
    image, alignment = read_image(photo), Alignment(parse_corners(corners))
    alignment.holds(image, 0)
    assert alignment.corners
    upright, detector = rectify(image, alignment.corners), Detector(VIEW_CORNERS)
    looks = [(view, detector.read(view)) for view in (upright, cv2.flip(upright, -1))]
    view, reading = min(looks, key=lambda look: len(_absent(layout, look[1])))
    if len(absent := _absent(layout, reading)) > len(layout.parts) / 3:
        places = ", ".join(f"{part.part} at {part.pegs[0]}" for part in absent)
        raise InputError(f"{photo}: does not show its layout (no {places}); delete it and run this again")
    return view, reading


def _absent(layout: Board, reading: Reading) -> list[Part]:
    """Only where things lie is compared, since what they are is what the detector may be getting wrong."""
    seen = {frozenset(part.pegs) for part in reading.board.parts}
    unknown = {POSITIONS[peg] for peg in reading.unknown}
    return [
        part for part in layout.parts if frozenset(part.pegs) not in seen and not footprint(part) & unknown
    ]


def accuracy(views: Sequence[Array], boards: Sequence[Board], correction: Array | None) -> Accuracy:
    detector, total = Detector(VIEW_CORNERS, enrolment=correction), np.zeros(3, int)
    for view, board in zip(views, boards, strict=True):
        reading = detector.read(view)
        found, wanted = set(reading.board.parts), set(board.canonical().parts)
        total += len(wanted), len(found & wanted), len(found - wanted) + len(reading.unknown) + reading.hand
    return Accuracy(*total.tolist())
