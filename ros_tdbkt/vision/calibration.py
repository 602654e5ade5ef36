"""Works out where the base, the strip and the hand-over spot are in a camera's view."""

from dataclasses import dataclass

import cv2
import numpy as np

from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.detector import Detector
from ros_tdbkt.vision.grid import Corners, Point, beyond_frame, checked_corners, pitch_px
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.locator import Locator
from ros_tdbkt.vision.markers import find_markers
from ros_tdbkt.vision.overlay import draw_overlay, draw_zones
from ros_tdbkt.vision.spot import SPOT_PITCHES
from ros_tdbkt.vision.strip import find_strip

FEWEST_PITCH_PX = 24


@dataclass(frozen=True)
class Calibration:
    corners: Corners
    method: str
    strip: list[Point] | None
    overlay: Array


def find_corners(image: Array) -> Corners:
    found = Locator().search(image)
    if found and found.sure:
        return found.corners
    cause = "the edges of the base are not clear" if found else "no base was found"
    raise InputError(
        f"{cause}; show the whole base, or give --corners with the pixels of pegs A1, A10, G10 and G1"
    )


def calibrate(image: Array, given: Corners | None, spot: Point | None) -> Calibration:
    if given:
        corners, method = given, "--corners"
    elif marked := find_markers(image):
        corners, method = checked_corners(marked), "the markers"
    else:
        corners, method = find_corners(image), "the pegs"
    if (pitch := pitch_px(corners)) < FEWEST_PITCH_PX:
        raise InputError(
            f"pegs are {pitch:.0f} pixels apart, and {FEWEST_PITCH_PX} are needed; move the camera closer"
        )
    reading = Detector(corners).read(image)
    reading.require_base()
    if beyond_frame(corners, image).any():
        raise InputError("part of the base is outside the picture; move the base or the camera")
    strip, zones = find_strip(image, corners), {}
    if strip:
        zones["strip"] = np.array(strip)
    if spot:
        zones["hand-over spot"] = square = spot + SPOT_PITCHES / 2 * pitch * np.array(
            [(-1, -1), (1, -1), (1, 1), (-1, 1)]
        )
        if (square < 0).any() or (square > image.shape[1::-1]).any():
            raise InputError(
                f"the hand-over spot is {SPOT_PITCHES * pitch:.0f} pixels square, and must lie wholly in view"
            )
        if cv2.intersectConvexConvex(np.array(corners, np.float32), square.astype(np.float32))[0] > 0:
            raise InputError("the hand-over spot lies over the base; choose one beside it")
    overlay = draw_overlay(image, corners, reading)
    draw_zones(overlay, zones, pitch)
    return Calibration(corners, method, strip, overlay)
