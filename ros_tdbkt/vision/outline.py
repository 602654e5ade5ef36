"""The robot's own arm in the picture, as discs (x, y, radius) in pixels. What they cover proves no hand."""

import cv2
import numpy as np

from ros_tdbkt.vision.images import Array

NO_ARM = np.empty((0, 3))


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
