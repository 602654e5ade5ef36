"""Where the pegs lie in an image, and the straightened view that the network reads."""

import math

import cv2
import numpy as np

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.images import Array

Point = tuple[float, float]
Corners = tuple[Point, Point, Point, Point]
"""Pixel positions of pegs A1, A10, G10 and G1."""

CORNER_PEGS = ("A1", "A10", "G10", "G1")
GRID_CORNERS = np.array([(0, 0), (COLUMNS - 1, 0), (COLUMNS - 1, ROWS - 1), (0, ROWS - 1)], np.float32)

PITCH_PX = 32
# A margin of one pitch all round. The odd size keeps every peg on a pixel when the view is turned over.
VIEW_SIZE = ((COLUMNS + 1) * PITCH_PX + 1, (ROWS + 1) * PITCH_PX + 1)

MIN_SPAN_PX = 30
MAX_COORDINATE_PX = 100_000
MIN_CORNER_SINE = 0.2
MAX_OVERHANG = 0.1


def parse_corners(text: str) -> Corners:
    """Corners from text such as "55,50 1090,55 1086,745 52,743"."""
    try:
        a1, a10, g10, g1 = ((float(x), float(y)) for x, y in (pair.split(",") for pair in text.split()))
    except ValueError:
        raise InputError(
            f"corners {text!r}: give four X,Y pairs, the pixel positions of pegs A1, A10, G10 and G1"
        ) from None
    return checked_corners((a1, a10, g10, g1))


def checked_corners(corners: Corners) -> Corners:
    """Refuses corners that no view of the base from above could have."""
    if fault := _fault(corners):
        raise InputError(f"corners {format_corners(corners)}: {fault}")
    return corners


def format_corners(corners: Corners) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in corners)


def _fault(corners: Corners) -> str | None:
    points = np.array(corners, float)
    if not (np.abs(points) < MAX_COORDINATE_PX).all():
        return f"every number must be finite and below {MAX_COORDINATE_PX}"
    sides = np.roll(points, -1, axis=0) - points
    lengths = np.linalg.norm(sides, axis=1)
    if lengths.min() < MIN_SPAN_PX:
        return f"two of them are less than {MIN_SPAN_PX} pixels apart"
    x, y = (sides / lengths[:, None]).T
    sines = x * np.roll(y, -1) - y * np.roll(x, -1)
    if np.abs(sines).min() < MIN_CORNER_SINE:
        return "three of them lie almost on one line"
    if (sines < 0).all():
        return "they run anticlockwise, which mirrors the board; the order is A1, A10, G10, G1"
    if (sines < 0).any():
        return "their outline is crossed or dented; the order is A1, A10, G10, G1"
    return None


def _grid_to_image(corners: Corners) -> Array:
    """The homography from (column, row), counted from zero, to pixels."""
    return cv2.getPerspectiveTransform(GRID_CORNERS, np.array(corners, np.float32))


def peg_pixels(corners: Corners) -> dict[str, Array]:
    grid = np.array([position[::-1] for position in POSITIONS.values()], float)
    return dict(zip(POSITIONS, cv2.perspectiveTransform(grid[None], _grid_to_image(corners))[0], strict=True))


def require_inside(corners: Corners, image: Array) -> None:
    height, width = image.shape[:2]
    for peg, (x, y) in zip(CORNER_PEGS, corners, strict=True):
        if max(abs(x / width - 0.5), abs(y / height - 0.5)) > 0.5 + MAX_OVERHANG:
            raise InputError(f"corners: peg {peg} at {x:g},{y:g} lies outside the {width}x{height} image")


def rectify(image: Array, corners: Corners) -> Array:
    """The base seen square on, `PITCH_PX` pixels to a pitch."""
    pitch_px = math.sqrt(cv2.contourArea(np.array(corners, np.float32)) / ((COLUMNS - 1) * (ROWS - 1)))
    # Sample finely and average, or thin print would come and go with the corners' exact values.
    samples = 1 if pitch_px < 1.25 * PITCH_PX else 2 if pitch_px < 5 * PITCH_PX else 4
    step = 1 / (PITCH_PX * samples)
    start = -1 - step * (samples - 1) / 2
    fine = cv2.warpPerspective(
        image,
        _grid_to_image(corners) @ np.array([[step, 0, start], [0, step, start], [0, 0, 1]]),
        (VIEW_SIZE[0] * samples, VIEW_SIZE[1] * samples),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return cv2.resize(fine, VIEW_SIZE, interpolation=cv2.INTER_AREA)
