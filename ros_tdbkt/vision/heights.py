"""The depth cue: what stands above the table and is not a part. It needs no colour at all."""

import cv2
import numpy as np

from ros_tdbkt.vision.grid import Corners
from ros_tdbkt.vision.images import Array

_RAISED_MM = 35  # Above a stack of flat parts.
_TALL_MM = 90  # Above the speaker.
_ON_PLANE_MM = 10
_SMALLEST_CELLS = 12
_PLANE_POINTS = 300
_TRIPLES = np.random.default_rng(0).random((300, 3))


class Table:
    """The plane that the base lies on."""

    def __init__(self) -> None:
        self._depth_mm: Array | None = None

    def forget(self) -> None:
        self._depth_mm = None

    def heights_mm(self, depth_mm: Array, corners: Corners) -> Array:
        """NaN where there is no reading. The plane is fitted if it is not known."""
        if self._depth_mm is None or self._depth_mm.shape != depth_mm.shape:
            self._depth_mm = _table_depth_mm(depth_mm, corners)
        if self._depth_mm is None:
            return np.full(depth_mm.shape, np.nan, np.float32)
        return np.where(depth_mm > 0, self._depth_mm - depth_mm, np.nan).astype(np.float32, copy=False)


def _table_depth_mm(depth_mm: Array, corners: Corners) -> Array | None:
    on_base = cv2.fillPoly(np.zeros(depth_mm.shape, np.uint8), [np.array(corners, np.int32)], (1,))
    rows, columns = np.nonzero((on_base > 0) & (depth_mm > 0))
    if len(rows) < _SMALLEST_CELLS:
        return None
    some = slice(None, None, 1 + len(rows) // _PLANE_POINTS)
    terms, depths = np.column_stack([rows, columns, np.ones_like(rows)])[some], depth_mm[rows, columns][some]
    plane = _lowest_plane(terms, depths)
    down, across = np.ogrid[: len(depth_mm), : depth_mm.shape[1]]
    return np.asarray(1 / np.maximum(plane[0] * down + plane[1] * across + plane[2], 1e-6), np.float32)


def _lowest_plane(terms: Array, depths: Array) -> Array:
    """The plane through three points that most others lie on, and few under. It is linear in 1 / depth."""
    triples = (_TRIPLES * len(depths)).astype(int)
    planes = np.linalg.solve(terms[triples] + 1e-6 * np.eye(3), 1 / depths[triples, None])[..., 0]
    above = 1 / np.maximum(planes @ terms.T, 1e-6) - depths
    on_plane = np.abs(above) <= _ON_PLANE_MM
    on_table = on_plane[(on_plane.sum(axis=1) - 5 * (above < -_ON_PLANE_MM).sum(axis=1)).argmax()]
    for _ in range(2):
        plane = np.linalg.lstsq(terms[on_table], 1 / depths[on_table], rcond=None)[0]
        on_table = np.abs(1 / np.maximum(terms @ plane, 1e-6) - depths) <= _ON_PLANE_MM
    return np.asarray(plane)


def intruders(heights: Array) -> Array:
    """Marks what is taller than any part, or is raised and reaches in over the edge."""
    count, labels = cv2.connectedComponents((heights > _RAISED_MM).astype(np.uint8))
    blobs = np.asarray(labels, np.intp)
    rim = np.ones(heights.shape, bool)
    rim[1:-1, 1:-1] = False
    foreign = np.bincount(blobs[rim | (heights > _TALL_MM)], minlength=count) > 1
    foreign &= np.bincount(blobs.ravel()) >= _SMALLEST_CELLS
    return np.asarray(foreign[blobs] & (blobs > 0))
