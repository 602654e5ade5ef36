"""The robot's own arm in the picture, as discs (x, y, radius) in pixels. What they cover proves no hand."""

import cv2
import numpy as np

from ros_tdbkt.vision.grid import Point
from ros_tdbkt.vision.images import Array

NO_ARM = np.empty((0, 3))

_BEARINGS = np.radians(np.arange(0, 360, 5))
DIRECTIONS = np.column_stack([np.cos(_BEARINGS), np.sin(_BEARINGS)])
_NARROWEST_BAND_PITCHES, _FURTHEST_PITCHES = 2.5, 12
_STEPS = np.arange(0, _FURTHEST_PITCHES, 0.5)


def covered_by(arm: Array, pixels: Array) -> Array:
    """For each of the pixels (x, y), whatever their arrangement."""
    return np.asarray(
        (np.square(pixels[..., None, :] - arm[:, :2]).sum(axis=-1) < arm[:, 2] ** 2).any(axis=-1)
    )


def blotted(heights: Array, arm: Array, scale: float) -> Array:
    """With no height where the arm is. `scale` takes colour pixels to these."""
    for x, y, radius in np.round(arm * scale).astype(int).tolist():
        cv2.circle(heights, (x, y), radius, (0,), -1)
    return heights


def blind_directions(centre: Point, pitch: float, size: Array, arm: Array) -> tuple[Array, float]:
    """Those from which a hand could reach the spot unseen, and how many pitches out to watch the rest."""
    rays = centre + pitch * _STEPS[:, None, None] * DIRECTIONS
    seen_pitches = 0.5 * in_sight(rays, size, arm).cumsum(axis=0)
    watched = seen_pitches[-1] >= _NARROWEST_BAND_PITCHES
    reach = _STEPS[(seen_pitches >= _NARROWEST_BAND_PITCHES).argmax(axis=0)].max()
    return DIRECTIONS[~watched], float(reach)


def in_sight(pixels: Array, size: Array, arm: Array) -> Array:
    return np.asarray(((pixels >= 0) & (pixels < size)).all(axis=-1) & ~covered_by(arm, pixels))
