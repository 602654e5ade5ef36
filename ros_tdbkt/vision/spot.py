"""The place where the robot hands parts over. It is not steadied over time: a hand counts at once."""

import cv2
import numpy as np

from ros_tdbkt.vision.change import Change
from ros_tdbkt.vision.detector import Detector
from ros_tdbkt.vision.encoding import HAND, HEAD_STARTS
from ros_tdbkt.vision.grid import PITCH_PX, Point
from ros_tdbkt.vision.heights import intruders
from ros_tdbkt.vision.images import Array

SPOT_PITCHES = 5  # The side of its square.
_DARK_LEVEL = 15


class Spot:
    def __init__(self, centre: Point, detector: Detector) -> None:
        self._centre, self._detector = centre, detector
        self._change, self._has_hand = Change(), True

    def is_clear(self, image: Array, pitch: float, time_sec: float, heights: Array | None) -> bool:
        patch = self._square(image, pitch, scale=1)
        if patch is None or max(cv2.mean(patch)) < _DARK_LEVEL:
            return False
        if self._change.seen(cv2.resize(patch, (60, 60)), time_sec):
            view = cv2.resize(patch, (SPOT_PITCHES * PITCH_PX + 1,) * 2, interpolation=cv2.INTER_AREA)
            no_hand, hand = self._detector.scores(view)[HEAD_STARTS[HAND] :][:2]
            self._has_hand = bool((hand > no_hand).any())
        if self._has_hand or heights is None:
            return not self._has_hand
        above = self._square(heights, pitch, scale=heights.shape[1] / image.shape[1])
        return bool(above is not None and np.isnan(above).mean() < 0.5 and not intruders(above).any())

    def _square(self, image: Array, pitch: float, scale: float) -> Array | None:
        """None unless the whole square is in the image."""
        height, width = image.shape[:2]
        x, y, reach = (round(scale * value) for value in (*self._centre, SPOT_PITCHES / 2 * pitch))
        inside = 0 < reach <= min(x, y, width - x, height - y)
        return image[y - reach : y + reach, x - reach : x + reach] if inside else None
