"""The place where the robot hands parts over. It is not steadied over time: a hand counts at once."""

import cv2
import numpy as np

from ros_tdbkt.vision.change import Change
from ros_tdbkt.vision.detector import HAND_LOG_ODDS, Detector
from ros_tdbkt.vision.encoding import HAND, HEAD_STARTS
from ros_tdbkt.vision.grid import PITCH_PX, Point
from ros_tdbkt.vision.heights import intruders
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.outline import covered_by

SPOT_PITCHES = 5  # The side of its square.
# An arm that comes near hides the spot. Then a band around the arm is watched, which a hand has to cross.
_BAND_PITCHES, _NARROWEST_BAND_PITCHES, _FURTHEST_PITCHES = 3.5, 2.5, 12
_WIDEST_BLIND_SHARE = 0.4  # The arm has to come from somewhere.
_BEARINGS = np.radians(np.arange(0, 360, 5))
_DIRECTIONS = np.column_stack([np.cos(_BEARINGS), np.sin(_BEARINGS)])
_STEPS = np.arange(0, _FURTHEST_PITCHES, 0.5)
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
            if len(blind) > _WIDEST_BLIND_SHARE * len(_BEARINGS):
                return False
            side = 2 * round(reach) + 3
            cells = self._cells(pitch, side)
            in_band = covered_by(
                np.vstack([arm, [*self._centre, 0]]) + np.array([0, 0, _BAND_PITCHES * pitch]), cells
            )
            watched = in_band & _seen(cells, size, arm)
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


def blind_directions(centre: Point, pitch: float, size: Array, arm: Array) -> tuple[Array, float]:
    """Those from which a hand could reach the spot unseen, and how many pitches out to watch the rest."""
    in_sight = 0.5 * _seen(centre + pitch * _STEPS[:, None, None] * _DIRECTIONS, size, arm).cumsum(axis=0)
    watched = in_sight[-1] >= _NARROWEST_BAND_PITCHES
    reach = _STEPS[(in_sight >= _NARROWEST_BAND_PITCHES).argmax(axis=0)].max()
    return _DIRECTIONS[~watched], float(reach)


def _seen(pixels: Array, size: Array, arm: Array) -> Array:
    return np.asarray(((pixels >= 0) & (pixels < size)).all(axis=-1) & ~covered_by(arm, pixels))
