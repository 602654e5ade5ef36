"""Finds the peg grid in an image: a network marks likely pegs, and a lattice is grown through them."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ros_tdbkt.circuit.board import COLUMNS, ROWS
from ros_tdbkt.vision.grid import (
    GRID_CORNERS,
    Corners,
    as_corners,
    grid_to_image,
    pitches_apart,
    usable,
    warp,
)
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.network import Network

WEIGHTS = Path(__file__).with_name("locator.onnx")
STRIDE = 4
PITCH_RANGE_PX = (13, 24)  # That the network knows.

_CLOSE_PITCH_PX, _CLOSE_MARGIN = 16, 2
# The image's longer side, in pixels, at each try. The base may fill from a fifth of it to all.
_SEARCH_SIZES = (200, 290, 420, 610, 880)
_SEEDS = 6
_MOST_LOOKS, _AGREED_PITCHES = 4, 0.08
_ON_LATTICE_PITCHES = 0.16
_FEWEST_PEGS = 35
_SURE_LEAD = 1.5  # Pegs' worth of evidence by which a grid must beat the same grid moved by a row or column.


@dataclass(frozen=True)
class Found:
    corners: Corners
    pegs: float  # How many of the 70 were seen, weighted by certainty.
    lead: float

    @property
    def sure(self) -> bool:
        """False when the lattice is clear but its edges are not, as under an arm."""
        return self.lead >= _SURE_LEAD


class Locator:
    def __init__(self) -> None:
        self._network = Network(WEIGHTS, block=2)

    def search(self, image: Array, like: Corners | None = None) -> Found | None:
        """Anywhere in the image. The base looks alike both ways up: A1 goes as in `like`, or top left."""
        best = None
        for size in _SEARCH_SIZES:
            scale = size / max(image.shape)
            if scale * min(image.shape[:2]) < 4 * PITCH_RANGE_PX[0]:
                continue
            small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            shift = (1 / scale - 1) / 2
            to_image = np.array([[1 / scale, 0, shift], [0, 1 / scale, shift], [0, 0, 1]])
            found = self.confirmed(image, self._fit(small, to_image, like))
            if found and (best is None or found.pegs > best.pegs):
                best = found
        return best

    def confirmed(self, image: Array, found: Found | None) -> Found | None:
        """Looks again from where the grid seems to be, until two looks agree."""
        for _ in range(_MOST_LOOKS):
            if found is None or not usable(found.corners, image):
                break
            before, found = found.corners, self.near(image, found.corners)
            if found and pitches_apart(before, found.corners) < _AGREED_PITCHES:
                return found
        return None

    def near(self, image: Array, corners: Corners) -> Found | None:
        """Within about a pitch of where it was."""
        step = 1 / _CLOSE_PITCH_PX
        to_image = grid_to_image(corners) @ [[step, 0, -_CLOSE_MARGIN], [0, step, -_CLOSE_MARGIN], [0, 0, 1]]
        return self._fit(warp(image, corners, _CLOSE_PITCH_PX, _CLOSE_MARGIN, samples=2), to_image, corners)

    def _fit(self, view: Array, to_image: Array, like: Corners | None) -> Found | None:
        points, weights = self._pegs(view)
        if len(points) < _FEWEST_PEGS:
            return None
        central = np.argsort(np.linalg.norm(points - np.average(points, 0, weights), axis=1) / weights**4)
        best = None
        for seed in central[:_SEEDS]:
            grown = _grow_lattice(points, seed)
            if grown and (best is None or grown[2].sum() > best[2].sum()):
                best = grown
                if best[2].mean() > 0.8:
                    break
        if best is None or best[2].sum() < _FEWEST_PEGS:
            return None
        to_view, places, on = best
        outline, pegs, lead = _best_window(places[on], weights[on])
        corners = cv2.perspectiveTransform(outline[None], to_image @ to_view)[0]
        down_right = np.array([1, 0.5]) if like is None else np.subtract(like[1], like[0])
        if (corners[1] - corners[0]) @ down_right < 0:
            corners = np.roll(corners, 2, axis=0)
        return Found(as_corners(corners), pegs, lead) if pegs >= 0.8 * _FEWEST_PEGS else None

    def _pegs(self, view: Array) -> tuple[Array, Array]:
        """Each blob of cells that claim to be near a peg votes on where it is."""
        odds, right, down = self._network.run(view)
        chance = 1 / (1 + np.exp(-odds.clip(-20, 20)))
        blobs = cv2.connectedComponents((chance > 0.4).astype(np.uint8), connectivity=4)[1].ravel()
        rows, columns = np.indices(chance.shape)
        cells = np.bincount(blobs)[1:]
        total, x, y = (
            np.bincount(blobs, (chance * each).ravel())[1:] for each in (1, columns + right, rows + down)
        )
        return STRIDE * np.column_stack([x / total, y / total]), total / cells


def _grow_lattice(points: Array, seed: int) -> tuple[Array, Array, Array] | None:
    """The homography from lattice to view, each point's place in the lattice, and which points are on it."""
    ways = points - points[seed]
    x, y = ways[np.argsort(np.hypot(*ways.T))[1]]
    if np.hypot(x, y) < PITCH_RANGE_PX[0] / 2:
        return None
    to_view = np.array([[x, -y, points[seed, 0]], [y, x, points[seed, 1]], [0, 0, 1]])
    for reach, slack in ((1, 2), (2, 1.5), (4, 1.2), (7, 1), (12, 1), (12, 1)):
        exact = cv2.perspectiveTransform(points[None], np.linalg.inv(to_view))[0]
        places = exact.round()
        on = (np.abs(places).max(axis=1) <= reach) & (
            np.hypot(*(exact - places).T) < slack * _ON_LATTICE_PITCHES
        )
        fitted = cv2.findHomography(places[on], points[on])[0] if on.sum() > 5 else None
        if fitted is None or np.linalg.det(fitted) <= 1:
            return None
        to_view = fitted
    return to_view, places.astype(int), on


def _best_window(places: Array, weights: Array) -> tuple[Array, float, float]:
    """The corners of the 7 by 10 block with the most pegs, its score, and its lead over the next best."""
    origin = places.min(axis=0) - COLUMNS
    seen = np.zeros(tuple(places.max(axis=0) - origin + COLUMNS))
    np.maximum.at(seen, tuple((places - origin).T), weights)
    lying, standing = (
        cv2.boxFilter(seen, -1, size, anchor=(0, 0), normalize=False, borderType=cv2.BORDER_CONSTANT)
        for size in ((ROWS, COLUMNS), (COLUMNS, ROWS))
    )
    scores = np.stack([lying, standing])
    turned, *corner = np.unravel_index(scores.argmax(), scores.shape)
    outline = GRID_CORNERS @ [[0, 1], [-1, 0]] + (ROWS - 1, 0) if turned else GRID_CORNERS
    second, first = np.sort(scores, axis=None)[-2:]
    return (outline + origin + corner).astype(float), float(first), float(first - second)
