"""Reads the board in one image."""

from pathlib import Path

import cv2
import numpy as np
from msgspec import Struct

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS, Board
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.decoding import Evidence, decode, least_margin
from ros_tdbkt.vision.encoding import HEAD_SIZES, network_input
from ros_tdbkt.vision.grid import PITCH_PX, VIEW_SIZE, Corners, checked_corners, rectify, require_inside
from ros_tdbkt.vision.images import Array

WEIGHTS = Path(__file__).with_name("detector.onnx")

_MIN_CONTRAST = 2.0
_SURE_MARGIN = 3.0


class Reading(Struct, frozen=True):
    board: Board
    hand: bool
    hidden: tuple[str, ...]
    """Pegs that cannot be seen, in reading order."""


_NOTHING_SEEN = Reading(Board(()), hand=False, hidden=tuple(POSITIONS))


class Detector:
    def __init__(self, corners: Corners, weights: Path = WEIGHTS) -> None:
        self._corners = checked_corners(corners)
        cv2.setNumThreads(1)
        try:
            self._network = cv2.dnn.readNetFromONNX(np.fromfile(weights, np.uint8))
            fits = self._scores(np.zeros((*VIEW_SIZE[::-1], 3), np.uint8)).shape == (
                sum(HEAD_SIZES),
                ROWS,
                COLUMNS,
            )
        except OSError as error:
            raise InputError(f"{weights}: {error.strerror}") from None
        except (cv2.error, IndexError):
            fits = False
        if not fits:
            raise InputError(f"{weights}: not a network made by `tdbkt train`")

    def read(self, image: Array) -> Reading:
        """`image` is 8-bit BGR."""
        if image.dtype != np.uint8 or image.shape[2:] != (3,) or not image.size:
            raise InputError(f"image: expected 8-bit BGR, not {image.dtype} of shape {image.shape}")
        require_inside(self._corners, image)
        view = rectify(image, self._corners)
        if cv2.meanStdDev(view[PITCH_PX:-PITCH_PX, PITCH_PX:-PITCH_PX])[1].max() < _MIN_CONTRAST:
            return _NOTHING_SEEN
        evidence = self._evidence(view)
        hidden = tuple(
            peg for peg, at in POSITIONS.items() if max(evidence.hidden[at], evidence.hand[at]) > 0
        )
        parts = tuple(part for part in decode(evidence) if not set(part.pegs) <= set(hidden))
        return Reading(Board(parts).canonical(), bool(evidence.hand.max() > 0), hidden)

    def _evidence(self, view: Array) -> Evidence:
        scores = self._scores(view)
        evidence = Evidence.from_scores(scores)
        if least_margin(scores) > _SURE_MARGIN:
            return evidence
        # The network errs differently on the view upside down, so a second look settles most doubts.
        return evidence.averaged_with(Evidence.from_scores(self._scores(cv2.flip(view, -1)), turned=True))

    def _scores(self, view: Array) -> Array:
        self._network.setInput(np.ascontiguousarray(network_input(view)[None]))
        return np.array(self._network.forward()[0, :, 1:-1, 1:-1])
