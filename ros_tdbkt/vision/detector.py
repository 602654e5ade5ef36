"""Reads the board in one image."""

import math
from pathlib import Path

import cv2
import numpy as np
from msgspec import Struct

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS, Board
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.decoding import Evidence, decode, least_margin
from ros_tdbkt.vision.encoding import HEAD_SIZES, network_input
from ros_tdbkt.vision.grid import (
    PITCH_PX,
    VIEW_SIZE,
    Corners,
    checked_corners,
    peg_pixels,
    rectify,
    require_inside,
)
from ros_tdbkt.vision.images import Array

WEIGHTS = Path(__file__).with_name("detector.onnx")

_MIN_CONTRAST = 2.0
_SURE_MARGIN = 3.0
# With so little in sight, nothing shows that the rest is a base at all.
_MOSTLY_COVERED = 0.8
_EVERY_PEG = tuple(POSITIONS)


class Reading(Struct, frozen=True):
    board: Board
    hand: bool
    hidden: tuple[str, ...]
    """Pegs that cannot be seen, in reading order."""


class Detector:
    def __init__(self, corners: Corners, weights: Path = WEIGHTS) -> None:
        self._corners = checked_corners(corners)
        self._pixels = {peg: pixel.tolist() for peg, pixel in peg_pixels(corners).items()}
        # A part still shows when its peg is only just outside the frame.
        self._slack_px = 0.2 * math.dist(self._pixels["D5"], self._pixels["D6"])
        self._network = _load_network(weights)

    def read(self, image: Array) -> Reading:
        """`image` is 8-bit BGR."""
        if image.dtype != np.uint8 or image.shape[2:] != (3,) or not image.size:
            raise InputError(f"image: expected 8-bit BGR, not {image.dtype} of shape {image.shape}")
        require_inside(self._corners, image)
        view = rectify(image, self._corners)
        if cv2.meanStdDev(view[PITCH_PX:-PITCH_PX, PITCH_PX:-PITCH_PX])[1].max() < _MIN_CONTRAST:
            return Reading(Board(()), False, _EVERY_PEG)
        evidence = self._evidence(view)
        hand = bool(evidence.hand.max() > 0)
        covered = np.maximum(evidence.hidden, evidence.hand) > 0
        if covered.mean() > _MOSTLY_COVERED:
            return Reading(Board(()), hand, _EVERY_PEG)
        height, width = image.shape[:2]
        hidden = tuple(
            peg
            for peg, (x, y) in self._pixels.items()
            if covered[POSITIONS[peg]] or max(-x, -y, x - width, y - height) > self._slack_px
        )
        parts = tuple(part for part in decode(evidence) if not set(part.pegs) <= set(hidden))
        return Reading(Board(parts).canonical(), hand, hidden)

    def _evidence(self, view: Array) -> Evidence:
        scores = _scores(self._network, view)
        evidence = Evidence.from_scores(scores)
        if least_margin(scores) > _SURE_MARGIN:
            return evidence
        # The network errs differently on the view upside down, so a second look settles most doubts.
        return evidence.averaged_with(
            Evidence.from_scores(_scores(self._network, cv2.flip(view, -1)), turned=True)
        )


def _load_network(weights: Path) -> "cv2.dnn.Net":
    cv2.setNumThreads(1)  # OpenCV has this setting only for the whole process.
    try:
        network = cv2.dnn.readNetFromONNX(np.fromfile(weights, np.uint8))
        trial = _scores(network, np.zeros((*VIEW_SIZE[::-1], 3), np.uint8))
        if trial.shape == (sum(HEAD_SIZES), ROWS, COLUMNS):
            return network
    except OSError as error:
        raise InputError(f"{weights}: {error.strerror}") from None
    except (cv2.error, IndexError):
        pass
    raise InputError(f"{weights}: not a network made by `tdbkt train`")


def _scores(network: "cv2.dnn.Net", view: Array) -> Array:
    network.setInput(np.ascontiguousarray(network_input(view)[None]))
    return np.array(network.forward()[0, :, 1:-1, 1:-1])
