"""Reads the board in one image."""

from pathlib import Path

import cv2
import numpy as np
from msgspec import Struct

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS, Board
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.decoding import Evidence, decode
from ros_tdbkt.vision.encoding import FEATURES, SCORES
from ros_tdbkt.vision.grid import (
    PITCH_PX,
    Corners,
    beyond_frame,
    checked_corners,
    peg_grid,
    pegs_where,
    rectify,
    require_inside,
)
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.network import Network
from ros_tdbkt.vision.outline import NO_ARM, covered_by

WEIGHTS = Path(__file__).with_name("detector.onnx")
BLOCK = 4

_MIN_CONTRAST = 2.0
# Quarter turns clockwise, and the log odds within which a doubt still calls for that look.
_FURTHER_LOOKS = ((1, 3.0), (2, 1.5), (3, 1.0))
_ROTATIONS = {1: cv2.ROTATE_90_CLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_COUNTERCLOCKWISE}
_CONTEXT_PEGS = 1
HAND_LOG_ODDS = -1.5  # A missed hand costs more than a false one.
# With so little in sight, nothing shows that the rest is a base at all.
_MOSTLY_COVERED = 0.8


class Reading(Struct, frozen=True):
    """Pegs are listed in reading order."""

    board: Board
    hand: bool
    hidden: tuple[str, ...]
    unknown: tuple[str, ...] = ()
    """Where a part from another kit is centred, or a jumper lead is snapped on."""
    confidence: tuple[float, ...] = ()
    """For each part of the board, from 0 to 1."""

    def require_base(self) -> None:
        if len(self.hidden) == len(POSITIONS) and not self.hand:
            raise InputError("no base can be seen between those corners")


def blind(hand: bool = False) -> Reading:
    return Reading(Board(()), hand, tuple(POSITIONS))


def load_detector(weights: Path = WEIGHTS) -> Network:
    if (network := Network(weights, BLOCK)).channels != SCORES + FEATURES:
        raise InputError(f"{weights}: not a detector made by `tdbkt train`")
    return network


class Detector:
    """`enrolment` adapts the scores to one lab's kit and light. `corners` may be changed between reads."""

    def __init__(self, corners: Corners, weights: Path = WEIGHTS, enrolment: Array | None = None) -> None:
        self.corners = checked_corners(corners)
        self._network, self._enrolment = load_detector(weights), enrolment

    def read(self, image: Array, arm: Array = NO_ARM) -> Reading:
        """`image` is 8-bit BGR. `arm` is the robot's outline, which hides pegs and is not a hand."""
        if image.dtype != np.uint8 or image.shape[2:] != (3,) or not image.size:
            raise InputError(f"image: expected 8-bit BGR, not {image.dtype} of shape {image.shape}")
        require_inside(self.corners, image)
        view = rectify(image, self.corners)
        if cv2.meanStdDev(view[PITCH_PX:-PITCH_PX, PITCH_PX:-PITCH_PX])[1].max() < _MIN_CONTRAST:
            return blind()
        evidence = self.evidence(view)
        under_arm = covered_by(arm, peg_grid(self.corners))
        hand = bool((evidence.hand[~under_arm] > HAND_LOG_ODDS).any())
        covered = under_arm | evidence.covered
        if covered.mean() > _MOSTLY_COVERED:
            return blind(hand)
        covered |= beyond_frame(self.corners, image)
        hidden = pegs_where(covered)
        parts = {part: sure for part, sure in decode(evidence).items() if not set(part.pegs) <= set(hidden)}
        unknown = pegs_where((evidence.unknown > 0) & ~covered)
        return Reading(Board(tuple(parts)), hand, hidden, unknown, tuple(parts.values()))

    def evidence(self, view: Array) -> Evidence:
        """The network errs differently on a turned view, so further looks settle most doubts."""
        evidence = Evidence.from_scores(self.scores(view))
        for looks, (quarter_turns, margin) in enumerate(_FURTHER_LOOKS, 2):
            if not (doubts := evidence.doubts(margin)).any():
                break
            seen = np.zeros_like(doubts)
            seen[_around(doubts, _CONTEXT_PEGS)] = True
            # One more peg all round, since the network takes the edge of a crop for the edge of the base.
            look = self._look(view, *_around(doubts, _CONTEXT_PEGS + 1), quarter_turns)
            evidence = evidence.averaged_with(look, seen, 1 / looks)
        return evidence

    def _look(self, view: Array, rows: slice, columns: slice, quarter_turns: int) -> Evidence:
        crop = view[tuple(slice(s.start * PITCH_PX, (s.stop + 1) * PITCH_PX + 1) for s in (rows, columns))]
        turned = self.scores(cv2.rotate(crop, _ROTATIONS[quarter_turns]))
        scores = np.zeros((SCORES, ROWS, COLUMNS), np.float32)
        scores[:, rows, columns] = np.rot90(turned, quarter_turns, (1, 2))
        return Evidence.from_scores(scores, quarter_turns)

    def scores(self, view: Array) -> Array:
        """By choice, row and column, for a view of any size at `PITCH_PX` with a margin of one pitch."""
        scores, features = np.split(self._network.run(view)[:, 1:-1, 1:-1], [SCORES])
        if self._enrolment is None:
            return scores
        return np.asarray(scores + np.tensordot(self._enrolment, features, 1), np.float32)


def _around(pegs: Array, reach: int) -> tuple[slice, slice]:
    """The rows and columns within `reach` of the rectangle that holds the marked pegs."""
    positions = np.argwhere(pegs)
    (top, left), (bottom, right) = positions.min(axis=0) - reach, positions.max(axis=0) + reach + 1
    return np.s_[max(top, 0) : bottom, max(left, 0) : right]
