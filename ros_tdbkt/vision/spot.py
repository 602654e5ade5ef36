"""The place where the robot hands parts over. It is not steadied over time: a hand counts at once."""

import cv2
import numpy as np

from ros_tdbkt.vision.change import Change
from ros_tdbkt.vision.detector import Detector
from ros_tdbkt.vision.encoding import HAND, HEAD_STARTS
from ros_tdbkt.vision.grid import PITCH_PX, Point
from ros_tdbkt.vision.heights import intruders
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.outline import covered_by

SPOT_PITCHES = 5  # The side of its square.
# An arm that comes near hides the spot, so then a wider square is watched, which a hand has to cross.
SURROUND_PITCHES = 13
_LEAST_SEEN = 0.3
_DARK_LEVEL = 15


class Spot:
    def __init__(self, centre: Point, detector: Detector) -> None:
        self._centre, self._detector = centre, detector
        self._change, self._hand = Change(), np.ones((0, 0), bool)

    def is_clear(
        self, image: Array, pitch: float, time_sec: float, heights: Array | None, arm: Array
    ) -> bool:
        size = np.array(image.shape[1::-1])
        if min(*self._centre, *size - self._centre) < SPOT_PITCHES / 2 * pitch:
            return False
        near = covered_by(arm, _cells(self._centre, pitch, SPOT_PITCHES + 2)).any()
        side = SURROUND_PITCHES if near else SPOT_PITCHES
        seen = _seen(_cells(self._centre, pitch, side), size, arm)
        patch = self._square(image, side * pitch, scale=1)
        if seen.mean() < _LEAST_SEEN or max(cv2.mean(patch)) < _DARK_LEVEL:
            return False
        if self._change.seen(cv2.resize(patch, (120, 120)), time_sec) or self._hand.shape != seen.shape:
            view = cv2.resize(patch, (side * PITCH_PX + 1,) * 2, interpolation=cv2.INTER_AREA)
            no_hand, hand = self._detector.scores(view)[HEAD_STARTS[HAND] :][:2]
            self._hand = hand > no_hand
        if (self._hand & seen).any():
            return False
        if heights is None:
            return True
        above = self._square(heights, side * pitch, scale=heights.shape[1] / image.shape[1])
        return bool(np.isnan(above).mean() < 0.5 * seen.mean() and not intruders(above).any())

    def _square(self, image: Array, side: float, scale: float) -> Array:
        """Beyond its edges the image is taken to go on as it ends."""
        x, y, reach = (round(scale * value) for value in (*self._centre, side / 2))
        height, width = image.shape[:2]
        inside = image[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach]
        top, bottom, left, right = np.maximum(
            0, [reach - y, y + reach - height, reach - x, x + reach - width]
        ).tolist()
        return np.asarray(cv2.copyMakeBorder(inside, top, bottom, left, right, cv2.BORDER_REPLICATE))


def can_be_watched(centre: Point, pitch: float, size: Array, arm: Array) -> bool:
    """Whether the arm leaves enough in sight around the spot."""
    return bool(_seen(_cells(centre, pitch, SURROUND_PITCHES), size, arm).mean() >= _LEAST_SEEN)


def _cells(centre: Point, pitch: float, side: int) -> Array:
    """The pixels for which the network answers."""
    offsets = (np.arange(1, side) - side / 2) * pitch
    return np.asarray(np.stack(np.meshgrid(offsets, offsets), axis=-1) + centre)


def _seen(cells: Array, size: Array, arm: Array) -> Array:
    return np.asarray(((cells >= 0) & (cells < size)).all(axis=-1) & ~covered_by(arm, cells))
