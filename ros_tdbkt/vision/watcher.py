"""Watches a bench frame after frame: follows the base, reads it when it changes, and looks for hands."""

import math
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.alignment import Alignment
from ros_tdbkt.vision.change import Change
from ros_tdbkt.vision.detector import Detector, Reading, blind
from ros_tdbkt.vision.grid import (
    VIEW_CORNERS,
    Corners,
    Point,
    as_corners,
    beyond_frame,
    peg_grid,
    pegs_where,
    pitch_px,
    pitches_apart,
    require_inside,
    size_of,
    warp,
)
from ros_tdbkt.vision.heights import Table, intruders
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.outline import NO_ARM, blotted, covered_by
from ros_tdbkt.vision.spot import Spot
from ros_tdbkt.vision.strip import Strip
from ros_tdbkt.vision.tracker import SETTLE_SEC, Tracker

# A bump is looked for before the tracker settles, and as the picture comes to rest, so it is never misread.
_CHECK_SEC = 0.6 * SETTLE_SEC
_DEPTH_PITCH_PX, _DEPTH_MARGIN = 6, 2
_NARROWEST_DEPTH_PX = 64
_SHIFTED_PITCHES = 1.0  # Beyond this, the spot and the arm's poses are out of date.


@dataclass(frozen=True)
class Sight:
    reading: Reading
    spot_clear: bool  # False too when no spot is watched, or it cannot be seen.
    trouble: str = ""


class Watcher:
    """With no corners it finds the base by itself. Positions are pixels in an image of `size`."""

    def __init__(
        self,
        corners: Corners | None = None,
        strip: list[Point] | None = None,
        spot: Point | None = None,
        enrolment: Array | None = None,
        size: str = "",
    ) -> None:
        self._alignment, self._size, self._calibrated = Alignment(corners), size, corners
        self._sees_bench = False  # Nothing else tells a bare spot from a blinded camera.
        self._detector = Detector(corners or VIEW_CORNERS, enrolment=enrolment)
        self._strip = Strip(strip) if strip else None
        self._spot = Spot(spot, self._detector) if spot else None
        self._tracker, self._change, self._table = Tracker(), Change(), Table()
        self._reading, self._trouble = blind(), ""
        self._aligned, self._unchecked, self._checked_at = False, True, -math.inf

    @property
    def corners(self) -> Corners | None:
        return self._alignment.corners

    def watch(
        self,
        image: Array,
        time_sec: float,
        depth_mm: Array | None = None,
        arm_out: bool = False,
        arm: Array = NO_ARM,
    ) -> Sight:
        """`depth_mm` is the same view, at any size. `arm` is the robot's outline.

        `arm_out` is for an arm whose outline is not known: then height and the strip prove no hand.
        """
        self._size = self._size or size_of(image)
        if size_of(image) != self._size:
            raise InputError(f"the images are {size_of(image)}, but the bench was set up at {self._size}")
        if self.corners:
            require_inside(self.corners, image)
        changed = not self.corners or self._change.seen(warp(image, self.corners, 12, 1, samples=1), time_sec)
        self._unchecked |= changed
        due = not changed or abs(time_sec - self._checked_at) >= _CHECK_SEC
        if check := self._unchecked and due:
            self._aligned = self._alignment.holds(image, time_sec)
            self._unchecked, self._checked_at = False, time_sec
        if changed or check:
            self._read(image, arm)
            self._table.forget()
        if not self.corners:
            return Sight(self._tracker.update(self._reading, time_sec), False, self._trouble)

        trouble, pitch, heights, raised = self._trouble, pitch_px(self.corners), None, tuple[str, ...]()
        if depth_mm is not None and not _lined_up(depth_mm, image):
            trouble = f"depth at {size_of(depth_mm)} is not lined up with the colour images, and is ignored"
        elif depth_mm is not None:
            scale = depth_mm.shape[1] / image.shape[1]
            scaled = as_corners(np.multiply(self.corners, scale))
            heights = blotted(self._table.heights_mm(depth_mm, scaled), arm, scale)
            raised = _pegs_under_intruders(heights, scaled)
        covered = bool(self._reading.hand or raised or arm_out)
        crossed = self._strip is not None and self._strip.shows_arm(image, pitch, time_sec, covered, arm)
        reading = replace(
            self._reading,
            hand=self._reading.hand or (bool(raised or crossed) and not arm_out),
            hidden=tuple(peg for peg in POSITIONS if peg in raised or peg in self._reading.hidden),
        )
        spot_clear = self._spot is not None and self._spot.is_clear(image, pitch, time_sec, heights, arm)
        spot_clear &= self._sees_bench
        if self._spot and len(arm) and heights is None:  # Colour misses a hand whose fingers the arm hides.
            spot_clear, trouble = (
                False,
                trouble or "there is no depth, which the arm needs to approach the spot",
            )
        if (
            self._spot
            and self._calibrated
            and pitches_apart(self._calibrated, self.corners) > _SHIFTED_PITCHES
        ):
            spot_clear, trouble = False, "the base or the camera has moved; put it back, or calibrate again"
        if self._strip and self._strip.lost:  # If the camera has moved, the spot is elsewhere too.
            spot_clear, trouble = (
                False,
                "the green strip is covered, or the camera has moved; calibrate again",
            )
        return Sight(self._tracker.update(reading, time_sec, at_rest=not changed), spot_clear, trouble)

    def _read(self, image: Array, arm: Array) -> None:
        self._reading, self._trouble = blind(), "no base is in view"
        if not self.corners:
            return
        self._detector.corners = self.corners
        reading = self._detector.read(image, arm)
        self._reading, self._trouble = reading if self._aligned else blind(reading.hand), ""
        if not self._aligned and not reading.hand:
            self._trouble = "the base has moved or is covered, and has not been found again"
        elif beyond_frame(self.corners, image).any():
            self._trouble = "part of the base is outside the picture"
        elif not self._alignment.can_follow:
            self._trouble = "the grid cannot be found, so a bump would go unnoticed"
        behind_arm = covered_by(arm, peg_grid(self.corners)).any()
        self._sees_bench = bool(len(reading.hidden) < len(POSITIONS) and (behind_arm or not self._trouble))


def _lined_up(depth_mm: Array, image: Array) -> bool:
    down, across = np.divide(depth_mm.shape, image.shape[:2])
    return bool(depth_mm.shape[1] >= _NARROWEST_DEPTH_PX and abs(down / across - 1) < 0.03)


def _pegs_under_intruders(heights: Array, corners: Corners) -> tuple[str, ...]:
    view = warp(heights, corners, _DEPTH_PITCH_PX, _DEPTH_MARGIN, samples=1)
    first = _DEPTH_PITCH_PX * _DEPTH_MARGIN - _DEPTH_PITCH_PX // 2
    squares = intruders(view)[first:, first:][: ROWS * _DEPTH_PITCH_PX, : COLUMNS * _DEPTH_PITCH_PX]
    return pegs_where(squares.reshape(ROWS, _DEPTH_PITCH_PX, COLUMNS, -1).mean(axis=(1, 3)) > 0.2)
