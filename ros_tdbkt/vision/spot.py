"""The place where the robot hands parts over. It is not steadied over time: a hand counts at once."""

import cv2
import numpy as np

from ros_tdbkt.vision.change import Change
from ros_tdbkt.vision.detector import HAND_LOG_ODDS, Detector
from ros_tdbkt.vision.encoding import HAND, HEAD_STARTS
from ros_tdbkt.vision.grid import PITCH_PX, Point
from ros_tdbkt.vision.heights import intruders
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.outline import DIRECTIONS, blind_directions, covered_by, in_sight

SPOT_PITCHES = 5  # The side of its square.
# An arm that comes near hides the spot. Then a band around the arm is watched, which a hand has to cross.
_BAND_PITCHES = 3.5
_WIDEST_BLIND_SHARE = 0.4  # The arm has to come from somewhere.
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
        side, watched = SPOT_PITCHES, np.ones((SPOT_PITCHES - 1,) * 2, bool)
        if covered_by(arm, self._cells(pitch, SPOT_PITCHES + 2)).any():
            blind, reach = blind_directions(self._centre, pitch, size, arm)
            if len(blind) > _WIDEST_BLIND_SHARE * len(DIRECTIONS):
                return False
            side = 2 * round(reach) + 3
            cells = self._cells(pitch, side)
            in_band = covered_by(
                np.vstack([arm, [*self._centre, 0]]) + np.array([0, 0, _BAND_PITCHES * pitch]), cells
            )
            watched = in_band & in_sight(cells, size, arm)
        patch = self._square(image, side * pitch, scale=1)
        if max(cv2.mean(patch)) < _DARK_LEVEL:
            return False
        if self._change.seen(cv2.resize(patch, (120, 120)), time_sec) or self._hand.shape != watched.shape:
            view = cv2.resize(patch, (side * PITCH_PX + 1,) * 2, interpolation=cv2.INTER_AREA)
            no_hand, hand = self._detector.scores(view)[HEAD_STARTS[HAND] :][:2]
            self._hand = hand - no_hand > HAND_LOG_ODDS
        if (self._hand & watched).any():
            return False
        if heights is None:
            return True
        above = self._square(heights, side * pitch, scale=heights.shape[1] / image.shape[1])
        there = cv2.resize(watched.astype(np.uint8), above.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0
        return bool(np.isnan(above[there]).mean() < 0.5 and not intruders(above)[there].any())

    def _cells(self, pitch: float, side: int) -> Array:
        """The pixels for which the network answers."""
        offsets = (np.arange(1, side) - side / 2) * pitch
        return np.asarray(np.stack(np.meshgrid(offsets, offsets), axis=-1) + self._centre)

    def _square(self, image: Array, side: float, scale: float) -> Array:
        """Beyond its edges the image is taken to go on as it ends."""
        x, y, reach = (round(scale * value) for value in (*self._centre, side / 2))
        height, width = image.shape[:2]
        inside = image[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach]
        top, bottom, left, right = np.maximum(
            0, [reach - y, y + reach - height, reach - x, x + reach - width]
        ).tolist()
        return np.asarray(cv2.copyMakeBorder(inside, top, bottom, left, right, cv2.BORDER_REPLICATE))
