"""The paper's hand cue: a green strip on the learner's side of the base, which an arm must cross."""

import math

import cv2
import numpy as np

from ros_tdbkt.circuit.board import COLUMNS, ROWS
from ros_tdbkt.vision.grid import Corners, Point, grid_to_image, pitch_px
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.outline import covered_by

_SAMPLES, _CELL = 240, 4
_GREEN_SHARE = 0.38
_OTHER_SHADE = 0.05
_NARROWEST_ARM_PITCHES = 1.0
_LOST_SEC = 15.0
_SHORTEST_PITCHES = 6


class Strip:
    """One that has long looked crossed with no arm in sight is `lost`, and ignored until it clears."""

    def __init__(self, ends: list[Point]) -> None:
        self._ends = ends
        self._doubted_from: float | None = None
        self.lost = False

    def shows_arm(self, image: Array, pitch: float, time_sec: float, arm_seen: bool, robot: Array) -> bool:
        if covered_by(robot, np.linspace(self._ends[0], self._ends[1])).any():
            return False
        if not strip_is_crossed(image, self._ends, pitch):
            self._doubted_from, self.lost = None, False
            return False
        if self._doubted_from is None or arm_seen:
            self._doubted_from = time_sec
        self.lost |= time_sec - self._doubted_from > _LOST_SEC
        return not self.lost


def strip_is_crossed(image: Array, ends: list[Point], pitch: float) -> bool:
    """Colour is compared apart from brightness, so a shadow is no arm and a sleeve of another green is."""
    x, y = np.linspace(ends[0], ends[1], _SAMPLES, dtype=np.float32).T[:, None]
    line = cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    shades = _shades(line.reshape(-1, _CELL, 3).mean(axis=1))
    other = (shades[:, 1] < _GREEN_SHARE) | (
        np.abs(shades - np.median(shades, axis=0)).max(axis=1) > _OTHER_SHADE
    )
    return bool(other.mean() * math.dist(*ends) > _NARROWEST_ARM_PITCHES * pitch)


def find_strip(image: Array, corners: Corners) -> list[Point] | None:
    """The ends of the longest thin green patch off the base."""
    green = (_shades(cv2.blur(image, (5, 5)))[..., 1] > _GREEN_SHARE + 0.02).astype(np.uint8)
    base = np.array([[(-1, -1), (COLUMNS, -1), (COLUMNS, ROWS), (-1, ROWS)]], float)
    cv2.fillPoly(green, [cv2.perspectiveTransform(base, grid_to_image(corners))[0].astype(np.int32)], (0,))
    pitch, strips = pitch_px(corners), []
    for outline in cv2.findContours(green, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        patch = cv2.minAreaRect(outline)
        width, length = sorted(patch[1])
        if (
            length > max(_SHORTEST_PITCHES * pitch, 4 * width)
            and cv2.contourArea(outline) > 0.7 * width * length > 0
        ):
            sides = np.diff(cv2.boxPoints(patch)[:3], axis=0)
            strips.append((length, np.array(patch[0]), 0.47 * max(sides, key=np.linalg.norm)))
    if not strips:
        return None
    _, centre, reach = max(strips, key=lambda strip: strip[0])
    return sorted((round(x), round(y)) for x, y in (centre - reach, centre + reach))


def _shades(bgr: Array) -> Array:
    """Each channel's share of the light. The constant keeps noise in the dark from looking coloured."""
    lifted = bgr.astype(np.float32) + 6
    return np.asarray(lifted / lifted.sum(axis=-1, keepdims=True))
