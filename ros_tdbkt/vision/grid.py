"""Where the pegs lie in an image, and the straightened view that the network reads."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress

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

PITCH_M, PITCH_PX = 0.028, 32
# A margin of one pitch all round. The odd size keeps every peg on a pixel when the view is turned over.
VIEW_SIZE = ((COLUMNS + 1) * PITCH_PX + 1, (ROWS + 1) * PITCH_PX + 1)

MIN_SPAN_PX = 30
MAX_COORDINATE_PX = 100_000
MIN_CORNER_SINE = 0.2
MAX_OVERHANG = 0.1

_LARGE_PITCH_PX = 3 * PITCH_PX
_SAMPLED_PITCH_PX = 2.5 * PITCH_PX  # Beyond this, one sample for each pixel of the view would skip some.


def parse_corners(text: str) -> Corners:
    """Corners from text such as "55,50 1090,55 1086,745 52,743"."""
    a1, a10, g10, g1 = parse_points(text, 4, "corners", "the pixel positions of pegs A1, A10, G10 and G1")
    return checked_corners((a1, a10, g10, g1))


def parse_strip(text: str) -> list[Point] | None:
    return parse_points(text, 2, "strip", "the pixel positions of its ends") if text else None


def parse_spot(text: str) -> Point | None:
    return parse_points(text, 1, "spot", "the pixel position of its middle")[0] if text else None


def parse_points(text: str, count: int, name: str, meaning: str) -> list[Point]:
    with suppress(ValueError):
        pairs = (pair.split(",") for pair in re.sub(r"\s*,\s*", ",", text).split())
        points = [(float(x), float(y)) for x, y in pairs]
        if len(points) == count and (np.abs(points) < MAX_COORDINATE_PX).all():
            return points
    raise InputError(f"{name} {text!r}: give {' '.join(['X,Y'] * count)}, {meaning}")


def checked_corners(corners: Corners) -> Corners:
    """Refuses corners that no view of the base from above could have."""
    if fault := _fault(corners):
        raise InputError(f"corners {format_corners(corners)}: {fault}")
    return corners


def format_corners(corners: Iterable[Point]) -> str:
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


def grid_to_image(corners: Corners) -> Array:
    """The homography from (column, row), counted from zero, to pixels."""
    return cv2.getPerspectiveTransform(GRID_CORNERS, np.array(corners, np.float32))


def peg_grid(corners: Corners) -> Array:
    """Each peg's pixel, by row and column."""
    return cv2.perspectiveTransform(np.indices((COLUMNS, ROWS), float).T, grid_to_image(corners))


def peg_pixels(corners: Corners) -> dict[str, Array]:
    pixels = peg_grid(corners)
    return {peg: pixels[position] for peg, position in POSITIONS.items()}


def pegs_where(marked: Array) -> tuple[str, ...]:
    return tuple(peg for peg, position in POSITIONS.items() if marked[position])


def size_of(image: Array) -> str:
    return f"{image.shape[1]}x{image.shape[0]}"


def beyond_frame(corners: Corners, image: Array) -> Array:
    """By row and column. A part still shows when its peg is only just outside."""
    pixels = peg_grid(corners)
    return np.asarray(np.maximum(-pixels, pixels - image.shape[1::-1]).max(axis=2) > 0.2 * pitch_px(corners))


def require_inside(corners: Corners, image: Array) -> None:
    if fault := _outside(corners, image):
        raise InputError(f"corners: {fault}")


def usable(corners: Corners, image: Array) -> bool:
    return not (_fault(corners) or _outside(corners, image))


def _outside(corners: Corners, image: Array) -> str | None:
    height, width = image.shape[:2]
    for peg, (x, y) in zip(CORNER_PEGS, corners, strict=True):
        if max(abs(x / width - 0.5), abs(y / height - 0.5)) > 0.5 + MAX_OVERHANG:
            return f"peg {peg} at {x:g},{y:g} lies outside the {width}x{height} image"
    return None


def as_corners(points: Array) -> Corners:
    a1, a10, g10, g1 = ((round(x, 1), round(y, 1)) for x, y in np.asarray(points, float).tolist())
    return a1, a10, g10, g1


def pitch_px(corners: Corners) -> float:
    return math.sqrt(cv2.contourArea(np.array(corners, np.float32)) / ((COLUMNS - 1) * (ROWS - 1)))


def pitches_apart(one: Corners, other: Corners) -> float:
    return float(np.linalg.norm(np.subtract(one, other), axis=1).mean() / pitch_px(one))


def rectify(image: Array, corners: Corners) -> Array:
    """The view that the detector reads."""
    if pitch_px(corners) < _LARGE_PITCH_PX:
        return warp(image, corners, PITCH_PX, margin=1)
    # Halving averages pixels for much less than it costs to warp them finely.
    while pitch_px(corners) > _SAMPLED_PITCH_PX:
        height, width = (size // 2 for size in image.shape[:2])
        image = cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
        corners = as_corners((np.array(corners) - 0.5) / 2)
    return warp(image, corners, PITCH_PX, margin=1, samples=1)


def warp(image: Array, corners: Corners, pitch: int, margin: int, samples: int | None = None) -> Array:
    """The base seen square on, `pitch` pixels to a pitch, with `margin` pitches all round."""
    # Sample finely and average, or thin print would come and go with the corners' exact values.
    shrink = pitch_px(corners) / pitch
    samples = samples or (1 if shrink < 1.25 else 2 if shrink < 5 else 4)
    step = 1 / (pitch * samples)
    start = -margin - step * (samples - 1) / 2
    width, height = ((pegs - 1 + 2 * margin) * pitch + 1 for pegs in (COLUMNS, ROWS))
    fine = cv2.warpPerspective(
        image,
        grid_to_image(corners) @ np.array([[step, 0, start], [0, step, start], [0, 0, 1]]),
        (width * samples, height * samples),
        # Depths are not blended: some are no reading.
        flags=(cv2.INTER_LINEAR if image.ndim == 3 else cv2.INTER_NEAREST) | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return fine if samples == 1 else cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)


VIEW_CORNERS = as_corners((GRID_CORNERS + 1) * PITCH_PX)
